// Follows something on the server over a WebSocket, and by polling whenever the socket has nothing to say.

import { get, isSignedOut, sleep } from "./server.js";

const POLL_MS = 1000;
const RECONNECT_MS = 5000;

export async function watch(socketPath, pollUrl, onChange) {
  let live = false;
  let last;
  const receive = (text) => {
    if (text !== last) onChange(JSON.parse((last = text)));
  };
  const connect = () => {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + socketPath);
    socket.onmessage = ({ data }) => {
      live = true;
      receive(data);
    };
    socket.onclose = () => {
      live = false;
      setTimeout(connect, RECONNECT_MS);
    };
  };
  connect();
  for (;;) {
    await sleep(POLL_MS);
    if (live) continue;
    const response = await get(pollUrl).catch(() => null);
    if (response?.ok && !live) receive(await response.text());
    else if (response && (isSignedOut(response) || response.status === 404)) return location.reload();
  }
}
