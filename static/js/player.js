// Plays chosen stretches of an <audio> element, one after another.

const SEEK_TOLERANCE_S = 0.2;

export class Player {
  #stretches = [];

  constructor(audio) {
    this.audio = audio;
    // A seek to anywhere else is the listener taking over.
    audio.addEventListener("seeking", () => {
      if (Math.abs(audio.currentTime - this.#stretches[0]?.[0]) > SEEK_TOLERANCE_S) this.#stretches = [];
    });
    audio.addEventListener("playing", () => this.#follow());
  }

  // Each stretch is [start, end] in seconds; an end of Infinity plays on.
  play(stretches) {
    this.#stretches = [...stretches];
    if (!stretches.length) return;
    // Before its length is known a seek is only a wish, and Safari drops it.
    if (!this.audio.readyState) this.audio.addEventListener("loadedmetadata", () => this.#seekToNext(), { once: true });
    this.#seekToNext();
    this.audio.play().catch(() => {}); // Rejected when a pause comes first.
  }

  #seekToNext() {
    if (this.#stretches.length) this.audio.currentTime = this.#stretches[0][0];
  }

  // "timeupdate" comes only four times a second, which would let the next word through.
  #follow() {
    if (this.audio.paused) return;
    if (this.#stretches.length && this.audio.currentTime >= this.#stretches[0][1]) {
      this.#stretches.shift();
      if (this.#stretches.length) this.#seekToNext();
      else this.audio.pause();
    }
    setTimeout(() => this.#follow(), 20);
  }
}

export const stretchOf = ({ dataset }) => [Number(dataset.start), Number(dataset.end)];
