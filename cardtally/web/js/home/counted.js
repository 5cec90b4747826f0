// The hands that were counted with no game. They outlast a reload, and can become a round.

/** @import { CheckedHandOut } from "../api.js" */
/** @import { Content, Deck, Entry, Frame, Photo, Reading, Role, Rules } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { signed } from "../i18n.js";
import { withQuery } from "../query.js";
import { valuesOf } from "../rules.js";
import { ask, redrawView } from "../sync/answers.js";
import { connection } from "../sync/database.js";
import { noContent } from "../sync/foresight.js";
import { newId } from "../sync/outbox.js";
import { request } from "../transport.js";

/**
 * @typedef {object} CountedHand
 * @property {string} id
 * @property {Photo[]} photos
 * @property {Content} [content] Once somebody has changed it.
 * @property {CheckedHandOut} checked
 */

/**
 * @typedef {object} Count
 * @property {CountedHand[]} hands
 * @property {Record<string, {bytes: ArrayBuffer, frames?: string[], hands?: number}>} images
 *   `hands` is how many a photo of the whole table shows.
 * @property {Rules} [rules]
 * @property {Rules[]} choices The rules that fit the deck.
 */

const KEPT_MILLISECONDS = 12 * 3600_000;
const stored = connection("cardtally-counted", 1, ["counts"]);
/** @returns {Count} */
const nothing = () => ({ hands: [], images: {}, choices: [] });

/** One hand of a table, as if it had been photographed alone. @param {Reading} table @param {number} number @returns {Reading} */
function alone({ hands, ...table }, number) {
  const own = (hands ?? [])[number];
  const notes = [...own.notes, ...table.notes.filter(({ values }) => !("hand" in values))];
  return {
    ...table,
    cards: own.cards.map((place) => table.cards[place]),
    groups: own.groups.map((group) => group.map((place) => own.cards.indexOf(place))),
    ignored: [],
    needs_review: notes.length > 0,
    notes,
    places: own.places,
  };
}

/** The rules that a deck was last played by, and the others that fit it. @param {string | null} deck @param {Record<string, any> | null} usual A rules file. */
async function rulesFor(deck, usual) {
  const [presets, saved] = /** @type {Rules[][]} */ (await ask("/rules", "/rule-sets"));
  const preset = presets.find(({ name }) => name === usual?.rules);
  if (!preset || !usual) return { rules: undefined, choices: [] };
  const rules = { ...structuredClone(preset), deck, saved_as: usual.name };
  for (const [name, setting] of Object.entries(rules.settings)) setting.value = usual.options[name];
  if (!rules.labels.length) {
    const [decks] = /** @type {Deck[][]} */ (await ask("/decks"));
    rules.labels = decks.find(({ name }) => name === deck)?.labels ?? [];
  }
  const others = [...saved, ...presets].filter(
    (each) =>
      [each.deck, each.read_as].includes(deck) &&
      !(each.name === rules.name && each.saved_as === rules.saved_as),
  );
  return { rules, choices: [rules, ...others] };
}

/** @param {Rules} rules @param {Photo[]} photos @param {Partial<Content>} [content] @returns {Promise<CheckedHandOut>} */
const check = (rules, photos, content = {}) =>
  request("POST", "/check/hand", {
    rules: rules.name,
    options: valuesOf(rules),
    content,
    photos: photos.map(({ id, role, reading }) => ({ id, role, reading })),
  });

/** Other rules may group the cards otherwise. What people chose is kept. @param {Content} fresh @param {Content} mended */
function regrouped(fresh, mended) {
  /** @param {Entry} entry */
  function asMended(entry) {
    const same = mended.entries.find((e) => e.photo === entry.photo && e.place === entry.place);
    return { ...entry, ...same, group: entry.group };
  }
  const added = mended.entries.filter(({ photo }) => !photo).map(({ label }) => ({ label }));
  return { ...fresh, entries: [...fresh.entries.map(asMended), ...added], checked: mended.checked };
}

class Counted {
  now = nothing();
  /** What the last removal took away. @type {Count | undefined} */
  before;
  /** Changes are made one after another. */
  #turn = this.#recall();

