// The comment box, which saves as the teacher types, and their saved phrases.

import { post } from "../server.js";
import { replaceContent } from "./controls.js";
import { problemTexts, save, showProblem } from "./saving.js";

const SAVE_AFTER_MS = 700;

const box = document.getElementById("comment");
const phrases = document.querySelector('[data-part="phrases"]');
let subject; // Its `draft` is what has been typed and not yet sent.
let timer;

export function showComment(answer, text) {
  subject = answer;
  // The server trims the text, which must not take away a space or a new line that has just been typed.
  if (answer.draft === undefined && box.value.trim() !== text) box.value = text;
}

export function saveComment() {
  clearTimeout(timer);
  if (subject?.draft === undefined) return;
  const comment = subject.draft;
  subject.draft = undefined;
  subject.assume({ comment: comment.trim() });
  save(subject, { action: "comment", comment });
}

async function changePhrases(url, fields) {
  const reply = await post(url, new URLSearchParams(fields))
    .then((response) => response.json())
    .catch(() => ({ problem: problemTexts.failed }));
  showProblem(reply.problem);
  if (reply.parts) replaceContent(phrases, reply.parts.phrases);
}

export const phraseActions = {
  choosePhrase: () => phrases.querySelector("[data-phrase]").focus(),
  addPhrase(button) {
    subject.draft = box.value = `${box.value.trimEnd()} ${button.dataset.phrase}`.trimStart();
    saveComment();
    document.activeElement.blur();
  },
  savePhrase({ dataset }) {
    changePhrases(dataset.url, { text: box.value.slice(box.selectionStart, box.selectionEnd) || box.value });
  },
  removePhrase: ({ dataset }) => changePhrases(dataset.url, {}),
};

// Among the phrases, a digit chooses one instead of giving a rating.
export function onPhraseKey({ target, key }) {
  if (!phrases.contains(target)) return false;
  if (key === "Escape") target.blur();
  if (/^\d$/.test(key)) phrases.querySelectorAll("[data-phrase]")[key - 1]?.click();
  return /^(\d|Escape)$/.test(key);
}

box.addEventListener("input", () => {
  subject.draft = box.value;
  clearTimeout(timer);
  timer = setTimeout(saveComment, SAVE_AFTER_MS);
});
box.addEventListener("blur", saveComment);
addEventListener("beforeunload", saveComment, { capture: true });
