// The foot of a round: the one thing to do next.

/** @import { LiveRound } from "../sync/round.js" */

import { hasViewfinder } from "../camera/shooting.js";
import { button, h, icon, iconButton } from "../dom.js";
import { go } from "../frame.js";
import { needsRetake } from "../hand.js";
import { placedNote, t } from "../i18n.js";
import { call, callerButtons, callerQuestion } from "./callers.js";
import { typeSums } from "./keypad.js";
import { isFresh, shootHand, shootTable } from "./photos.js";
import { callsOnPicture, dealt } from "./table.js";

/** @param {string} text @param {() => unknown} action */
const step = (text, action) => button(".primary", action, text);

/** @param {LiveRound} live @param {(caller: number | null) => unknown} [choose] */
const callerStep = (live, choose) =>
  h("div.stack.grow", null, h("h2", null, callerQuestion(live.rules)), callerButtons(live, choose));

/** @param {LiveRound} live */
function tableStep(live) {
  const { table, called } = live.round;
  if (!table || table.photo.status === "waiting") return null;
  if (!dealt(table)) return live.missing.length > 0 && step(t("retake"), () => shootTable(live));
  if (table.settled) return null;
  if (callsOnPicture(live))
    return [
      h(
        "div.grow",
        null,
        h("h2", null, callerQuestion(live.rules)),
        h("p.soft", null, t("table.tap")),
      ),
      button("", () => call(live, null), t("nobody")),
    ];
  if (live.rules.hand.out_is_empty && !called && live.missing.length) return callerStep(live);
  return step(t("table.right"), () => live.seat(table.hands, true));
}

/** @param {LiveRound} live @param {number} player */
function handStep(live, player) {
  const { round, rules } = live;
  const name = { player: round.hands[player].player };
  if (!rules.deck) return step(t("sum.type_all"), () => typeSums(live, player, true));
  const fresh = isFresh(live);
  if (fresh && rules.hand.out_is_empty && !round.called)
    return callerStep(live, (caller) => {
      call(live, caller);
      if (hasViewfinder()) shootHand(live, live.missing[0]);
    });
  const text =
    fresh && hasViewfinder() ? t("scan") : t(rules.hand.side ? "shoot.table" : "shoot", name);
  const gallery = () => shootHand(live, player, { gallery: true });
  return [
    !hasViewfinder() &&
      (fresh
        ? iconButton("sheet", t("table.shoot"), () => shootTable(live), t("table"))
        : iconButton("gallery", t("gallery"), gallery, t("gallery.short"))),
    button(".primary", () => shootHand(live, player), icon("camera"), text),
  ];
}

/** Whatever the rules find odd stands right above the button. @param {LiveRound} live */
function confirmStep(live) {
  const { round } = live;
  const notes = round.notes.map((note) => h("p.doubt.names", null, placedNote(note)));
  return h(
    "div.stack.grow",
    null,
    notes.length > 0 && h("div.stack.warnings", null, notes),
    step(t("confirm"), () => live.confirm(round)),
  );
}

/** @param {LiveRound} live */
export function nextStep(live) {
  const { round, rules, missing } = live;
  const { hands } = round;
  const ofTable = tableStep(live);
  if (ofTable) return ofTable;
  if (missing.length) return handStep(live, missing[0]);
  const open = hands.findIndex(({ status }) =>
    ["doubtful", "unsettled", "entering"].includes(status),
  );
  const tableComing = round.table?.photo.status === "waiting" || live.waiting.some(isTablePhoto);
  // A side that went out has no cards in hand, so its doubts wait for the caller.
  if (round.needs_caller && !tableComing && (open < 0 || rules.hand.side)) return callerStep(live);
  if (open >= 0) {
    const name = { player: hands[open].player };
    return needsRetake(hands[open]) && !rules.hand.side
      ? step(t("retake.hand", name), () => shootHand(live, open))
      : step(t("check.hand", name), () => go(`${live.here}/hand/${open}`));
  }
  if (live.waiting.some((change) => change.refusal)) {
    const answer = () => /** @type {HTMLElement} */ (document.querySelector("[role=alert] button"));
    return step(t("outbox.settle"), () => answer().focus());
  }
  if (round.ready) return confirmStep(live);
  const absent = hands.every(({ content }) => content.absent);
  const text = t(live.waiting.length ? "saving" : absent ? "note.all_absent" : "reading");
  return h("button.button.primary", { type: "button", "aria-disabled": "true" }, text);
}

/** @param {import("../shapes.js").Change} change */
const isTablePhoto = ({ operations, refusal }) =>
  !refusal && operations[0].kind === "add_table_photo";
