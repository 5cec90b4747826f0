// Teaching a deck from photos, or adding cards to one.

/** @import { Deck, Point, Rules, View } from "../shapes.js" */
/** @import { Face, Source } from "./lesson.js" */

import { choosePhotos, shoot } from "../camera/shooting.js";
import { smallCards } from "../cards.js";
import { button, h, icon, iconButton, select, toast } from "../dom.js";
import { frame, go, sheet } from "../frame.js";
import { busy } from "../hand.js";
import { deckName, t } from "../i18n.js";
import { Refusal } from "../refusal.js";
import { nameField } from "../setup/fields.js";
import { ask } from "../sync/answers.js";
import { faceButton, labelChoice, labelsOf } from "./labels.js";
import { Lesson } from "./lesson.js";

/** @typedef {(answer: unknown) => void} Close */

const PREFIX = "data:image/jpeg;base64,";

/** @param {string} jpeg */
async function upsideDown(jpeg) {
  const image = Object.assign(new Image(), { src: PREFIX + jpeg });
  await image.decode();
  const { width, height } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  context?.rotate(Math.PI);
  context?.drawImage(image, -width, -height);
  return canvas.toDataURL("image/jpeg", 0.92).slice(PREFIX.length);
}

/** Two taps on opposite corners. @param {File} file @returns {Promise<number[] | undefined>} */
async function markCard(file) {
  const src = URL.createObjectURL(file);
  /** @type {Point | undefined} */
  let first;
  const region = await sheet(t("teach.mark"), (/** @type {Close} */ close) => {
    const image = /** @type {HTMLElement} */ (h("img", { src, alt: t("photo") }));
    const dot = /** @type {HTMLElement} */ (h("span.dot", { hidden: true }));
    image.onclick = ({ offsetX, offsetY }) => {
      const [x, y] = [offsetX / image.clientWidth, offsetY / image.clientHeight];
      if (first)
        close([
          Math.min(x, first[0]),
          Math.min(y, first[1]),
          Math.max(x, first[0]),
          Math.max(y, first[1]),
        ]);
      first = [x, y];
      dot.hidden = false;
      Object.assign(dot.style, { left: `${offsetX}px`, top: `${offsetY}px` });
    };
    const whole = button("", () => close([0, 0, 1, 1]), t("teach.whole"));
    return [h("figure.photo", null, image, dot), whole];
  });
  URL.revokeObjectURL(src);
  return region;
}

class Teaching {
  /** @param {Lesson} lesson @param {Rules[]} presets @param {Deck} [extended] */
  constructor(lesson, presets, extended) {
    this.lesson = lesson;
    this.presets = presets;
    this.extended = extended;
  }

  /** @returns {string[]} */
  get labels() {
    const { deck, faces } = this.lesson;
    const own = faces
      .flatMap(({ labels }) => Object.values(labels))
      .filter((label) => label !== "?");
    return deck ? labelsOf(this.presets, deck) : [...new Set(own)];
  }

  /** A label given under another deck holds here too, if this one has it. @param {Face} face */
  labelOf = ({ labels }) =>
    labels[this.lesson.deck] ??
    Object.values(labels).findLast((label) => this.labels.includes(label)) ??
    "?";

  /** @param {Face} face */
  async relabel(face) {
    const { lesson } = this;
    const image = h("img.face", { src: PREFIX + face.jpeg, alt: "" });
    const turn = async () => {
      face.jpeg = await upsideDown(face.jpeg);
      image.setAttribute("src", PREFIX + face.jpeg);
    };
    const label = await sheet(t("fix"), (/** @type {Close} */ close) => [
      h(
        "div.row",
        null,
        image,
        h(
          "div.stack.grow",
          null,
          face.whole && button("", turn, t("teach.turn")),
          button(".danger", () => close(null), t("fix.remove")),
        ),
      ),
      labelChoice(this.presets, lesson.deck, this.labelOf(face), close),
    ]);
    if (label) face.labels[lesson.deck] = label;
    for (const source of lesson.sources.filter(({ faces }) => faces.includes(face))) {
      source.untouched = false;
      if (label === null) source.faces = source.faces.filter((other) => other !== face);
    }
    await lesson.update();
  }

  /** @param {boolean} gallery */
  add(gallery) {
    const take = (/** @type {Blob} */ photo) => void this.lesson.add(photo);
    const aim = { title: t("teach"), take, multiple: true };
    return gallery ? choosePhotos(aim) : shoot(aim);
  }

