// Cards on the screen, and choosing one.

import { h } from "./dom.js";
import { cardName, cardText, t } from "./i18n.js";

function colour(label, deck) {
  if (deck === "standard") return /[DH]$/.test(label) && "red";
  const value = Number(label);
  if (deck !== "skyjo" || Number.isNaN(value)) return false;
  return value < 0
    ? "below"
    : value === 0
      ? "zero"
      : value < 5
        ? "low"
        : value < 9
          ? "middle"
          : "high";
}

/** With `onclick` it is a button. */
export function card(label, deck, options) {
  const { unsure, struck, likely, onclick, pressed } = options ?? {};
  const name = [cardName(label), unsure && t("card.unsure"), struck && t("card.struck")]
    .filter(Boolean)
    .join(", ");
  const classes = [
    label === "BACK" && options?.worded && "worded",
    cardText(label).length > 4 && "long",
    colour(label, deck),
    unsure && "unsure",
    struck && "struck",
    likely && "likely",
  ];
  const attributes = onclick
    ? { type: "button", onclick, ...(pressed && { pressed }) }
    : { role: "img" };
  return h(
    onclick ? "button.card" : "span.card",
    { ...attributes, class: classes, "aria-label": name },
    label === "BACK" && options?.worded ? cardName(label) : cardText(label),
  );
}

export const smallCards = (labels, deck) =>
  h(
    "div.mini",
    null,
    h(
      "span",
      null,
      labels.map((label) => card(label, deck)),
    ),
  );

/** Every card of a deck, one tap each. `ranks` may be chosen without a suit. */
export function choices({ labels, deck }, choose, current, ranks = []) {
  const option = (label) =>
    card(label, deck, { onclick: () => choose(label), pressed: label === current, worded: true });
  if (deck !== "standard") return h("div.choices", null, labels.map(option));
  const row = (some) => h("div.choices.suit", null, some.map(option));
  const suit = (letter) => labels.filter((label) => label.endsWith(letter));
  return [
    ranks.length > 0 && [
      h("h3", null, t("add.any_suit")),
      row(ranks),
      h("h3", null, t("add.with_suit")),
    ],
    row([...suit("S"), ...labels.filter((label) => label === "JOKER")]),
    [..."HCD"].map((letter) => row(suit(letter))),
    labels.includes("BACK") && h("div.choices", null, option("BACK")),
  ];
}
