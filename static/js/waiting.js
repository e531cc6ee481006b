// Shows an attempt's progress, and gives way to the result as soon as there is one.

import { watch } from "./watch.js";

export function waitForResult(element) {
  const lines = [...element.querySelectorAll("[data-state]")];
  watch(element.dataset.socket, element.dataset.status, ({ state, place }) => {
    if (!lines.some((line) => line.dataset.state === state)) return location.reload();
    if (place) element.querySelector("[data-place]").textContent = place;
    for (const line of lines) line.hidden = line.dataset.state !== state;
  });
}
