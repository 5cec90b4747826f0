// A blank score sheet to print.

/** @import { View } from "../shapes.js" */

import { button, h } from "../dom.js";
import { frame } from "../frame.js";
import { gameTitle, t } from "../i18n.js";
import { ask } from "../sync/answers.js";
import { heading } from "./scores.js";

const ROWS = 16;

/** @param {View} view @param {string} id */
export async function blankView(view, id) {
  const [{ players, rules }] = await ask(`/games/${id}`);
  /** @param {string | number} label */
  const row = (label) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, label),
      players.map(() => h("td", null)),
    );
  const rows = [...Array.from({ length: ROWS }, (_, place) => place + 1), "Σ"].map(row);
  const table = h(
    "table.blank",
    { class: [players.length > 4 && "many"] },
    heading(players),
    h("tbody", null, rows),
  );
  const footer = button(".primary", () => print(), t("print"));
  view.draw(
    frame(
      { title: gameTitle(rules), back: `/game/${id}`, footer },
      h("section.panel", null, table),
    ),
  );
}
