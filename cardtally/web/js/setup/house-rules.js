// The form for a game's rules. It changes in place, so that a tap on the next field is never lost.

/** @import { Rules, Setting, Settings } from "../shapes.js" */
/** @import { CardValues } from "./options.js" */

import { button, h, redraw } from "../dom.js";
import { cardText, signed, t } from "../i18n.js";
import { howScored, valuesOf } from "../rules.js";
import { LARGEST } from "./fields.js";
import {
  choiceText,
  described,
  deviations,
  firstValues,
  optionText,
  pointsOf,
  RANKS,
} from "./options.js";

/** @typedef {{row: HTMLElement, show: (settings: Settings) => void}} Field */

const RED_KINGS = ["KH", "KD"];
/** Lists, not number fields: a value may be negative, and not every phone can type a minus. */
const POINTS = [...Array.from({ length: 41 }, (_, place) => place - 10), 35, 40, 45, 50, 75, 100];
/** What a game of one's own is asked first. */
const BASICS = ["best", "target", "rounds"];

/** @param {string} label @param {Element} control */
const labelled = (label, control) =>
  /** @type {HTMLElement} */ (h("label.row", null, h("span.grow", null, label), control));

/**
 * @template T
 * @param {string} label
 * @param {[T, string][]} options
 * @param {(settings: Settings) => unknown} current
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

/** @param {string} name @param {string} label @param {Setting} about @param {(value: unknown) => void} change @returns {Field} */
function input(name, label, { kind, least }, change) {
  const attributes =
    kind === "switch"
      ? { type: "checkbox" }
      : { type: "number", min: least, max: LARGEST, required: kind !== "limit" };
  const control = /** @type {HTMLInputElement} */ (h("input", attributes));
  control.oninput = () => {
    if (kind === "switch") change(control.checked);
    else if (control.validity.valid) change(control.value === "" ? null : Number(control.value));
  };
  control.dataset.problem = t("house_rules.invalid", { option: label, least, most: LARGEST });
  return {
    row: labelled(label, control),
    show: (settings) => {
      if (kind === "switch") control.checked = Boolean(settings[name]);
      else if (control !== document.activeElement) control.value = String(settings[name] ?? "");
    },
  };
}

/** @param {string[]} cards @param {CardValues} values @param {(values: CardValues) => void} change */
function valueFields(cards, values, change) {
  const alike = cards.includes("K") && pointsOf(values, "KH") === pointsOf(values, "KD");
  const all = [...new Set([...cards, ...Object.keys(values)])];
  const singles = all.filter((card) => !(alike && RED_KINGS.includes(card))).map((card) => [card]);
  return [...singles, ...(alike ? [RED_KINGS] : [])].map((row) => {
    const numbers = [...new Set([...POINTS, pointsOf(values, row[0]) ?? 0])].sort((a, b) => a - b);
    return list(
      t("option.value", { card: row.map(cardText).join(" ") }),
      numbers.map((number) => [number, signed(number)]),
      (settings) => pointsOf(/** @type {CardValues} */ (settings.values), row[0]),
      (number) => change(Object.fromEntries(row.map((card) => [card, number]))),
    );
  });
}

export class HouseRules {
  /** @type {Field[]} */
  #fields = [];
  /** The options that somebody has set. @type {Set<string>} */
  #typed;
  #basics = h("div.stack", null);
  #others = h("div.stack", null);
  #changed = h("div.stack", null);

