// A photo with its cards outlined, and the close-up of one card.

import { h } from "./dom.js";
import { isUnsure, readCard } from "./hand.js";
import { cardText, t } from "./i18n.js";
import { facing } from "./round/facing.js";
import { pictureAt } from "./transport.js";

const MOST_KEPT = 24;
const pictures = new Map();

async function load(id) {
  const image = new Image();
  image.src = await pictureAt(`/photos/${id}`);
  await new Promise((resolve, reject) =>
    Object.assign(image, { onload: resolve, onerror: reject }),
  );
  return { address: image.src, size: [image.naturalWidth, image.naturalHeight] };
}

/** A photo's address and size, or nothing while it loads; `loaded` is called once it has. */
export function pictureOf(id, loaded) {
  if (!pictures.has(id)) {
    pictures.set(id, null);
    load(id).then(
      (found) => pictures.set(id, found) && loaded?.(),
      () => pictures.delete(id),
    );
    for (const old of [...pictures.keys()].slice(0, -MOST_KEPT)) {
      URL.revokeObjectURL(pictures.get(old)?.address);
      pictures.delete(old);
    }
  }
  return pictures.get(id);
}

export const inPixels = (corners, [width, height]) =>
  corners.map(([x, y]) => [x * width, y * height]);
export const picture = ({ address, size: [width, height] }) =>
  h("image", { href: address, width, height });

/** Rings where a card may have been missed or counted twice. */
export const missedPlaces = ({ reading }, size) =>
  inPixels(
    (reading?.places ?? []).map(({ at }) => at),
    size,
  ).map(([cx, cy]) => h("circle", { cx, cy, r: Math.max(...size) / 30 }));

export function around(points, margin) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}

const widthOf = ([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** A point so many card widths to the right of a card's top left corner, and below it. */
function onCard([a, b], right, down) {
  const [x, y] = [b[0] - a[0], b[1] - a[1]];
  return [a[0] + x * right - y * down, a[1] + y * right + x * down];
}

const crowded = (corners, others) =>
  others.some((other) => {
    const [own, theirs] = [corners, other].map((each) => onCard(each, 0.5, 0.7));
    return other !== corners && widthOf([own, theirs]) < widthOf(corners) * 0.85;
  });

const LABEL_PLACES = {
  alone: [
    [0.5, 0.08],
    [0.5, -0.2],
    [0.5, 1.3],
  ],
  crowded: [
    [0.1, -0.16],
    [-0.26, 0.15],
    [0.1, -0.42],
    [0.5, 0.12],
    [0.1, -0.68],
  ],
};

/** The first place where a label covers neither an index nor another label. */
function labelBox(corners, [width, height], others, taken) {
  const boxAt = (place) => {
    const [x, y] = onCard(corners, ...place);
    return [x - width / 2, y - height / 2, width, height];
  };
  const apart = ([x, y], [left, top, wide, high]) =>
    x > left + wide || left > x + width || y > top + high || top > y + height;
  const boxes = LABEL_PLACES[crowded(corners, others) ? "crowded" : "alone"].map(boxAt);
  return boxes.find((box) => taken.every((other) => apart(box, other)));
}

/** The cards below the photo offer the same actions to keyboards and screen readers. */
export function outlinedPhoto(hand, photo, choose, loaded) {
  const shown = !photo.freed && pictureOf(photo.image, loaded);
  if (!shown) return null;
  const { size } = shown;
  const marks = hand.content.entries.flatMap((entry, place) =>
    entry.photo === photo.id
      ? [{ entry, place, corners: inPixels(readCard(hand, entry).corners, size) }]
      : [],
  );
  const widths = marks.map(({ corners }) => widthOf(corners));
  let box = [0, 0, ...size];
  // A doubtful photo is shown whole, so that a missed card can be seen.
  if (marks.length && (!photo.reading.needs_review || photo.image !== photo.id)) {
    const places = inPixels(
      photo.reading.places.map(({ at }) => at),
      size,
    );
    const [left, top, width, height] = around(
      [...marks.flatMap((mark) => mark.corners), ...places],
      Math.max(...widths) * (photo.reading.needs_review ? 1.6 : 0.8),
    );
    const [x, y] = [Math.max(0, left), Math.max(0, top)];
    box = [x, y, Math.min(size[0], left + width) - x, Math.min(size[1], top + height) - y];
  }
  const group = ({ entry, place }, ...parts) =>
    h(
      "g",
      {
        class: [isUnsure(hand, entry) && "unsure", entry.ignored && "ignored"],
        onclick: () => choose(place),
      },
      parts,
    );
  const quads = marks.map((mark) => mark.corners);
  const taken = quads.map((corners) =>
    around([onCard(corners, 0.12, 0.2)], widthOf(corners) * 0.1),
  );
  const label = (mark, number, degrees) => {
    const font = Math.min(
      widths[number] * (marks.length > 12 ? 0.19 : 0.3),
      Math.max(box[2], box[3]) / 18,
    );
    const text = cardText(mark.entry.label);
    const width = font * (0.5 + 0.62 * text.replace("\uFE0E", "").length);
    const free = labelBox(mark.corners, [width, font * 1.3], quads, taken);
    if (!free) return null;
    taken.push(free);
    const [x, y, , height] = free;
    const transform = `rotate(${-degrees} ${x + width / 2} ${y + height / 2})`;
    return group(
      mark,
      h("rect", { x, y, width, height, rx: font / 3, transform }),
      h("text", { x: x + width / 2, y: y + height / 2, "font-size": font, transform }, text),
    );
  };
  const turned = facing(box, photo.image === photo.id ? [] : quads);
  return h(
    "figure.photo",
    null,
    h(
      "svg",
      {
        viewBox: turned.box.join(" "),
        width: turned.box[2] * 4,
        role: "img",
        "aria-label": t("photo.of", { player: hand.player }),
      },
      h(
        "g",
        { transform: `rotate(${turned.degrees})` },
        picture(shown),
        !hand.content.checked.includes(photo.id) && missedPlaces(photo, size),
        marks.map((mark) => group(mark, h("polygon", { points: mark.corners.join(" ") }))),
        marks.map((mark, number) => label(mark, number, turned.degrees)),
      ),
    ),
  );
}

export function closeUp(hand, entry) {
  const read = readCard(hand, entry);
  const photo = hand.photos.find(({ id }) => id === entry.photo);
  const shown = read && !photo.freed && pictureOf(photo.image);
  if (!shown) return null;
  const quads = new Map(
    photo.reading.cards.map((each) => [each, inPixels(each.corners, shown.size)]),
  );
  const corners = quads.get(read) ?? inPixels(read.corners, shown.size);
  const [[x, y], [rightX, rightY]] = corners;
  // Of a card in a fan, only the index is its own.
  const fanned = crowded(corners, [...quads.values()]);
  const [left, top, width, height] = around(corners, 0);
  const middle = fanned ? onCard(corners, 0.12, 0.24) : [left + width / 2, top + height / 2];
  const side = fanned ? widthOf(corners) * 0.6 : widthOf([corners[3], corners[0]]) * 1.2;
  const upright = (-Math.atan2(rightY - y, rightX - x) * 180) / Math.PI;
  return h(
    "svg.closeup",
    {
      viewBox: [middle[0] - side / 2, middle[1] - side / 2, side, side].join(" "),
      "aria-hidden": "true",
    },
    h(
      "g",
      { transform: `rotate(${upright} ${middle.join(" ")})` },
      picture(shown),
      h("polygon", { points: corners.join(" ") }),
    ),
  );
}
