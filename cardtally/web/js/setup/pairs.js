// People in pairs: who plays with whom, and what their side is called.

import { LONGEST_NAME } from "./fields.js";

/** @param {string[]} people */
export const teamName = (people) => [...people.join(" & ")].slice(0, LONGEST_NAME).join("").trim();

/** The `players` and `teams` of a new game. @param {string[][]} sides The people of each. */
export const lineUp = (sides) => ({
  players: sides.map(teamName),
  teams: Object.fromEntries(
    sides.filter((people) => people.length > 1).map((people) => [teamName(people), people]),
  ),
});

/** Everybody in the order of their chairs, where partners sit opposite each other. @param {string[][]} sides */
export const roundTheTable = (sides) =>
  [...sides.map(([first]) => first), ...sides.flatMap((side) => side.slice(1))].filter(Boolean);

/**
 * The first person stays and the others move on one place, as in a round robin. Repeated, it gives
 * everybody each partner once.
 * @param {string[][]} pairs
 */
export function withNextPartners(pairs) {
  const [staying, moving, ...others] = [
    ...pairs.map(([first]) => first),
    ...pairs.map(([, second]) => second).reverse(),
  ];
  const circle = [staying, ...others, moving];
  return pairs.map((_, place) => [circle[place], circle[circle.length - 1 - place]]);
}
