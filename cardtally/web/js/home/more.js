// All that is not needed at the table: decks, saved rules, import, storage and backups.

/** @import { Rules } from "../shapes.js" */

import { button, iconButton } from "../controls.js";
import { confirmed } from "../dialog.js";
import { h, toast } from "../dom.js";
import { chooseFiles, download } from "../files.js";
import { frame, go } from "../frame.js";
import { useAnswers } from "../hooks.js";
import { t } from "../i18n.js";
import { withQuery } from "../query.js";
import { Refusal } from "../refusal.js";
import { askWhenShown, outdateLists, refresh } from "../sync/answers.js";
import { newId } from "../sync/outbox.js";
import { request } from "../transport.js";
import { countExample } from "./count.js";
import { extras } from "./extras.js";

/**
 * Send a JSON file. If it clashes with what is here, ask, and send it again with `insist`.
 * @param {(insist: boolean) => string} path @param {string} action @param {(answer: {id: string, saved_as: string}) => unknown} then
 */
const importFile = (path, action, then) =>
  chooseFiles({ accept: ".json,application/json" }, async (/** @type {File[]} */ [file]) => {
    try {
      then(await request("POST", path(false), file));
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 409 && error.note)) throw error;
      const cause = t(`import.${error.note.code}`, error.note.values);
      if (await confirmed(cause, action)) then(await request("POST", path(true), file));
    }
    outdateLists();
    await refresh();
  });

const importGame = () =>
  importFile(
    (again) => withQuery("/games/import", { id: newId(), again }),
    t("import.again"),
    ({ id }) => go(`/game/${id}`),
  );

const importRules = () =>
  importFile(
    (replace) => withQuery("/rule-sets", { replace }),
    t("rules.replace"),
    ({ saved_as: name }) => toast(t("decks.saved", { name })),
  );

/** Of one game, or of all. @param {string} [game] */
export async function freePhotos(game) {
  if (!(await confirmed(t("photos.free.ask"), t("photos.free")))) return;
  toast(t("photos.freed", await request("DELETE", withQuery("/photos", { game }))));
  await refresh();
}

/** @param {Rules} rules */
function savedRow({ saved_as: name }) {
  const remove = async () => {
    if (!(await confirmed(t("rules.delete.ask", { name }), t("delete")))) return;
    await request("DELETE", withQuery("/rule-sets", { name }));
    await refresh();
  };
  const save = () => download(withQuery("/rule-sets/export.json", { name }));
  return h(
    "div.row",
    { key: name },
    h("b.grow", null, name),
    iconButton("share", `${t("decks.export")}: ${name}`, save, t("decks.export")),
    iconButton("trash", `${t("delete")}: ${name}`, remove),
  );
}

function More() {
  const [saved] = useAnswers("/rule-sets");
  return frame(
    { title: t("home.more"), back: "/" },
    h(
      "section.panel",
      null,
      h("a.button", { href: "#/decks" }, t("decks")),
      button("", importGame, t("game.import")),
      button("", countExample, t("count.example")),
      h("a.button", { href: "#/check" }, t("check_phone")),
      button(".danger", () => freePhotos(), t("photos.free")),
    ),
    h(
      "section.panel",
      { "aria-label": t("rules.saved") },
      h("h2", null, t("rules.saved")),
      saved?.map(savedRow),
      button("", importRules, t("rules.import")),
    ),
    extras.backup(),
  );
}

export function openMore() {
  askWhenShown();
  return h(More);
}
