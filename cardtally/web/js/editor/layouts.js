// A hand's photos and its cards as they lie: in a row, in columns, or in melds.

/** @import { EditableHand, Role } from "../shapes.js" */

import { card, smallCards } from "../cards.js";
import { busy, button, checkbox, icon, iconButton, labelledButton } from "../controls.js";
import { h, keyed } from "../dom.js";
import { layout, nextGroup } from "../hand.js";
import { givenInParts, hasMelds, holderOf } from "../hand-kind.js";
import { reasonText, said, t } from "../i18n.js";
import { tallyButton } from "./counts.js";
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
function addButton(editable, group, partner = false) {
  const onclick = () => addCards(editable, group, partner);
  return h("button.card.add", { type: "button", "aria-label": t("add"), onclick }, "+");
}

/** @param {EditableHand} editable @param {Role} role @param {string} text */
function shootButtons({ hand, shoot }, role, text, holder = hand.player) {
  const gallery = [t("gallery"), givenInParts(hand) && text, holder].filter(Boolean).join(": ");
  return [
    labelledButton(
      ".tinted.grow",
      `${text}: ${holder}`,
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
        (givenInParts(editable.hand) || photo.status === "failed") &&
          button(".danger", () => editable.removePhoto(photo.id), t("photo.remove")),
      ),
    );
}

/** Says that having no cards here is meant. @param {EditableHand} editable @param {string} label @param {"empty" | "partner_empty" | "no_melds"} field */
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
    editable.rules.hand.dead_pile &&
      meld?.canasta &&
      (dirty || meld.canasta !== "dirty") &&
      checkbox(t("meld.mark_dirty"), dirty, markDirty),
    neighbours.length === 2 && button(".slim", joinAll, t("meld.join")),
    neighbours.length > 2 &&
      button(".tinted", joinAll, t("meld.join_all", { count: neighbours.length })),
  );
}

/** @param {Editor} editor */
function meldsPanel(editor) {
  const { editable } = editor;
  const { groups } = layout(editable.hand.content);
  const newMeld = () => addCards(editable, nextGroup(editable.hand.content));
  return h(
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
    !groups.length && tallyButton(editable),
  );
}

/** What a player, or one member of a team, still holds. @param {Editor} editor @param {Role} role */
function heldPanel(editor, role) {
  const { editable } = editor;
  const { content } = editable.hand;
  const partner = role === "partner";
  const holder = holderOf(editable.people, role);
  const title = holder ? `${t("left_in_hand")}: ${holder}` : t("left_in_hand");
  const places = layout(content).loose.filter(
    (at) => Boolean(content.entries[at].partner) === partner,
  );
  const plainlyEmpty = editable.wentOut && !holder;
  return h(
    "section.panel",
    { key: role, "aria-label": title },
    h("h2", null, title),
    photos(editor, role),
    h("div.cards", null, cardButtons(editor, places), addButton(editable, null, partner)),
    !places.length &&
      !plainlyEmpty &&
      noCardsBox(editable, t("no_cards_left"), partner ? "partner_empty" : "empty"),
    h("div.row", null, shootButtons(editable, role, t("photo"), holder)),
  );
}

/** @param {Editor} editor */
export function handInParts(editor) {
  const { hand, rules } = editor.editable;
  const held = hand.parts.filter((role) => role !== "table");
  return [hasMelds(rules) && meldsPanel(editor), held.map((role) => heldPanel(editor, role))];
}

/** Where a reason names cards, such as a meld that was found, they are shown. @param {EditableHand} editable */
function reasons({ hand, rules }) {
  const shown = hand.reasons.filter(({ code }) => said(`reason.${code}`));
  const written = hand.reasons.filter((reason) => !shown.includes(reason));
  const rows = shown.map(({ code, values }) =>
    h(
      "div.row",
      null,
      h("span.soft.grow", null, t(`reason.${code}`, values)),
      smallCards(String(values.cards).split(" "), rules.deck),
    ),
  );
  return [written.length > 0 && h("p.soft.names", null, reasonText(written)), rows];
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
      reasons(editable),
      !groups.length && !loose.length && noCardsBox(editable, t("no_cards_left"), "empty"),
    ),
    h("div.row", null, shootButtons(editable, "table", t(hand.photos.length ? "retake" : "photo"))),
  ];
}
