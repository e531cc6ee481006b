// The recording of the answer on screen, at the teacher's speed.

import { Player } from "../player.js";
import { clipAudio } from "../results/clips.js";

const SPEEDS = [1, 1.25, 1.5, 2];
const SPEED = "review speed";

const bar = document.querySelector("[data-player]");
const slot = bar.querySelector("[data-audio]");
let speed = Number(localStorage.getItem(SPEED)) || 1;
export let player = null;

// Starts the download. The element itself is kept, because recordings are never cached.
export function loadRecording(url) {
  const audio = Object.assign(new Audio(url), { controls: true, ariaLabel: slot.dataset.label });
  audio.addEventListener("play", () => clipAudio.pause());
  audio.addEventListener("timeupdate", () => {
    if (audio !== player?.audio) return;
    for (const word of document.querySelectorAll(".word")) {
      word.classList.toggle("playing", word.dataset.start <= audio.currentTime && audio.currentTime < word.dataset.end);
    }
  });
  // The browser's own controls would keep the keys after a click.
  audio.addEventListener("focus", () => audio.matches(":focus-visible") || audio.blur());
  return new Player(audio);
}

export function showRecording(next) {
  pause();
  player = next;
  bar.hidden = !player;
  slot.replaceChildren(...(player ? [player.audio] : []));
  applySpeed();
}

export function pause() {
  player?.audio.pause();
  clipAudio.pause();
}

export function playOrPause() {
  const { audio } = player;
  if (audio.paused) player.play([[audio.ended ? 0 : audio.currentTime, Infinity]]);
  else audio.pause();
}

// In the order spoken, and what two key points share only once.
export function playStretches(stretches) {
  const merged = [];
  for (const [start, end] of stretches.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(end, last[1]);
    else merged.push([start, end]);
  }
  player?.play(merged);
}

export function changeSpeed() {
  speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
  localStorage.setItem(SPEED, speed);
  applySpeed();
}

function applySpeed() {
  bar.querySelector("[data-speed]").textContent = `${speed}×`;
  for (const audio of [player?.audio, clipAudio]) if (audio) audio.playbackRate = audio.defaultPlaybackRate = speed;
}

clipAudio.addEventListener("play", () => player?.audio.pause());
