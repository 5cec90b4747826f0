// A game's totals and its rounds, as the sheet and a shared link show them.

/** @import { Game } from "../shapes.js" */

import { icon } from "../controls.js";
import { h, keyed } from "../dom.js";
import { membersOf } from "../hand-kind.js";
import { useLayoutEffect, useRef, useState } from "../hooks.js";
import { noteText, reasonText, signed, t } from "../i18n.js";
import { teamName } from "../setup/pairs.js";
import { lineKey } from "./chart.js";

/** @typedef {Pick<Game, "players" | "score" | "rules" | "name"> & Partial<Pick<Game, "id" | "rounds" | "teams">>} Scored */

const PLAIN_REASONS = ["hand", "typed", "absent", "from_paper", "not_out"];

/** @param {Game["score"]["rounds"][number]} round @param {string} name */
const satOut = ({ reasons }, name) => reasons[name].some(({ code }) => code === "absent");

/** Those who have played a round that counts. @param {Scored} game */
export const playersSoFar = ({ players, score }) =>
  players.filter((name) => score.rounds.some((round) => round.counted && !satOut(round, name)));

/** Winners first, then by total. Equal totals share a place, and a guest who has not played has none. @param {Scored} game */
export function ranking(game) {
  const { players, score, rules } = game;
  const ranked = score.rounds.some(({ counted }) => counted) ? playersSoFar(game) : players;
  /** @param {string} first @param {string} second */
  const order = (first, second) =>
    Number(ranked.includes(second)) - Number(ranked.includes(first)) ||
    Number(score.winners.includes(second)) - Number(score.winners.includes(first)) ||
    (rules.highest_wins ? -1 : 1) * (score.totals[first] - score.totals[second]);
  return players.toSorted(order).map((name) => ({
    name,
    place: ranked.includes(name)
      ? 1 + ranked.filter((other) => order(other, name) < 0).length
      : null,
    seat: players.indexOf(name),
    total: score.totals[name],
  }));
}

/** Who is in a team, unless its name says so. @param {Scored} game @param {string} player */
export function membersLine(game, player) {
  const people = membersOf(game, player);
  const said = people.length === 0 || teamName(people) === player;
  return !said && h("small.soft.names.people", null, people.join(", "));
}

/** @param {Scored} game */
export const places = (game) =>
  h(
    "ol.standings",
    { "aria-label": t("standings") },
    ranking(game).map(({ name, place, seat, total }) =>
      h(
        "li.row",
        { key: name },
        h("span.place", null, place ?? "–"),
        lineKey(seat),
        h("span.grow", null, h("b", null, name), membersLine(game, name)),
        h("span.number", null, signed(total)),
      ),
    ),
  );

/** @param {Scored} game */
export function winnersText(game) {
  const { winners } = game.score;
  const isTeam = membersOf(game, winners[0]).length > 0 || /[&+/]| e /.test(winners[0]);
  const key = winners.length > 1 ? "winners" : isTeam ? "winner.side" : "winner";
  return winners.length ? t(key, { names: winners.join(", ") }) : "";
}

/** @param {Scored} game */
export const winnerPanel = (game) =>
  game.score.winners.length > 0 &&
  h(
    "section.panel.winner",
    null,
    icon("cup"),
    h("h2", null, winnersText(game)),
    game.score.tie && h("p", null, noteText(game.score.tie)),
  );

/** @param {string[]} players */
export const heading = (players) =>
  h(
    "thead",
    null,
    h(
      "tr",
      null,
      h("th", { scope: "col" }, h("span.unseen", null, t("rounds"))),
      players.map((name) => h("th", { scope: "col", title: name }, h("span", null, name))),
    ),
  );

/** @param {Game["score"]["rounds"][number]} round @param {string} name */
function cell(round, name) {
  const { reasons, points, totals, caller, counted } = round;
  const drop = reasons[name].find(({ code }) => code === "dropped");
  return h(
    "td",
    null,
    h("b", null, satOut(round, name) ? "–" : signed(points[name] ?? "?")),
    caller === name && h("span.called", { role: "img", "aria-label": t("caller") }, " ★"),
    counted &&
      h(
        drop ? "small.drop" : "small",
        null,
        drop && `${drop.values.total} → `,
        signed(totals[name]),
      ),
  );
}

/** @param {Scored} game @param {number} place */
function roundRows({ id, players, rounds, score }, place) {
  const [round, stored, number] = [score.rounds[place], rounds?.[place], place + 1];
  const explained = players.filter(
    (name) =>
      stored?.confirmed !== false &&
      round.reasons[name].some(({ code }) => !PLAIN_REASONS.includes(code)),
  );
  const lines = explained.map((name) =>
    h("p", null, h("b", null, `${name} `), reasonText(round.reasons[name])),
  );
  if (stored?.edited) lines.push(h("p.called", null, t("round.edited")));
  const link = {
    href: `#/game/${id}/round/${stored?.id}`,
    "aria-label": t("round.edit", { number }),
  };
  return [
    h(
      "tr",
      { class: [lines.length > 0 && "explained", !round.counted && "late"] },
      h("th", { scope: "row" }, stored ? h("a.button.small", link, number) : number),
      players.map((name) => cell(round, name)),
    ),
    lines.length > 0 &&
      h("tr", null, h("td", null), h("td.why", { colspan: players.length }, h("div", null, lines))),
  ];
}

/** @param {{game: Scored}} props */
export function RoundsTable({ game }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const [tooWide, setTooWide] = useState(false);
  useLayoutEffect(() => {
    if (box.current) setTooWide(box.current.scrollWidth > box.current.clientWidth + 1);
  });
  const { players, score } = game;
  const totals = players.map((name) => h("td", null, signed(score.totals[name])));
  const table = h(
    "table",
    null,
    heading(players),
    h(
      "tbody",
      null,
      score.rounds.map((_, place) =>
        keyed(game.rounds?.[place]?.id ?? place, roundRows(game, place)),
      ),
    ),
    h(
      "tfoot",
      null,
      h("tr", null, h("th", { scope: "row", "aria-label": t("total") }, "Σ"), totals),
    ),
  );
  const hint = tooWide && h("p.soft.screen", null, t("sheet.sideways"));
  const scroll = h(
    "div.scroll",
    { ref: box, tabindex: 0, role: "group", "aria-label": t("sheet") },
    table,
  );
  return score.rounds.length > 0 && h("section.panel", null, hint, scroll);
}
