// Talking to our own server.

const GIVE_UP_MS = 20_000; // A request on a dead connection can otherwise hang for minutes.

export const csrfToken = document.body.dataset.csrf;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A redirect is not followed: it means "signed out", and the sign-in page's 200 would look like success.
const options = () => ({ redirect: "manual", signal: AbortSignal.timeout(GIVE_UP_MS) });

export const get = (url) => fetch(url, options());

export const post = (url, body) =>
  fetch(url, { ...options(), method: "POST", body, headers: { "X-CSRFToken": csrfToken } });

export const isSignedOut = (response) => response.type === "opaqueredirect" || response.status === 403;
