// What the camera is aimed at in a round.

/** @import { Aim } from "../camera/shooting.js" */
/** @import { Role } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { choosePhotos, shoot } from "../camera/shooting.js";
import { givenInParts } from "../hand-kind.js";
import { t } from "../i18n.js";

/** Nobody has a hand that a photo of the whole table would replace. @param {LiveRound} live */
export const isFresh = ({ round, rules }) =>
  !givenInParts(rules) &&
  round.hands.every(
    ({ status, content, photos }, place) =>
      status === "missing" ||
      content.absent ||
      (place === round.caller && !photos.length && !content.entries.length && content.sum === null),
  );

/** @param {LiveRound} live */
function common({ gameId, round, rules }) {
  const present = round.hands.filter(({ content }) => !content.absent).length;
  const hands = present - Number(rules.hand.out_is_empty);
  // Only the user knows when all of a side's melds are in the frame.
  return { game: gameId, reads: true, byItself: !givenInParts(rules), hands };
}

/** @param {LiveRound} live @param {number} player @param {Role} role @returns {Aim} */
function atHand(live, player, role) {
  const { hands } = live.round;
  const hand = hands[player];
  const inParts = givenInParts(live.rules);
  const again = inParts || hand.status !== "missing";
  /** @param {number[]} players */
  const onTo = ([next]) => (again || next === undefined ? undefined : atHand(live, next, role));
  const later = () => live.missing.filter((place) => place > player);
  return {
    ...common(live),
    title: t(inParts ? `shoot.${role}` : "shoot", { player: hand.player }),
    table: isFresh(live) ? undefined : false,
    again,
    multiple: inParts,
    skip: !again && later().length ? () => onTo(later()) : undefined,
    take(photo, { table, frames }) {
      if (table) return void live.addTablePhoto(hands, photo, frames);
      live.addPhoto(hand, photo, role, frames);
      return onTo(later());
    },
  };
}

/** @param {LiveRound} live @param {number} player @param {{role?: Role, gallery?: boolean}} [how] */
export const shootHand = (live, player, { role = "table", gallery = false } = {}) =>
  (gallery ? choosePhotos : shoot)(atHand(live, player, role));

/** @param {LiveRound} live */
export function shootTable(live, gallery = false) {
  const { hands } = live.round;
  /** @type {Aim["take"]} */
  const take = (photo, { frames }) => void live.addTablePhoto(hands, photo, frames);
  const aim = { ...common(live), title: t("table.shoot"), table: true, again: true, take };
  return (gallery ? choosePhotos : shoot)(aim);
}
