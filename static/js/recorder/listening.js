// The listening step. In a test it plays once, from where it would be by now, and then moves on by itself.

import { outbox } from "../outbox.js";
import { get, sleep } from "../server.js";
import { countDown } from "./clock.js";
import { showProblem } from "./problems.js";

const RETRY_MS = 1500;
const NARRATION_LOOKS = 40;

// A script is spoken when its prompt is first opened, so the voice can arrive while the learner is reading it.
async function awaitNarration(container, url, signal) {
  for (let look = 0; look < NARRATION_LOOKS; look++) {
    await sleep(RETRY_MS);
    if (signal.aborted) return;
    const html = await get(url).then((response) => (response.ok ? response.text() : "")).catch(() => "");
    const audio = new DOMParser().parseFromString(html, "text/html").querySelector("audio");
    if (audio && !signal.aborted) {
      return container.querySelector("[data-no-audio]")?.replaceWith(audio, audio.nextElementSibling ?? "");
    }
  }
}

export async function listen(container, url, elapsedS, signal, onEnd) {
  await outbox.emptied(); // The server gives out a test's listening only once it knows that the step has begun.
  let response;
  while (!(response = await get(url).catch(() => null))?.ok) {
    if (signal.aborted) return;
    if (response?.status === 404) return location.reload();
    showProblem("offline");
    await sleep(RETRY_MS);
  }
  const html = await response.text();
  if (signal.aborted) return;
  showProblem("offline", false);
  container.innerHTML = html;
  signal.addEventListener("abort", () => container.replaceChildren());

  const audio = container.querySelector("audio");
  const timed = container.querySelector("[data-seconds]");
  if (!audio && !timed) return awaitNarration(container, url, signal);
  const totalS = Number(timed?.dataset.seconds);
  if (timed && elapsedS >= totalS) return onEnd();
  if (audio && timed) audio.currentTime = elapsedS;
  // Where the browser will not start it unasked, the learner must be able to.
  await audio?.play().catch(() => (audio.controls = true));
  if (!timed || signal.aborted) return;
  const cancel = countDown(timed.querySelector("[data-clock]"), totalS, elapsedS, () => {
    if (audio && !audio.paused) audio.onpause = onEnd; // It is behind the clock after a slow connection.
    else onEnd();
  });
  signal.addEventListener("abort", () => {
    cancel();
    if (audio) audio.onpause = null;
  });
}
