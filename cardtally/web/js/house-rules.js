// The form for house rules. It changes in place, so that a tap on the next field is never lost.

/** @import { Rules, Setting, Settings, Value } from "./shapes.js" */

import { button, h, redraw } from "./dom.js";
import { cardText, signed, t } from "./i18n.js";
import { howScored, valuesOf } from "./rules.js";

/** @typedef {Record<string, number>} CardValues */
/** @typedef {{row: Element, show: (settings: Settings) => void}} Field */

const LARGEST = 100_000;
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const RED_KINGS = ["KH", "KD"];
/** Lists, not number fields: a value may be negative, and not every phone can type a minus. */
const POINTS = [...Array.from({ length: 36 }, (_, place) => place - 5), 40, 50];
/** @type {Record<string, string>} */
const OTHER_ENDING = { rounds: "target", target: "rounds" };

/** @param {CardValues} values @param {string} card */
const pointsOf = (values, card) => values[card] ?? values[card.slice(0, -1)];

/** What differs from a preset; of card values, only those cards. @param {Settings} settings @param {Rules} preset */
export function deviations(settings, preset) {
  /** @type {Settings} */
  const typed = {};
  for (const [name, usual] of Object.entries(valuesOf(preset))) {
    const value = settings[name];
    if (value instanceof Object) {
      const cards = Object.keys({ ...usual, ...value }).filter(
        (card) => pointsOf(value, card) !== pointsOf(usual, card),
      );
      if (cards.length)
        typed[name] = Object.fromEntries(cards.map((card) => [card, pointsOf(value, card)]));
    } else if (value !== usual) typed[name] = value;
  }
  return typed;
}

/** @param {Rules} preset @param {Settings} typed @returns {Settings} */
export function laidOver(preset, typed) {
  const settings = valuesOf(preset);
  for (const [name, value] of Object.entries(typed))
    settings[name] = value instanceof Object ? { ...settings[name], ...value } : value;
  return settings;
}

/** Each house rule in a few words. @param {Settings} typed */
export const described = (typed) =>
  Object.entries(typed).flatMap(([name, value]) => {
    if (value instanceof Object)
      return Object.entries(value).map(([card, points]) => `${cardText(card)} = ${signed(points)}`);
    if (typeof value === "number") return `${t(`option.${name}`)}: ${signed(value)}`;
    const word = typeof value === "string" ? `option.${name}.${value}` : value ? "yes" : "no";
    return `${t(`option.${name}`)}: ${t(word)}`;
  });

/** @param {string} label @param {Element} control */
const labelled = (label, control) => h("label.row", null, h("span.grow", null, label), control);

/**
 * @template {Value} T
 * @param {string} label
 * @param {[T, string][]} options
 * @param {(settings: Settings) => Value} current
 * @param {(value: T) => void} change
 * @returns {Field}
 */
function list(label, options, current, change) {
  const texts = options.map(([, text]) => h("option", null, text));
  const control = /** @type {HTMLSelectElement} */ (h("select", null, texts));
  control.onchange = () => change(options[control.selectedIndex][0]);
  return {
    row: labelled(label, control),
    show: (settings) => {
      control.selectedIndex = options.findIndex(([value]) => value === current(settings));
    },
  };
}

/** @param {string} name @param {Setting} about @param {(value: Value) => void} change @returns {Field} */
function input(name, { kind, least }, change) {
  const attributes =
    kind === "switch"
      ? { type: "checkbox" }
      : { type: "number", min: least, max: LARGEST, required: kind !== "limit" };
  const control = /** @type {HTMLInputElement} */ (h("input", attributes));
  control.oninput = () => {
    if (kind === "switch") change(control.checked);
    else if (control.validity.valid) change(control.value === "" ? null : Number(control.value));
  };
  const problem = t("house_rules.invalid", { option: t(`option.${name}`), least, most: LARGEST });
  control.dataset.problem = problem;
  return {
    row: labelled(t(`option.${name}`), control),
    show: (settings) => {
      if (kind === "switch") control.checked = Boolean(settings[name]);
      else if (control !== document.activeElement) control.value = String(settings[name] ?? "");
    },
  };
}