  /**
   * @param {Rules} preset
   * @param {Settings} settings
   * @param {Map<string, string[]>} decks The cards of each deck that may be chosen.
   * @param {() => void} [deckChanged]
   */
  constructor(preset, settings, decks, deckChanged) {
    this.preset = preset;
    this.decks = decks;
    this.deckChanged = deckChanged;
    this.settings = structuredClone(settings);
    const own = Object.keys(deviations(settings, preset));
    this.#typed = new Set(own.filter((name) => settings[name] !== null));
    /** It has no usual rules, so nothing is a house rule. */
    this.isOwn = !preset.deck;
    this.explained = howScored(preset, settings);
    const title = t(this.isOwn ? "house_rules.cards" : "house_rules");
    this.form = h("details.panel", null, h("summary", null, title), this.#others);
    this.basics = this.isOwn && this.#basics;
    this.elements = [this.form, this.#changed, this.explained];
    this.#build();
  }

  get deck() {
    return /** @type {string | null} */ (
      "deck" in this.settings ? this.settings.deck : this.preset.deck
    );
  }

  /** @param {Map<string, string[]>} decks */
  offerDecks(decks) {
    if (JSON.stringify([...decks]) === JSON.stringify([...this.decks])) return;
    this.decks = decks;
    this.#build();
  }

  #build() {
    const names = Object.keys(this.preset.settings);
    const basic = this.isOwn ? BASICS : [];
    const [first, rest] = [basic, names.filter((name) => !basic.includes(name))].map((some) =>
      some.flatMap((name) => this.#fieldsFor(name, this.preset.settings[name])),
    );
    this.#fields = [...first, ...rest];
    redraw(
      this.#basics,
      first.map(({ row }) => row),
    );
    redraw(
      this.#others,
      rest.map(({ row }) => row),
    );
    this.#show();
  }

  /** @param {string} name @param {Setting} about @returns {Field[]} */
  #fieldsFor(name, about) {
    const label = optionText(this.preset, name);
    /** @param {unknown} value */
    const set = (value) => {
      this.settings[name] = value;
      this.#displace(name);
      this.#show();
    };
    const values = () => /** @type {CardValues} */ (this.settings[name]);
    if (about.kind === "values") {
      const all = this.decks.get(this.deck ?? "") ?? [];
      const cards = all.includes("K") ? RANKS : all;
      return valueFields(cards, values(), (some) => set({ ...values(), ...some }));
    }
    if (about.kind === "deck" && !this.isOwn) return [];
    if (about.kind === "deck") {
      const names = new Set([...this.decks.keys(), ...(this.deck ? [this.deck] : [])]);
      /** @type {[string | null, string][]} */
      const decks = [...names].map((deck) => [deck, choiceText(name, deck)]);
      decks.unshift([null, t("deck.none")]);
      return [
        list(
          label,
          decks,
          () => this.deck,
          (deck) => this.#chooseDeck(deck),
        ),
      ];
    }
    if (about.kind !== "choice") return [input(name, label, about, set)];
    /** @type {[string, string][]} */
    const options = about.choices.map((choice) => [choice, choiceText(name, choice)]);
    return [list(label, options, (settings) => settings[name], set)];
  }

  /** A typed way to end the game takes the place of the preset's own, but not of another typed one. @param {string} name */
  #displace(name) {
    const other = { rounds: "target", target: "rounds" }[name];
    const usual = valuesOf(this.preset);
    this.#typed.add(name);
    // Whoever takes the others' cards wants many points.
    if (name === "scoring" && this.isOwn && !this.#typed.has("best"))
      this.settings.best = this.settings.scoring === "winner" ? "highest" : usual.best;
    if (other && usual[name] === null && !this.#typed.has(other))
      this.settings[other] = this.settings[name] === null ? usual[other] : null;
  }

  /** @param {string | null} deck */
  #chooseDeck(deck) {
    Object.assign(this.settings, { deck, values: firstValues(this.decks.get(deck ?? "") ?? []) });
    this.#build();
    this.deckChanged?.();
  }

  #show() {
    for (const { show } of this.#fields) show(this.settings);
    this.explained.lastChild?.replaceWith(howScored(this.preset, this.settings).lastChild ?? "");
    const lines = this.isOwn ? [] : described(this.settings, this.preset);
    const reset = () => {
      this.settings = valuesOf(this.preset);
      this.#typed.clear();
      this.#show();
    };
    redraw(
      this.#changed,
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
    const invalid = this.#fields.map(({ row }) => row.querySelector("input:invalid")).find(Boolean);
    if (!(invalid instanceof HTMLInputElement)) return undefined;
    if (this.form.contains(invalid)) this.form.setAttribute("open", "");
    invalid.focus();
    return invalid.dataset.problem;
  }
}
