// A photo with its cards outlined, and the close-up of one card.

/** @import { Card, EditableHand, Photo, Point } from "../shapes.js" */

import { h } from "../dom.js";
import { readCard } from "../hand.js";
import { cardText, t } from "../i18n.js";
import {
  boxAround,
  doubtfulPoints,
  doubtRings,
  inPixels,
  svgImage,
  usePicture,
} from "../pictures.js";
import { facing } from "./facing.js";

/** @typedef {number[][]} Quad A card's corners in pixels, clockwise from its own top left. */

/** Where a label may stand, best first, as `onCard` takes them. */
const LABEL_PLACES = {
  alone: [
    [0.5, 0.08],
    [0.5, -0.2],
    [0.5, 1.3],
  ],
  overlapped: [
    [0.1, -0.16],
    [-0.26, 0.15],
    [0.1, -0.42],
    [0.5, 0.12],
    [0.1, -0.68],
  ],
};

/** @param {number[]} from @param {number[]} to */
const distance = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);

/** @param {Quad} quad */
const widthOf = (quad) => distance(quad[0], quad[1]);

/** A point so many card widths to the right of a card's top left corner, and below it. @param {Quad} quad @param {number} right @param {number} down */
function onCard([corner, next], right, down) {
  const [x, y] = [next[0] - corner[0], next[1] - corner[1]];
  return [corner[0] + x * right - y * down, corner[1] + y * right + x * down];
}

/** @param {Quad} quad @param {Quad[]} all */
const isOverlapped = (quad, all) =>
  all.some(
    (other) =>
      other !== quad &&
      distance(onCard(quad, 0.5, 0.7), onCard(other, 0.5, 0.7)) < widthOf(quad) * 0.85,
  );

/**
 * The first place where a label covers none of the boxes that are taken.
 * @param {Quad} quad @param {Point} size @param {Quad[]} all @param {number[][]} taken
 */
function labelBox(quad, [width, height], all, taken) {
  const places = isOverlapped(quad, all) ? LABEL_PLACES.overlapped : LABEL_PLACES.alone;
  const boxes = places.map(([right, down]) => {
    const [x, y] = onCard(quad, right, down);
    return [x - width / 2, y - height / 2, width, height];
  });
  return boxes.find(([x, y]) =>
    taken.every(
      ([left, top, wide, high]) =>
        x > left + wide || left > x + width || y > top + high || top > y + height,
    ),
  );
}

/** It is this hand's part of a photo of the whole table. @param {Photo} photo */
const isFromTable = (photo) => photo.image !== photo.id;

/** A doubtful photo is shown whole, so that a missed card can be seen. @param {Photo} photo @param {Quad[]} quads @param {Point} size */
function shownPart(photo, quads, size) {
  const doubtful = (photo.reading?.hand ?? photo.reading)?.needs_review;
  if (!quads.length || (doubtful && !isFromTable(photo))) return [0, 0, ...size];
  const margin = Math.max(...quads.map(widthOf)) * (doubtful ? 1.6 : 0.8);
  const [left, top, width, height] = boxAround(
    [...quads.flat(), ...doubtfulPoints(photo, size)],
    margin,
  );
  const [x, y] = [Math.max(0, left), Math.max(0, top)];
  return [x, y, Math.min(size[0], left + width) - x, Math.min(size[1], top + height) - y];
}

/**
 * The cards below the photo offer the same actions to keyboards and screen readers.
 * @param {{editable: EditableHand, photo: Photo, unsure: number[], choose: (place: number) => unknown}} props
 */
export function OutlinedPhoto({ editable, photo, unsure, choose }) {
  const picture = usePicture(photo, editable.photoAddress);
  if (!picture) return null;
  const { hand } = editable;
  const marks = hand.content.entries.flatMap((entry, place) => {
    const read = entry.photo === photo.id && readCard(hand, entry);
    return read ? [{ entry, place, quad: inPixels(read.corners, picture.size) }] : [];
  });
  const quads = marks.map(({ quad }) => quad);
  const box = shownPart(photo, quads, picture.size);
  const turned = facing(box, isFromTable(photo) ? quads : []);
  // No label covers a card's index, or another label.
  const taken = quads.map((quad) => boxAround([onCard(quad, 0.12, 0.2)], widthOf(quad) * 0.1));

  /** @param {typeof marks[number]} mark @param {...import("../shapes.js").Children} shapes */
  function tappable({ entry, place }, ...shapes) {
    const classes = [unsure.includes(place) && "unsure", entry.ignored && "ignored"];
    return h("g", { key: place, class: classes, onclick: () => choose(place) }, shapes);
  }

  /** @param {typeof marks[number]} mark */
  function label(mark) {
    const font = Math.min(
      widthOf(mark.quad) * (marks.length > 12 ? 0.19 : 0.3),
      Math.max(box[2], box[3]) / 18,
    );
    const text = cardText(mark.entry.label);
    const letters = text.replace("\uFE0E", "").length;
    const free = labelBox(mark.quad, [font * (0.5 + 0.62 * letters), font * 1.3], quads, taken);
    if (!free) return null;
    taken.push(free);
    const [x, y, width, height] = free;
    const transform = `rotate(${-turned.degrees} ${x + width / 2} ${y + height / 2})`;
    return tappable(
      mark,
      h("rect", { x, y, width, height, rx: font / 3, transform }),
      h("text", { x: x + width / 2, y: y + height / 2, "font-size": font, transform }, text),
    );
  }

  const drawing = h(
    "g",
    { transform: `rotate(${turned.degrees})` },
    svgImage(picture),
    !hand.content.checked.includes(photo.id) && doubtRings(photo, picture.size),
    marks.map((mark) => tappable(mark, h("polygon", { points: mark.quad.join(" ") }))),
    marks
      .toSorted((first, second) => Number(first.entry.ignored) - Number(second.entry.ignored))
      .map(label),
  );
  const attributes = {
    viewBox: turned.box.join(" "),
    width: turned.box[2] * 4,
    role: "img",
    "aria-label": t("photo.of", { player: hand.player }),
  };
  return h("figure.photo", null, h("svg", attributes, drawing));
}

/** @param {{editable: EditableHand, photo: Photo, card: Card}} props */
export function CloseUp({ editable, photo, card }) {
  const picture = usePicture(photo, editable.photoAddress);
  if (!picture) return null;
  const quad = inPixels(card.corners, picture.size);
  const others = (photo.reading?.cards ?? []).filter((other) => other !== card);
  // Of a card in a fan, only the index is its own.
  const fanned = isOverlapped(
    quad,
    others.map(({ corners }) => inPixels(corners, picture.size)),
  );
  const [left, top, width, height] = boxAround(quad, 0);
  const middle = fanned ? onCard(quad, 0.12, 0.24) : [left + width / 2, top + height / 2];
  const side = fanned ? widthOf(quad) * 0.6 : distance(quad[0], quad[3]) * 1.2;
  const [[x, y], [rightX, rightY]] = quad;
  const upright = (-Math.atan2(rightY - y, rightX - x) * 180) / Math.PI;
  const viewBox = [middle[0] - side / 2, middle[1] - side / 2, side, side].join(" ");
  return h(
    "svg.closeup",
    { viewBox, "aria-hidden": "true" },
    h(
      "g",
      { transform: `rotate(${upright} ${middle.join(" ")})` },
      svgImage(picture),
      h("polygon", { points: quad.join(" ") }),
    ),
  );
}
