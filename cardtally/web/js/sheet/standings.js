// Who has played, won and scored what, across games.

/** @import { PlayerStanding, Standings } from "../api.js" */
/** @import { Rules } from "../shapes.js" */

import { h } from "../dom.js";
import { frame } from "../frame.js";
import { useAnswers } from "../hooks.js";
import { gameTitle, language, said, signed, t } from "../i18n.js";
import { answerTo, ask } from "../sync/answers.js";

const COLUMNS = /** @type {const} */ (["played", "won", "win_share", "average", "best", "points"]);

/** @param {PlayerStanding} row @param {typeof COLUMNS[number]} column */
const figure = (row, column) =>
  signed(
    row[column]?.toLocaleString(language, {
      style: column === "win_share" ? "percent" : "decimal",
      useGrouping: false,
    }) ?? "–",
  );

/** Six figures are too many for a phone's width beside a name, so each name has a line of its own. @param {Standings} kind */
function table({ game, saved_as, players }) {
  const preset = answerTo("/rules").find((/** @type {Rules} */ rules) => rules.game === game);
  const title = saved_as || (said(`game.${game}`) ?? gameTitle(preset));
  const headings = COLUMNS.map((column) => h("th", { scope: "col" }, t(`standings.${column}`)));
  const rows = players.map((row) =>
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
  return h(
    "section.panel",
    { "aria-label": title },
    h("h2", null, title),
    h("table.league", null, h("thead", null, h("tr", null, headings)), rows),
  );
}

function StandingsScreen() {
  const [kinds] = useAnswers("/standings", "/rules");
  const content = kinds.length ? kinds.map(table) : h("p.soft", null, t("standings.none"));
  return frame({ title: t("standings"), back: "/" }, content);
}

export async function openStandings() {
  await ask("/standings", "/rules");
  return h(StandingsScreen);
}
