// The feedback, comparison and sample pages.

import { listenBack } from "./listening_back.js";
import { linkPoints } from "./marked.js";
import { Player, stretchOf } from "./player.js";
import { get, sleep } from "./server.js";

const ASK_AGAIN_MS = 1500;
const MOST_ASKS = 40;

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

addEventListener("beforeprint", () => document.querySelectorAll("main details").forEach((part) => (part.open = true)));

// The first learner to open a sample answer waits a moment for its highlights.
for (let asked = 0; "coming" in root.dataset && asked < MOST_ASKS; asked++) {
  await sleep(ASK_AGAIN_MS);
  const html = await get(location.pathname).then((response) => response.text(), () => "");
  const marked = new DOMParser().parseFromString(html, "text/html").querySelector("[data-marked]:not([data-coming])");
  if (!marked) continue;
  delete root.dataset.coming;
  root.replaceChildren(...marked.children);
}
root.querySelector("[data-until-marked]")?.remove();
