// Totals over the rounds. Lines differ in dashes as well as in colour.

/** @import { Game } from "../shapes.js" */

import { h } from "../dom.js";
import { signed, t } from "../i18n.js";

const WIDTH = 320;
const HEIGHT = 170;
const LEFT = 34;
const BOTTOM = 20;
const PAD = 8;

/** @param {number} place */
export const lineKey = (place) =>
  h(
    "svg.key",
    { viewBox: "0 0 26 10", "aria-hidden": "true" },
    h(`line.line.line${place % 8}.seat${place % 8}`, { x1: 0, x2: 26, y1: 5, y2: 5 }),
  );

/** @param {Game} game */
export function chart({ players, score, rules, start, play_on }) {
  const rounds = score.rounds.filter((round) => round.counted);
  const series = players.map((name) => [
    start[name] ?? 0,
    ...rounds.map((round) => round.totals[name]),
  ]);
  const target = play_on ? null : /** @type {number | null} */ (rules.settings.target.value);
  const low = Math.min(...series.flat());
  const high = Math.max(...series.flat(), target ?? 0, low + 1);
  /** @param {number} round */
  const x = (round) => LEFT + ((WIDTH - LEFT - PAD) * round) / rounds.length;
  /** @param {number} total */
  const y = (total) => HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - PAD) * (total - low)) / (high - low);
  const step =
    [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 5000].find((size) => (high - low) / size <= 5) ??
    high - low;
  const levels = Array.from(
    { length: 7 },
    (_, place) => (Math.ceil(low / step) + place) * step,
  ).filter((level) => level <= high);
  /** @param {string} kind @param {number} level */
  const across = (kind, level) =>
    h(`line.${kind}`, { x1: LEFT, x2: WIDTH - PAD, y1: y(level), y2: y(level) });
  const every = Math.ceil(rounds.length / 12);
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("chart") },
    levels.map((level) => [
      across("rule", level),
      h("text", { x: LEFT - 5, y: y(level) + 4, "text-anchor": "end" }, signed(level)),
    ]),
    target !== null && across("target", target),
    rounds.map(
      (_, place) =>
        (place + 1) % every === 0 &&
        h("text", { x: x(place + 1), y: HEIGHT - 4, "text-anchor": "middle" }, place + 1),
    ),
    series.map((totals, place) =>
      h(`polyline.line.line${place % 8}.seat${place % 8}`, {
        points: totals.map((total, round) => [x(round), y(total)]).join(" "),
      }),
    ),
  );
}
