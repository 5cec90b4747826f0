// The reader and the rules, for other pages. Nothing is stored. The first call starts the engine.
// module.d.ts describes each function.

import { drawMarks } from "../../web/js/camera/marks.js";
import { withQuery } from "../../web/js/query.js";
import { Link } from "./link.js";

const ANNOTATED_SIDE = 1400;
/** @type {Link | undefined} */
let link;

function engine() {
  if (!link || link.failure) link = new Link("module");
  return link;
}

/** @param {ImageBitmapSource} photo */
const bitmapOf = (photo) =>
  createImageBitmap(photo).catch(() => {
    throw new TypeError("the photo must be a file, a canvas or a bitmap");
  });

/** @type {typeof import("./module.js").readPhoto} */
export async function readPhoto(photo, deck, { table } = {}) {
  const path = withQuery("/read", { deck, table });
  if (photo instanceof Blob) return engine().request("POST", path, { photo });
  const bitmap = await bitmapOf(photo);
  return engine()
    .request("POST", path, { photo: bitmap })
    .finally(() => bitmap.close());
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
