// Grab a video's frames and have them read, one at a time. None is stored.

/** @import { Frame } from "../shapes.js" */

import { jpegOf } from "../jpeg.js";
import { withQuery } from "../query.js";
import { frameOf, request } from "../transport.js";

const READ_SIDES = { hand: 960, table: 1920 };
const MOST_REMEMBERED = 8;
/** Older frames say nothing about a photo that the shutter takes. */
const RECENT_MILLISECONDS = 2500;

/** @param {HTMLCanvasElement} canvas @param {CanvasImageSource} source @param {number} width @param {number} height */
function fill(canvas, source, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "medium";
  context.drawImage(source, 0, 0, width, height);
  return canvas;
}

export class Frames {
  /** The frame that was read last, with all its pixels. */
  #whole = document.createElement("canvas");
  #small = document.createElement("canvas");
  /** @type {string[]} */
  #summaries = [];
  #time = 0;

  /** @param {HTMLVideoElement} video @param {string} [taken] The summary of cards not to take again. */
  constructor(video, taken) {
    this.video = video;
    this.taken = taken;
  }

  /** @param {{game?: string, table?: boolean}} about @returns {Promise<Frame>} */
  async read({ game, table }) {
    const [{ videoWidth: width, videoHeight: height }, earlier] = [this.video, this.#summaries];
    fill(this.#whole, this.video, width, height);
    const scale = Math.min(
      1,
      READ_SIDES[table === false ? "hand" : "table"] / Math.max(width, height),
    );
    fill(this.#small, this.#whole, Math.round(width * scale), Math.round(height * scale));
    const photo = await frameOf(this.#small);
    const path = withQuery("/frames", { game, table, frame: earlier, taken: this.taken });
    /** @type {Frame} */
    const frame = await request("POST", path, { photo }).finally(
      () => "close" in photo && photo.close(),
    );
    if (earlier !== this.#summaries) return { ...frame, steady: false, new: false }; // taken meanwhile
    this.#summaries = frame.new ? [...earlier, frame.summary].slice(-MOST_REMEMBERED) : [];
    this.#time = performance.now();
    return frame;
  }

  /** @param {boolean} now Take what the video shows now, and not the frame that was read last. */
  async take(now) {
    const { video } = this;
    const frames = performance.now() - this.#time < RECENT_MILLISECONDS ? this.#summaries : [];
    [this.taken, this.#summaries] = [frames.at(-1) ?? this.taken, []];
    const canvas = now
      ? fill(document.createElement("canvas"), video, video.videoWidth, video.videoHeight)
      : this.#whole;
    const photo = await jpegOf(canvas, 0.92);
    if (now) canvas.width = 0; // frees its memory now
    return { photo, frames };
  }

  close() {
    this.#whole.width = this.#small.width = 0;
  }
}
