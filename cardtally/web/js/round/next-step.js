// The foot of a round: the one thing to do next.

/** @import { LiveRound } from "../sync/round.js" */
/** @import { TapMode } from "./table.js" */

import { hasViewfinder } from "../camera/shooting.js";
import { button, icon, iconButton, labelledButton } from "../controls.js";
import { h, keyed } from "../dom.js";
import { go } from "../frame.js";
import { needsRetake } from "../hand.js";
import { givenInParts, hasMelds } from "../hand-kind.js";
import { placedNote, t } from "../i18n.js";
import { call, callerButtons, callerQuestion } from "./callers.js";
import { typeSums } from "./keypad.js";
import { isFresh, shootHand, shootTable } from "./photos.js";
import { dealt } from "./table.js";

/** A tap that began on one step never takes the next. @param {string} text @param {() => unknown} action */
const step = (text, action) => keyed(text, button(".primary", action, text));

/** @param {LiveRound} live @param {(caller: number | null) => unknown} [choose] @param {import("../shapes.js").Children} [below] */
const callerStep = (live, choose, below) =>
  h(
    "div.stack.grow",
    { key: "caller" },
    h("h2", null, callerQuestion(live.rules)),
    callerButtons(live, choose),
    below,
  );

/** @param {LiveRound} live @param {TapMode} mode */
function tableStep(live, mode) {
  const { table, called } = live.round;
  if (!table || table.photo.status === "waiting") return null;
  if (!dealt(table)) return live.missing.length > 0 && step(t("retake"), () => shootTable(live));
  if (table.settled) return null;
  if (mode.namesCaller)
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
  const type = () => typeSums(live, player, true);
  const scan = () => shootHand(live, player);
  if (!rules.deck) return step(t("sum.type_all"), type);
  const fresh = isFresh(live);
  const text =
    fresh && hasViewfinder() ? t("scan") : t(hasMelds(rules) ? "shoot.table" : "shoot", name);
  if (fresh && rules.hand.out_is_empty && !round.called) {
    /** @param {number | null} caller */
    const callAndScan = (caller) => {
      call(live, caller);
      if (hasViewfinder()) shootHand(live, live.missing[0]);
    };
    const ways = [
      labelledButton(".tinted", t("sum.type_all"), type, icon("keypad"), t("sum.type_short")),
      button(".tinted", scan, icon("camera"), t("scan")),
    ];
    return callerStep(live, callAndScan, h("div.row.even", null, ways));
  }
  const gallery = () => shootHand(live, player, { gallery: true });
  return keyed(
    `hand ${player}`,
    iconButton("keypad", t("sum.type_all"), type, t("sum.type_short")),
    !hasViewfinder() &&
      (fresh
        ? iconButton("sheet", t("table.shoot"), () => shootTable(live), t("table"))
        : iconButton("gallery", t("gallery"), gallery, t("gallery.short"))),
    button(".primary", scan, hasViewfinder() && icon("camera"), h("span.two-lines", null, text)),
  );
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

/** @param {LiveRound} live @param {TapMode} mode */
export function nextStep(live, mode) {
  const { round, rules, missing } = live;
  const { hands } = round;
  const ofTable = tableStep(live, mode);
  if (ofTable) return ofTable;
  if (missing.length) return handStep(live, missing[0]);
  const open = hands.findIndex(({ status }) =>
    ["doubtful", "unsettled", "entering"].includes(status),
  );
  const tableComing = round.table?.photo.status === "waiting" || live.waiting.some(isTablePhoto);
  // A side that went out has no cards in hand, so its doubts wait for the caller.
  if (round.needs_caller && !tableComing && (open < 0 || hasMelds(rules))) return callerStep(live);
  if (open >= 0) {
    const name = { player: hands[open].player };
    return needsRetake(hands[open]) && !givenInParts(hands[open])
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
