// The feedback, comparison and sample pages.

import { awaitFlags, awaitHighlights } from "./late_results.js";
import { listenBack } from "./listening_back.js";
import { linkPoints } from "./marked.js";
import { Player, stretchOf } from "./player.js";

const root = document.querySelector("[data-marked]");
linkPoints(root);
for (const copy of root.querySelectorAll("[data-copy]")) if (copy.querySelector("[data-recording]")) listenBack(copy);

// One voice at a time. "play" does not bubble.
const pauseOthers = ({ target }) => root.querySelectorAll("audio").forEach((audio) => audio === target || audio.pause());
root.addEventListener("play", pauseOthers, { capture: true });

const listening = root.querySelector("[data-listening]");
if (listening) {
  const player = new Player(listening);
  const buttons = root.querySelectorAll("[data-source]");
  const press = (pressed) => buttons.forEach((button) => (button.ariaPressed = String(button === pressed)));
  for (const type of ["pause", "error"]) listening.addEventListener(type, () => press(null));
  for (const button of buttons) {
    button.addEventListener("click", () => {
      if (button.ariaPressed === "true") return listening.pause();
      player.play([stretchOf(button)]);
      press(button);
    });
  }
}

const sheet = root.querySelector(":scope > [data-copy]");
if (sheet) new ResizeObserver(() => root.style.setProperty("--height", `${sheet.offsetHeight}px`)).observe(sheet);

addEventListener("beforeprint", () => document.querySelectorAll("main details").forEach((part) => (part.open = true)));

if ("coming" in root.dataset) awaitHighlights(root);
const head = document.querySelector("[data-flags]");
if (head) awaitFlags(head);
