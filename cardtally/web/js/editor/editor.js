// The editor of one hand: what is in doubt, its cards, and the button that ends the look at them.
// It knows nothing of rounds. All that it needs is an `EditableHand`.

/** @import { Content, EditableHand, Note } from "../shapes.js" */
/** @import { Editor } from "./layouts.js" */

import { button } from "../controls.js";
import { h, keyed } from "../dom.js";
import { hasCards, isUnread, isUnsure, NOTHING_TYPED, needsRetake, placesOf } from "../hand.js";
import { givenInParts } from "../hand-kind.js";
import { noteText, reasonText, t } from "../i18n.js";
import { countFields, tallyButton } from "./counts.js";
import { deadPile } from "./dead-pile.js";
import { fixCard } from "./fixing.js";
import { cardButtons, handInParts, plainHand } from "./layouts.js";
import { count, leftOutPanel } from "./others.js";
import { cardQuestion, isAboutACard } from "./questions.js";

/** A look at the photos does not answer these doubts. Each has its own button, with these words. @type {Record<string, string>} */
const ACCEPT_WORDS = {
  repeated: "twice.accept",
  same_hand: "twice.accept",
  same_photo: "doubt.accept",
  maybe_column: "doubt.accept",
  pile_in_hand: "doubt.accept",
  pile_not_in_hand: "doubt.accept",
  hand_size: "doubt.accept",
  rank_melded_twice: "doubt.accept",
  red_three_in_hand: "doubt.accept",
};

/** @param {Note} doubt */
const hasOwnButton = ({ code }) => code in ACCEPT_WORDS;

/** @param {Editor} editor */
function doubtsPanel(editor) {
  const { hand, edit } = editor.editable;
  const { problem } = hand;
  const questions = hand.doubts.filter(hasOwnButton);
  // While a change is on its way, a card's place in the hand may be another.
  const aboutCards = hand.status === "saving" ? [] : hand.doubts.filter(isAboutACard);
  /** @param {Note} doubt */
  const isPlain = (doubt) => !hasOwnButton(doubt) && !isAboutACard(doubt);
  const notes = hand.doubts.filter(isPlain);
  const explained = problem?.code === "unsettled_card" && notes.length > 0;
  if (problem && hand.status !== "missing" && isPlain(problem) && !explained)
    notes.unshift(problem);
  const texts = [...new Set([...notes, ...hand.warnings].map(noteText))];
  if (!texts.length && !questions.length && !aboutCards.length) return null;
  const unasked = editor.unsure.filter((at) =>
    aboutCards.every(({ values }) => values.entry !== at),
  );
  const countOnce = () =>
    edit(
      ({ entries }) => {
        for (const place of hand.repeated) entries[place].ignored = true;
      },
      { undoable: true },
    );
  /** @param {Note} doubt */
  function question(doubt) {
    const accept = () => edit((content) => content.accepted.push(doubt.code));
    return keyed(
      noteText(doubt),
      h("p.doubt", null, noteText(doubt)),
      doubt.code === "repeated" && button(".tinted", countOnce, t("twice.once")),
      doubt.code === "same_hand" &&
        !givenInParts(hand) &&
        button(".tinted", () => editor.editable.shoot({}), t("retake")),
      button("", accept, t(ACCEPT_WORDS[doubt.code])),
    );
  }
  return h(
    "section.panel",
    { "aria-label": t("check") },
    texts.length > 0 && h("p.doubt", null, texts.join("; ")),
    questions.map(question),
    aboutCards.map((doubt) => cardQuestion(editor.editable, doubt, editor.fix)),
    unasked.length > 0 && h("div.cards", null, cardButtons(editor, unasked)),
  );
}

/** @param {Content} content */
function typedText({ sum, points, tally, absent, kamikaze }) {
  if (tally) return t("tally");
  if (absent) return t("sit_out");
  if (kamikaze) return t("sum.kamikaze");
  return sum === null ? t("note.from_paper", { value: points }) : t("note.typed", { value: sum });
}

/** What stands in for the cards. @param {EditableHand} editable */
function typedPanel(editable) {
  const { hand, edit } = editable;
  const clear = () => edit((content) => Object.assign(content, NOTHING_TYPED));
  return h(
    "section.panel",
    null,
    h("p", null, typedText(hand.content)),
    hand.content.tally && [
      h("p.soft.names", null, reasonText(hand.reasons)),
      tallyButton(editable),
    ],
    [...(hand.problem ? [hand.problem] : []), ...hand.warnings].map((note) =>
      h("p.doubt", null, noteText(note)),
    ),
    button("", clear, t("sum.clear")),
  );
}

/** @param {Editor} editor @param {() => unknown} done */
function mainButton({ editable, fix }, done) {
  const { hand } = editable;
  if (needsRetake(hand) && !givenInParts(hand))
    return button(".primary", () => editable.shoot({}), t("retake"));
  const unread = hand.content.entries.findIndex(isUnread);
  if (unread >= 0 && hasCards(hand.content))
    return button(".primary", () => fix(unread), t("done"));
  const doubted = !hand.doubts.every(hasOwnButton);
  // Only the photos on the screen count as checked, whatever has arrived since.
  const unchecked = hand.photos.filter(
    ({ id, reading }) => reading && !hand.content.checked.includes(id),
  );
  function finish() {
    if (doubted || hand.content.entering)
      editable.edit((content) => {
        content.checked.push(...unchecked.map(({ id }) => id));
        content.entering = false;
      });
    done();
  }
  const text = t(doubted ? "looks_right" : "done");
  return keyed(text, button(".primary", finish, text));
}

/**
 * Gives the editor's two parts, for the caller to place.
 * @param {EditableHand} editable @param {() => unknown} done Called when the user is content.
 */
export function handEditor(editable, done) {
  const { hand, rules } = editable;
  const unsure = placesOf(hand.content, (_, place) => isUnsure(hand, place));
  /** @param {number} place */
  const fix = (place) =>
    hand.content.entries[place].ignored ? count(editable, [place]) : fixCard(editable, place);
  const editor = { editable, unsure, fix };
  const cards = givenInParts(hand) ? handInParts : plainHand;
  const carded = hasCards(hand.content);
  const facts = countFields(editable);
  if (rules.hand.dead_pile && (carded || hand.content.tally)) facts.push(deadPile(editable));
  return {
    panels: [
      carded ? [doubtsPanel(editor), cards(editor)] : typedPanel(editable),
      facts.length > 0 && h("section.panel", null, facts),
      carded && leftOutPanel(editable),
    ],
    mainButton: mainButton(editor, done),
  };
}
