// A hand's photos and its cards as they lie: in a row, in columns, or in melds.

/** @import { EditableHand, Role } from "../shapes.js" */

import { card } from "../cards.js";
import { busy, button, checkbox, icon, iconButton, labelledButton } from "../controls.js";
import { h, keyed } from "../dom.js";
import { layout, nextGroup } from "../hand.js";
import { givenInParts, hasDeadPile } from "../hand-kind.js";
import { reasonText, t } from "../i18n.js";
import { deadPile } from "./dead-pile.js";
import { addCards, moveCards } from "./fixing.js";
import { join, joinable } from "./melds.js";
import { OutlinedPhoto } from "./photo.js";

/**
 * @typedef {object} Editor
 * @property {EditableHand} editable
 * @property {number[]} unsure The places of the cards that are marked as doubtful.
 * @property {(place: number) => unknown} fix
 */

/** @param {Editor} editor @param {number[]} places */
export function cardButtons({ editable: { hand, rules }, unsure, fix }, places) {
  return places.map((place) => {
    const look = {
      unsure: unsure.includes(place),
      struck: hand.struck.includes(place),
      onclick: () => fix(place),
    };
    return keyed(place, card(hand.content.entries[place].label, rules.deck, look));
  });
}

/** @param {EditableHand} editable @param {number | null} [group] */
function addButton(editable, group) {
  const onclick = () => addCards(editable, group);
  return h("button.card.add", { type: "button", "aria-label": t("add"), onclick }, "+");
}

/** @param {EditableHand} editable @param {Role} role @param {string} text */
function shootButtons({ hand, rules, shoot }, role, text) {
  const gallery = [t("gallery"), givenInParts(rules) && text, hand.player]
    .filter(Boolean)
    .join(": ");
  return [
    labelledButton(
      ".tinted.grow",
      `${text}: ${hand.player}`,
      () => shoot({ role }),
      icon("camera"),
      text,
    ),
    iconButton("gallery", gallery, () => shoot({ role, gallery: true }), t("gallery.short")),
  ];
}

/** @param {Editor} editor @param {Role} role */
function photos({ editable, unsure, fix }, role) {
  return editable.hand.photos
    .filter((photo) => photo.role === role)
    .map((photo) =>
      keyed(
        photo.id,
        photo.status === "waiting"
          ? busy(t("reading"))
          : h(OutlinedPhoto, { editable, photo, unsure, choose: fix }),
        (givenInParts(editable.rules) || photo.status === "failed") &&
          button(".danger", () => editable.removePhoto(photo.id), t("photo.remove")),
      ),
    );
}

/** Says that having no cards here is meant. @param {EditableHand} editable @param {string} label @param {"empty" | "no_melds"} field */
const noCardsBox = ({ hand, edit }, label, field) =>
  checkbox(label, hand.content[field], (meant) =>
    edit((content) => Object.assign(content, { [field]: meant })),
  );

/** @param {Editor} editor @param {number} group @param {number[]} places */
function meldPanel(editor, group, places) {
  const { editable } = editor;
  const { hand } = editable;
  // A meld that was just changed is not scored yet.
  const meld = hand.melds.find((each) => each.group === group);
  const illegal = meld?.kind === "illegal";
  const dirty = hand.content.dirty.includes(group);
  /** @param {boolean} marked */
  const markDirty = (marked) =>
    editable.edit((content) => {
      content.dirty = content.dirty.filter((other) => other !== group);
      if (marked) content.dirty.push(group);
    });
  const neighbours = joinable(hand, group);
  const joinAll = () => editable.edit((content) => join(content, neighbours), { undoable: true });
  return h(
    "div.stack",
    { key: group },
    h(
      "div.row",
      null,
      h(
        "h3.grow",
        { class: [illegal && "doubt"] },
        meld ? t(`meld.${meld.canasta ?? meld.kind}`) : "…",
      ),
      meld && !illegal && h("b", null, meld.points),
    ),
    h("div.cards", null, cardButtons(editor, places), addButton(editable, group)),
    meld?.canasta &&
      (dirty || meld.canasta !== "dirty") &&
      checkbox(t("meld.mark_dirty"), dirty, markDirty),
    neighbours.length === 2 && button(".slim", joinAll, t("meld.join")),
    neighbours.length > 2 &&
      button(".tinted", joinAll, t("meld.join_all", { count: neighbours.length })),
  );
}

/** @param {Editor} editor */
export function meldsAndHand(editor) {
  const { editable } = editor;
  const { groups, loose } = layout(editable.hand.content);
  const newMeld = () => addCards(editable, nextGroup(editable.hand.content));
  return [
    h(
      "section.panel",
      { "aria-label": t("melds") },
      h("h2", null, t("melds")),
      photos(editor, "table"),
      groups.map(([group, places]) => meldPanel(editor, group, places)),
      groups.length
        ? button("", () => moveCards(editable), t("move"))
        : noCardsBox(editable, t("no_melds"), "no_melds"),
      h(
        "div.row",
        null,
        shootButtons(editable, "table", t("photo")),
        button("", newMeld, t("new_group.melds")),
      ),
    ),
    h(
      "section.panel",
      { "aria-label": t("left_in_hand") },
      h("h2", null, t("left_in_hand")),
      photos(editor, "hand"),
      h("div.cards", null, cardButtons(editor, loose), addButton(editable, null)),
      !loose.length && !editable.wentOut && noCardsBox(editable, t("no_cards_left"), "empty"),
      h("div.row", null, shootButtons(editable, "hand", t("photo"))),
    ),
    hasDeadPile(editable.rules) && h("section.panel", null, deadPile(editable)),
  ];
}

/** @param {Editor} editor */
export function plainHand(editor) {
  const { editable } = editor;
  const { hand, rules } = editable;
  const { groups, loose } = layout(hand.content);
  const isGrid = rules.hand.groups === "columns";
  const columns = groups.map(([group, places], at) =>
    h(
      "div.cards",
      { key: group, role: "group", "aria-label": t("column", { number: at + 1 }) },
      cardButtons(editor, places),
    ),
  );
  return [
    photos(editor, "table"),
    h(
      "section.panel",
      { "aria-label": t("cards") },
      h("div.columns", null, columns, isGrid && addButton(editable)),
      (!isGrid || loose.length > 0) &&
        h("div.cards", null, cardButtons(editor, loose), !isGrid && addButton(editable, null)),
      hand.reasons.length > 0 && h("p.soft.names", null, reasonText(hand.reasons)),
      !groups.length && !loose.length && noCardsBox(editable, t("no_cards_left"), "empty"),
    ),
    h("div.row", null, shootButtons(editable, "table", t(hand.photos.length ? "retake" : "photo"))),
  ];
}
