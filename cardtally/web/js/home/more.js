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
import { compare, hold } from "../sheet/shared.js";
import { askWhenShown, outdateLists, refresh } from "../sync/answers.js";
import { request } from "../transport.js";
import { countExample } from "./count.js";
import { extras } from "./extras.js";

const JSON_FILE = { accept: ".json,application/json" };
/** In bytes. A larger file is not read here, and the import says what is wrong with it. */
const LARGEST_COMPARED = 2_000_000;

/**
 * Send a file. If it clashes with what is here, ask, and send it again with `insist`.
 * Gives nothing if that was declined.
 * @param {File} file @param {(insist: boolean) => string} path @param {string} clash @param {string} action
 */
async function send(file, path, clash, action) {
  try {
    return await request("POST", path(false), file);
  } catch (error) {
    if (!(error instanceof Refusal && error.note?.code === clash)) throw error;
    const insist = await confirmed(t(`import.${clash}`, error.note.values), action);
    return insist && request("POST", path(true), file);
  }
}

/** Another copy of a game that is here is shown first, as a link is. @param {File[]} files */
async function importGame([file]) {
  const sent = { file: file.size <= LARGEST_COMPARED ? await file.text() : "" };
  const shared = await compare(sent).catch(() => null); // only an exported file can be compared
  if (shared && !["new", "same"].includes(shared.compared)) return go(hold(sent));
  const path = (/** @type {boolean} */ again) => withQuery("/games/import", { again });
  const game = await send(file, path, "same_game", t("import.again"));
  if (!game) return;
  outdateLists();
  go(`/game/${game.id}`);
}

/** @param {File[]} files */
async function importRules([file]) {
  const path = (/** @type {boolean} */ replace) => withQuery("/rule-sets", { replace });
  const rules = await send(file, path, "rules_name_taken", t("rules.replace"));
  if (rules) toast(t("decks.saved", { name: rules.saved_as }));
  await refresh();
}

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
      button("", () => chooseFiles(JSON_FILE, importGame), t("game.import")),
      button("", countExample, t("count.example")),
      h("a.button", { href: "#/check" }, t("check_phone")),
      button(".danger", () => freePhotos(), t("photos.free")),
    ),
    h(
      "section.panel",
      { "aria-label": t("rules.saved") },
      h("h2", null, t("rules.saved")),
      saved?.map(savedRow),
      button("", () => chooseFiles(JSON_FILE, importRules), t("rules.import")),
    ),
    extras.backup(),
  );
}

export function openMore() {
  askWhenShown();
  return h(More);
}
