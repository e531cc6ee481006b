// Keeps the grid up to date, without moving the teacher's focus or scroll position.

import { get, sleep } from "../server.js";
import { watch } from "../watch.js";

const AT_MOST_EVERY_MS = 1000;

const grid = () => document.querySelector("[data-fingerprint]");
let isStale = false;

async function refresh() {
  const response = await get(location.href);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement.id;
  const scrolled = document.getElementById("grid")?.scrollLeft;
  for (const part of document.querySelectorAll("[data-live]")) {
    part.replaceWith(fresh.querySelector(`[data-live="${part.dataset.live}"]`));
  }
  document.getElementById("grid")?.scrollTo(scrolled, 0);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

watch(grid().dataset.socket, grid().dataset.status, ({ fingerprint }) => {
  isStale ||= fingerprint !== grid().dataset.fingerprint;
});

for (;;) {
  await sleep(AT_MOST_EVERY_MS);
  if (!isStale || document.hidden) continue;
  isStale = false;
  await refresh().catch(() => (isStale = true));
}
