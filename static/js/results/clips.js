// Plays the buttons of results/clip.html, one at a time.

import { Player } from "../player.js";

export const clipAudio = new Audio();
const player = new Player(clipAudio);
let chosen;

for (const type of ["play", "pause", "error"]) {
  clipAudio.addEventListener(type, () => chosen.setAttribute("aria-pressed", !clipAudio.paused && !clipAudio.error));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-clip]");
  if (!button) return;
  if (button === chosen && !clipAudio.paused) return clipAudio.pause();
  chosen?.setAttribute("aria-pressed", false);
  chosen = button;
  if (clipAudio.getAttribute("src") !== button.dataset.clip || clipAudio.error) clipAudio.src = button.dataset.clip;
  const stretches = JSON.parse(button.dataset.stretches);
  player.play(stretches.length ? stretches : [[0, Infinity]]);
  button.setAttribute("aria-pressed", true);
});
