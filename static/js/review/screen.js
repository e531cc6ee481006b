// Reviewing whole answers, one after another, in the order that the queue had when the page opened.

import { linkPoints } from "../marked.js";
import { stretchOf } from "../player.js";
import { get } from "../server.js";
import { onPhraseKey, phraseActions, saveComment, showComment } from "./comment.js";
import { choose, chosen, connect, replaceContent } from "./controls.js";
import * as listening from "./listening.js";
import { isWaiting, problemTexts, save, showProblem } from "./saving.js";
import { Selection } from "./selection.js";

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const fill = (selector, text) => (one(selector).textContent = text);

class Answer {
  constructor({ id, page, isDone }) {
    Object.assign(this, { id, page, url: `${page}state/`, state: { isDone } });
  }

  get stamp() {
    return this.state.stamp;
  }

  async load() {
    if (!this.stamp) {
      this.loading ??= get(this.url).then((response) => response.json());
      const state = await this.loading.finally(() => (this.loading = null));
      if (!this.stamp) this.state = state;
    }
    if (this.state.audio) this.player ??= listening.loadRecording(this.state.audio);
  }

  // Shows a change before the server has answered.
  assume(changes) {
    Object.assign(this.state, changes);
    if (this === current) draw();
  }

  receive(state) {
    const { rating, comment, isDone } = this.state;
    this.state = state;
    this.assume(isWaiting(this) ? { rating, comment, isDone } : {});
    drawProgress();
  }

  reveal() {
    return show(this);
  }
}

const start = JSON.parse(one("#start").textContent);
const queue = start.queue.map((place) => new Answer(place));
const root = one("[data-answer]");
const dialog = one("[data-fix]");
const drawn = {};
let current = queue.find(({ id }) => id === start.id);
let wanted;

const selection = new Selection(
  one('[data-part="words"]'),
  () => Number(chosen()?.dataset.firstWord || one(".word.playing")?.dataset.index || 0),
  (words) => {
    for (const button of all("[data-when-selected]")) button.hidden = !words.length;
    one("[data-when-unselected]").hidden = words.length > 0;
    fill("[data-selected-text]", words.map((word) => word.textContent).join(" "));
  },
);

async function show(answer) {
  if (!answer) return;
  saveComment();
  wanted = answer;
  setBusy(true);
  const isLoaded = await answer.load().then(() => true, () => false);
  if (wanted !== answer) return;
  setBusy(false);
  if (!isLoaded) return showProblem(problemTexts.failed);
  if (answer !== current || !drawn.points) open(answer);
  showEnd(false);
  for (const ahead of [queue[queue.indexOf(answer) + 1], nextToReview()]) ahead?.load().catch(() => {});
}

function open(answer) {
  current = answer;
  if (!one("dialog[open]")) document.activeElement.blur();
  dialog.close("");
  history.replaceState(null, "", answer.page);
  listening.showRecording(answer.player);
  selection.select(null);
  draw();
  drawProgress();
  choose(one("[data-disputed]") ?? one("[data-choice]"), { scroll: false });
  scrollTo(0, Math.min(scrollY, one("main").offsetTop));
}

// Nothing can be changed, least of all confirmed, while the next answer is still on its way.
function setBusy(isBusy) {
  root.inert = one('[data-do="finish"]').disabled = isBusy;
  root.ariaBusy = isBusy;
}

function showEnd(isEnd) {
  one("[data-end]").hidden = !isEnd;
  one('[data-do="finish"]').disabled = isEnd;
}

function draw() {
  const { parts, rating, comment } = current.state;
  const point = chosen()?.dataset.points;
  for (const [name, html] of Object.entries(parts)) {
    if (drawn[name] !== html) replaceContent(one(`[data-part="${name}"]`), (drawn[name] = html));
  }
  choose(one(`[data-choice][data-points="${point}"]`), { scroll: false });
  selection.paint();
  for (const button of all(".rubric button")) button.ariaPressed = button.dataset.rating === String(rating);
  showComment(current, comment);
}

function drawProgress() {
  fill("[data-place]", queue.indexOf(current) + 1);
  fill("[data-length]", queue.length);
  fill("[data-done]", queue.filter(({ state }) => state.isDone).length);
}

function nextToReview() {
  const place = queue.indexOf(current);
  return [...queue.slice(place + 1), ...queue.slice(0, place)].find(({ state }) => !state.isDone);
}

function change(action, fields = {}) {
  saveComment();
  save(current, { action, ...fields });
}

const changePoint = (action, fields) => chosen() && change(action, { key_point: chosen().dataset.keyPoint, ...fields });
const stretchesOf = (point) => JSON.parse(point?.dataset.stretches ?? "[]");

function placeWords(action) {
  const [start, end] = selection.span;
  changePoint(action, { start, end });
  selection.select(null);
}

function playPoint() {
  const words = selection.words.slice(...(selection.span ?? [0, 0]));
  listening.playStretches(words.length ? [[stretchOf(words[0])[0], stretchOf(words.at(-1))[1]]] : stretchesOf(chosen()));
}

function editWord() {
  const [index] = selection.span;
  selection.select(index);
  one("#fix").value = selection.words[index].textContent;
  dialog.showModal();
  one("#fix").select();
}

connect(
  {
    ...phraseActions,
    previous: () => show(queue[queue.indexOf(current) - 1]),
    next: () => show(queue[(queue.indexOf(current) + 1) % queue.length]),
    finish() {
      change("finish");
      current.assume({ isDone: true });
      listening.pause();
      if (nextToReview()) return show(nextToReview());
      showEnd(true);
      one("[data-end] a.primary").focus();
    },
    play: listening.playOrPause,
    playHighlights: () => listening.playStretches(all("[data-choice]").flatMap(stretchesOf)),
    playPoint,
    changeSpeed: listening.changeSpeed,
    setVerdict: ({ dataset }) => changePoint("verdict", { verdict: dataset.verdict }),
    accept: () => changePoint("accept"),
    decline: () => changePoint("confirm"),
    useWords: () => placeWords("span"),
    addWords: () => placeWords("add_span"),
    editWord,
    unselect: () => selection.select(null),
    rate({ dataset: { rating } }) {
      change("rating", { rating });
      current.assume({ rating });
    },
  },
  (event) => onPhraseKey(event) || selection.onKey(event),
);

dialog.addEventListener("submit", ({ submitter }) => {
  if (submitter.value) change("word", { start: selection.span[0], word: one("#fix").value });
  selection.select(null);
  document.activeElement.blur(); // Or the next key would go to the box that has just closed.
});

root.addEventListener("chosen", ({ target }) => {
  const number = target.dataset.points;
  fill("[data-point-number]", number);
  for (const mark of all("mark")) mark.classList.toggle("chosen", mark.dataset.points?.split(" ").includes(number) ?? false);
});

root.addEventListener("click", ({ target }) => {
  if (!target.matches(".transcript .number")) return;
  choose(one(`[data-choice][data-points="${target.dataset.points}"]`), { scroll: false });
  listening.playStretches([stretchOf(target.closest("mark"))]);
});

linkPoints(root);
current.state = start.state;
show(current);
