import { keepForm } from "./kept_form.js";
import { editPointRows } from "./point_rows.js";

let hasUnsavedWork = false;

const field = (name) => document.querySelector("[data-kept]").elements[name];

function showPreset() {
  for (const button of document.querySelectorAll(".preset")) {
    const { prepare, speak } = button.dataset;
    button.setAttribute("aria-pressed", prepare === field("prepare_s").value && speak === field("speak_s").value);
  }
}

function noteChange() {
  hasUnsavedWork = true;
  showPreset();
}

document.addEventListener("input", noteChange);
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".preset")) return;
  field("prepare_s").value = target.dataset.prepare;
  field("speak_s").value = target.dataset.speak;
  noteChange();
});
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork) event.preventDefault();
});

editPointRows();
keepForm({ onReplaced: showPreset, onLeaving: () => (hasUnsavedWork = false) });
showPreset();
