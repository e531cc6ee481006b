// Searching the prompts, and keeping the ordered list of those chosen for an assignment.

import { get } from "./server.js";

const TYPING_PAUSE_MS = 200;

const [search, status, found, more, chosen, noneChosen] = ["search", "status", "found", "more", "chosen", "none-chosen"].map(
  (name) => document.querySelector(`[data-${name}]`),
);
let latestSearch;
let typing;

async function load(page = "1") {
  const query = (latestSearch = new URLSearchParams([...new FormData(search), ["page", page]]));
  const html = await get(`${search.action}?${query}`)
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  if (query !== latestSearch) return;
  if (html === null) {
    status.textContent = status.dataset.failed;
    return;
  }
  const list = new DOMParser().parseFromString(html, "text/html").querySelector("ul");
  const items = [...list.children];
  if (page === "1") found.replaceChildren();
  found.append(...items);
  if (page !== "1") items[0]?.querySelector("a").focus();
  status.textContent = list.dataset.summary;
  more.value = list.dataset.next;
  more.hidden = !more.value;
  showChosen();
}

function showChosen() {
  const ids = new Set([...chosen.children].map((item) => item.dataset.prompt));
  for (const item of found.children) item.classList.toggle("is-chosen", ids.has(item.dataset.prompt));
  noneChosen.hidden = ids.size > 0;
}

search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(load, TYPING_PAUSE_MS);
});

search.addEventListener("submit", (event) => {
  event.preventDefault();
  load();
});

more.addEventListener("click", () => load(more.value));

// Each button may vanish when it is pressed, so the focus goes to something that stays.
found.addEventListener("click", ({ target }) => {
  const item = target.closest("[data-add]")?.closest("li");
  if (!item) return;
  chosen.append(item.cloneNode(true));
  showChosen();
  item.querySelector("a").focus();
});

chosen.addEventListener("click", ({ target }) => {
  const item = target.closest("li");
  if (target.closest("[data-up]")) {
    item.after(item.previousElementSibling);
    if (!item.previousElementSibling) item.querySelector("a").focus();
  } else if (target.closest("[data-remove]")) {
    const neighbour = item.nextElementSibling ?? item.previousElementSibling;
    (neighbour?.querySelector("a") ?? search.elements.q).focus();
    item.remove();
    showChosen();
  }
});

load();
