// Counting cards with no game set up.

/** @import { Rules } from "../shapes.js" */
/** @import { Count, CountedHand } from "./counted.js" */

import { drawMarks, isDoubtful } from "../camera/marks.js";
import { choosePhotos, shoot } from "../camera/shooting.js";
import { card, choices } from "../cards.js";
import { busy, button, icon, iconButton, select } from "../controls.js";
import { dialog } from "../dialog.js";
import { element, h, toast } from "../dom.js";
import { frame, go } from "../frame.js";
import { useAnswers } from "../hooks.js";
import { cardText, causeText, gameTitle, noteText, reasonText, signed, t } from "../i18n.js";
import { passing, pause, Refusal } from "../refusal.js";
import { redrawView } from "../sync/answers.js";
import { counted } from "./counted.js";

export const EXAMPLE = new URL("../../example.jpg", import.meta.url);
const SHOWN_SIDE = 1000;
/** @type {WeakMap<Count, HTMLCanvasElement>} */
const pictures = new WeakMap();
let reading = 0;

/** @param {Blob} photo @param {{table?: boolean, frames?: string[]}} seen */
async function add(photo, seen) {
  reading += 1;
  redrawView();
  for (;;) {
    const failure = await counted.add(photo, seen).catch((error) => error);
    if (failure && !(failure instanceof Refusal)) throw failure;
    if (failure && !passing(failure)) toast(causeText(failure));
    if (!passing(failure)) break;
    await pause(1000);
  }
  reading -= 1;
  redrawView();
}

/** @returns {import("../camera/shooting.js").Aim} */
const aim = () => ({
  title: t("count"),
  reads: true,
  byItself: true,
  again: !counted.count,
  take: (photo, seen) => void add(photo, seen),
});

/** From the home screen it begins anew. Call it from a tap. */
export function countCards() {
  counted.photos = [];
  go("/count");
  addEventListener("hashchange", () => shoot(aim()), { once: true });
}

export async function countExample() {
  counted.photos = [];
  const photo = await (await fetch(EXAMPLE)).blob();
  add(photo, {});
  go("/count");
}

/** @param {Count} count */
function picture(count) {
  const known = pictures.get(count);
  if (known) return known;
  const canvas = element("canvas", { role: "img", ariaLabel: t("photo") });
  pictures.set(count, canvas);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(count.photo) });
  image.onload = () => {
    const scale = SHOWN_SIDE / Math.max(image.width, image.height);
    Object.assign(canvas, { width: image.width * scale, height: image.height * scale });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    drawMarks(
      context,
      count.reading,
      cardText,
      count.hands.map((_, place) => `#${place + 1}`),
    );
    URL.revokeObjectURL(image.src);
  };
  return canvas;
}

/** @param {Rules} rules @param {CountedHand} hand @param {CountedHand["cards"][number]} [chosen] None adds a card. */
async function fix(rules, hand, chosen) {
  const label = await dialog(
    t(chosen ? "fix" : "add"),
    (/** @type {(label?: string | null) => void} */ close) => [
      chosen && button(".danger", () => close(null), t("fix.remove")),
      choices(rules, close, chosen?.label, []),
    ],
  );
  if (label === undefined) return;
  if (label === null) hand.cards = hand.cards.filter((each) => each !== chosen);
  else if (chosen) Object.assign(chosen, { label, checked: true });
  else hand.cards.push({ label, group: openGroup(rules, hand), checked: true });
  hand.touched = true;
  await counted.score(hand);
  redrawView();
}

/** A column that lacks a card. @param {Rules} rules @param {CountedHand} hand */
const openGroup = ({ hand: { group_size } }, { cards }) =>
  cards.find(({ group }) => cards.filter((each) => each.group === group).length < (group_size ?? 0))
    ?.group ?? null;

