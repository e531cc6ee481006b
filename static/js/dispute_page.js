// Choosing a run of words: the first choice begins it, the second ends it, and a third begins again.

import { moveWithArrows } from "./word_keys.js";

const form = document.querySelector("[data-dispute]");
const words = [...form.querySelectorAll("[name=word]")];
let first = null;

moveWithArrows(form, words);
form.addEventListener("change", ({ target }) => {
  const at = words.indexOf(target);
  const [from, to] = [Math.min(first ?? at, at), Math.max(first ?? at, at)];
  const isUndone = first === at;
  words.forEach((word, index) => (word.checked = !isUndone && from <= index && index <= to));
  first = first === null ? at : null;
  form.querySelector(".player").classList.add("in-use");
});
