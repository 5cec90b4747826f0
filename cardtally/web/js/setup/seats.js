// Who will play a new game: plain data, and the changes to it.

/** @import { Rules } from "../shapes.js" */

import { hasMelds } from "../hand-kind.js";
import { t } from "../i18n.js";
import { newId } from "../sync/outbox.js";
import { roundTheTable } from "./pairs.js";

/**
 * A column of the score sheet.
 * @typedef {object} Seat
 * @property {string} id
 * @property {string[]} people As typed: one name, or the two of a pair.
 * @property {string} [counted] The value of a hand that is already counted.
 */

/** @typedef {{seats: Seat[], starter?: string}} Players `starter` is a seat's id. */

/** @param {string[]} people @param {string} [counted] @returns {Seat} */
export const newSeat = (people, counted) => ({ id: newId(), people, counted });

/** @param {Players} players */
export const inPairs = ({ seats }) => seats[0].people.length > 1;

/** @param {Players} players */
const namesOf = ({ seats }) => roundTheTable(seats.map(({ people }) => people));

/** @param {Players} players */
const countedOf = ({ seats }) => seats.flatMap(({ counted }) => counted ?? []);

/**
 * @param {string[]} names In the order of their chairs.
 * @param {string[]} counted For the first seats.
 * @param {boolean} paired
 * @returns {Players}
 */
export function seated(names, counted, paired) {
  const length = Math.max(2, Math.ceil(names.length / (paired ? 2 : 1)), counted.length);
  /** @param {number} place */
  const people = (place) =>
    (paired ? [place, place + length] : [place]).map((chair) => names[chair] ?? "");
  return { seats: Array.from({ length }, (_, place) => newSeat(people(place), counted[place])) };
}

/** @param {Players} players @param {boolean} paired */
export const regrouped = (players, paired) =>
  paired === inPairs(players) ? players : seated(namesOf(players), countedOf(players), paired);

/** A game of melds is played in pairs, unless two or three are named. @param {Players} players @param {Rules} rules */
export function fittedTo(players, rules) {
  const count = namesOf(players).length;
  return regrouped(players, hasMelds(rules) && (count === 0 || count > rules.most_players));
}

/** A counted hand is all that one person holds, and only melds are shared. @param {Players} players @param {Rules} rules */
export const mayPair = (players, rules) =>
  Boolean(rules.hand.teams) && (hasMelds(rules) || !countedOf(players).length);

/**
 * Whoever is left blank is called by their number, if the game needs them. One who has no partner
 * plays alone.
 * @param {Players} players @returns {Seat[]}
 */
export function playing({ seats }) {
  /** @param {Seat} seat */
  const typed = ({ people }) => people.map((name) => name.trim()).filter(Boolean);
  /** @param {Seat} seat */
  const numbered = (seat) =>
    seat.people.map((_, member) =>
      t("player", { number: seats.indexOf(seat) * seat.people.length + member + 1 }),
    );
  const named = seats.filter((seat) => typed(seat).length || seat.counted);
  return (named.length < 2 ? seats : named).map((seat) => ({
    ...seat,
    people: typed(seat).length ? typed(seat) : numbered(seat),
  }));
}