/** @param {Count} count @param {CountedHand} hand @param {number} place */
function handPanel({ reading }, hand, place) {
  const { rules } = counted;
  const { score, failure, doubts } = hand;
  if (!rules || !reading.cards.length) return h("p.doubt", { role: "alert" }, t("note.no_cards"));
  /** @param {CountedHand["cards"][number]} each */
  const chip = (each) => {
    const unsure = doubts.length > 0 && !each.checked && isDoubtful(reading.cards[each.place ?? 0]);
    return card(each.label, rules.deck, { unsure, onclick: () => fix(rules, hand, each) });
  };
  const accept = () => {
    Object.assign(hand, { doubts: [], touched: true });
    redrawView();
  };
  const causes = [...doubts, ...(score?.notes ?? [])].map(noteText);
  if (failure instanceof Refusal) causes.push(causeText(failure));
  const groups = rules.hand.group_size ? new Set(hand.cards.map(({ group }) => group)) : [];
  const columns = [...groups].map((own) => hand.cards.filter(({ group }) => group === own));
  const add = { type: "button", "aria-label": t("add"), onclick: () => fix(rules, hand) };
  return h(
    "div.stack",
    { role: "group", "aria-label": t("note.in_hand", { number: counted.hands.indexOf(hand) + 1 }) },
    h(
      "div.row",
      null,
      reading.hands && h("b.soft", null, `#${place + 1}`),
      h(
        columns.length > 1 ? "div.columns.grow" : "div.cards.grow",
        null,
        columns.length > 1
          ? columns.map((column) => h("div.cards", null, column.map(chip)))
          : hand.cards.map(chip),
        h("button.card.add", add, "+"),
      ),
      h(
        "output.number.large",
        { class: [doubts.length > 0 && "unsure"], "aria-label": t("points") },
        signed(score?.value ?? "?"),
      ),
    ),
    score && h("p.soft.names", null, reasonText(score.reasons)),
    causes.length > 0 && h("p.doubt", null, [...new Set(causes)].join("; ")),
    score && doubts.length > 0 && button("", accept, t("looks_right")),
  );
}

/** @param {Rules} rules */
async function chooseRules(rules) {
  counted.rules = rules;
  await Promise.all(counted.hands.map((hand) => counted.score(hand)));
  redrawView();
}

/** @param {Count} count */
function photoPanel(count) {
  const remove = () => {
    counted.photos = counted.photos.filter((each) => each !== count);
    redrawView();
  };
  return h(
    "section.panel.count",
    null,
    h("figure.photo", {
      ref: (/** @type {Element | null} */ figure) => figure?.replaceChildren(picture(count)),
    }),
    count.hands.map((hand, place) => handPanel(count, hand, place)),
    !count.hands.length && h("p.doubt", { role: "alert" }, t("note.no_cards")),
    counted.photos.length > 1 && button(".slim", remove, t("photo.remove")),
  );
}

function CountScreen() {
  useAnswers();
  const { photos, rules } = counted;
  const some = rules && counted.hands.some(({ cards }) => cards.length);
  const footer = [
    iconButton("gallery", t("gallery"), () => choosePhotos(aim()), t("gallery.short")),
    button(
      some ? ".tinted.grow" : ".primary",
      () => shoot(aim()),
      icon("camera"),
      t(some ? "count.next" : "count"),
    ),
    some && !reading && h("a.button.primary", { href: "#/new/counted" }, t("count.game")),
  ];
  const options = counted.choices.map((value) => ({ value, text: gameTitle(value) }));
  return frame(
    { title: t("count"), back: "/", footer },
    reading > 0 && h("section.panel", null, busy(t("reading"))),
    !photos.length &&
      !reading &&
      h(
        "section.panel.hero",
        null,
        h("p", null, t("count.about")),
        button(".tinted", countExample, t("count.example")),
      ),
    some && h("section.panel", null, select(t("count.rules"), options, rules, chooseRules)),
    photos.toReversed().map(photoPanel),
  );
}

export const openCount = () => h(CountScreen);
