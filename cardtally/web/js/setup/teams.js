// The people behind the players of a game that has begun.

/** @import { Game, Operation } from "../shapes.js" */
/** @import { Player } from "./settings.js" */

import { h } from "../dom.js";
import { membersOf } from "../hand-kind.js";
import { t } from "../i18n.js";
import { nameField } from "./fields.js";
import { teamName } from "./pairs.js";

/** What stands between two names in "Ana & Ben", in each of the page's languages. */
const AND = /\s*[&+/,]\s*|\s+(?:and|og|und|et|e)\s+/;

/** A name such as "Ana & Ben" already says who they are. @param {Player} player @returns {Player} */
export function asPair(player) {
  if (player.people.length) return player;
  const named = player.name.split(AND).filter(Boolean);
  return { ...player, people: named.length > 1 ? named : ["", ""] };
}

/** A team that is called by its people follows their names. @param {Player} player @param {number} place @param {(typed: Partial<Player>) => unknown} change */
export function memberFields({ name, people }, place, change) {
  /** @param {string[]} names */
  const calledBy = (names) => teamName(names.map((each) => each.trim()).filter(Boolean));
  /** @param {string} person @param {number} member */
  function field(person, member) {
    const label = t("pair.member", { pair: place + 1, number: member + 1 });
    /** @param {string} typed */
    function rename(typed) {
      const renamed = people.with(member, typed);
      change({ people: renamed, name: name === calledBy(people) ? calledBy(renamed) : name });
    }
    return nameField(label, person, rename, { placeholder: t("player", { number: member + 1 }) });
  }
  return people.length > 0 && h("div.members", null, people.map(field));
}

/** @param {Player[]} players Without blank members. */
export function teamsProblem(players) {
  if (players.some(({ people }) => people.length === 1)) return t("note.team_too_small");
  const everybody = players.flatMap(({ name, people }) => (people.length ? people : [name]));
  const keys = everybody.map((name) => name.toLowerCase());
  const twice = everybody.find((_, at) => keys.indexOf(keys[at]) !== at);
  return twice ? t("note.two_teams", { name: twice }) : null;
}

/** They follow the changes that add and remove players. @param {Game} game @param {Player[]} players @returns {Operation[]} */
export const teamChanges = (game, players) =>
  players.flatMap(({ people, place }, player) => {
    const before = place === undefined ? [] : membersOf(game, game.players[place]);
    const same = JSON.stringify(people) === JSON.stringify(before);
    return same ? [] : [{ kind: "set_team", player, people, was: before }];
  });
