// The editor's list of key points: adding, removing, reordering, and pasting several at once.

const NUMBERED = ["name", "id", "for", "aria-describedby"];

const list = () => document.querySelector("[data-points]");
const textOf = (row) => row.querySelector(".point-text textarea");

// The server takes the order from the numbers in the fields' names.
function renumber() {
  const rows = [...list().children];
  rows.forEach((row, index) => {
    row.querySelector("[data-number]").textContent = index + 1;
    for (const name of NUMBERED) {
      for (const element of row.querySelectorAll(`[${name}]`)) {
        element.setAttribute(name, element.getAttribute(name).replace(/points-\w+-/g, `points-${index}-`));
      }
    }
  });
  const form = list().closest("form");
  form.elements["points-TOTAL_FORMS"].value = rows.length;
  form.elements["points-INITIAL_FORMS"].value = 0;
  form.querySelector("[data-do=add]").disabled = rows.length >= list().dataset.most;
  form.dispatchEvent(new Event("input", { bubbles: true }));
}

function emptyRowAfter(row) {
  const next = row?.nextElementSibling;
  if (next && !textOf(next).value) return next;
  const added = document.querySelector("[data-kept] template").content.firstElementChild.cloneNode(true);
  list().insertBefore(added, next ?? null);
  renumber();
  return added;
}

function move(row, button, isUp) {
  // The neighbour moves, so that the button keeps the focus.
  if (isUp) row.after(row.previousElementSibling);
  else row.before(row.nextElementSibling);
  renumber();
  if (!button.offsetParent) textOf(row).focus();
}

function remove(row) {
  const neighbour = row.nextElementSibling ?? row.previousElementSibling ?? emptyRowAfter(row);
  row.remove();
  renumber();
  textOf(neighbour).focus();
}

export function editPointRows() {
  let selected = "";
  document.addEventListener("focusout", ({ target }) => {
    if (!["reading", "listening"].includes(target.name)) return;
    selected = target.value.slice(target.selectionStart, target.selectionEnd);
  });

  document.addEventListener("click", ({ target }) => {
    const row = target.closest(".point-row");
    const action = target.dataset.do;
    if (action === "add") textOf(emptyRowAfter(list().lastElementChild)).focus();
    if (action === "up" || action === "down") move(row, target, action === "up");
    if (action === "remove") remove(row);
    if (action === "quote") {
      const source = row.querySelector("[name$=-source]");
      source.value = selected || source.value;
      source.focus();
      renumber();
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches(".point-text textarea")) return;
    event.preventDefault();
    const row = event.target.closest(".point-row");
    const hasRoom = list().children.length < list().dataset.most;
    if (event.target.value && hasRoom) textOf(emptyRowAfter(row)).focus();
  });

  document.addEventListener("paste", (event) => {
    const lines = event.clipboardData.getData("text").split(/[\r\n]+/).filter((line) => line.trim());
    if (lines.length < 2 || !event.target.matches(".point-text textarea")) return;
    event.preventDefault();
    let row = event.target.closest(".point-row");
    textOf(row).setRangeText(lines.shift());
    for (const line of lines) textOf((row = emptyRowAfter(row))).value = line;
    textOf(row).focus();
    renumber();
  });
}
