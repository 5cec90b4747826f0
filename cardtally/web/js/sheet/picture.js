// A game's result as a picture and as text, for a family's chat.

/** @import { Game } from "../shapes.js" */

import { dateText, gameTitle, signed, t } from "../i18n.js";
import { SEAT_COLOURS } from "../seats.js";
import { ranking, winnersText } from "./scores.js";

const [WIDTH, HEAD, ROW, MARGIN] = [1080, 300, 120, 70];

/** @param {Game} game */
function captions(game) {
  const number = game.score.rounds.filter(({ counted }) => counted).length;
  const about = [game.name, gameTitle(game.rules), dateText(game.created)].filter(Boolean);
  return [winnersText(game) || t("share.after", { number }), about.join(" · ")];
}

/** @param {Game} game */
export function resultText(game) {
  const rows = ranking(game).map(
    ({ place, name, total }) => `${place ? `${place}.` : "–"} ${name}: ${signed(total)}`,
  );
  return [...captions(game).toReversed(), ...rows].join("\n");
}

/** @param {Game} game @returns {Promise<File>} */
export function resultPicture(game) {
  const [rows, [title, about]] = [ranking(game), captions(game)];
  const height = HEAD + ROW * rows.length + 150;
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @param {string} colour @param {number} x @param {number} y @param {number} wide @param {number} high */
  const box = (colour, x, y, wide, high) =>
    Object.assign(context, { fillStyle: colour }).fillRect(x, y, wide, high);
  /** @param {string} text @param {string} font @param {string} colour @param {number[]} at With the room that it has; a negative one aligns right. */
  const write = (text, font, colour, [x, y, room]) => {
    const style = {
      font: `${font} system-ui, sans-serif`,
      fillStyle: colour,
      textBaseline: "middle",
    };
    Object.assign(context, style, { textAlign: room < 0 ? "right" : "left" });
    context.fillText(text, x, y, Math.abs(room));
  };
  box("#f4f1e9", 0, 0, WIDTH, height);
  box("#14543f", 0, 0, WIDTH, HEAD - 40);
  write(title, "750 76px", "#f2b63c", [MARGIN, 105, WIDTH - 2 * MARGIN]);
  write(about, "400 42px", "#fff", [MARGIN, 190, WIDTH - 2 * MARGIN]);
  for (const [at, { place, name, seat, total }] of rows.entries()) {
    const y = HEAD + ROW * (at + 0.5);
    box("#fff", MARGIN, y - 52, WIDTH - 2 * MARGIN, 104);
    box(SEAT_COLOURS[seat % SEAT_COLOURS.length], MARGIN, y - 52, 16, 104);
    write(String(place ?? "–"), "400 46px", "#58635d", [MARGIN + 44, y, 60]);
    write(name, "650 54px", "#1c2420", [MARGIN + 120, y, 540]);
    write(signed(total), "750 64px", "#1c2420", [WIDTH - MARGIN - 30, y, -220]);
  }
  write("cardtally", "600 38px", "#58635d", [WIDTH - MARGIN, height - 70, -400]);
  return new Promise((resolve) =>
    canvas.toBlob((png) => resolve(new File([png ?? ""], "cardtally.png", { type: "image/png" }))),
  );
}
