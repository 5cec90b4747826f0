// The rules of a game while they are being set: plain data, and the changes to it.

/** @import { Rules, Settings } from "../shapes.js" */

import { valuesOf } from "../rules.js";
import { deviations, firstValues } from "./options.js";

/** @typedef {{preset: Rules, settings: Settings, setByUser: string[]}} RulesForm */

/** @param {Rules} preset @param {Settings} [settings] @returns {RulesForm} */
export function rulesForm(preset, settings = valuesOf(preset)) {
  const changed = Object.keys(deviations(settings, preset));
  return { preset, settings, setByUser: changed.filter((name) => settings[name] !== null) };
}

/** A game of one's own has no usual rules, so nothing in it is a house rule. @param {RulesForm} form */
export const isOwnGame = ({ preset }) => !preset.deck;

/** @param {RulesForm} form */
export const deckOf = ({ preset, settings }) =>
  /** @type {string | null} */ ("deck" in settings ? settings.deck : preset.deck);

/** @param {RulesForm} form @param {string} name @param {unknown} value @returns {RulesForm} */
export function withOption(form, name, value) {
  const { preset, setByUser } = form;
  const usual = valuesOf(preset);
  const settings = { ...form.settings, [name]: value };
  // Whoever takes the others' cards wants many points.
  if (name === "scoring" && isOwnGame(form) && !setByUser.includes("best"))
    settings.best = value === "winner" ? "highest" : usual.best;
  // A typed way to end the game takes the place of the preset's own, but not of another typed one.
  const otherEnd = { rounds: "target", target: "rounds" }[name];
  if (otherEnd && usual[name] === null && !setByUser.includes(otherEnd))
    settings[otherEnd] = value === null ? usual[otherEnd] : null;
  return { preset, settings, setByUser: [...setByUser, name] };
}

/** @param {RulesForm} form @param {string | null} deck @param {string[]} cards @returns {RulesForm} */
export const withDeck = (form, deck, cards) => ({
  ...form,
  settings: { ...form.settings, deck, values: firstValues(cards) },
});
