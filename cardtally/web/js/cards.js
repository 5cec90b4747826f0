// Cards on the screen, and choosing one.

import { h } from "./dom.js";
import { cardName, cardText, t } from "./i18n.js";

/** The class that colours a card as its deck does. @param {string} label @param {string | null} deck */
function colour(label, deck) {
  if (deck === "standard") return /[DH]$/.test(label) && "red";
  const value = Number(label);
  if (!deck?.startsWith("skyjo") || Number.isNaN(value)) return false;
  if (value < 0) return "below";
  if (value === 0) return "zero";
  if (value < 5) return "low";
  return value < 9 ? "middle" : "high";
}

/**
 * @typedef {object} CardLook
 * @property {() => unknown} [onclick] Makes it a button.
 * @property {boolean} [pressed]
 * @property {boolean} [unsure]
 * @property {boolean} [struck] It does not count.
 * @property {boolean} [likely] It is offered first, and larger.
 * @property {boolean} [worded] A card's back is named in words.
 */

/** @param {string} label @param {string | null} deck @param {CardLook} [look] */
export function card(label, deck, { onclick, pressed, unsure, struck, likely, worded } = {}) {
  const name = [cardName(label), unsure && t("card.unsure"), struck && t("card.struck")];
  const inWords = worded && label === "BACK";
  const classes = [
    inWords && "worded",
    cardText(label).length > 4 && "long",
    colour(label, deck),
    unsure && "unsure",
    struck && "struck",
    likely && "likely",
  ];
  const shared = { class: classes, "aria-label": name.filter(Boolean).join(", ") };
  const text = inWords ? cardName(label) : cardText(label);
  if (!onclick) return h("span.card", { ...shared, role: "img" }, text);
  return h(
    "button.card",
    { ...shared, type: "button", onclick, "aria-pressed": pressed || null },
    text,
  );
}

/** @param {string[]} labels @param {string | null} deck */
export function smallCards(labels, deck) {
  const cards = labels.map((label) => card(label, deck));
  return h("div.mini", null, h("span", null, cards));
}

/**
 * Every card of a deck, one tap each.
 * @param {{labels: string[], deck: string | null}} rules
 * @param {(label: string) => unknown} choose
 * @param {string | null} [current]
 * @param {string[]} [ranks] These may be chosen without a suit.
 */
export function choices({ labels, deck }, choose, current, ranks = []) {
  /** @param {string} label */
  const option = (label) =>
    card(label, deck, { onclick: () => choose(label), pressed: label === current, worded: true });
  if (deck !== "standard") return h("div.choices", null, labels.map(option));
  /** @param {string[]} some */
  const row = (some) => h("div.choices.suit", null, some.map(option));
  /** @param {string} letter */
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
