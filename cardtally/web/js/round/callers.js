// Asking who called, finished or went out.

/** @import { Rules } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { h } from "../dom.js";
import { said, t } from "../i18n.js";

/** @param {Rules} rules */
export const callerQuestion = ({ game, hand }) =>
  said(`caller.${game}`) ?? t(hand.out_is_empty ? "caller.out" : "caller.any");

/** Whoever went out has no hand in a table photo, so the names after theirs move on. @param {LiveRound} live @param {number | null} caller */
function seatsWithout({ round: { table, hands }, rules }, caller) {
  if (!table || !rules.hand.out_is_empty || caller === null) return undefined;
  const others = hands.flatMap(({ content }, at) => (content.absent || at === caller ? [] : [at]));
  const owned = table.hands.filter(({ player }) => player !== null);
  if (owned.length !== others.length || owned.every(({ player }) => player !== caller))
    return undefined;
  return table.hands.map((hand) => ({ ...hand, player: others[owned.indexOf(hand)] ?? null }));
}

/** @param {LiveRound} live @param {number | null} caller */
export const call = (live, caller) => live.call(caller, seatsWithout(live, caller), false);

/** @param {LiveRound} live @param {(caller: number | null) => unknown} [choose] @param {boolean} [disabled] */
export function callerButtons(live, choose = (caller) => call(live, caller), disabled = false) {
  const { round } = live;
  /** @param {number | null} caller @param {string} name */
  function option(caller, name) {
    const pressed = round.called && round.caller === caller;
    const onclick = () => choose(caller);
    return h(
      "button.button",
      { key: `${caller} ${name}`, type: "button", "aria-pressed": pressed, disabled, onclick },
      name,
    );
  }
  return h(
    "div.wrap.callers",
    null,
    round.hands.map(({ player, content }, place) => !content.absent && option(place, player)),
    option(null, t("nobody")),
  );
}
