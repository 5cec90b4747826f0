// Draw what was read onto a canvas that shows the photo, or lies over it.

/** @import { Card, Reading } from "../shapes.js" */

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

/** Of outlines, and of labels. */
const COLOURS = {
  sure: ["#2ee59d", "#0d5c40"],
  unsure: ["#ffa033", "#a84b00"],
  ignored: ["#cccccc", "#555555"],
};
/** As `SURE` in vision/reading.py. */
const SURE = 0.9;

/** @param {Card} card */
const isDoubtful = ({ label, confidence }) => confidence < SURE || ["?", "BACK"].includes(label);

/** @param {Context} context @param {string} text @param {number[]} at @param {number} size @param {string[]} colours Of the box, and of the text. */
function badge(context, text, [x, y], size, [box, ink]) {
  context.font = `700 ${size}px system-ui, sans-serif`;
  const width = context.measureText(text).width + size * 0.6;
  context.beginPath();
  context.roundRect(x - width / 2, y - size * 0.65, width, size * 1.3, size * 0.3);
  context.fillStyle = box;
  context.fill();
  context.fillStyle = ink;
  context.fillText(text, x, y + size * 0.05);
}

/** @param {number[][]} points */
const middle = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** Its cards overlap, unlike those of a column. @param {Reading} reading @param {number[]} group */
function isFan({ cards }, group) {
  if (group.length < 2) return false;
  const [first, second] = group.map((place) => cards[place].corners);
  const [[x, y], [nextX, nextY]] = [middle(first), middle(second)];
  const [[left, top], , , [bottomX, bottomY]] = first;
  return Math.hypot(nextX - x, nextY - y) < 0.8 * Math.hypot(bottomX - left, bottomY - top);
}

/**
 * @param {Context} context
 * @param {Reading} reading
 * @param {(label: string) => string} textOf
 * @param {string[]} [values] Of the hands of a whole table.
 */
export function drawMarks(context, reading, textOf, values = []) {
  const { width, height } = context.canvas;
  const longest = Math.max(width, height);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  /** @param {number} place */
  const counts = (place) => reading.hand?.cards.includes(place) ?? place < reading.cards.length;
  const marks = [...reading.cards, ...reading.ignored].map((card, place) => ({
    text: textOf(card.label),
    quad: card.corners.map(([x, y]) => [x * width, y * height]),
    colours: counts(place) ? COLOURS[isDoubtful(card) ? "unsure" : "sure"] : COLOURS.ignored,
    fanned: reading.groups.some((group) => group.includes(place) && isFan(reading, group)),
  }));
  for (const { quad, colours } of marks) {
    context.beginPath();
    for (const [x, y] of quad) context.lineTo(x, y);
    context.closePath();
    Object.assign(context, { strokeStyle: colours[0], lineWidth: longest / 220 });
    context.stroke();
  }
  for (const { text, quad, colours, fanned } of marks) {
    const [[left, top], [right, level]] = quad;
    const [x, y] = [right - left, level - top];
    // Of a card in a fan only the index shows, so its label stands above that.
    const [across, down] = fanned ? [0.15, -0.12] : [0.5, 0.22];
    const at = [left + across * x - down * y, top + across * y + down * x];
    badge(context, text, at, Math.min(Math.hypot(x, y) * 0.3, longest / 20), [colours[1], "#fff"]);
  }
  for (const [place, { cards }] of (reading.hands ?? []).entries())
    if (values[place]) {
      const at = middle(cards.flatMap((card) => marks[card].quad));
      badge(context, values[place], at, longest / 16, ["#fff", "#1c2420"]);
    }
}
