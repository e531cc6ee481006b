import { linkPoints } from "./marked.js";
import { Player, stretchOf } from "./player.js";

const root = document.querySelector("[data-marked]");
const player = new Player(root.querySelector("audio"));

linkPoints(root);
root.addEventListener("click", ({ target }) => {
  const span = target.closest("mark");
  if (span) player.play([stretchOf(span)]);
});
