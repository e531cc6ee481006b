// Requests that must reach the server, in order. They wait in IndexedDB through a lost connection or a reload.
// Events: "trouble" (detail: "offline", "signed-out", or null when it is over) and "refused" (detail: {url, error}).

import { isSignedOut, post, sleep } from "./server.js";

const RETRY_MS = 1500;
const STORE = "requests";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open(`recount-outbox-${document.body.dataset.user}`);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { autoIncrement: true });
  return settled(request);
}

const database = openDatabase();
// Where the browser refuses storage, requests still wait in memory.
const stored = (use) =>
  database.then((db) => settled(use(db.transaction(STORE, "readwrite").objectStore(STORE)))).catch(() => null);

class Outbox extends EventTarget {
  #waiting = [];
  #sending = null;
  ready = this.#load();

  async #load() {
    const [keys, values] = await Promise.all([stored((s) => s.getAllKeys()), stored((s) => s.getAll())]);
    this.#waiting.unshift(...(values ?? []).map((value, index) => ({ ...value, key: keys[index] })));
    this.#start();
  }

  // Call it after `ready`. The body is an ArrayBuffer, which every browser can store; Safari can lose a Blob.
  add(url, body = null) {
    this.#waiting.push({ url, body, key: stored((store) => store.add({ url, body })) });
    this.#start();
  }

  get urls() {
    return this.#waiting.map(({ url }) => url);
  }

  async emptied() {
    await this.ready;
    await this.#sending;
  }

  async clear() {
    this.#waiting = [];
    await stored((store) => store.clear());
  }

  #start() {
    this.#sending ??= this.#sendAll().finally(() => {
      this.#sending = null;
      if (this.#waiting.length) this.#start();
    });
  }

  async #sendAll() {
    while (this.#waiting.length) {
      const { url, body, key } = this.#waiting[0];
      const response = await post(url, body).catch(() => null);
      const isFinal = response && (response.ok || [400, 404, 409].includes(response.status));
      this.#tell("trouble", isFinal ? null : response && isSignedOut(response) ? "signed-out" : "offline");
      if (!isFinal) {
        await sleep(RETRY_MS);
        continue;
      }
      if (response.status === 409) this.#tell("refused", { url, ...(await response.json()) });
      this.#waiting.shift();
      const storedKey = await key;
      if (storedKey) await stored((store) => store.delete(storedKey));
    }
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

export const outbox = new Outbox();
