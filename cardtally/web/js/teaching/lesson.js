// A deck while it is being taught. It is kept after every step, so Back and a reload lose nothing.

/** @import { Deck } from "../shapes.js" */

import { causeText, t } from "../i18n.js";
import { withQuery } from "../query.js";
import { passing, pause, Refusal } from "../refusal.js";
import { recordsIn } from "../sync/database.js";
import { newId } from "../sync/outbox.js";
import { request } from "../transport.js";

/** @typedef {{labels: Record<string, string>, jpeg: string, whole: boolean}} Face Its label in each deck. */
/** @typedef {{id: string, name: string, read: boolean, untouched?: boolean, problem?: string, faces: Face[]}} Source */

const FACES_A_REQUEST = 50;
const kept = recordsIn("lessons");
/** One of each, so that a view that was left goes on reading into the same. @type {Map<string, Lesson>} */
const lessons = new Map();

export class Lesson {
  name = "";
  /** Empty for labels of one's own. */
  deck = "cabo";
  /** @type {Source[]} */
  sources = [];
  changed = () => {};
  #reading = false;
  /** For a browser that could not keep them. @type {Map<string, ArrayBuffer>} */
  #unkept = new Map();

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /** @param {Deck} [extended] */
  static async open(extended) {
    const id = extended?.id ?? "new";
    const lesson = lessons.get(id) ?? Object.assign(new Lesson(id), await kept.get(id));
    lessons.set(id, lesson);
    if (extended) [lesson.name, lesson.deck] = [extended.name, extended.deck ?? ""];
    lesson.#readAll();
    return lesson;
  }

  get faces() {
    return this.sources.flatMap((source) => source.faces);
  }

  get reading() {
    return this.sources.some((source) => !source.read);
  }

  keep() {
    const { id, name, deck, sources } = this;
    return kept.put({ id, name, deck, sources });
  }

  async update() {
    await this.keep();
    this.changed();
  }

  /** @param {Blob} photo */
  async add(photo) {
    const [id, bytes] = [newId(), await photo.arrayBuffer()];
    if (!(await kept.put({ id, bytes }))) this.#unkept.set(id, bytes);
    this.sources.push({
      id,
      name: photo instanceof File ? photo.name : "",
      read: false,
      untouched: true,
      faces: [],
    });
    await this.update();
    this.#readAll();
  }

  /** @param {Source} source */
  async fileOf({ id, name }) {
    return new File([this.#unkept.get(id) ?? (await kept.get(id))?.bytes ?? ""], name || "photo");
  }

  /** @param {Source} source @param {number[]} [region] Left, top, right and bottom of one card. */
  async cut(source, region = []) {
    const { deck } = this;
    const path = withQuery("/decks/faces", { deck: deck || null, region });
    const found = await request("POST", path, { photo: await this.fileOf(source) });
    if (region.length) source.untouched = false;
    else source.faces = [];
    for (const { label, jpeg, whole } of found)
      source.faces.push({ labels: { [deck]: label }, jpeg, whole });
    source.problem = source.faces.length ? undefined : t("note.no_cards");
  }

  /** A file's name or a numeral may mean another card in another deck. @param {string} deck */
  async changeDeck(deck) {
    this.deck = deck;
    for (const source of this.sources) if (source.untouched) source.read = false;
    await this.update();
    this.#readAll();
  }

  /** A broken file is named, and holds up no other. */
  async #readAll() {
    if (this.#reading) return;
    this.#reading = true;
    const next = () => this.sources.find(({ read }) => !read);
    for (let source = next(); source; source = next()) {
      const { deck } = this;
      const failure = await this.cut(source).catch((error) => error);
      if (passing(failure)) await pause(1500);
      else source.read = deck === this.deck;
      if (source.read && failure)
        source.problem = failure instanceof Refusal ? causeText(failure) : String(failure);
      await this.update();
    }
    this.#reading = false;
  }

  /** @param {Source[]} sources */
  async remove(sources) {
    this.sources = this.sources.filter((source) => !sources.includes(source));
    await this.update();
    for (const { id } of sources) await kept.remove(id);
  }

  /** @param {(face: Face) => string} labelOf @param {boolean} isNew Refuse a name that is taken. */
  async teach(labelOf, isNew) {
    const faces = this.faces.map((face) => ({
      label: labelOf(face),
      jpeg: face.jpeg,
      whole: face.whole,
    }));
    let taught;
    for (let start = 0; start < faces.length; start += FACES_A_REQUEST) {
      const some = faces.slice(start, start + FACES_A_REQUEST);
      const { name, deck } = this;
      taught = await request("POST", "/decks", {
        name,
        deck: deck || null,
        faces: some,
        new: isNew && start === 0,
      });
    }
    [this.name, this.changed] = ["", () => {}];
    await this.remove(this.sources);
    return /** @type {Deck} */ (taught);
  }
}
