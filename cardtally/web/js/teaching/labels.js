// Showing and choosing the label of a card's picture.

/** @import { Rules } from "../shapes.js" */

import { choices } from "../cards.js";
import { button, h } from "../dom.js";
import { cardName, cardText, t } from "../i18n.js";

/** Those of a built-in deck. @param {Rules[]} presets @param {string} deck */
export const labelsOf = (presets, deck) => [
  ...new Set(presets.filter((preset) => preset.deck === deck).flatMap((preset) => preset.labels)),
  "BACK",
];

/** @param {Element} picture @param {string} label @param {() => unknown} onclick */
export const faceButton = (picture, label, onclick, doubted = false) =>
  h(
    "button.button",
    { type: "button", class: [doubted && "unsure"], "aria-label": cardName(label), onclick },
    picture,
    label === "BACK" ? h("small", null, cardName(label)) : cardText(label),
  );

/**
 * A built-in deck's cards to tap, or a field for a label of one's own.
 * @param {Rules[]} presets @param {string | null} deck @param {string} label @param {(label: string) => void} choose
 */
export function labelChoice(presets, deck, label, choose) {
  if (deck) return choices({ deck, labels: labelsOf(presets, deck) }, choose, label, []);
  const attributes = {
    type: "text",
    value: label === "?" ? "" : label,
    maxlength: 24,
    required: true,
  };
  const typing = {
    autofocus: true,
    autocomplete: "off",
    autocapitalize: "characters",
    pattern: "[^,;\\|\\/>#?]+",
  };
  const field = /** @type {HTMLInputElement} */ (
    h("input", {
      ...attributes,
      ...typing,
      "aria-label": t("teach.label"),
      placeholder: t("teach.label"),
    })
  );
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (field.value.trim()) choose(field.value.trim().toUpperCase());
  };
  return [
    h("form.row", { onsubmit }, field, h("button.button.primary.whole", null, t("save"))),
    button("", () => choose("BACK"), cardName("BACK")),
  ];
}
