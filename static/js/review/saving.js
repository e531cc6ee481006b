// Sends a teacher's changes in order, one at a time, while they carry on working, and takes them back on request.
//
// A subject is what is being changed: { url, stamp, receive(state), reveal() }.

import { isSignedOut, post, sleep } from "../server.js";

const RETRY_MS = 2000;
const CONFLICT = 409;
const UNAVAILABLE = [502, 503, 504];

const problem = document.querySelector("[data-problem]");
const refusal = document.querySelector('[role="alertdialog"]');
const undoButton = document.querySelector("[data-undo]");
let waiting = [];
let history = [];

export const problemTexts = problem.dataset;

export function showProblem(text) {
  problem.textContent = text ?? "";
  problem.hidden = !text;
}

export const isWaiting = (subject) => waiting.some((change) => change.subject === subject);

export function save(subject, fields) {
  showProblem(null);
  undoButton.disabled = false;
  if (waiting.push({ subject, fields }) === 1) sendAll();
}

function showStatus(status) {
  for (const label of document.querySelectorAll("[data-saving]")) label.hidden = label.dataset.saving !== status;
}

async function sendAll() {
  showStatus("busy");
  let status;
  while (waiting.length) status = await sendFirst();
  showStatus(status);
  undoButton.disabled = !history.length;
}

async function sendFirst() {
  const [change] = waiting;
  const isUndo = change.fields.action === "undo";
  if (isUndo) {
    // Only now is it known what the last change was.
    const last = history.pop();
    if (!last) return void waiting.shift();
    change.subject = last.subject;
    change.fields.undo_token = last.undoToken;
  }
  const { subject, fields } = change;
  const response = await postUntilAnswered(subject.url, { ...fields, stamp: subject.stamp });
  const state = await response.json().catch(() => null);
  if (!response.ok || !state) return refuse(subject, response, state);
  waiting.shift();
  const last = history.at(-1);
  const isMoreTyping = fields.action === "comment" && last?.action === "comment" && last.subject === subject;
  if (!isUndo && !isMoreTyping) history.push({ subject, action: fields.action, undoToken: state.undoToken });
  subject.receive(state);
  if (isUndo) subject.reveal();
  return isUndo ? "undone" : "saved";
}

async function postUntilAnswered(url, fields) {
  for (;;) {
    const response = await post(url, new URLSearchParams(fields)).catch(() => null);
    if (response && !UNAVAILABLE.includes(response.status)) return response;
    showStatus("offline");
    await sleep(RETRY_MS);
  }
}

// Later changes to the same answer, and undoing earlier ones, would overwrite what the teacher has not seen.
function refuse(subject, response, state) {
  const comment = subject.draft ?? waiting.findLast((c) => c.subject === subject && c.fields.comment)?.fields.comment;
  waiting = waiting.filter((change) => change.subject !== subject && change.fields.action !== "undo");
  if (response.status === CONFLICT) history = history.filter((change) => change.subject !== subject);
  subject.draft = undefined;
  if (state) subject.receive(state);
  subject.reveal();
  showProblem(comment && `${problemTexts.unsavedComment} ${comment}`);
  refusal.querySelector("[data-reason]").textContent =
    state?.problem ?? (isSignedOut(response) ? problemTexts.signedOut : problemTexts.failed);
  refusal.querySelector("[data-when-refreshed]").hidden = !state;
  refusal.showModal(); // It stops keys that were meant for what was on screen a moment ago.
}

undoButton.addEventListener("click", () => save(null, { action: "undo" }));

addEventListener("beforeunload", (event) => {
  if (waiting.length) event.preventDefault();
});
