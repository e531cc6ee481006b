// The microphone and its level. Events: "level" (detail: 0 to 1), and "silent" (detail: true or false).

const SAMPLE_MS = 60;
const FLOOR_DB = -60;
const SILENT_AFTER_MS = 4000;

export class MicrophoneError extends Error {}

export class Microphone extends EventTarget {
  static async open() {
    if (!navigator.mediaDevices || !window.MediaRecorder) throw new MicrophoneError("insecure");
    try {
      return new Microphone(await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } }));
    } catch ({ name }) {
      throw new MicrophoneError(["NotAllowedError", "SecurityError"].includes(name) ? "denied" : "missing");
    }
  }

  constructor(stream) {
    super();
    this.stream = stream;
    [this.track] = stream.getAudioTracks();
    this.context = new AudioContext();
    this.context.resume();
    this.analyser = this.context.createAnalyser();
    this.context.createMediaStreamSource(stream).connect(this.analyser);
    this.expectSound();
    this.timer = setInterval(() => this.#measure(), SAMPLE_MS);
  }

  get isLive() {
    return this.track.readyState === "live";
  }

  // Silence counts from now: nobody speaks while they prepare.
  expectSound() {
    this.heardAt = performance.now();
  }

  close() {
    clearInterval(this.timer);
    this.track.stop();
    this.context.close();
  }

  #measure() {
    const samples = new Float32Array(this.analyser.fftSize);
    this.analyser.getFloatTimeDomainData(samples);
    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    const level = Math.max(0, 1 - (10 * Math.log10(power)) / FLOOR_DB);
    // A context that the browser has suspended reads as silence although the recording is fine.
    if (level > 0 || this.context.state !== "running") this.expectSound();
    const silent = this.track.muted || !this.isLive || performance.now() - this.heardAt > SILENT_AFTER_MS;
    this.dispatchEvent(new CustomEvent("level", { detail: level }));
    this.dispatchEvent(new CustomEvent("silent", { detail: silent }));
  }
}
