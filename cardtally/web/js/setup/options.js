// The options of a set of rules: how they differ from a preset's, and how to say so.

/** @import { Deck, Game, Rules, Settings } from "../shapes.js" */

import { cardText, deckName, said, signed, t } from "../i18n.js";
import { valuesOf } from "../rules.js";

/** @typedef {Record<string, number>} CardValues */

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/** @param {unknown} value @returns {value is CardValues} */
export const isValues = (value) => value instanceof Object;

/** What is listed for the card or its rank, or else its number. @param {CardValues} values @param {string} card */
export function pointsOf(values, card) {
  const rank = card.replace(/^([2-9AJQK]|10)[CDHS]$/, "$1");
  return values[card] ?? values[rank] ?? (/^[+-]?\d+$/.test(rank) ? Number(rank) : undefined);
}

/** What differs from a preset; of card values, only those cards. @param {Settings} settings @param {Rules} preset */
export function deviations(settings, preset) {
  /** @type {Settings} */
  const typed = {};
  for (const [name, usual] of Object.entries(valuesOf(preset))) {
    const value = settings[name];
    if (isValues(value)) {
      const cards = Object.keys({ ...usual, ...value }).filter(
        (card) => pointsOf(value, card) !== pointsOf(usual, card),
      );
      if (cards.length)
        typed[name] = Object.fromEntries(cards.map((card) => [card, pointsOf(value, card) ?? 0]));
    } else if (value !== usual) typed[name] = value;
  }
  return typed;
}

/** @param {Rules} preset @param {Settings} typed @returns {Settings} */
export function laidOver(preset, typed) {
  const settings = valuesOf(preset);
  for (const [name, value] of Object.entries(typed))
    settings[name] = isValues(value) ? { ...settings[name], ...value } : value;
  return settings;
}

/** An option with no translation shows its meaning. @param {Rules} rules @param {string} name */
export const optionText = (rules, name) => said(`option.${name}`) ?? rules.settings[name].meaning;

/** @param {string} name @param {string} choice */
export const choiceText = (name, choice) =>
  name === "deck" ? deckName(choice) : (said(`option.${name}.${choice}`) ?? choice);

/** An option's value in a few words; card values in a line each. @param {Rules} rules @param {string} name @param {unknown} value */
export function optionLines(rules, name, value) {
  if (isValues(value))
    return Object.entries(value).map(([card, points]) => `${cardText(card)} = ${signed(points)}`);
  const word = typeof value === "string" ? choiceText(name, value) : t(value ? "yes" : "no");
  return [`${optionText(rules, name)}: ${typeof value === "number" ? signed(value) : word}`];
}

/** Each house rule in a few words. @param {Settings} settings @param {Rules} preset */
export const described = (settings, preset) =>
  Object.entries(deviations(settings, preset)).flatMap(([name, value]) =>
    optionLines(preset, name, value),
  );

/** A game's options. Playing on has lifted those that end it. @param {Game} game @returns {Settings} */
export const optionsInForce = ({ rules, play_on }) =>
  play_on ? { ...valuesOf(rules), rounds: null, target: null } : valuesOf(rules);

/** The cards that can be given a value, by the name of each deck. @param {Rules[]} presets @param {Deck[]} taught */
export function cardsByDeck(presets, taught) {
  /** @type {Map<string, string[]>} */
  const cards = new Map();
  for (const { deck, labels } of presets)
    if (deck) cards.set(deck, labels.includes("KH") ? [...RANKS, "JOKER"] : labels);
  for (const { name, deck, labels } of taught) if (!deck) cards.set(name, labels);
  return cards;
}

/** To begin with, for the cards that show no number. @param {string[]} cards @returns {CardValues} */
export const firstValues = (cards) =>
  Object.fromEntries(
    cards
      .filter((card) => pointsOf({}, card) === undefined)
      .map((card) => [card, card === "A" ? 1 : 10]),
  );
