// "How is this scored?", and the form for house rules.

import { checkbox, h, select } from "./dom.js";
import { cardText, signed, t } from "./i18n.js";

export const valuesOf = (rules) =>
  Object.fromEntries(Object.entries(rules.settings).map(([name, { value }]) => [name, value]));

const cardValues = ({ values, jokers }) =>
  Object.entries(values)
    .filter(([card, value]) => String(value) !== card && (card !== "JOKER" || jokers > 0))
    .map(([card, value]) => `${cardText(card)} = ${signed(value)}`)
    .join(", ");

// For each game, the sentences that hold under a choice of settings.
const SENTENCES = {
  cabo: (s) => [
    "cabo.cards",
    s.caller_wins_tie ? "cabo.caller_tie" : "cabo.caller_strict",
    s.lowest_scores_zero && "cabo.lowest",
    s.kamikaze && "cabo.kamikaze",
    s.drop !== "never" && !s.rounds && `cabo.drop_${s.drop}`,
  ],
  skyjo: (s) => [
    "cabo.cards",
    s.columns_leave && "skyjo.columns",
    s.double_on_tie ? "skyjo.double_tie" : "skyjo.double",
  ],
  cambio: (s) => [
    "cambio.cards",
    s.pairs_cancel && "cambio.pairs",
    s.penalty > 0 && "cambio.penalty",
    s.rounds === 1 && "cambio.tie",
  ],
  buraco: (s) => [
    "buraco.cards",
    s.sets ? "buraco.sets" : "buraco.runs",
    s.jokers > 0 && "buraco.jokers",
    "buraco.canastas",
    s.clean_to_go_out ? "buraco.out_clean" : "buraco.out_any",
    "buraco.dead_pile",
  ],
};

export function howScored(rules, settings = valuesOf(rules)) {
  const keys = [
    ...SENTENCES[rules.game](settings),
    settings.rounds && (settings.rounds === 1 ? "one_round" : "rounds"),
    settings.target && (settings.ends_at_target === false ? "past_target" : "target"),
    rules.highest_wins ? "highest" : "lowest",
  ];
  const values = { ...settings, values: settings.values && cardValues(settings) };
  return h(
    "details.panel.screen",
    null,
    h("summary", null, t("how")),
    h(
      "ul",
      null,
      keys.filter(Boolean).map((key) => h("li", null, t(`how.${key}`, values))),
    ),
  );
}

function numberField(label, value, { least, optional }, change) {
  const onchange = ({ target }) =>
    target.reportValidity() && change(target.value === "" ? null : Number(target.value));
  return h(
    "label.row",
    null,
    h("span.grow", null, label),
    h("input", { type: "number", min: least, max: 100000, required: !optional, value, onchange }),
  );
}

/** Lists, not number fields: a value may be negative, and not every phone can type a minus. */
function valueFields(values, change) {
  const options = Array.from({ length: 36 }, (_, place) => [place - 5, signed(place - 5)]).concat([
    [50, "50"],
  ]);
  const fields = [["A"], ["10"], ["J"], ["Q"], ["K"], ["KH", "KD"], ["JOKER"]];
  return fields.map((cards) =>
    select(
      t("option.value", { card: cards.map(cardText).join(" ") }),
      options,
      values[cards[0]] ?? values.K,
      (value) => change({ ...values, ...Object.fromEntries(cards.map((card) => [card, value])) }),
    ),
  );
}

export function houseRules(rules, settings, change) {
  const field = ([name, about]) => {
    const [label, value, set] = [
      t(`option.${name}`),
      settings[name],
      (chosen) => change(name, chosen),
    ];
    if (about.kind === "switch") return checkbox(label, value, set);
    if (about.kind === "choice")
      return select(
        label,
        about.choices.map((choice) => [choice, t(`option.${name}.${choice}`)]),
        value,
        set,
      );
    if (about.kind === "values") return valueFields(value, set);
    return numberField(label, value, { least: about.least, optional: about.kind === "limit" }, set);
  };
  return h(
    "details.panel",
    null,
    h("summary", null, t("house_rules")),
    h("div.stack", null, Object.entries(rules.settings).map(field)),
  );
}