  /** @param {boolean} isNew */
  async save(isNew) {
    const { lesson } = this;
    const unread = lesson.faces.find((face) => this.labelOf(face) === "?");
    if (unread) {
      await this.relabel(unread);
      const next = lesson.faces.find((face) => this.labelOf(face) === "?");
      if (next && next !== unread) await this.save(isNew);
      return;
    }
    const name = lesson.name.trim();
    if (!name) return toast(t("teach.unnamed"));
    try {
      await lesson.teach(this.labelOf, isNew);
    } catch (error) {
      if (!(error instanceof Refusal && error.note?.code === "deck_name_taken")) throw error;
      const merge = await sheet(
        t("teach.taken", error.note.values),
        (/** @type {Close} */ close) => [
          button(".primary", () => close(true), t("teach.merge")),
          button("", () => close(false), t("teach.other_name")),
        ],
      );
      if (merge) await this.save(false);
      return;
    }
    toast(t("decks.saved", { name }));
    go("/decks");
  }

  /** @param {Source} source @param {number} place */
  sourcePanel(source, place) {
    const { lesson } = this;
    const name = source.name || `${t("photo")} ${place + 1}`;
    const mark = async () => {
      const region = await markCard(await lesson.fileOf(source));
      if (region) await lesson.cut(source, region).then(() => lesson.update());
    };
    /** @param {Face} face */
    const shown = (face) =>
      faceButton(h("img", { src: PREFIX + face.jpeg, alt: "" }), this.labelOf(face), () =>
        this.relabel(face),
      );
    return h(
      "section.panel",
      { "aria-label": name },
      h(
        "div.row",
        null,
        h("h3.grow", null, name),
        iconButton("trash", `${t("delete")}: ${name}`, () => lesson.remove([source]), null),
      ),
      !source.read && busy(t("reading")),
      source.problem && h("p.doubt", { role: "alert" }, source.problem),
      h("div.faces", null, source.faces.map(shown)),
      source.read && button(".slim", mark, t("teach.missed")),
    );
  }

  tally() {
    const given = this.lesson.faces.map(this.labelOf);
    const wanted =
      this.extended?.missing ?? this.labels.filter((label) => !["BACK", "JOKER"].includes(label));
    const twice = this.labels.filter((label) => given.indexOf(label) !== given.lastIndexOf(label));
    const missing = wanted.filter((label) => !given.includes(label));
    return Object.entries({ twice, missing }).map(
      ([key, labels]) =>
        labels.length > 0 &&
        h(
          "div.stack",
          { role: "group", "aria-label": t(`teach.${key}`) },
          h("h3", null, t(`teach.${key}`)),
          smallCards(labels, this.lesson.deck),
        ),
    );
  }

  draw() {
    const { lesson, extended } = this;
    const some = lesson.faces.length > 0;
    const decks = [...new Set(this.presets.flatMap(({ deck }) => deck ?? []))];
    const kinds = [["", t("teach.own")], ...decks.map((deck) => [deck, deckName(deck)])];
    const rename = (/** @type {string} */ name) => Object.assign(lesson, { name }).keep();
    const changeDeck = (/** @type {string} */ deck) => lesson.changeDeck(deck);
    const footer = lesson.reading
      ? h("button.button.primary", { type: "button", disabled: true }, t("reading"))
      : button(
          ".primary",
          () => (some ? this.save(!extended) : this.add(false)),
          t(some ? "teach.save" : "photo"),
        );
    return frame(
      { title: extended?.name ?? t("teach"), back: "/decks", footer },
      !extended &&
        h(
          "section.panel",
          null,
          nameField(t("teach.name"), lesson.name, rename),
          select(t("deck"), kinds, lesson.deck, changeDeck),
        ),
      h(
        "section.panel",
        null,
        h("p", null, t(some ? "teach.confirm" : "teach.how")),
        (some || extended) && this.tally(),
        h(
          "div.row",
          null,
          button(".tinted.grow", () => this.add(false), icon("camera"), t("photo")),
          iconButton("gallery", t("gallery"), () => this.add(true), t("gallery.short")),
        ),
      ),
      lesson.sources.map((source, place) => this.sourcePanel(source, place)),
    );
  }
}

/** @param {View} view @param {string} [id] Of the deck to extend. */
export async function teachView(view, id) {
  const [presets, decks] = /** @type {[Rules[], Deck[]]} */ (await ask("/rules", "/decks"));
  const extended = decks.find((deck) => deck.id === id);
  const lesson = await Lesson.open(extended);
  const teaching = new Teaching(lesson, presets, extended);
  lesson.changed = () => view.draw(teaching.draw());
  lesson.changed();
}
