// Sends a form without leaving the page, so that a refusal or a dead connection loses nothing typed or chosen.

import { get } from "../server.js";

const REFUSALS = [409, 422];

const currentForm = () => document.querySelector("[data-kept]");
const formIn = (html) => new DOMParser().parseFromString(html, "text/html").querySelector("[data-kept]");

export function keepForm({ onReplaced, onLeaving } = {}) {
  let isSending = false;
  document.addEventListener("submit", async (event) => {
    const form = currentForm();
    if (event.target !== form) return;
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    const data = new FormData(form, event.submitter);
    let reply = await send(form, data);
    if (reply.status === 403 && (await renewToken(data))) reply = await send(form, data);
    const next = reply.getResponseHeader("Go-To");
    if (next) {
      onLeaving?.();
      return location.assign(next);
    }
    isSending = false;
    const returned = (reply.status === 200 || REFUSALS.includes(reply.status)) && formIn(reply.responseText);
    if (returned) {
      replace(form, returned);
      onReplaced?.();
    } else {
      const isSignedOut = reply.status === 403 || reply.status === 200; // A 200 without our form is the sign-in page.
      const notice = form.querySelector(isSignedOut ? "[data-signed-out]" : "[data-unsent]");
      notice.hidden = false;
      notice.focus();
    }
  });
  addEventListener("pageshow", () => (isSending = false));
}

// XMLHttpRequest, because fetch cannot report an upload's progress.
function send(form, data) {
  const progress = form.querySelector("progress");
  for (const notice of form.querySelectorAll("[data-unsent], [data-signed-out]")) notice.hidden = true;
  progress.hidden = false;
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => {
    if (loaded < total) progress.value = loaded / total;
    else progress.removeAttribute("value");
  };
  request.open("POST", location.href);
  request.setRequestHeader("Sent-By-Script", "yes");
  request.send(data);
  return new Promise((resolve) => {
    request.onloadend = () => {
      progress.hidden = true;
      resolve(request);
    };
  });
}

// Signing in again, in another tab, makes this page's token stale.
async function renewToken(data) {
  const response = await get(location.href).catch(() => null);
  const token = response?.ok && formIn(await response.text())?.elements.csrfmiddlewaretoken.value;
  if (token) data.set("csrfmiddlewaretoken", token);
  return token;
}

function replace(form, returned) {
  for (const input of form.querySelectorAll("input[type=file]")) {
    const twin = returned.elements[input.name];
    if (!twin.hasAttribute("aria-invalid")) twin.files = input.files; // The server cannot send a chosen file back.
  }
  form.replaceWith(returned);
  (returned.querySelector("[data-outcome]") ?? returned.querySelector("[aria-invalid]"))?.focus();
}
