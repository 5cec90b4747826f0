// Grab a video's frames and have them read, one at a time. None is stored.

/** @import { Frame } from "../shapes.js" */

import { element } from "../dom.js";
import { jpegOf } from "../jpeg.js";
import { withQuery } from "../query.js";
import { frameOf, request } from "../transport.js";

const READ_SIDES = { hand: 960, table: 1920 };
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

/** The frames that lead up to one photo. */
export class Frames {
  /** The frame that was read last, with all its pixels. */
  #whole = element("canvas");
  #small = element("canvas");
  /** @type {Frame | undefined} */
  #last;
  #time = 0;

  /** @param {HTMLVideoElement} video @param {string[]} taken The summaries of hands not to take again. */
  constructor(video, taken) {
    this.video = video;
    this.taken = taken;
  }

  /** @param {{game?: string, table?: boolean}} about @returns {Promise<Frame>} */
  async read({ game, table }) {
    const { videoWidth: width, videoHeight: height } = this.video;
    fill(this.#whole, this.video, width, height);
    const side = table === false ? READ_SIDES.hand : READ_SIDES.table;
    const scale = Math.min(1, side / Math.max(width, height));
    fill(this.#small, this.#whole, Math.round(width * scale), Math.round(height * scale));
    const photo = await frameOf(this.#small);
    const seen = { frame: this.#last?.frames, taken: this.#last?.taken ?? this.taken };
    /** @type {Frame} */
    const frame = await request("POST", withQuery("/frames", { game, table, ...seen }), {
      photo,
    }).finally(() => "close" in photo && photo.close());
    this.#last = frame;
    this.#time = performance.now();
    return frame;
  }

  /** @param {boolean} now Take what the video shows now, and not the frame that was read last. */
  async take(now) {
    const { video } = this;
    const recent = performance.now() - this.#time < RECENT_MILLISECONDS ? this.#last : undefined;
    const canvas = now
      ? fill(element("canvas"), video, video.videoWidth, video.videoHeight)
      : this.#whole;
    const photo = await jpegOf(canvas, 0.92);
    if (now) canvas.width = 0; // frees its memory now
    return { photo, frames: recent?.frames ?? [], summary: recent?.summary };
  }

  close() {
    this.#whole.width = 0;
    this.#small.width = 0;
  }
}
