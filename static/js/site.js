// On every signed-in page. Importing the outbox is what sends anything left over from an earlier one.

import { outbox } from "./outbox.js";
import { sleep } from "./server.js";

const SEND_BEFORE_LEAVING_MS = 4000;

// The next person at a shared computer must find no recording in the browser.
document.querySelector("[data-sign-out]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  await Promise.race([outbox.emptied(), sleep(SEND_BEFORE_LEAVING_MS)]);
  if (outbox.urls.length && !confirm(form.dataset.signOut)) return;
  await outbox.clear();
  form.submit();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
});