  async #recall() {
    const kept = await stored("counts", "readonly", (store) => store.get("last")).catch(() => null);
    if (kept?.time > Date.now() - KEPT_MILLISECONDS) [this.now, this.before] = kept.counts;
    else if (kept) await stored("counts", "readwrite", (store) => store.clear());
  }

  /** @param {() => unknown} change */
  #apply(change) {
    const done = this.#turn.then(async () => {
      await change();
      const kept = { counts: [this.now, this.before], time: Date.now() };
      await stored("counts", "readwrite", (store) => store.put(kept, "last")).catch(() => {});
      redrawView();
    });
    this.#turn = done.catch(() => {});
    return done;
  }

  get settled() {
    return this.#turn;
  }

  get rules() {
    return this.now.rules;
  }

  get count() {
    return this.now.hands.length;
  }

  get values() {
    return this.now.hands.map(({ checked }) => signed(checked.value ?? "?"));
  }

  /** @param {CountedHand[]} hands */
  #keepOnly(hands) {
    if (hands.length < this.count) this.before = this.now;
    const used = hands.flatMap(({ photos }) => photos.map(({ image }) => image));
    const images = Object.entries(this.now.images).filter(([image]) => used.includes(image));
    this.now = { ...this.now, hands, images: Object.fromEntries(images) };
  }

  /** @param {CountedHand} hand */
  #put(hand) {
    const { hands } = this.now;
    const place = hands.findIndex(({ id }) => id === hand.id);
    this.#keepOnly(place < 0 ? [...hands, hand] : hands.with(place, hand));
  }

  /** @param {string} [id] Of one hand; with none, all go. */
  remove(id) {
    return this.#apply(() => this.#keepOnly(this.now.hands.filter((hand) => id && hand.id !== id)));
  }

  /** Whatever was counted or mended since can be had back in turn. */
  undo() {
    return this.#apply(() => {
      const { now, before = now } = this;
      const earlier = before.hands.map((hand) => JSON.stringify(hand));
      const hasNewWork = now.hands.some((hand) => !earlier.includes(JSON.stringify(hand)));
      this.now = before;
      this.before = hasNewWork ? now : undefined;
    });
  }

  /**
   * A whole table, or another deck, starts anew. Resolves to whether the photo shows a card.
   * @param {Blob} file
   * @param {{table?: boolean, frames?: string[]}} seen
   * @param {string} id Of the hand, which may be there already.
   * @param {Role} role
   */
  async add(file, { table, frames }, id, role) {
    await this.settled;
    const deck = this.now.hands.some((hand) => hand.id === id) ? this.rules?.deck : null;
    const path = withQuery("/frames", { still: true, table, frame: frames, deck });
    /** @type {Frame} */
    const { reading, rules: usual } = await request("POST", path, {
      photo: new File([file], "photo"),
    });
    if (!reading.cards.length) return false;
    const image = { bytes: await file.arrayBuffer(), frames, hands: reading.hands?.length };
    await this.#apply(async () => {
      const sameDeck = [this.rules?.deck, this.rules?.read_as].includes(reading.deck);
      const chosen = sameDeck && this.count ? {} : await rulesFor(reading.deck, usual);
      const known = this.now.hands.find((hand) => hand.id === id);
      const afterTable = !known && Object.values(this.now.images).some((each) => each.hands);
      const { rules } = { ...this.now, ...chosen };
      if (!rules) return;
      const key = newId();
      /** @param {Reading} own @param {string} photo @returns {Photo} */
      const photoOf = (own, photo) => ({
        id: photo,
        image: key,
        role,
        status: "read",
        freed: false,
        reading: own,
      });
      const kept = known && rules.hand.groups === "melds" ? known : undefined;
      const unchecked = reading.hands?.map((_, number) => ({
        id: newId(),
        photos: [photoOf(alone(reading, number), newId())],
      })) ?? [{ id, photos: [...(kept?.photos ?? []), photoOf(reading, key)] }];
      const hands = await Promise.all(
        unchecked.map(async (hand) => {
          const checked = await check(rules, hand.photos, kept?.content);
          return { ...hand, content: kept?.content && checked.content, checked };
        }),
      );
      if (!sameDeck || image.hands || afterTable) this.#keepOnly([]);
      this.now = { ...this.now, ...chosen, images: { ...this.now.images, [key]: image } };
      for (const hand of hands) this.#put(hand);
    });
    return true;
  }

  /** @param {string} id @param {Content} content @param {string} [withoutPhoto] */
  change(id, content, withoutPhoto) {
    return this.#apply(async () => {
      const hand = this.now.hands.find((each) => each.id === id);
      if (!hand || !this.rules) return;
      const photos = hand.photos.filter((photo) => photo.id !== withoutPhoto);
      const entries = content.entries.filter(({ photo }) => !photo || photo !== withoutPhoto);
      const applied = content.applied.filter((photo) => photo !== withoutPhoto);
      const checked = await check(this.rules, photos, { ...content, entries, applied });
      this.#put({ id, photos, content: checked.content, checked });
    });
  }

  /** @param {Rules} rules */
  countAs(rules) {
    return this.#apply(async () => {
      const sameGroups = rules.hand.groups === this.rules?.hand.groups;
      /** @param {CountedHand} hand */
      async function again(hand) {
        /** @type {Content | undefined} */
        let content = hand.content && { ...hand.content, counts: {}, tally: null, dead_pile: null };
        if (content && !sameGroups)
          content = regrouped((await check(rules, hand.photos)).content, content);
        return { ...hand, content, checked: await check(rules, hand.photos, content) };
      }
      const hasNumbers = this.now.hands.some(
        ({ content }) => content?.tally || Object.keys(content?.counts ?? {}).length,
      );
      if (hasNumbers) this.before = this.now;
      this.now = { ...this.now, rules, hands: await Promise.all(this.now.hands.map(again)) };
    });
  }

  /** @param {string} image */
  fileOf(image) {
    return new Blob([this.now.images[image].bytes]);
  }

  /** A mended hand keeps its photos, but its cards stand as they are here. @param {LiveRound} live @param {CountedHand} hand @param {number} player */
  #enterMended(live, { photos, checked }, player) {
    const seen = live.round.hands[player];
    // A blank frame says that the photo is of one hand, also where it shows the whole table.
    const ids = photos.map(({ image, role }) => {
      const id = newId();
      live.addPhoto(seen, this.fileOf(image), role, ["?"], id);
      return id;
    });
    const grouped = live.rules.hand.groups === this.rules?.hand.groups;
    const entries = checked.content.entries
      .filter(({ ignored }) => !ignored)
      .map(({ label, group }) => ({ label, group: grouped ? group : null }));
    const { empty, no_melds, counts, dirty } = grouped ? checked.content : noContent();
    /** @param {Rules | undefined} rules */
    const scoring = (rules) => rules && JSON.stringify([rules.name, valuesOf(rules)]);
    // A doubtful card that made no difference here may make one by the game's rules.
    const mayMatter =
      scoring(live.rules) !== scoring(this.rules) &&
      photos.some(({ reading }) => reading?.needs_review);
    const entering = checked.doubts.length > 0 || mayMatter;
    const tally = live.rules.name === this.rules?.name ? checked.content.tally : null;
    const fields = {
      entries,
      applied: ids,
      checked: ids,
      empty,
      no_melds,
      counts,
      dirty,
      tally,
      entering,
    };
    live.edit(player, (content) => Object.assign(content, fields), { seen });
  }

  /** They become the hands of a new game's first round. @param {LiveRound} live */
  enter(live) {
    const { hands, images } = this.now;
    const [first, ...others] = Object.keys(images);
    const ofTable = Object.values(images).some((image) => image.hands);
    const allThere = images[first]?.hands === hands.length && !others.length;
    const wholeTable = ofTable && allThere && hands.every(({ content }) => !content);
    if (wholeTable) live.addTablePhoto(live.round.hands, this.fileOf(first), images[first].frames);
    else
      for (const [player, hand] of hands.entries())
        if (hand.content || ofTable) this.#enterMended(live, hand, player);
        else
          for (const { image, role } of hand.photos)
            live.addPhoto(live.round.hands[player], this.fileOf(image), role, images[image].frames);
    this.#apply(() => {
      this.now = nothing();
      this.before = undefined;
    });
  }
}

export const counted = new Counted();
