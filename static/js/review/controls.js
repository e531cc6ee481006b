// Every action is a button with `data-do`. Its `data-key` presses it, so keyboard, mouse and touch can do the same.

const KEYS_OFF = "review keys off";

// Of the buttons inside a [data-choice], only those of the chosen one answer to keys.
export const chosen = () => document.querySelector("[data-choice][aria-current]");

export function choose(choice, { scroll = true } = {}) {
  if (!choice) return;
  chosen()?.removeAttribute("aria-current");
  choice.setAttribute("aria-current", "true");
  if (scroll) choice.scrollIntoView({ block: "nearest" });
  choice.dispatchEvent(new Event("chosen", { bubbles: true }));
}

export function chooseNeighbour(step) {
  const choices = [...document.querySelectorAll("[data-choice]")];
  const neighbour = choices[choices.indexOf(chosen()) + step];
  choose(neighbour);
  neighbour?.setAttribute("tabindex", -1);
  neighbour?.focus({ preventScroll: true }); // So that a screen reader reads it.
  return neighbour;
}

// Swaps in the server's new HTML. Someone tabbing through it stays where they were.
export function replaceContent(element, html) {
  const controls = () => [...element.querySelectorAll("button, a")];
  const focused = controls().indexOf(document.activeElement);
  element.innerHTML = html;
  controls()[focused]?.focus({ preventScroll: true });
}

// `onKey` may take a key for itself, by returning true.
export function connect(actions, onKey = () => false) {
  const keysSwitch = document.querySelector("[data-keys-switch]");
  keysSwitch.checked = !localStorage.getItem(KEYS_OFF);
  keysSwitch.addEventListener("change", () => localStorage.setItem(KEYS_OFF, keysSwitch.checked ? "" : "yes"));

  document.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("button");
    choose(target.closest("[data-choice]"), { scroll: false });
    if (detail) button?.blur(); // After a real click, Enter and Space must not press this button again.
    actions[button?.dataset.do]?.(button);
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.isComposing || document.querySelector("dialog[open]")) return;
    if (target.matches("textarea")) return key === "Escape" && target.blur();
    const isForControl = ["Enter", " "].includes(key) && target.matches("button, a, input, summary");
    if (isForControl || !keysSwitch.checked || target.matches("audio")) return;
    if (onKey(event) || pressKey(event)) event.preventDefault();
  });
}

function pressKey({ key, shiftKey, ctrlKey, altKey, metaKey, repeat }) {
  if (ctrlKey || altKey || metaKey) return false;
  if (key === "ArrowDown" || key === "ArrowUp") return chooseNeighbour(key === "ArrowDown" ? 1 : -1);
  // Some layouts need Shift for digits.
  const name = (shiftKey && !/^\d$/.test(key) ? "shift+" : "") + (key === " " ? "space" : key.toLowerCase());
  const control = [...document.querySelectorAll("[data-key]")].find(
    (each) =>
      each.dataset.key === name && !each.closest("[hidden], [inert], [data-choice]:not([aria-current])"),
  );
  if (!repeat) control?.click(); // A key held down must not confirm a whole class.
  return control;
}
