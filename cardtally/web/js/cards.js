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
export function card(label, deck, { unsure, struck, likely, onclick, pressed } = {}) {
  const name = [cardName(label), unsure && t("card.unsure"), struck && t("card.struck")]
    .filter(Boolean)
    .join(", ");
  const classes = [colour(label, deck), unsure && "unsure", struck && "struck", likely && "likely"];
  const attributes = onclick
    ? { type: "button", onclick, ...(pressed && { pressed }) }
    : { role: "img" };
  return h(
    onclick ? "button.card" : "span.card",
    { ...attributes, class: classes, "aria-label": name },
    cardText(label),
  );
}

/** Every card of a deck, one tap each. */
export function choices({ labels, deck }, choose, current) {
  const option = (label) =>
    card(label, deck, { onclick: () => choose(label), pressed: label === current });
  if (deck !== "standard") return h("div.choices", null, labels.map(option));
  const others = labels.filter((label) => !/^(\d+|[AJQK])[CDHS]$/.test(label));
  return [..."SHCD"].map((suit, row) =>
    h(
      "div.choices.suit",
      null,
      labels
        .filter((label) => label.endsWith(suit))
        .concat(others[row] ?? [])
        .map(option),
    ),
  );
}
