// What the camera is aimed at in a round.

/** @import { Aim } from "../camera/shooting.js" */
/** @import { Role } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { choosePhotos, shoot } from "../camera/shooting.js";
import { givenInParts, holderOf, takesTablePhotos } from "../hand-kind.js";
import { t } from "../i18n.js";

/** Nobody has a hand that a photo of the whole table would replace. @param {LiveRound} live */
export const isFresh = ({ round, game }) =>
  takesTablePhotos(game) &&
  round.hands.every(
    ({ status, content, photos }, place) =>
      status === "missing" ||
      content.absent ||
      (place === round.caller && !photos.length && !content.entries.length && content.sum === null),
  );

/** @param {LiveRound} live */
function common({ gameId, game, round, rules }) {
  const present = round.hands.filter(({ content }) => !content.absent).length;
  const hands = present - Number(rules.hand.out_is_empty);
  // Only the user knows when all of a part is in the frame.
  return { game: gameId, reads: true, byItself: takesTablePhotos(game), hands };
}

/** @param {LiveRound} live @param {number} player @param {Role} role @returns {Aim} */
function atHand(live, player, role) {
  const { hands } = live.round;
  const hand = hands[player];
  const inParts = givenInParts(hand);
  /** @param {{id: string}} each */
  const nameOf = ({ id }) => `${live.id} ${id}`;
  const given = hands.filter((other) => other !== hand && other.status !== "missing");
  const holder = holderOf(live.peopleOf(player), role) ?? hand.player;
  const again = inParts || hand.status !== "missing";
  /** @param {number[]} players */
  const onTo = ([next]) => (again || next === undefined ? undefined : atHand(live, next, role));
  const later = () => live.missing.filter((place) => place > player);
  return {
    ...common(live),
    title: t(inParts ? `shoot.${role === "table" ? role : "hand"}` : "shoot", { player: holder }),
    table: isFresh(live) ? undefined : false,
    hand: nameOf(hand),
    others: inParts ? [] : given.map(nameOf),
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
export function shootHand(live, player, { role, gallery = false } = {}) {
  const aim = atHand(live, player, role ?? live.round.hands[player].parts[0]);
  return gallery
    ? choosePhotos(aim)
    : shoot(aim, location.hash.includes(live.here) ? undefined : live.here);
}

/** @param {LiveRound} live */
export function shootTable(live, gallery = false) {
  const { hands } = live.round;
  /** @type {Aim["take"]} */
  const take = (photo, { frames }) => void live.addTablePhoto(hands, photo, frames);
  const aim = { ...common(live), title: t("table.shoot"), table: true, take };
  return (gallery ? choosePhotos : shoot)(aim);
}
