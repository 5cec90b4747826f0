// What the viewfinder tells whoever holds the phone.

/** @import { Frame } from "../shapes.js" */
/** @import { Aim } from "./shooting.js" */

import { noteText, t } from "../i18n.js";

/** The viewfinder takes nothing while it says one of these. @type {Record<string, string>} */
const WAITING_WORDS = {
  face_down: "camera.turn_over",
  at_edge: "camera.move_back",
  cut_off: "camera.move_back",
  blurred: "camera.blurred",
};

/** A whole table is in view, but not every player's hand. @param {Frame} frame @param {Aim} aim */
export function lacksHands({ reading }, aim) {
  const hands = reading.hands?.length ?? 0;
  return hands > 0 && hands < (aim.hands ?? 0);
}

/** @param {Frame} frame @param {Aim} aim @param {boolean} justTaken */
export function hintFor(frame, aim, justTaken) {
  const { advice, reading } = frame;
  const seesCards = reading.cards.length > 0;
  if (seesCards && !frame.new && justTaken) return t("camera.next");
  if (advice && advice in WAITING_WORDS) return t(WAITING_WORDS[advice]);
  if (seesCards && !frame.new) return t("camera.same");
  if (lacksHands(frame, aim)) {
    const values = { hands: reading.hands?.length, players: aim.hands };
    return noteText({ code: "hand_count", values });
  }
  if (advice && advice !== "no_cards") return noteText({ code: advice, values: {} });
  if (!seesCards) return t("camera.point");
  return aim.byItself ? t("camera.hold") : "";
}
