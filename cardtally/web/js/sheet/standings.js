// Who has played, won and scored what, across games.

/** @import { PlayerStanding, Standings } from "../api.js" */
/** @import { Rules } from "../shapes.js" */

import { busy, select } from "../controls.js";
import { h } from "../dom.js";
import { frame } from "../frame.js";
import { useAnswers, useState } from "../hooks.js";
import { gameTitle, language, said, signed, t } from "../i18n.js";
import { withQuery } from "../query.js";
import { answerTo, ask } from "../sync/answers.js";

/** @typedef {{year: number | null, first: string | null, second: string | null}} Choice */

const COLUMNS = /** @type {const} */ (["played", "won", "win_share", "average", "best", "points"]);
const PATHS = ["/standings", "/standings/years", "/rules"];

/** @param {PlayerStanding} row @param {typeof COLUMNS[number]} column */
const figure = (row, column) =>
  signed(
    row[column]?.toLocaleString(language, {
      style: column === "win_share" ? "percent" : "decimal",
      useGrouping: false,
      maximumFractionDigits: Math.abs(row[column]) >= 1000 || column === "win_share" ? 0 : 1,
    }) ?? "–",
  );

/** Six figures are too many for a phone's width beside a name, so each name has a line of its own. @param {string} label @param {PlayerStanding[]} standings */
function table(label, standings) {
  const headings = COLUMNS.map((column) => h("th", { scope: "col" }, t(`standings.${column}`)));
  const rows = standings.map((row) =>
    h(
      "tbody",
      null,
      h("tr", null, h("th", { scope: "rowgroup", colspan: COLUMNS.length }, row.player)),
      h(
        "tr",
        null,
        COLUMNS.map((column) => h("td", null, figure(row, column))),
      ),
    ),
  );
  const head = h("thead", null, h("tr", null, headings));
  return h("table.league", { "aria-label": label }, head, rows);
}

/** @param {PlayerStanding[]} two */
const aheadText = ([first, second]) =>
  t("standings.ahead", {
    first: first.player,
    first_count: first.won,
    second: second.player,
    second_count: second.won,
  });

/** @param {Standings} kind @param {boolean} headToHead */
function panel({ game, saved_as, players, teams }, headToHead) {
  const preset = answerTo("/rules").find((/** @type {Rules} */ rules) => rules.game === game);
  const title = saved_as || (said(`game.${game}`) ?? gameTitle(preset));
  return h(
    "section.panel",
    { "aria-label": title },
    h("h2", null, title),
    headToHead && h("p", null, aheadText(players)),
    table(t("players"), players),
    teams.length > 0 && [h("h3", null, t("pairs")), table(t("pairs"), teams)],
  );
}

/** Each once, however their name was written. @param {Standings[]} kinds */
function peopleIn(kinds) {
  const names = kinds.flatMap(({ players }) => players.map(({ player }) => player));
  const distinct = new Map(names.map((name) => [name.toLowerCase(), name]));
  return [...distinct.values()].sort((first, second) => first.localeCompare(second, language));
}

/** @param {string[]} people @param {number[]} years @param {Choice} choice @param {(changed: Partial<Choice>) => void} choose */
function choices(people, years, { year, first, second }, choose) {
  /** @template {string | number} T @param {string} none @param {T[]} values @returns {import("../controls.js").Option<T | null>[]} */
  const options = (none, values) => [
    { value: null, text: none },
    ...values.map((value) => ({ value, text: String(value) })),
  ];
  /** @param {string | null} other */
  const allBut = (other) =>
    options(
      "–",
      people.filter((name) => name !== other),
    );
  const latestFirst = options(t("standings.all_years"), years.toReversed());
  return [
    years.length > 1 &&
      h(
        "div.panel",
        null,
        select(t("standings.year"), latestFirst, year, (year) => choose({ year })),
      ),
    h(
      "details.panel",
      null,
      h("summary", null, t("standings.duel"), first && second && `: ${first} – ${second}`),
      h(
        "div.stack",
        null,
        select(t("player", { number: 1 }), allBut(second), first, (first) => choose({ first })),
        select(t("player", { number: 2 }), allBut(first), second, (second) => choose({ second })),
        h("p.soft", null, t("standings.duel.about")),
      ),
    ),
  ];
}

/** @param {Choice} choice */
function pathOf({ year, first, second }) {
  const between = first && second ? [first, second] : null;
  return year || between ? withQuery("/standings", { year, between }) : "/standings";
}

function StandingsScreen() {
  const [choice, setChoice] = useState(
    /** @type {Choice} */ ({ year: null, first: null, second: null }),
  );
  const [chosen, all, years] = /** @type {[Standings[] | undefined, Standings[], number[]]} */ (
    useAnswers(pathOf(choice), ...PATHS)
  );
  /** @param {Partial<Choice>} changed */
  function choose(changed) {
    const next = { ...choice, ...changed };
    setChoice(next);
    if (answerTo(pathOf(next))) ask(pathOf(next)); // it may be from before the last game
  }
  const parts = { title: t("standings"), back: "/" };
  if (!all.length) return frame(parts, h("p.soft", null, t("standings.none")));
  return frame(
    parts,
    choices(peopleIn(all), years, choice, choose),
    chosen?.map((kind) => panel(kind, Boolean(choice.first && choice.second))) ??
      busy(t("loading")),
    chosen?.length === 0 && h("p.soft", null, t("standings.no_match")),
  );
}

export async function openStandings() {
  await ask(...PATHS);
  return h(StandingsScreen);
}
