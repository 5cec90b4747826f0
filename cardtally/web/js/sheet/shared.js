// The game that a link or an exported file carries. Nothing is stored until the user takes it.

/** @import { SharedOut } from "../api.js" */
/** @import { Game, Rules } from "../shapes.js" */
/** @import { Answers } from "../sharing/questions.js" */

import { button } from "../controls.js";
import { h } from "../dom.js";
import { copy } from "../files.js";
import { frame } from "../frame.js";
import { useOneAtATime, useRef } from "../hooks.js";
import { dateText, gameTitle, t } from "../i18n.js";
import { withQuery } from "../query.js";
import { Refusal } from "../refusal.js";
import { howScored, valuesOf } from "../rules.js";
import { inSafari } from "../sharing/browsers.js";
import { askAll } from "../sharing/questions.js";
import { forget, learn, outdateLists } from "../sync/answers.js";
import { newId } from "../sync/outbox.js";
import { offerUndo } from "../sync/undo.js";
import { edition, request } from "../transport.js";
import { places, RoundsTable, winnerPanel } from "./scores.js";

/** @typedef {{link: string} | {file: string}} Sent */

const HELD = "cardtally-received-1";
const ACTIONS = {
  new: "shared.take",
  newer: "shared.update",
  different: "shared.compare",
  same: "shared.open",
  older: "shared.open",
};

/** @param {Sent} sent @param {Answers} [answers] @returns {Promise<SharedOut>} */
export const compare = (sent, answers = {}) => request("POST", "/links/open", { ...sent, answers });

/** Keep what was pasted or imported over a reload. Gives the path of its screen. @param {Sent} sent */
export function hold(sent) {
  sessionStorage.setItem(HELD, JSON.stringify(sent));
  return "/received";
}

/**
 * Also a copy that brings nothing is taken, so that ours remembers having seen it.
 * Gives nothing if a question was closed, or the screen was left.
 * @param {Sent} sent @param {Answers} [answers] @returns {Promise<Game | undefined>}
 */
async function take(sent, answers = {}) {
  const here = location.hash;
  const { compared, questions } = await compare(sent, answers);
  if (location.hash !== here) return undefined;
  if (questions.length) {
    const given = await askAll(questions, { source: "link" in sent ? "link" : "file" });
    return given && take(sent, { ...answers, ...given });
  }
  const change = newId();
  try {
    const game = await request("POST", withQuery("/links/take", { change }), { ...sent, answers });
    if (compared === "newer" || Object.keys(answers).length)
      offerUndo(`/games/${game.id}`, { game: game.id, change, text: t("undo.merge") });
    return game;
  } catch (error) {
    if (error instanceof Refusal && error.note?.code === "copies_differ")
      return take(sent, answers);
    throw error;
  }
}

/** For a tile under "New game". Rules that have this name here already stay as they are. @param {Rules} rules */
async function saveRules(rules) {
  const file = { rules: rules.name, name: rules.saved_as, options: valuesOf(rules) };
  try {
    await request("POST", "/rule-sets", file);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Safari's storage is not that of the app on the home screen. */
function ToTheApp() {
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const unseen = { ref: field, readonly: true, tabindex: -1, "aria-hidden": "true" };
  return h(
    "section.panel",
    null,
    h("p", null, t("shared.elsewhere")),
    h("textarea.unseen", unseen, location.href),
    button(".tinted", () => copy(field.current), t("link.copy")),
  );
}

/** @param {{shared: SharedOut, sent: Sent, tapped: boolean}} props */
function Shared({ shared, sent, tapped }) {
  const { name, rules, created, compared } = shared;
  const accept = useOneAtATime(async () => {
    const here = location.hash;
    const game = await take(sent);
    if (!game) return;
    if (compared === "new" && rules.saved_as) await saveRules(rules);
    forget(`/games/${game.id}`);
    learn(`/games/${game.id}`, game);
    outdateLists();
    if (location.hash === here) location.replace(`#/game/${game.id}`);
  });
  const subtitle = [name, gameTitle(rules), created && dateText(created)]
    .filter(Boolean)
    .join(" · ");
  const footer = button(".primary", accept, t(ACTIONS[compared]));
  return frame(
    { title: t("shared"), subtitle, back: "/", footer },
    tapped && inSafari && edition && h(ToTheApp),
    compared !== "new" &&
      h(compared === "different" ? "p.doubt" : "p", null, t(`shared.is_${compared}`)),
    winnerPanel(shared),
    h("section.panel", null, places(shared)),
    h(RoundsTable, { game: shared }),
    howScored(rules),
  );
}

/** @param {string} link */
export const openShared = async (link) =>
  h(Shared, { shared: await compare({ link }), sent: { link }, tapped: true });

export async function openReceived() {
  /** @type {Sent} */
  const sent = JSON.parse(sessionStorage.getItem(HELD) ?? '{"link": ""}');
  return h(Shared, { shared: await compare(sent), sent, tapped: false });
}
