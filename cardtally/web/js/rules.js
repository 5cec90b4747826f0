// "How is this scored?"

/** @import { Rules } from "./shapes.js" */

import { h } from "./dom.js";
import { cardText, said, signed, t } from "./i18n.js";

/** @param {Rules} rules @returns {Record<string, any>} */
export const valuesOf = (rules) =>
  Object.fromEntries(Object.entries(rules.settings).map(([name, { value }]) => [name, value]));

/** @param {{values?: Record<string, number>, jokers?: number}} settings */
function cardValues({ values = {}, jokers }) {
  const byValue = new Map();
  for (const [card, value] of Object.entries(values))
    if (card !== "JOKER" || jokers !== 0)
      byValue.set(value, [...(byValue.get(value) ?? []), cardText(card)]);
  return [...byValue]
    .filter(([value, cards]) => cards.join() !== signed(value))
    .sort(([first], [second]) => first - second)
    .map(([value, cards]) => `${cards.join(" ")} = ${signed(value)}`)
    .join(", ");
}

/** @param {unknown} value @param {unknown} wanted */
function holds(value, wanted) {
  if (typeof wanted === "boolean") return Boolean(value) === wanted;
  return wanted === "several" ? Number(value) > 1 : value === wanted;
}

/** A game that is played on has no end but the one its players give it. @param {Rules} rules @param {Record<string, any>} settings @param {boolean} playOn */
export function scoringList(rules, settings, playOn) {
  const ending = ["one_round", "rounds", "target", "past_target", "endless"];
  const keys = rules.explained
    .filter(({ when }) =>
      Object.entries(when).every(([name, wanted]) => holds(settings[name], wanted)),
    )
    .filter(({ key }) => !(playOn && key === "play_off"))
    .map(({ key }) => (playOn && ending.includes(key) ? "endless" : key))
    .map((key) => (["lowest", "highest"].includes(key) ? (settings.best ?? key) : key));
  const values = { ...settings, values: settings.values && (cardValues(settings) || "–") };
  return h(
    "ul",
    null,
    [...new Set(keys)].map((key) => said(`how.${key}`) && h("li", null, t(`how.${key}`, values))),
  );
}

/** @param {Rules} rules */
export function howScored(rules, settings = valuesOf(rules), playOn = false) {
  const played = said(`played.${rules.game}`);
  return h(
    "details.panel.screen",
    null,
    h("summary", null, t("how")),
    h(
      "div.stack",
      null,
      scoringList(rules, settings, playOn),
      played && [h("h3", null, t("played")), h("p", null, played)],
    ),
  );
}
