// The questions of a backup, and what restoring it has done.

/** @import { QuestionOut } from "../api.js" */
/** @import { Answers } from "./questions.js" */

import { button, labelledButton } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { dateText, deckName, gameTitle, t } from "../i18n.js";
import { askAll } from "./questions.js";

/** @typedef {"undecided" | "deleted" | "left_deleted" | "updated" | "added" | "unchanged"} Result */
/** @typedef {{name: string, result: Result, questions?: QuestionOut[]}} Outcome */
/** @typedef {Outcome & {id: string, created: string, players: string[], rules: string, title: string, saved_as: string}} GameOutcome */
/** @typedef {{games: GameOutcome[], rules: Outcome[], decks: Outcome[]}} Report */
/** @typedef {{key: string, title: string, detail: string, result: Result, questions: QuestionOut[]}} Item */

/** What needs a look comes first. @type {Result[]} */
const LISTED = ["undecided", "deleted", "left_deleted", "updated", "added"];

/** @param {string} name */
function deckTitle(name) {
  const [, corrected] = name.match(/^(.+) corrections$/) ?? [];
  return corrected ? t("decks.corrections", { deck: deckName(corrected) }) : name;
}

/** @param {Report} report @returns {Item[]} */
function itemsOf({ games, rules, decks }) {
  /** @param {Outcome} outcome @param {string} detail */
  const item = ({ name, result, questions = [] }, detail) => ({
    key: `${detail} ${name}`,
    title: name,
    detail,
    result,
    questions,
  });
  return [
    ...games.map((game) => ({
      ...item(game, `${dateText(game.created)} · ${game.players.join(", ")}`),
      key: game.id,
      title: game.name || gameTitle({ ...game, name: game.rules }),
    })),
    ...rules.map((each) => item(each, t("rules.saved"))),
    ...decks.map((each) => ({ ...item(each, t("deck")), title: deckTitle(each.name) })),
  ];
}

/** What an earlier pass has changed is `unchanged` in a later one. @param {Item[]} earlier @param {Item[]} later */
function combined(earlier, later) {
  const changed = earlier.filter(
    ({ result, questions }) => result !== "unchanged" && !questions.length,
  );
  /** @param {Item} item */
  const isTold = ({ key, result }) =>
    result === "unchanged" && changed.some((each) => each.key === key);
  return [...changed, ...later.filter((item) => !isTold(item))];
}

/** Resolves to an item that is to be decided, if one was tapped. @param {Item[]} items @returns {Promise<Item | undefined>} */
function showReport(items) {
  /** @param {Result} wanted */
  const having = (wanted) => items.filter(({ result }) => result === wanted);
  return dialog(t("restored"), (close) => {
    /** @param {Item} item */
    function row(item) {
      const action = t(item.result === "undecided" ? "restored.choose" : "restored.bring_back");
      return h(
        "div.row",
        null,
        h("div.grow", null, h("p", null, item.title), h("p.soft.names", null, item.detail)),
        item.questions.length > 0 &&
          labelledButton(".whole", `${action}: ${item.title}`, () => close(item), action),
      );
    }
    const sections = LISTED.filter((result) => having(result).length > 0).map((result) => {
      const heading = t(`restored.${result}`, { count: having(result).length });
      const rows = having(result).map(row);
      return h("section.stack.tight", { "aria-label": heading }, h("h3", null, heading), rows);
    });
    const count = having("unchanged").length;
    return [
      sections,
      (count > 0 || !items.length) && h("p.soft", null, t("restored.unchanged", { count })),
      h(
        "div.stack.pinned",
        null,
        button(".primary", () => close(), t("done")),
      ),
    ];
  });
}

/** @param {Item} item @returns {Promise<Answers | undefined>} */
async function answersFor({ title, detail, result, questions }) {
  if (result === "left_deleted") return { [questions[0].id]: "theirs" };
  const isSubject = ["game", "rules"].includes(questions[0].about);
  return askAll(questions, { source: "backup", game: isSubject ? detail : `${title} · ${detail}` });
}

/** Up to the first that is closed. @param {Item[]} items */
async function answersForAll(items) {
  /** @type {Answers} */
  const answers = {};
  for (const item of items) {
    const given = await answersFor(item);
    if (!given) return { answers, closed: true };
    Object.assign(answers, given);
  }
  return { answers, closed: false };
}

/**
 * Each pass stores all that has no open question, and an answer may lead to a further question.
 * @param {(answers: Answers) => Promise<Report>} pass
 */
export async function restoreAsking(pass) {
  /** @type {Answers} */
  const answers = {};
  let items = itemsOf(await pass(answers));

  /** Resolves to whether all were answered. @param {Item[]} asked */
  async function decide(asked) {
    const given = await answersForAll(asked);
    Object.assign(answers, given.answers);
    if (Object.keys(given.answers).length) items = combined(items, itemsOf(await pass(answers)));
    return !given.closed;
  }

  const undecided = () => items.filter(({ result }) => result === "undecided");
  let answering = true;
  while (answering && undecided().length) answering = await decide(undecided());
  for (let item = await showReport(items); item; item = await showReport(items))
    await decide([item]);
}
