// The settings of a game that this phone and another have both changed.

/** @import { Game, Operation } from "../shapes.js" */

import { membersOf } from "../hand-kind.js";
import { signed, t } from "../i18n.js";
import { isValues, optionLines, optionsInForce } from "./options.js";

/** @typedef {{name: string, theirs: unknown, mine: unknown, text: (value: any) => string}} Contested */

/** Of card values, those that the other side has otherwise. @param {unknown} value @param {unknown} other */
const differing = (value, other) =>
  isValues(value) && isValues(other)
    ? Object.fromEntries(Object.entries(value).filter(([card, points]) => other[card] !== points))
    : value;

/** The setting that an operation changes, with its value in the game and in the operation. @param {Operation} change @param {Game} game @returns {Contested | null} */
function settingOf(change, game) {
  /** @param {string} name @param {unknown} theirs @param {unknown} mine @param {(value: any) => string} [shown] @returns {Contested} */
  const setting = (name, theirs, mine, shown = (value) => value || "–") => ({
    name,
    theirs,
    mine,
    text: (value) => `${name}: ${shown(value)}`,
  });
  switch (change.kind) {
    case "set_name":
      return setting(t("game"), game.name, change.name);
    case "set_taught":
      return setting(t("deck.printing"), game.taught, change.taught);
    case "rename_player":
      return setting(
        t("player", { number: change.player + 1 }),
        game.players[change.player],
        change.name,
      );
    case "set_start": {
      const player = game.players[change.player];
      return setting(
        `${t("players.start")} (${player})`,
        game.start[player] ?? 0,
        change.total,
        signed,
      );
    }
    case "set_team": {
      const theirs = membersOf(game, game.players[change.player]);
      const name = t("pair", { number: change.player + 1 });
      return setting(name, theirs, change.people, (people) => people.join(", ") || "–");
    }
    case "set_starter": {
      const starter = game.starter === null ? null : game.players.indexOf(game.starter);
      return setting(t("starter"), starter, change.player, (place) => game.players[place] ?? "–");
    }
    case "set_option": {
      const [theirs, mine] = [optionsInForce(game)[change.option], change.value];
      /** @param {unknown} value */
      const text = (value) =>
        optionLines(
          game.rules,
          change.option,
          differing(value, value === mine ? theirs : mine),
        ).join(", ");
      return { name: change.option, theirs, mine, text };
    }
    default:
      return null;
  }
}

/** @param {unknown} first @param {unknown} second */
const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/**
 * Both sides of each clash in words, and the operations that make this phone's side.
 * @param {Operation[]} operations @param {Game} game As it is now.
 */
export function clashes(operations, game) {
  return operations.flatMap((change) => {
    const setting = settingOf(change, game);
    if (!setting || !("was" in change) || same(change.was, setting.theirs)) return [];
    if (same(setting.mine, setting.theirs)) return [];
    // Swapping two names takes two operations for each.
    const own = operations.filter((other) => settingOf(other, game)?.name === setting.name);
    const last = settingOf(own[own.length - 1], game) ?? setting;
    return [{ theirs: last.text(last.theirs), mine: last.text(last.mine), operations: own }];
  });
}
