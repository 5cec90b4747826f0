// Asking what became of a team's dead pile.

/** @import { EditableHand } from "../shapes.js" */

import { toggle } from "../controls.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";

/** @param {EditableHand} editable */
export function deadPile({ hand, rules, edit }) {
  const chosen = hand.content.dead_pile;
  const options = ["used", "unused", "not_taken"].map((state) => {
    const choose = () => edit((content) => Object.assign(content, { dead_pile: state }));
    return toggle(chosen === state, choose, t(`dead_pile.${state}`));
  });
  const countsAsHand = chosen === "unused" && Boolean(rules.settings.unused_pile_is_hand.value);
  return h(
    "div.stack",
    { role: "group", "aria-label": `${t("dead_pile")}: ${hand.player}` },
    h("h3", null, t("dead_pile")),
    h("div.wrap", null, options),
    countsAsHand && h("p.soft", null, t("dead_pile.hint.cards")),
  );
}
