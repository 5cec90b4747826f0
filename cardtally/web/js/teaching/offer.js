// The end of teaching: the deck is fitted, and a game with it is offered.

/** @import { Children, Deck, Rules } from "../shapes.js" */
/** @import { CardValues } from "../setup/options.js" */

import { cloneElement } from "../../vendor/preact.js";
import { button, select } from "../controls.js";
import { h, keyed } from "../dom.js";
import { frame } from "../frame.js";
import { useAnswers, useState } from "../hooks.js";
import { cardText, signed, t } from "../i18n.js";
import { openSetup } from "../setup/setup.js";
import { request } from "../transport.js";
import { Fitting, wholeness } from "./readiness.js";

export const OFFER = "_play";
/** A list, not a number field, since not every phone can type a minus. */
const POINTS = Array.from({ length: 121 }, (_, place) => place - 20);
const UNNUMBERED_POINTS = 10;

/** @param {string} id Of a deck. */
export const offerPath = (id) => `/teach/${id}${OFFER}`;

/** @param {string} label */
const numberOf = (label) => (/^[+-]?\d+$/.test(label) ? Number(label) : undefined);

/** A card that is a plain number scores that, and needs no entry. @param {Deck} deck @returns {CardValues} */
const firstValues = ({ labels }) =>
  Object.fromEntries(
    labels
      .filter((label) => String(numberOf(label)) !== label)
      .map((label) => [label, numberOf(label) ?? UNNUMBERED_POINTS]),
  );

/** @param {Deck} deck @param {CardValues} values @param {(values: CardValues) => void} change */
const valueFields = ({ labels }, values, change) =>
  labels.map((label) => {
    const points = values[label] ?? Number(label);
    const options = [...new Set([...POINTS, points])].map((value) => ({
      value,
      text: signed(value),
    }));
    const name = t("option.value", { card: cardText(label) });
    return keyed(
      label,
      select(name, options, points, (value) => change({ ...values, [label]: value })),
    );
  });

/** @param {Deck} deck @param {Rules[]} presets @param {CardValues} values */
function rulesFor(deck, presets, values) {
  const rules = structuredClone(presets.find((preset) => preset.deck === deck.deck) ?? presets[0]);
  if (deck.deck) return rules;
  Object.assign(rules.settings.deck, { value: deck.name });
  Object.assign(rules.settings.values, { value: values });
  return rules;
}

/** The screen for a new game, which begins as if the last game had used this deck. @param {Deck} deck @param {Rules} rules */
async function setupWith(deck, rules) {
  const screen = await openSetup();
  const last = { ...screen.props.last, rules, taught: deck.deck && deck.name };
  return cloneElement(screen, { last });
}

/** @param {{taught: Deck}} props */
export function Offer({ taught }) {
  const [presets, decks] = /** @type {[Rules[], Deck[]]} */ (useAnswers("/rules", "/decks"));
  const deck = decks.find(({ id }) => id === taught.id) ?? taught;
  const [chosen, setChosen] = useState(/** @type {CardValues} */ ({}));
  const [doubted, setDoubted] = useState(false);
  const [setup, setSetup] = useState(/** @type {Children} */ (null));
  if (setup) return setup;
  const values = { ...firstValues(deck), ...chosen };
  const play = async () => setSetup(await setupWith(deck, rulesFor(deck, presets, values)));
  const fitted = async () =>
    setDoubted(Object.keys(await request("GET", `/decks/${deck.id}/doubts`)).length > 0);
  const whole = wholeness(deck);
  return frame(
    { title: deck.name, back: "/decks", footer: button(".primary", play, t("teach.play")) },
    h(Fitting, { id: deck.id, fitted }),
    doubted && h("a.doubt", { href: "#/decks" }, t("teach.doubted")),
    whole && h("section.panel", null, whole),
    !deck.deck && h("section.panel", null, valueFields(deck, values, setChosen)),
  );
}
