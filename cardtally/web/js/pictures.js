// Photos in an SVG: loading them, and places on them.

/** @import { Photo, Point } from "./shapes.js" */

import { h } from "./dom.js";
import { useLayoutEffect, useRedraw } from "./hooks.js";
import { pictureAt } from "./transport.js";

/** @typedef {{address: string, size: Point}} Picture */

const MOST_KEPT = 24;
/** By image, oldest first. @type {Map<string, {loading: Promise<unknown>, picture?: Picture}>} */
const kept = new Map();

/** The address of an image that a game has stored. @param {string} image */
export const storedPhoto = (image) => pictureAt(`/photos/${image}`);

/** @param {string} address @returns {Promise<Picture>} */
function measure(address) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve({ address, size: [image.naturalWidth, image.naturalHeight] });
    image.onerror = reject;
    image.src = address;
  });
}

/** @param {string} image @param {(image: string) => Promise<string>} addressOf */
function load(image, addressOf) {
  const known = kept.get(image);
  if (known) return known.loading;
  /** @type {Promise<unknown>} */
  const loading = addressOf(image)
    .then(measure)
    .then((picture) => kept.set(image, { loading, picture }));
  loading.catch(() => kept.delete(image));
  kept.set(image, { loading });
  for (const [old, { picture }] of [...kept].slice(0, -MOST_KEPT)) {
    if (picture) URL.revokeObjectURL(picture.address);
    kept.delete(old);
  }
  return loading;
}

/**
 * Nothing while it loads, or once it has been deleted. One that fails is tried at the next draw.
 * @param {Photo} photo @param {(image: string) => Promise<string>} addressOf
 */
export function usePicture({ image, freed }, addressOf) {
  const redraw = useRedraw();
  const picture = freed ? undefined : kept.get(image)?.picture;
  useLayoutEffect(() => {
    if (!freed && !picture) load(image, addressOf).then(redraw, () => {});
  });
  return picture;
}

/** @param {Picture} picture */
export const svgImage = ({ address, size: [width, height] }) =>
  h("image", { href: address, width, height });

/** @param {number[][]} points In fractions of the photo. @param {Point} size */
export const inPixels = (points, [width, height]) =>
  points.map(([x, y]) => [x * width, y * height]);

/** Where a card may have been missed. @param {Photo} photo @param {Point} size */
export const doubtfulPoints = ({ reading }, size) =>
  inPixels(
    ((reading?.hand ?? reading)?.places ?? []).map(({ at }) => at),
    size,
  );

/** @param {Photo} photo @param {Point} size */
export const doubtRings = (photo, size) =>
  doubtfulPoints(photo, size).map(([cx, cy]) => h("circle", { cx, cy, r: Math.max(...size) / 30 }));

/** Left, top, width and height. @param {number[][]} points @param {number} margin */
export function boxAround(points, margin) {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  const left = Math.min(...xs) - margin;
  const top = Math.min(...ys) - margin;
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}
