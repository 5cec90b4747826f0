// The camera, which is in one state at a time. A stream that comes too late is stopped at once.

import { adjust, chooseNextLens, openLens } from "./lens.js";

/**
 * `muted` is an interruption by the phone, such as a call, and ends by itself. `paused` and
 * `refused` end with a tap.
 * @typedef {"opening" | "live" | "muted" | "paused" | "refused" | "closed"} State
 */

export class Camera {
  /** @type {State} */
  state = "opening";
  /** While it is live or muted. @type {MediaStreamTrack | undefined} */
  track;
  torch = false;
  changed = () => {};
  /** Counts the streams that were asked for or given up. */
  #request = 0;
  #listening = new AbortController();

  /** Make it within a tap. */
  constructor() {
    const { signal } = this.#listening;
    document.addEventListener("visibilitychange", () => document.hidden && this.pause(), {
      signal,
    });
    this.open();
  }

  /** Call it within a tap. */
  open() {
    if (this.state === "closed") return;
    this.#release("opening");
    const request = this.#request;
    openLens().then(
      (track) => (request === this.#request ? this.#hold(track) : track.stop()),
      () => request === this.#request && this.#release("refused"),
    );
  }

  pause() {
    if (["opening", "live", "muted"].includes(this.state)) this.#release("paused");
  }

  close() {
    this.#listening.abort();
    this.#release("closed");
  }

  nextLens() {
    if (!this.track) return;
    chooseNextLens(this.track);
    this.open();
  }

  toggleTorch() {
    if (!this.track) return;
    this.torch = !this.torch;
    adjust(this.track, { torch: this.torch });
    this.changed();
  }

  /** @param {State} state */
  #release(state) {
    this.#request += 1;
    this.track?.stop();
    this.track = undefined;
    this.torch = false;
    this.state = state;
    this.changed();
  }

  /** @param {MediaStreamTrack} track */
  #hold(track) {
    const follow = () => {
      if (this.track !== track) return;
      this.state = track.muted ? "muted" : "live";
      this.changed();
    };
    track.onmute = follow;
    track.onunmute = follow;
    track.onended = () => this.track === track && this.pause();
    this.track = track;
    follow();
  }
}
