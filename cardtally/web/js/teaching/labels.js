// Showing and choosing the label of a card's picture.

/** @import { Rules } from "../shapes.js" */

import { choices } from "../cards.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { useState } from "../hooks.js";
import { cardName, cardText, t } from "../i18n.js";
import { nameField } from "../setup/fields.js";

const LONGEST_LARGE = 4;

/** Those of a built-in deck. @param {Rules[]} presets @param {string} deck */
export const labelsOf = (presets, deck) => [
  ...new Set(presets.filter((preset) => preset.deck === deck).flatMap((preset) => preset.labels)),
  "BACK",
];

/**
 * @param {import("../shapes.js").Children} picture @param {string} label @param {() => unknown} onclick
 * @param {{own?: boolean, doubted?: boolean}} look A label of one's `own` is shown as it is.
 */
export function faceButton(picture, label, onclick, { own, doubted }) {
  const plain = own && !["BACK", "?"].includes(label);
  const name = plain ? label : cardName(label);
  const text = plain || label === "BACK" ? name : cardText(label);
  return h(
    "button.button",
    { type: "button", class: [doubted && "unsure"], "aria-label": name, onclick },
    picture,
    text.length > LONGEST_LARGE ? h("small", { style: { overflowWrap: "anywhere" } }, text) : text,
  );
}

/**
 * A built-in deck's cards to tap, or a field for a label of one's own.
 * @param {Rules[]} presets @param {string | null} deck @param {string} label @param {(label: string) => void} choose
 */
export function labelChoice(presets, deck, label, choose) {
  if (deck) return choices({ deck, labels: labelsOf(presets, deck) }, choose, label, []);
  return [h(LabelField, { label, choose }), button("", () => choose("BACK"), cardName("BACK"))];
}

/** @param {{label: string, choose: (label: string) => void}} props */
function LabelField({ label, choose }) {
  const [typed, setTyped] = useState(label === "?" ? "" : label);
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    if (typed.trim()) choose(typed.trim());
  }
  const field = nameField(t("teach.label"), typed, setTyped, {
    maxlength: 24,
    required: true,
    autofocus: true,
    autocapitalize: "sentences",
    pattern: "[^,;\\|\\/>#?]+",
  });
  return h("form.row", { onsubmit }, field, h("button.button.primary.whole", null, t("save")));
}
