// Leads the learner through an attempt's steps. The server remembers the step, so a reload comes back to it.

import { outbox } from "../outbox.js";
import { waitForResult } from "../waiting.js";
import { countDown, ENDING_S } from "./clock.js";
import { listen } from "./listening.js";
import { Microphone, MicrophoneError } from "./microphone.js";
import { keepNotes } from "./notes.js";
import { clearProblems, showProblem } from "./problems.js";
import { Take } from "./take.js";
import { handleUpload } from "./upload.js";

const HEARD_LEVEL = 0.35;
const WITH_NOTES = ["reading", "listening", "preparing", "speaking", "upload"];

const root = document.querySelector("[data-recorder]");
const find = (selector) => root.querySelector(selector);
const { url } = root.dataset;
const isTest = "test" in root.dataset;
const steps = [...root.querySelectorAll(".steps li")].map((item) => item.dataset.name);
const stepBeganAt = Date.now() - root.dataset.elapsed * 1000;

let current;
let leaving = new AbortController();
let microphone = null;
let take = null;

function show(name) {
  leaving.abort();
  leaving = new AbortController();
  current = name;
  for (const panel of root.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
  for (const item of root.querySelectorAll(".steps li")) {
    item.ariaCurrent = item.dataset.name === (steps.includes(name) ? name : "speaking") ? "step" : null;
  }
  find("[data-notes]").hidden = !WITH_NOTES.includes(name);
  showProblem("silent", false);
  scrollTo(0, 0);
  find(`[data-panel="${name}"] h2`).focus(); // Screen readers announce the new step.
}

function runClock(totalS, elapsedS, onEnd) {
  const cancel = countDown(find(`[data-panel="${current}"] [data-clock]`), Number(totalS), elapsedS, onEnd);
  leaving.signal.addEventListener("abort", cancel);
}

function enter(step, elapsedS = 0) {
  if (!microphone && ["preparing", "speaking"].includes(step)) return show("upload");
  outbox.add(`${url}steps/${step}/`);
  show(step);
  if (step === "listening") listen(find("[data-listening]"), `${url}listening/`, elapsedS, leaving.signal, next);
  if (step === "preparing") runClock(root.dataset.prepare, elapsedS, next);
  if (step === "speaking") speak();
}

function next() {
  enter(steps[steps.indexOf(current) + 1]);
}

// From the microphone check to the first step, or back to where a reload found us.
function resume() {
  const { step } = root.dataset;
  if (step === "microphone") next();
  else enter(step, isTest ? (Date.now() - stepBeganAt) / 1000 : 0);
}

async function openMicrophone() {
  clearProblems();
  try {
    microphone = await Microphone.open();
  } catch (error) {
    if (!(error instanceof MicrophoneError)) throw error;
    return showProblem(error.message);
  }
  microphone.addEventListener("level", ({ detail: level }) => {
    const meter = find(`[data-panel="${current}"] [data-level]`);
    if (meter) meter.value = level;
    if (level > HEARD_LEVEL) find("[data-heard]").hidden = false;
  });
  microphone.addEventListener("silent", ({ detail: silent }) => {
    const expectsSound = current === "speaking" || (current === "microphone" && find("[data-heard]").hidden);
    showProblem("silent", silent && expectsSound);
  });
  offerMicrophone(false);
  find("[data-do=continue]").focus();
}

function offerMicrophone(offered) {
  find("[data-do=microphone]").hidden = !offered;
  find("[data-do=continue]").hidden = offered;
}

function closeMicrophone() {
  microphone?.close();
  microphone = null;
}

function checkMicrophoneAgain() {
  closeMicrophone();
  root.dataset.step = "speaking";
  find("[data-heard]").hidden = true;
  offerMicrophone(true);
  show("microphone");
  showProblem("missing");
}

// A screen reader hears this once, in place of the ticking clock.
function warnOfTheEnd() {
  const afterS = root.dataset.speak - ENDING_S;
  if (afterS <= ENDING_S) return;
  const timer = setTimeout(() => (find("[data-ending]").hidden = false), afterS * 1000);
  leaving.signal.addEventListener("abort", () => clearTimeout(timer));
}

async function speak() {
  if (!microphone.isLive) return checkMicrophoneAgain();
  microphone.expectSound();
  take = new Take(microphone.stream, url);
  runClock(root.dataset.speak, 0, () => take.stop());
  warnOfTheEnd();
  const recordedSomething = await take.ended; // Also when the microphone is unplugged.
  if (!recordedSomething) return checkMicrophoneAgain();
  const wasUnplugged = !microphone.isLive;
  closeMicrophone();
  if (wasUnplugged) {
    show("interrupted");
    showProblem("missing");
  } else {
    take.handIn();
    wait();
  }
}

async function wait() {
  show("waiting");
  await outbox.emptied();
  waitForResult(find("[data-waiting]"));
}

const actions = {
  microphone: openMicrophone,
  continue: resume,
  next,
  stop: () => take.stop(),
  materials: () => enter(steps[1]),
  "listen-again": () => enter("listening"),
  "without-microphone": () => {
    closeMicrophone();
    clearProblems();
    show("upload");
  },
  "hand-in": () => {
    clearProblems();
    outbox.add(`${url}hand-in/`);
    wait();
  },
};
root.addEventListener("click", ({ target }) => actions[target.closest("[data-do]")?.dataset.do]?.());

keepNotes(find("#notes"), `${url}notes/`);

if (!isTest) handleUpload(find("[data-upload]"), `${url}upload/`, wait);

outbox.addEventListener("trouble", ({ detail }) => {
  for (const name of ["offline", "signed-out"]) showProblem(name, detail === name);
});
outbox.addEventListener("refused", ({ detail }) => {
  if (!detail.url.startsWith(url)) return;
  showProblem("refused", true, detail.error);
  take?.stop();
});

await outbox.ready;
const unsent = outbox.urls.filter((each) => each.startsWith(url));
if (unsent.some((each) => /\/(stop|hand-in)\//.test(each))) wait();
else if ("interrupted" in root.dataset || unsent.some((each) => each.includes("/chunks/"))) show("interrupted");
else show("microphone");
