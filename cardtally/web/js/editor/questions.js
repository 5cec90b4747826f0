// A question about one card: its picture, what is at stake, and the answers.

/** @import { EditableHand, Entry, Note } from "../shapes.js" */

import { card } from "../cards.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { readCard } from "../hand.js";
import { noteText, t } from "../i18n.js";
import { CloseUp } from "./photo.js";

/** @param {Note} doubt */
export const isAboutACard = ({ values }) => "entry" in values;

/** @param {EditableHand} editable @param {Note} doubt @param {(place: number) => unknown} fix */
function answers(editable, { code, values }, fix) {
  const place = Number(values.entry);
  /** @param {Partial<Entry>} fields */
  const answer = (fields) => () =>
    editable.edit(({ entries }) => Object.assign(entries[place], fields), { undoable: true });
  /** @param {string | number} label */
  const choice = (label) =>
    card(String(label), editable.rules.deck, {
      likely: true,
      onclick: answer({ label: String(label), answered: true }),
    });
  if (code === "gap_in_run") {
    const add = () =>
      editable.edit(
        ({ entries }) => {
          const { group } = entries[place];
          entries.splice(place + 1, 0, { label: String(values.card), group });
        },
        { undoable: true },
      );
    const dismiss = () => editable.edit(({ accepted }) => accepted.push(code));
    return [button(".tinted", add, t("question.add")), button("", dismiss, t("question.no_card"))];
  }
  if (code === "is_card")
    return [choice(values.card), button("", answer({ ignored: true }), t("question.no_card"))];
  return [
    choice(values.card),
    "cards" in values && choice(values.cards),
    button("", () => fix(place), t("question.other")),
  ];
}

/** @param {EditableHand} editable @param {Note} doubt @param {(place: number) => unknown} fix */
export function cardQuestion(editable, doubt, fix) {
  const { hand } = editable;
  const entry = hand.content.entries[Number(doubt.values.entry)];
  const photo = hand.photos.find(({ id }) => id === entry.photo);
  const read = readCard(hand, entry);
  const text = noteText(doubt);
  return h(
    "div.stack",
    { key: `${entry.photo} ${entry.place} ${doubt.code}`, role: "group", "aria-label": text },
    h("p.doubt", null, text),
    h(
      "div.row",
      null,
      photo && read && h(CloseUp, { editable, photo, card: read }),
      h("div.wrap.grow", null, answers(editable, doubt, fix)),
    ),
  );
}
