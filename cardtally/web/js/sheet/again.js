// Playing again, with the same partners or with others.

/** @import { Game } from "../shapes.js" */

import { button } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { go } from "../frame.js";
import { membersOf } from "../hand-kind.js";
import { t } from "../i18n.js";
import { valuesOf } from "../rules.js";
import { lineUp, teamName, withNextPartners } from "../setup/pairs.js";
import { learn, outdateLists } from "../sync/answers.js";
import { request } from "../transport.js";

const MOST_OFFERED = 4;

/** The other ways to pair a game's people; none unless it was played in pairs. @param {Game} game */
function otherPairings(game) {
  let pairs = game.players.map((player) => membersOf(game, player));
  if (pairs.some((people) => people.length !== 2)) return [];
  const others = [];
  while (others.length < Math.min(pairs.length * 2 - 2, MOST_OFFERED)) {
    pairs = withNextPartners(pairs);
    others.push(pairs);
  }
  return others;
}

/** @param {string[][][]} pairings @returns {Promise<string[][] | "same" | undefined>} */
const chosenPairs = (pairings) =>
  dialog(t("rematch"), (close) => [
    button(".primary", () => close("same"), t("pairs.same")),
    h("h3", null, t("pairs.change")),
    pairings.map((pairs) => button("", () => close(pairs), pairs.map(teamName).join(" – "))),
  ]);

/** @param {Game} game @param {string[][]} pairs */
const startWith = ({ name, rules, taught, deck_gone }, pairs) =>
  request("POST", "/games", {
    ...lineUp(pairs),
    name,
    rules: rules.name,
    rules_name: rules.saved_as,
    options: valuesOf(rules),
    taught: deck_gone ? null : taught,
  });

/** @param {Game} game */
export async function playAgain(game) {
  const pairings = otherPairings(game);
  const pairs = pairings.length ? await chosenPairs(pairings) : "same";
  if (!pairs) return;
  /** @type {Game} */
  const next = await (pairs === "same"
    ? request("POST", `/games/${game.id}/again`)
    : startWith(game, pairs));
  learn(`/games/${next.id}`, next);
  outdateLists();
  go(`/game/${next.id}${next.open_round ? `/round/${next.open_round}` : ""}`);
}
