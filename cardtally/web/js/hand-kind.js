// What a game's hand is made of.

/** @import { Rules } from "./shapes.js" */

/** It takes several photos: of the table, and of the cards left in hand. @param {Rules} rules */
export const givenInParts = (rules) => rules.hand.side;

/** @param {Rules} rules */
export const hasMelds = (rules) => rules.hand.side;

/** @param {Rules} rules */
export const hasDeadPile = (rules) => rules.hand.side;

/** It belongs to a team, and not to one player. @param {Rules} rules */
export const playedInTeams = (rules) => rules.hand.side;
