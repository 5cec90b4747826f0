// The game that a link carries. Nothing is stored until the user takes it.

/** @import { SharedOut } from "../api.js" */

import { button } from "../controls.js";
import { confirmed } from "../dialog.js";
import { h } from "../dom.js";
import { frame } from "../frame.js";
import { dateText, gameTitle, t } from "../i18n.js";
import { howScored } from "../rules.js";
import { learn, outdateLists } from "../sync/answers.js";
import { newId } from "../sync/outbox.js";
import { postUndoable } from "../sync/undo.js";
import { request } from "../transport.js";
import { places, RoundsTable, winnerPanel } from "./scores.js";

/** @param {SharedOut} shared @param {string} link */
function actions({ id, compared }, link) {
  const path = `/games/${id}`;
  const open = (game = id) => location.replace(`#/game/${game}`);
  /** @param {string} key */
  const take = (key) => async () => {
    const game = await request("POST", `/links/take?id=${key}`, { link });
    learn(`/games/${game.id}`, game);
    outdateLists();
    open(game.id);
  };
  /** @param {boolean} replace */
  const update = (replace) => async () => {
    if (replace && !(await confirmed(t("shared.replace.ask"), t("shared.replace")))) return;
    const change = { game: id, target: `${path}/link` };
    postUndoable({ ...change, operations: [{ kind: "update_from_link", link, replace }] }, [
      path,
      t("undo.settings"),
    ]);
    open();
  };
  if (compared === "new") return button(".primary", take(id), t("shared.take"));
  if (compared === "newer") return button(".primary", update(false), t("shared.update"));
  if (compared !== "different") return button(".primary", () => open(), t("shared.open"));
  return [
    button(".danger", update(true), t("shared.replace")),
    button(".primary", take(newId()), t("backup.keep_both")),
  ];
}

/** @param {string} link */
export async function openShared(link) {
  /** @type {SharedOut} */
  const shared = await request("POST", "/links/open", { link });
  const { name, rules, created, compared } = shared;
  const subtitle = [name, gameTitle(rules), created && dateText(created)]
    .filter(Boolean)
    .join(" · ");
  return frame(
    { title: t("shared"), subtitle, back: "/", footer: actions(shared, link) },
    compared !== "new" &&
      h(compared === "different" ? "p.doubt" : "p.soft", null, t(`shared.is_${compared}`)),
    winnerPanel(shared),
    h("section.panel", null, places(shared)),
    h(RoundsTable, { game: shared }),
    howScored(rules),
  );
}
