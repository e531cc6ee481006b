// Listening to one's own answer. The current word follows the sound, a highlight plays its stretch, and a word seeks.

import { Player, stretchOf } from "./player.js";
import { moveWithArrows } from "./word_keys.js";

export function listenBack(copy) {
  const audio = copy.querySelector("[data-recording]");
  const transcript = copy.querySelector(".transcript");
  const words = [...transcript.querySelectorAll(".word:not(:empty)")];
  const player = new Player(audio);
  const playFrom = (word) => player.play([[stretchOf(word)[0], Infinity]]);
  let chosenSpan = null;
  let current = null;

  // The first click on a highlight plays all of it. Once it is chosen, or while sound plays, its words seek like any other.
  transcript.addEventListener("click", ({ target }) => {
    if (!getSelection().isCollapsed && !target.closest("button")) return; // They are selecting text.
    const [span, word] = [target.closest("mark"), target.closest(".word")];
    if (span && (!word || (audio.paused && span !== chosenSpan))) player.play([stretchOf(span)]);
    else if (word) playFrom(word);
    chosenSpan = span;
    showCaption(copy, span);
  });

  moveWithArrows(transcript, words);
  transcript.addEventListener("keydown", (event) => {
    if (!words.includes(event.target) || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (event.key === " " && !audio.paused) audio.pause();
    else playFrom(event.target);
  });

  const markCurrentWord = () => {
    const word = audio.ended ? null : words.findLast((each) => stretchOf(each)[0] <= audio.currentTime + 0.01);
    if (word === current) return;
    current?.classList.remove("current");
    current = word;
    current?.classList.add("current");
  };
  const follow = () => {
    if (audio.paused) return;
    markCurrentWord();
    requestAnimationFrame(follow);
  };
  audio.addEventListener("playing", follow);
  audio.addEventListener("play", () => audio.parentElement.classList.add("in-use"));
  for (const type of ["seeking", "ended"]) audio.addEventListener(type, markCurrentWord);

  const speed = copy.querySelector("[data-speed]");
  speed.addEventListener("change", () => (audio.playbackRate = Number(speed.value)));
}

// On a phone the list of key points is off the screen, so the chosen one is repeated above the player.
function showCaption(copy, span) {
  const caption = copy.querySelector("[data-caption]");
  const point = span && document.getElementById(`point-${span.dataset.points.split(" ")[0]}`);
  caption.hidden = !point;
  if (!point) return;
  const number = point.querySelector(".number").cloneNode(true);
  number.classList.add([...point.classList].find((name) => name.startsWith("colour-")));
  caption.replaceChildren(number, point.querySelector(".point-head").cloneNode(true));
}
