// A photo with its cards outlined, and the close-up of one card.

import { API } from "./api.js";
import { h } from "./dom.js";
import { isUnsure, readCard } from "./hand.js";
import { cardText, t } from "./i18n.js";

const sizes = new Map();
const address = (id) => `${API}/photos/${id}`;

/** The photo's size, or nothing while it loads; `loaded` is called once it has. */
function sizeOf(id, loaded) {
  if (!sizes.has(id)) {
    sizes.set(id, null);
    const image = new Image();
    image.onload = () => {
      sizes.set(id, [image.naturalWidth, image.naturalHeight]);
      loaded?.();
    };
    image.onerror = () => sizes.delete(id);
    image.src = address(id);
  }
  return sizes.get(id);
}

const inPixels = (corners, [width, height]) => corners.map(([x, y]) => [x * width, y * height]);
const picture = (id, [width, height]) => h("image", { href: address(id), width, height });

function around(points, margin) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}

/** Within a card that lies by itself; at the index of one in a fan or a meld. */
function labelPlace({ corners: [a, b, c, d] }, marks) {
  const width = Math.hypot(a[0] - b[0], a[1] - b[1]);
  const middle = [0, 1].map((axis) => (a[axis] + c[axis]) / 2);
  const near = ({ corners: [e, , g] }) =>
    Math.hypot((e[0] + g[0]) / 2 - middle[0], (e[1] + g[1]) / 2 - middle[1]) < width * 0.85;
  return marks.filter(near).length > 1
    ? a
    : [0, 1].map((axis) => (a[axis] + b[axis]) / 2 + (d[axis] - a[axis]) * 0.06);
}

/** The cards below the photo offer the same actions to keyboards and screen readers. */
export function outlinedPhoto(hand, photo, choose, loaded) {
  const size = sizeOf(photo.id, loaded);
  if (!size) return null;
  const marks = hand.content.entries.flatMap((entry, place) =>
    entry.photo === photo.id
      ? [{ entry, place, corners: inPixels(readCard(hand, entry).corners, size) }]
      : [],
  );
  const widths = marks.map(({ corners: [a, b] }) => Math.hypot(a[0] - b[0], a[1] - b[1]));
  let box = [0, 0, ...size];
  // A doubtful photo is shown whole, so that a missed card can be seen.
  if (marks.length && !photo.reading.needs_review) {
    const [left, top, width, height] = around(
      marks.flatMap((mark) => mark.corners),
      Math.max(...widths) * 0.6,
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
  const label = (mark, number) => {
    const font = Math.min(
      widths[number] * (marks.length > 12 ? 0.19 : 0.3),
      Math.max(box[2], box[3]) / 18,
    );
    const [x, y] = labelPlace(mark, marks);
    const text = cardText(mark.entry.label);
    const width = font * (0.5 + 0.62 * text.replace("\uFE0E", "").length);
    return group(
      mark,
      h("rect", { x: x - width / 2, y: y - font * 0.65, width, height: font * 1.3, rx: font / 3 }),
      h("text", { x, y, "font-size": font }, text),
    );
  };
  return h(
    "figure.photo",
    null,
    h(
      "svg",
      {
        viewBox: box.join(" "),
        width: box[2] * 4,
        role: "img",
        "aria-label": t("photo.of", { player: hand.player }),
      },
      picture(photo.id, size),
      marks.map((mark) => group(mark, h("polygon", { points: mark.corners.join(" ") }))),
      marks.map(label),
    ),
  );
}

export function closeUp(hand, entry) {
  const read = readCard(hand, entry);
  const size = read && sizeOf(entry.photo);
  if (!size) return null;
  const corners = inPixels(read.corners, size);
  const [[x, y], [rightX, rightY]] = corners;
  const [left, top, width, height] = around(corners, 0);
  const middle = [left + width / 2, top + height / 2];
  const side = Math.hypot(corners[3][0] - x, corners[3][1] - y) * 1.2;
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
      picture(entry.photo, size),
      h("polygon", { points: corners.join(" ") }),
    ),
  );
}
