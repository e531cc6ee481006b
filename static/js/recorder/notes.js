// Saves the learner's notes as they type, and again after a lost connection.

import { post } from "../server.js";

const SAVE_AFTER_MS = 600;
const RETRY_MS = 3000;

export function keepNotes(field, url) {
  let timer;
  const saveIn = (ms) => {
    clearTimeout(timer);
    timer = setTimeout(() => post(url, new URLSearchParams({ notes: field.value })).catch(() => saveIn(RETRY_MS)), ms);
  };
  field.addEventListener("input", () => saveIn(SAVE_AFTER_MS));
  field.addEventListener("change", () => saveIn(0));
}
