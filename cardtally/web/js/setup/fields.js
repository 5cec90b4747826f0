// What starting a game and changing one both ask for.

/** @import { Deck, Rules } from "../shapes.js" */

import { select } from "../controls.js";
import { h } from "../dom.js";
import { hasMelds } from "../hand-kind.js";
import { t } from "../i18n.js";

/** The limit of a setting and of a starting total. */
export const LARGEST = 100_000;
export const LONGEST_NAME = 60;

/** @param {Rules} rules */
export const mostPlayers = (rules) => (hasMelds(rules) ? rules.most_players : 24);

/** @param {string[]} names */
export function namesProblem(names) {
  if (names.includes("")) return t("note.no_name");
  const different = new Set(names.map((name) => name.toLowerCase()));
  return different.size < names.length ? t("players.twice") : null;
}

/** @param {string} label @param {string} value @param {(typed: string) => unknown} change @param {object} [more] */
export const nameField = (label, value, change, more) =>
  h("input", {
    type: "text",
    value,
    maxlength: LONGEST_NAME,
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "words",
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => change(target.value),
    ...more,
  });

/** The taught printings of a built-in deck. @param {Deck[]} decks @param {unknown} art */
export const printingsOf = (decks, art) =>
  decks.filter(({ deck, name }) => art && deck === art && name !== `${deck} corrections`);

/** @param {Deck[]} printings @param {string | null} chosen @param {(name: string | null) => unknown} change */
export const printingChoice = (printings, chosen, change) =>
  printings.length > 0 &&
  select(
    t("deck.printing"),
    [
      { value: null, text: t("deck.built_in") },
      ...printings.map(({ name }) => ({ value: name, text: name })),
    ],
    chosen,
    change,
  );