/** @param {CardValues} values @param {(values: CardValues) => void} change */
function valueFields(values, change) {
  const kings = pointsOf(values, "KH") === pointsOf(values, "KD") ? [RED_KINGS] : [];
  const cards = [...new Set([...RANKS, ...Object.keys(values)])];
  const singles = cards.filter((card) => !kings.flat().includes(card)).map((card) => [card]);
  const numbers = [...new Set([...POINTS, ...Object.values(values)])].sort((a, b) => a - b);
  return [...singles, ...kings].map((row) =>
    list(
      t("option.value", { card: row.map(cardText).join(" ") }),
      numbers.map((number) => [number, signed(number)]),
      (settings) => pointsOf(/** @type {CardValues} */ (settings.values), row[0]),
      (number) => change(Object.fromEntries(row.map((card) => [card, number]))),
    ),
  );
}

export class HouseRules {
  /** The way to end the game that gave way to a typed one, and returns if that is cleared. */
  #displaced = /** @type {Settings} */ ({});

  /** @param {Rules} preset @param {Settings} settings */
  constructor(preset, settings) {
    this.preset = preset;
    this.settings = structuredClone(settings);
    this.fields = Object.entries(preset.settings).flatMap((option) => this.#fieldsFor(...option));
    this.explained = howScored(preset, settings);
    this.changed = h("div.stack", null);
    const rows = this.fields.map(({ row }) => row);
    this.form = h("details.panel", null, h("summary", null, t("house_rules")), rows);
    this.elements = [this.form, this.changed, this.explained];
    this.#show();
  }

  /** @param {string} name @param {Setting} about @returns {Field[]} */
  #fieldsFor(name, about) {
    /** @param {Value} value */
    const set = (value) => this.#set(name, value);
    const values = () => /** @type {CardValues} */ (this.settings[name]);
    if (about.kind === "values")
      return valueFields(values(), (some) => set({ ...values(), ...some }));
    if (about.kind !== "choice") return [input(name, about, set)];
    /** @type {[string, string][]} */
    const options = about.choices.map((choice) => [choice, t(`option.${name}.${choice}`)]);
    return [list(t(`option.${name}`), options, (settings) => settings[name], set)];
  }

  /** @param {string} name @param {Value} value */
  #set(name, value) {
    const { settings } = this;
    const other = OTHER_ENDING[name];
    const usual = this.preset.settings;
    if (other && value === null) settings[other] ??= this.#displaced[other] ?? null;
    else if (other && !(name in this.#displaced) && settings[name] === null && !usual[name].value) {
      this.#displaced[other] = settings[other];
      settings[other] = null;
    }
    settings[name] = value;
    this.#show();
  }

  #show() {
    for (const { show } of this.fields) show(this.settings);
    this.explained.lastChild?.replaceWith(howScored(this.preset, this.settings).lastChild ?? "");
    const lines = described(deviations(this.settings, this.preset));
    const reset = () => {
      [this.settings, this.#displaced] = [valuesOf(this.preset), {}];
      this.#show();
    };
    redraw(
      this.changed,
      lines.length > 0 &&
        h(
          "section.panel",
          { "aria-label": t("house_rules.own") },
          h("h2", null, t("house_rules.own")),
          lines.map((line) => h("p.soft.names", null, line)),
          button("", reset, t("house_rules.reset")),
        ),
    );
  }

  /** Show the first field that holds no fitting number, and say what it needs. */
  problem() {
    const field = /** @type {HTMLInputElement | null} */ (this.form.querySelector("input:invalid"));
    if (field) this.form.setAttribute("open", "");
    field?.focus();
    return field?.dataset.problem;
  }
}
