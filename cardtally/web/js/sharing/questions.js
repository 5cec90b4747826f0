// Asking which of two copies is right, for a link, a game file or a backup.

/** @import { QuestionOut as Question } from "../api.js" */
/** @import { Line } from "./sides.js" */

import { button, labelledButton } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { placedNote, t } from "../i18n.js";
import { sideLines, subjectText } from "./sides.js";

/** @typedef {Question["choices"][number]} Choice */
/** By the ids of the questions. @typedef {Record<string, Choice>} Answers */
/** Where the other copy is, and for a backup which of its games is meant. @typedef {{source: "link" | "file" | "backup", game?: string}} Origin */

/** @param {string} heading @param {Line[]} lines @param {Line[]} others */
function side(heading, lines, others) {
  /** @param {Line} line */
  const row = ({ text, value }) => {
    const differs = !others.some((other) => other.text === text && other.value === value);
    return h(
      "li",
      { class: [differs && "differs"] },
      h("span", null, text),
      value && [" ", h("b", null, value)],
    );
  };
  return h(
    "section",
    { "aria-label": heading },
    h("h3", null, heading),
    h("ul", null, lines.map(row)),
  );
}

/** @param {string} action @param {string} heading @param {() => void} choose */
const sideButton = (action, heading, choose) =>
  labelledButton(".tinted", `${action}: ${heading}`, choose, action);

/** @param {Question} question @param {Origin} origin @returns {Promise<Choice | undefined>} */
function ask(question, { source, game }) {
  const { cause, choices } = question;
  const mine = sideLines(question, question.mine, question.theirs);
  const theirs = sideLines(question, question.theirs, question.mine);
  const [here, there] = [t("merge.mine"), t(`merge.in.${source}`)];
  return dialog(subjectText(question), (choose) => [
    game && h("p", null, game),
    cause
      ? h("p.doubt", null, t("merge.misfit", { cause: placedNote(cause) }))
      : h("p.soft", null, t("merge.ask")),
    h("div.sides", null, side(here, mine, theirs), side(there, theirs, mine)),
    // With many players the sides scroll, and every choice stays in view.
    h(
      "div.sides.pinned",
      null,
      sideButton(t("merge.keep"), here, () => choose("mine")),
      sideButton(t("merge.take"), there, () => choose("theirs")),
      choices.includes("both") && button(".both", () => choose("both"), t("merge.both")),
    ),
  ]);
}

/**
 * One after the other. Nothing if one of them was closed with no answer.
 * @param {Question[]} questions @param {Origin} origin @returns {Promise<Answers | undefined>}
 */
export async function askAll(questions, origin) {
  /** @type {Answers} */
  const answers = {};
  for (const question of questions) {
    const choice = await ask(question, origin);
    if (!choice) return undefined;
    answers[question.id] = choice;
  }
  return answers;
}
