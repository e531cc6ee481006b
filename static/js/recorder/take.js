// One run of MediaRecorder, sent as numbered chunks while it goes on.

import { outbox } from "../outbox.js";

const CHUNK_MS = 1000;
const BITS_PER_SECOND = 32_000;
const TYPES = ["audio/webm;codecs=opus", "audio/ogg;codecs=opus", "audio/mp4"];

export class Take {
  #recorder;

  constructor(stream, attemptUrl) {
    const url = `${attemptUrl}takes/${crypto.randomUUID()}/`;
    const mimeType = TYPES.find((type) => MediaRecorder.isTypeSupported(type));
    this.#recorder = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: BITS_PER_SECOND });
    let count = 0;
    let queued = Promise.resolve(); // Reading a Blob takes time, and must not reorder the chunks.
    this.#recorder.ondataavailable = ({ data }) => {
      if (!data.size) return;
      const number = count++;
      queued = queued.then(async () => outbox.add(`${url}chunks/${number}/`, await data.arrayBuffer()));
    };
    // The last chunk comes after stop() and before this event. Resolves to whether anything was recorded.
    this.ended = new Promise((resolve) => {
      this.#recorder.onstop = () => queued.then(() => resolve(count > 0));
    });
    this.handIn = () => outbox.add(`${url}stop/${count}/`);
    this.#recorder.start(CHUNK_MS);
    navigator.wakeLock?.request("screen").catch(() => {}); // Not awaited: it may never settle.
  }

  stop() {
    if (this.#recorder.state !== "inactive") this.#recorder.stop();
  }
}
