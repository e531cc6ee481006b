// What a worker finishes after the page has opened. It is put in place without a reload, which would stop the sound.

import { get, sleep } from "./server.js";

const WAITS_S = [1, 2, 3, 6, 12, 24, 48];

async function keepAsking(isHere) {
  for (const waitS of WAITS_S) {
    await sleep(waitS * 1000);
    if (await isHere().catch(() => false)) return;
  }
}

async function pageAsItIsNow() {
  return new DOMParser().parseFromString(await (await get(location.pathname)).text(), "text/html");
}

// A sample answer is marked when its first reader opens it.
export async function awaitHighlights(root) {
  await keepAsking(async () => {
    const marked = (await pageAsItIsNow()).querySelector("[data-marked]:not([data-coming])");
    if (marked) root.replaceChildren(...marked.children);
    return marked;
  });
  root.querySelector("[data-until-marked]")?.remove();
}

// Flags about the sound follow the key points, which never wait for them.
export function awaitFlags({ dataset }) {
  keepAsking(async () => {
    const { result } = await (await get(dataset.status)).json();
    if (result.flags.join(" ") === dataset.flags) return false;
    const fresh = (await pageAsItIsNow()).querySelectorAll("[data-opening]");
    document.querySelectorAll("[data-opening]").forEach((part, index) => part.replaceChildren(...fresh[index].children));
    return true;
  });
}
