import { linkPoints } from "../marked.js";
import { Player, stretchOf } from "../player.js";
import "./pending.js";

let player;

document.getElementById("key-points").addEventListener("click", ({ target }) => {
  const audio = document.querySelector("#listening audio"); // It may have arrived since the page did.
  if (!audio || !target.dataset.start) return;
  if (player?.audio !== audio) player = new Player(audio);
  player.play([stretchOf(target)]);
});

linkPoints(document.getElementById("trial"));
