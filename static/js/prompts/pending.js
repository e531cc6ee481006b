// Keeps the parts of a page that are marked data-pending up to date, until the worker has finished with them.

import { get, isSignedOut, sleep } from "../server.js";

const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 2000;

const pending = () => [...document.querySelectorAll("[data-pending]")];
const isPlaying = (part) => [...part.querySelectorAll("audio")].some((audio) => !audio.paused);

async function follow() {
  for (let waitMs = FIRST_WAIT_MS; pending().length; waitMs = Math.min(waitMs * 1.2, LONGEST_WAIT_MS)) {
    await sleep(waitMs);
    const response = await get(location.href).catch(() => null);
    if (response && (isSignedOut(response) || response.status === 404)) return;
    if (!response?.ok) continue;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of pending()) {
      const fresh = page.getElementById(part.id);
      if (isPlaying(part)) continue;
      if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
      part.toggleAttribute("data-pending", Boolean(fresh?.hasAttribute("data-pending")));
    }
  }
}

follow();
