// What a game's hand is made of.

/** @import { Game, Role, Rules } from "./shapes.js" */

/** @param {Rules} rules */
export const hasMelds = (rules) => rules.hand.groups === "melds";

/** @param {Partial<Pick<Game, "teams">>} game @param {string} player @returns {string[]} None for one who plays alone. */
export const membersOf = ({ teams = {} }, player) =>
  Object.hasOwn(teams, player) ? teams[player] : [];

/** As `HandShape.of` in scoring/hands.py. @param {Pick<Game, "rules" | "teams">} game @param {string} player @returns {Role[]} */
export function partsOf({ rules, teams }, player) {
  if (!(rules.hand.teams && Object.hasOwn(teams, player))) return rules.hand.parts ?? [];
  return hasMelds(rules) ? ["table", "hand", "partner"] : ["hand", "partner"];
}

/** It takes several photos, such as of melds and of the cards left in hand. @param {{parts: Role[]}} hand */
export const givenInParts = ({ parts }) => parts.length > 1;

/** One photo of the whole table can give every hand. @param {Game} game */
export const takesTablePhotos = (game) =>
  game.players.every((player) => !givenInParts({ parts: partsOf(game, player) }));

/** Who of a team holds a part, if anybody does. @param {string[]} people @param {Role} role */
export function holderOf([first, ...others], role) {
  if (role === "hand") return first;
  return role === "partner" ? others.join(", ") : undefined;
}
