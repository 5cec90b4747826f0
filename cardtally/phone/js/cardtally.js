// The reader and the rules, for other pages. Nothing is stored. The first call starts the engine.
// module.d.ts describes each function.

import { drawMarks } from "../../web/js/camera/marks.js";
import { withQuery } from "../../web/js/query.js";
import { Link } from "./link.js";

const ANNOTATED_SIDE = 1400;
/** @type {Link | undefined} */
let link;
/** Those of `preload`. @type {Set<(share: number) => void>} */
const watchers = new Set();

function engine() {
  link ??= new Link("module", {
    progressed(share) {
      // Python is most of the start, and the networks follow it.
      for (const watcher of watchers) watcher(0.8 * share);
    },
  });
  if (link.failure) link.retry();
  return link;
}

/** @type {typeof import("./module.js").preload} */
export async function preload({ onProgress } = {}) {
  if (onProgress) watchers.add(onProgress);
  try {
    await engine().call("load_networks");
    onProgress?.(1);
  } finally {
    if (onProgress) watchers.delete(onProgress);
  }
}

/** @type {typeof import("./module.js").dispose} */
export function dispose() {
  link?.close("the engine was disposed of");
  link = undefined;
}

/** @type {typeof import("./module.js").addDeck} */
export async function addDeck(file, { name } = {}) {
  if (!(file instanceof Blob)) throw new TypeError("the deck must be a file");
  const [own, path] = [engine(), withQuery("/decks/import", { name })];
  const deck = await own.request("POST", path, file);
  own.preparation.push(["request", "POST", path, file]);
  return deck;
}

/** @param {ImageBitmapSource} photo */
const bitmapOf = (photo) =>
  createImageBitmap(photo).catch(() => {
    throw new TypeError("the photo must be a file, an image, a canvas or a bitmap");
  });

/** @param {string} path @param {ImageBitmapSource} photo */
async function send(path, photo) {
  if (photo instanceof Blob) return engine().request("POST", path, { photo });
  const bitmap = await bitmapOf(photo);
  return engine()
    .request("POST", path, { photo: bitmap })
    .finally(() => bitmap.close());
}

/** @type {typeof import("./module.js").readPhoto} */
export const readPhoto = (photo, deck, { table, taught } = {}) =>
  send(withQuery("/read", { deck, table, taught }), photo);

/** @type {typeof import("./module.js").scan} */
export async function* scan(frames, deck, { rules, options, taught } = {}) {
  /** What the last answer asks to be sent with the next frame. @type {{frame: string[], taken: string[]}} */
  let memory = { frame: [], taken: [] };
  let number = -1;
  for await (const source of frames) {
    number += 1;
    // A canvas or a video may show something else by the time that it is read with care.
    const image = source instanceof Blob ? source : await bitmapOf(source);
    /** @param {boolean} still */
    const read = (still) =>
      send(withQuery("/frames", { deck, taught, table: false, still, ...memory }), image);
    try {
      const { steady, summary, frames: frame, taken } = await read(false);
      memory = { frame, taken };
      if (!steady) continue;
      const { reading } = await read(true);
      memory = { frame: [], taken: [...taken, summary] };
      const score = rules && { score: await scoreHand(reading, rules, options) };
      yield { ...reading, frame: number, ...score };
    } finally {
      if (image instanceof ImageBitmap) image.close();
    }
  }
}

/** @type {typeof import("./module.js").annotate} */
export async function annotate(photo, reading) {
  const bitmap = await bitmapOf(photo);
  const scale = Math.min(1, ANNOTATED_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(bitmap.width * scale, bitmap.height * scale);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  drawMarks(context, reading, String);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });
}

/** @type {typeof import("./module.js").scoreGame} */
export const scoreGame = (game) =>
  engine().request("POST", "/score", new Blob([JSON.stringify(game)]));

/** @type {typeof import("./module.js").scoreHand} */
export const scoreHand = (hand, rules, options = {}) =>
  engine().request("POST", "/score/hand", { hand, rules, options });
