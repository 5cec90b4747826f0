// A game's blank score sheet, to print.

/** @import { Game, Rules } from "../shapes.js" */

import { button } from "../controls.js";
import { h } from "../dom.js";
import { frame } from "../frame.js";
import { gameTitle, t } from "../i18n.js";
import { scoringList, valuesOf } from "../rules.js";
import { ask } from "../sync/answers.js";
import { membersLine } from "./scores.js";

/** With the scoring, so many fit one page. */
const USUAL_ROWS = 12;
const MOST_ROWS = 100;

/** A box to tick, where each player's total may drop once. @param {Rules} rules */
function dropBox(rules) {
  const { drop, drop_at, drop_to, rounds } = valuesOf(rules);
  return drop === "once" && !rounds && h("small", null, `☐ ${drop_at} → ${drop_to}`);
}

/** @param {Game} game @param {boolean} marksCaller */
function table(game, marksCaller) {
  const { players, rules } = game;
  const length = Math.min(valuesOf(rules).rounds ?? USUAL_ROWS, MOST_ROWS);
  const names = players.map((name) =>
    h("th", { scope: "col" }, name, membersLine(game, name), dropBox(rules)),
  );
  const cell = () =>
    h("td", null, h("div.points", null, marksCaller && "☆"), h("div.total", null, "Σ"));
  const rows = Array.from({ length }, (_, place) =>
    h("tr", null, h("th", { scope: "row" }, place + 1), players.map(cell)),
  );
  const corner = h("th", { scope: "col" }, h("span.unseen", null, t("rounds")));
  return h(
    "table.blank",
    null,
    h("thead", null, h("tr", null, corner, names)),
    h("tbody", null, rows),
  );
}

/** @param {string} id */
export async function openBlank(id) {
  const [game] = /** @type {[Game]} */ (await ask(`/games/${id}`));
  const { rules } = game;
  const marksCaller = Boolean(rules.hand.needs_caller || rules.hand.out_is_empty);
  const footer = button(".primary", () => print(), t("print"));
  return frame(
    { title: gameTitle(rules), back: `/game/${id}`, footer },
    h(
      "section.panel",
      null,
      h(
        "div.scroll",
        { tabindex: 0, role: "group", "aria-label": t("print.blank") },
        table(game, marksCaller),
      ),
      h(
        "div.legend",
        null,
        h("p", null, t("blank.legend"), marksCaller && ` ★ = ${t("caller")}.`),
        scoringList(rules, valuesOf(rules), false),
      ),
    ),
  );
}
