// The fields for a game's rules.

/** @import { CardValues } from "./options.js" */
/** @import { RulesForm } from "./rules-form.js" */

import { button, checkbox, labelled, select } from "../controls.js";
import { h, keyed } from "../dom.js";
import { useLayoutEffect, useRef } from "../hooks.js";
import { cardText, signed, t } from "../i18n.js";
import { howScored } from "../rules.js";
import { LARGEST } from "./fields.js";
import { choiceText, described, optionText, pointsOf, RANKS } from "./options.js";
import { deckOf, isOwnGame, rulesForm, withDeck, withOption } from "./rules-form.js";

/**
 * @typedef {object} Editing
 * @property {RulesForm} form
 * @property {(form: RulesForm) => void} change
 * @property {Map<string, string[]>} decks The cards of each deck that may be chosen.
 */

const RED_KINGS = ["KH", "KD"];
/** Lists, not number fields: a value may be negative, and not every phone can type a minus. */
const POINTS = [...Array.from({ length: 41 }, (_, place) => place - 10), 35, 40, 45, 50, 75, 100];
/** What a game of one's own is asked first. */
const BASICS = ["best", "target", "rounds"];

/** @param {HTMLInputElement} input */
const numberIn = (input) => (input.value === "" ? null : Number(input.value));

/**
 * What is typed stays in the field even while it is no fitting number.
 * @param {{label: string, value: unknown, least: number | null, required: boolean, change: (value: number | null) => void}} props
 */
function NumberField({ label, value, least, required, change }) {
  const ref = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    if (ref.current && numberIn(ref.current) !== value) ref.current.value = String(value ?? "");
  }, [value]);
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => target.validity.valid && change(numberIn(target));
  const problem = t("house_rules.invalid", { option: label, least, most: LARGEST });
  return labelled(
    label,
    h("input", {
      ref,
      type: "number",
      min: least,
      max: LARGEST,
      required,
      oninput,
      "data-problem": problem,
    }),
  );
}

/** Show the first field that holds no fitting number, and say what it needs. */
export function showInvalidField() {
  const invalid = document.querySelector("input[data-problem]:invalid");
  if (!(invalid instanceof HTMLInputElement)) return undefined;
  invalid.closest("details")?.setAttribute("open", "");
  invalid.focus();
  return invalid.dataset.problem;
}

/** @param {string[]} deckCards @param {boolean} hasSuits @param {CardValues} values @param {(values: CardValues) => void} change */
function valueFields(deckCards, hasSuits, values, change) {
  const cards = [...new Set([...(hasSuits ? RANKS : deckCards), ...Object.keys(values)])];
  const redKingsAlike = hasSuits && pointsOf(values, "KH") === pointsOf(values, "KD");
  const rows = cards
    .filter((card) => !(redKingsAlike && RED_KINGS.includes(card)))
    .map((card) => [card]);
  if (redKingsAlike) rows.push(RED_KINGS);
  return rows.map((row) => {
    const points = pointsOf(values, row[0]) ?? 0;
    const numbers = [...new Set([...POINTS, points])].sort((a, b) => a - b);
    const options = numbers.map((value) => ({ value, text: signed(value) }));
    const label = t("option.value", { card: row.map(cardText).join(" ") });
    /** @param {number} number */
    const set = (number) =>
      change({ ...values, ...Object.fromEntries(row.map((card) => [card, number])) });
    return keyed(label, select(label, options, points, set));
  });
}

/** @param {Editing} editing @param {string} label */
function deckField({ form, change, decks }, label) {
  const chosen = deckOf(form);
  const names = new Set(decks.keys());
  if (chosen) names.add(chosen);
  const options = [
    { value: null, text: t("deck.none") },
    ...[...names].map((value) => ({ value, text: choiceText("deck", value) })),
  ];
  return select(label, options, chosen, (/** @type {string | null} */ deck) =>
    change(withDeck(form, deck, decks.get(deck ?? "") ?? [])),
  );
}

/** @param {Editing} editing @param {string} name */
function field(editing, name) {
  const { form, change, decks } = editing;
  const { kind, least, choices } = form.preset.settings[name];
  const label = optionText(form.preset, name);
  const value = form.settings[name];
  /** @param {unknown} value */
  const set = (value) => change(withOption(form, name, value));
  switch (kind) {
    case "values":
      return valueFields(
        decks.get(deckOf(form) ?? "") ?? [],
        deckOf(form) === "standard",
        /** @type {CardValues} */ (value),
        set,
      );
    case "deck":
      return isOwnGame(form) && deckField(editing, label);
    case "choice":
      return select(
        label,
        choices.map((each) => ({ value: each, text: choiceText(name, each) })),
        value,
        set,
      );
    case "switch":
      return checkbox(label, Boolean(value), set);
    default:
      return h(NumberField, { label, value, least, required: kind !== "limit", change: set });
  }
}

/** @param {Editing} editing @param {string[]} names */
const fields = (editing, names) =>
  h(
    "div.stack",
    null,
    names.map((name) => keyed(`${editing.form.preset.name} ${name}`, field(editing, name))),
  );

/** @param {Editing} editing */
export const basicRules = (editing) => isOwnGame(editing.form) && fields(editing, BASICS);

/** The other options, how they differ from the usual ones, and the scoring that follows. @param {Editing} editing */
export function houseRules(editing) {
  const { form, change } = editing;
  const own = isOwnGame(form);
  const names = Object.keys(form.preset.settings).filter((name) => !(own && BASICS.includes(name)));
  const lines = own ? [] : described(form.settings, form.preset);
  return [
    h(
      "details.panel",
      null,
      h("summary", null, t(own ? "house_rules.cards" : "house_rules")),
      fields(editing, names),
    ),
    lines.length > 0 &&
      h(
        "section.panel",
        { "aria-label": t("house_rules.own") },
        h("h2", null, t("house_rules.own")),
        lines.map((line) => h("p.soft.names", null, line)),
        button("", () => change(rulesForm(form.preset)), t("house_rules.reset")),
      ),
    howScored(form.preset, form.settings),
  ];
}
