// Teaching a deck from photos, or adding cards to one.

/** @import { Deck, Rules } from "../shapes.js" */
/** @import { Face, Source } from "./lesson.js" */

import { choosePhotos, shoot } from "../camera/shooting.js";
import { smallCards } from "../cards.js";
import { busy, button, icon, iconButton, select } from "../controls.js";
import { dialog } from "../dialog.js";
import { h, toast } from "../dom.js";
import { frame, go } from "../frame.js";
import { useLayoutEffect, useRedraw } from "../hooks.js";
import { deckName, t } from "../i18n.js";
import { Refusal } from "../refusal.js";
import { nameField } from "../setup/fields.js";
import { ask, learn } from "../sync/answers.js";
import { request } from "../transport.js";
import { FaceTools, jpegAddress, markCard } from "./face-dialogs.js";
import { faceButton, labelChoice, labelsOf } from "./labels.js";
import { Lesson } from "./lesson.js";
import { OFFER, Offer, offerPath } from "./offer.js";

/** @typedef {{lesson: Lesson, presets: Rules[], extended?: Deck}} Teaching `extended` is the deck that cards are added to. */

/** Of the lesson's deck, or those that its owner has given so far. @param {Teaching} teaching */
function knownLabels({ lesson, presets }) {
  if (lesson.deck) return labelsOf(presets, lesson.deck);
  const given = lesson.faces.flatMap(({ labels }) => Object.values(labels));
  return [...new Set(given)].filter((label) => label !== "?");
}

/** A label given under another deck holds here too, if this one has it. @param {Teaching} teaching @param {Face} face */
const labelOf = (teaching, { labels }) =>
  labels[teaching.lesson.deck] ??
  Object.values(labels).findLast((label) => knownLabels(teaching).includes(label)) ??
  "?";

/** @param {Teaching} teaching @param {Face} face */
async function relabel(teaching, face) {
  const { lesson, presets } = teaching;
  /** @type {string | null | undefined} */
  const label = await dialog(t("fix"), (close) => [
    h(FaceTools, { face, remove: () => close(null) }),
    labelChoice(presets, lesson.deck, labelOf(teaching, face), close),
  ]);
  if (label) face.labels[lesson.deck] = label;
  for (const source of lesson.sources.filter(({ faces }) => faces.includes(face))) {
    source.untouched = false;
    if (label === null) source.faces = source.faces.filter((other) => other !== face);
  }
  await lesson.update();
}

/** First asks about each unread card. @param {Teaching} teaching @param {boolean} isNew */
async function save(teaching, isNew) {
  const { lesson } = teaching;
  const firstUnread = () => lesson.faces.find((face) => labelOf(teaching, face) === "?");
  const unread = firstUnread();
  if (unread) {
    await relabel(teaching, unread);
    const next = firstUnread();
    if (next && next !== unread) await save(teaching, isNew);
    return;
  }
  const name = lesson.name.trim();
  if (!name) return toast(t("teach.unnamed"));
  try {
    const { id } = await lesson.teach((face) => labelOf(teaching, face), isNew);
    toast(t("decks.saved", { name }));
    learn("/decks", await request("GET", "/decks"));
    go(offerPath(id));
  } catch (error) {
    if (!(error instanceof Refusal && error.note?.code === "deck_name_taken")) throw error;
    const merge = await dialog(t("teach.taken", error.note.values), (close) => [
      button(".primary", () => close(true), t("teach.merge")),
      button("", () => close(false), t("teach.other_name")),
    ]);
    if (merge) await save(teaching, false);
  }
}

