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
export const isDoubtful = ({ label, confidence }) =>
  confidence < SURE || ["?", "BACK"].includes(label);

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
  const marks = [...reading.cards, ...reading.ignored].map((card, place) => ({
    text: textOf(card.label),
    quad: card.corners.map(([x, y]) => [x * width, y * height]),
    colours:
      COLOURS[place >= reading.cards.length ? "ignored" : isDoubtful(card) ? "unsure" : "sure"],
  }));
  for (const { quad, colours } of marks) {
    context.beginPath();
    for (const [x, y] of quad) context.lineTo(x, y);
    context.closePath();
    Object.assign(context, { strokeStyle: colours[0], lineWidth: longest / 220 });
    context.stroke();
  }
  for (const { text, quad, colours } of marks) {
    const [[left, top], [right, level]] = quad;
    const [x, y] = [right - left, level - top];
    // Above the index, which is all that shows of a card in a fan.
    const at = [left + 0.15 * x + 0.12 * y, top + 0.15 * y - 0.12 * x];
    badge(context, text, at, Math.min(Math.hypot(x, y) * 0.3, longest / 20), [colours[1], "#fff"]);
  }
  for (const [place, { cards }] of (reading.hands ?? []).entries())
    if (values[place]) {
      const at = middle(cards.flatMap((card) => marks[card].quad));
      badge(context, values[place], at, longest / 16, ["#fff", "#1c2420"]);
    }
}
