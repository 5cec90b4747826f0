// What a merge's question is about, and each of its two sides, in a player's words.

/** @import { QuestionOut as Question } from "../api.js" */
/** @import { Rules } from "../shapes.js" */

import { cardText, gameTitle, signed, t } from "../i18n.js";
import { valuesOf } from "../rules.js";
import { choiceText, isValues, optionText, pointsOf } from "../setup/options.js";

/** A `value` stands beside its text, as a player's points do. @typedef {{text: string, value?: string}} Line */
/** @typedef {{player: string, sum?: number, points?: number, kamikaze?: boolean, absent?: boolean}} Hand */
/** @typedef {{hands: Hand[], caller: string | null, doubled: boolean, open: boolean, has_photos: boolean}} Round */

/** The words for each field of a game file. @type {Record<string, string>} */
const SETTINGS = {
  name: "merge.name",
  taught: "deck.printing",
  start: "players.start",
  teams: "players",
  starter: "starter.was",
  winner: "merge.winner",
  play_on: "play_on",
  ended: "merge.ended",
};
const YES_OR_NO = ["play_on", "ended"];

/** @param {Question} question */
export function subjectText({ about, subject, player, rules }) {
  if (about === "round") return t("round", { number: subject });
  if (about === "option") return optionText(rules, subject);
  if (about === "player") return t("merge.player");
  if (about === "game") return subject || gameTitle(rules);
  if (about === "rules") return subject;
  const setting = t(SETTINGS[subject] ?? subject);
  return player ? `${player}: ${setting}` : setting;
}

/** @param {unknown} value */
function valueText(value) {
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (typeof value === "number") return signed(value);
  return [value ?? []].flat().join(", ") || "–";
}

/** Of card values, only those that differ. @param {string} name @param {unknown} value @param {unknown} other @returns {Line[]} */
function optionLines(name, value, other) {
  if (typeof value === "string") return [{ text: choiceText(name, value) }];
  if (!isValues(value)) return [{ text: valueText(value) }];
  const others = isValues(other) ? other : {};
  return Object.keys({ ...value, ...others })
    .sort()
    .filter((card) => pointsOf(value, card) !== pointsOf(others, card))
    .map((card) => ({ text: cardText(card), value: valueText(pointsOf(value, card)) }));
}

/** The settings that differ; beside deleted rules, none. @param {Rules} rules @param {Rules | null} other @returns {Line[]} */
function rulesLines(rules, other) {
  const title = { text: gameTitle({ ...rules, saved_as: "" }) };
  if (!other) return [title];
  const others = valuesOf(other);
  const differing = Object.entries(valuesOf(rules)).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(others[name]),
  );
  const lines = differing.flatMap(([name, value]) =>
    optionLines(name, value, others[name]).map((line) =>
      line.value ? line : { text: `${optionText(rules, name)}: ${line.text}` },
    ),
  );
  return [title, ...lines];
}

/** @param {Hand} hand */
function handText({ sum, points, kamikaze, absent }) {
  if (absent) return "–";
  return kamikaze ? t("option.kamikaze") : signed(sum ?? points ?? "?");
}

/** @param {Round} round @returns {Line[]} */
function roundLines({ hands, caller, doubled, open, has_photos }) {
  const fromPaper = hands.some(({ points }) => points !== undefined);
  const remarks = [
    caller && `★ ${caller} ${t("caller")}`,
    fromPaper && t("sum.points"),
    doubled && t("round.doubled"),
    open && t("merge.open"),
    has_photos && t("merge.photos"),
  ];
  return [
    ...hands.map((hand) => ({ text: hand.player, value: handText(hand) })),
    ...remarks.flatMap((text) => (text ? [{ text }] : [])),
  ];
}

/** @param {{totals: Record<string, number>, rounds: number}} game @returns {Line[]} */
const gameLines = ({ totals, rounds }) => [
  ...Object.entries(totals).map(([text, total]) => ({ text, value: signed(total) })),
  { text: t("merge.rounds", { count: rounds }) },
];

/** @param {Question} question @param {any} side Its `mine` or `theirs`. @param {any} other @returns {Line[]} */
export function sideLines({ about, subject }, side, other) {
  if (about === "option") return optionLines(subject, side, other);
  if (about === "setting")
    return [{ text: valueText(YES_OR_NO.includes(subject) ? Boolean(side) : side) }];
  if (side === null) return [{ text: t("merge.deleted") }];
  if (about === "round") return roundLines(side);
  if (about === "game") return gameLines(side);
  if (about === "rules") return rulesLines(side, other);
  return [{ text: side }];
}