/** @param {Teaching} teaching @param {Source} source @param {number} place */
function sourcePanel(teaching, source, place) {
  const { lesson } = teaching;
  const name = source.name || `${t("photo")} ${place + 1}`;
  async function mark() {
    const region = await markCard(await lesson.fileOf(source));
    if (!region) return;
    await lesson.cut(source, region);
    await lesson.update();
  }
  const faces = source.faces.map((face) =>
    faceButton(
      h("img", { src: jpegAddress(face.jpeg), alt: "" }),
      labelOf(teaching, face),
      () => relabel(teaching, face),
      { own: !lesson.deck },
    ),
  );
  return h(
    "section.panel",
    { key: source.id, "aria-label": name },
    h(
      "div.row",
      null,
      h("h3.grow", null, name),
      iconButton("trash", `${t("delete")}: ${name}`, () => lesson.remove([source])),
    ),
    !source.read && busy(t("reading")),
    source.problem && h("p.doubt", { role: "alert" }, source.problem),
    h("div.faces", null, faces),
    source.read && button(".slim", mark, t("teach.missed")),
  );
}

/** The labels that were given twice, and those that are missing. @param {Teaching} teaching */
function tally(teaching) {
  const { lesson, extended } = teaching;
  const labels = knownLabels(teaching);
  const given = lesson.faces.map((face) => labelOf(teaching, face));
  const wanted = extended?.missing ?? labels.filter((label) => !["BACK", "JOKER"].includes(label));
  /** @param {string} title @param {string[]} some */
  const group = (title, some) =>
    some.length > 0 &&
    h(
      "div.stack",
      { role: "group", "aria-label": title },
      h("h3", null, title),
      lesson.deck ? smallCards(some, lesson.deck) : h("p", null, some.join(", ")),
    );
  return [
    group(
      t("teach.twice"),
      labels.filter((label) => given.indexOf(label) !== given.lastIndexOf(label)),
    ),
    group(
      t("teach.missing"),
      wanted.filter((label) => !given.includes(label)),
    ),
  ];
}

/** @param {Teaching} teaching */
function TeachingScreen(teaching) {
  const { lesson, presets, extended } = teaching;
  const redraw = useRedraw();
  useLayoutEffect(() => {
    lesson.changed = redraw;
  }, [lesson]);
  const some = lesson.faces.length > 0;
  const decks = [...new Set(presets.flatMap(({ deck }) => deck ?? []))];
  const kinds = [
    { value: "", text: t("teach.own") },
    ...decks.map((value) => ({ value, text: deckName(value) })),
  ];
  /** @param {string} name */
  function rename(name) {
    lesson.name = name;
    lesson.keep();
  }
  const aim = {
    title: t("teach"),
    multiple: true,
    take: (/** @type {Blob} */ photo) => void lesson.add(photo),
  };
  function mainButton() {
    if (lesson.reading)
      return h("button.button.primary", { type: "button", disabled: true }, t("reading"));
    if (some) return button(".primary", () => save(teaching, !extended), t("teach.save"));
    return button(".primary", () => shoot(aim), t("photo"));
  }
  return frame(
    { title: extended?.name ?? t("teach"), back: "/decks", footer: mainButton() },
    !extended &&
      h(
        "section.panel",
        null,
        nameField(t("teach.name"), lesson.name, rename),
        select(t("deck"), kinds, lesson.deck, (deck) => lesson.changeDeck(deck)),
      ),
    h(
      "section.panel",
      null,
      h("p", null, t(some ? "teach.confirm" : "teach.how")),
      (some || extended) && tally(teaching),
      h(
        "div.row",
        null,
        button(".tinted.grow", () => shoot(aim), icon("camera"), t("photo")),
        iconButton("gallery", t("gallery"), () => choosePhotos(aim), t("gallery.short")),
      ),
    ),
    lesson.sources.map((source, place) => sourcePanel(teaching, source, place)),
  );
}

/** @param {string} [id] Of the deck to extend; or, ending in `OFFER`, to play with. */
export async function openTeaching(id) {
  const [presets, decks] = /** @type {[Rules[], Deck[]]} */ (await ask("/rules", "/decks"));
  const taught = decks.find((deck) => deck.id + OFFER === id);
  if (taught) return h(Offer, { taught });
  const extended = decks.find((deck) => deck.id === id);
  return h(TeachingScreen, { lesson: await Lesson.open(extended), presets, extended });
}
