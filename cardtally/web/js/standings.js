// Who has played, won and scored what, across games.

/** @import { View } from "./shapes.js" */

import { answerTo, watch } from "./answers.js";
import { h } from "./dom.js";
import { frame } from "./frame.js";
import { signed, t } from "./i18n.js";

const COLUMNS = ["played", "won", "points"];

/** @param {{game: string, players: Record<string, string | number>[]}} kind */
function table({ game, players }) {
  const headings = COLUMNS.map((column) => h("th", { scope: "col" }, t(`standings.${column}`)));
  const rows = players.map((row) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, row.player),
      COLUMNS.map((column) => h("td", null, signed(row[column]))),
    ),
  );
  return h(
    "section.panel",
    { "aria-label": t(`game.${game}`) },
    h("h2", null, t(`game.${game}`)),
    h(
      "table.league",
      null,
      h("thead", null, h("tr", null, h("td", null), headings)),
      h("tbody", null, rows),
    ),
  );
}

/** @param {View} view */
export const standingsView = (view) =>
  watch(view, ["/standings"], () => {
    const kinds = answerTo("/standings");
    const content = kinds.length ? kinds.map(table) : h("p.soft", null, t("standings.none"));
    view.draw(frame({ title: t("standings"), back: "/" }, content));
  });
