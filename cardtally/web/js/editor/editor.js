// The editor of one hand: what is in doubt, its cards, and the button that ends the look at them.
// It knows nothing of rounds. All that it needs is an `EditableHand`.

/** @import { Content, EditableHand, Entry, Note } from "../shapes.js" */
/** @import { Editor } from "./layouts.js" */

import { button } from "../controls.js";
import { h, keyed } from "../dom.js";
import { hasCards, isUnread, isUnsure, needsRetake, placesOf } from "../hand.js";
import { givenInParts, hasMelds } from "../hand-kind.js";
import { useState } from "../hooks.js";
import { noteText, t } from "../i18n.js";
import { fixCard } from "./fixing.js";
import { cardButtons, meldsAndHand, plainHand } from "./layouts.js";

/** A look at the photos does not answer these doubts. Each has its own button, with these words. @type {Record<string, string>} */
const ACCEPT_WORDS = {
  repeated: "twice.accept",
  same_hand: "twice.accept",
  same_photo: "doubt.accept",
  maybe_column: "doubt.accept",
  pile_in_hand: "doubt.accept",
};

/** @param {Note} doubt */
const hasOwnButton = ({ code }) => code in ACCEPT_WORDS;

/** @param {Editor} editor */
function doubtsPanel(editor) {
  const { hand, edit } = editor.editable;
  const { problem } = hand;
  const questions = hand.doubts.filter(hasOwnButton);
  const notes = hand.doubts.filter((doubt) => !hasOwnButton(doubt));
  const explained = problem?.code === "unsettled_card" && notes.length > 0;
  if (problem && hand.status !== "missing" && !hasOwnButton(problem) && !explained)
    notes.unshift(problem);
  const texts = [...new Set([...notes, ...hand.warnings].map(noteText))];
  if (!texts.length && !questions.length) return null;
  /** @param {Note} doubt */
  function question(doubt) {
    const accept = () => edit((content) => content.accepted.push(doubt.code));
    return keyed(
      noteText(doubt),
      h("p.doubt", null, noteText(doubt)),
      button("", accept, t(ACCEPT_WORDS[doubt.code])),
    );
  }
  return h(
    "section.panel",
    { "aria-label": t("check") },
    texts.length > 0 && h("p.doubt", null, texts.join("; ")),
    questions.map(question),
    editor.unsure.length > 0 && h("div.cards", null, cardButtons(editor, editor.unsure)),
  );
}

/** @param {Editor} editor */
function ignoredPanel(editor) {
  const places = placesOf(editor.editable.hand.content, (entry) => entry.ignored);
  if (!places.length) return null;
  return h(
    "section.panel",
    { "aria-label": t("ignored") },
    h("h2", null, t("ignored")),
    h("div.cards", null, cardButtons(editor, places)),
  );
}

/** @param {Content} content */
function typedText({ sum, points, absent, kamikaze }) {
  if (absent) return t("sit_out");
  if (kamikaze) return t("sum.kamikaze");
  return sum === null ? t("note.from_paper", { value: points }) : t("note.typed", { value: sum });
}

/** What stands in for the cards. @param {EditableHand} editable */
function typedPanel({ hand, edit }) {
  const clear = () =>
    edit((content) =>
      Object.assign(content, { sum: null, points: null, absent: false, kamikaze: false }),
    );
  return h(
    "section.panel",
    null,
    h("p", null, typedText(hand.content)),
    hand.warnings.map((warning) => h("p.doubt", null, noteText(warning))),
    button("", clear, t("sum.clear")),
  );
}

/** @param {Editor} editor @param {() => unknown} done */
function mainButton({ editable, fix }, done) {
  const { hand, rules } = editable;
  if (needsRetake(hand) && !givenInParts(rules))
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

/** The same for a card of a photo, however the hand changes. @param {Entry} entry */
const cardId = ({ photo, place }) => `${photo} ${place}`;

/**
 * Gives the editor's two parts, for the caller to place.
 * @param {EditableHand} editable @param {() => unknown} done Called when the user is content.
 */
export function useHandEditor(editable, done) {
  const { hand, rules } = editable;
  // A doubtful card that was answered on this screen is marked no longer.
  const [answered, setAnswered] = useState(/** @type {string[]} */ ([]));
  const unsure = placesOf(
    hand.content,
    (entry, place) =>
      isUnread(entry) || (isUnsure(hand, place) && !answered.includes(cardId(entry))),
  );
  /** @param {number} place */
  async function fix(place) {
    const id = cardId(hand.content.entries[place]);
    if (await fixCard(editable, place)) setAnswered((earlier) => [...earlier, id]);
  }
  const editor = { editable, unsure, fix };
  const cards = hasMelds(rules) ? meldsAndHand : plainHand;
  return {
    panels: hasCards(hand.content)
      ? [doubtsPanel(editor), cards(editor), ignoredPanel(editor)]
      : typedPanel(editable),
    mainButton: mainButton(editor, done),
  };
}
