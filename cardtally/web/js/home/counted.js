// The hands that were counted with no game. They live until the page is left, or become a round.

/** @import { HandScoreOut } from "../api.js" */
/** @import { Frame, Note, Reading, Rules } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { givenInParts } from "../hand-kind.js";
import { signed } from "../i18n.js";
import { withQuery } from "../query.js";
import { valuesOf } from "../rules.js";
import { ask } from "../sync/answers.js";
import { request } from "../transport.js";

/**
 * @typedef {object} CountedHand
 * @property {{label: string, place?: number, group: number | null, checked?: boolean}[]} cards
 *   `place` is that in the reading.
 * @property {Note[]} doubts Until somebody has looked.
 * @property {boolean} touched
 * @property {HandScoreOut} [score]
 * @property {unknown} [failure] Why the rules give it no value.
 */

/** @typedef {{photo: Blob, frames?: string[], reading: Reading, hands: CountedHand[]}} Count */

/** @param {Reading} reading @returns {CountedHand[]} */
function handsOf(reading) {
  const whole = { ...reading, cards: reading.cards.map((_, place) => place) };
  return (reading.hands ?? [whole]).map(({ cards, groups, notes, needs_review }) => ({
    cards: cards.map((place) => {
      const group = groups.findIndex((each) => each.includes(place));
      return { label: reading.cards[place].label, place, group: group < 0 ? null : group };
    }),
    doubts: needs_review ? notes : [],
    touched: false,
  }));
}

class Counted {
  /** @type {Count[]} */
  photos = [];
  /** @type {Rules | undefined} */
  rules;
  /** Those that fit the deck. @type {Rules[]} */
  choices = [];

  get hands() {
    return this.photos.flatMap(({ hands }) => hands);
  }

  get count() {
    return this.hands.length;
  }

  get values() {
    return this.hands.map(({ score }) => signed(score?.value ?? "?"));
  }

  /** A whole table, or another deck, starts anew. @param {Blob} photo @param {{table?: boolean, frames?: string[]}} seen */
  async add(photo, { table, frames }) {
    const path = withQuery("/frames", { still: true, table, frame: frames });
    /** @type {Frame} */
    const { reading, rules } = await request("POST", path, { photo: new File([photo], "photo") });
    const [presets, saved] = /** @type {Rules[][]} */ (await ask("/rules", "/rule-sets"));
    this.photos = this.photos.filter(({ hands }) => hands.some(({ cards }) => cards.length));
    const other = reading.cards.length > 0 && reading.deck !== this.rules?.deck;
    if (other || reading.hands || this.photos[0]?.reading.hands) this.photos = [];
    if (other)
      await this.#chooseFor(reading, /** @type {Record<string, any>} */ (rules), [
        ...saved,
        ...presets,
      ]);
    const count = { photo, frames, reading, hands: handsOf(reading) };
    await Promise.all(count.hands.map((hand) => this.score(hand)));
    this.photos.push(count);
  }

  /** @param {Reading} reading @param {Record<string, any>} usual A rules file. @param {Rules[]} known */
  async #chooseFor({ deck }, usual, known) {
    this.choices = known.filter((rules) => rules.deck === deck && !givenInParts(rules));
    const preset = known.find(({ name, saved_as }) => name === usual?.rules && !saved_as);
    this.rules = preset && { ...structuredClone(preset), deck, saved_as: usual.name };
    if (!this.rules) return;
    for (const [name, setting] of Object.entries(this.rules.settings))
      setting.value = usual.options[name];
    if (!this.rules.labels.length) {
      const [decks] = /** @type {import("../shapes.js").Deck[][]} */ (await ask("/decks"));
      this.rules.labels = decks.find(({ name }) => name === deck)?.labels ?? [];
    }
    const same = (/** @type {Rules} */ { name, saved_as }) =>
      name === usual.rules && saved_as === usual.name;
    this.choices = [this.rules, ...this.choices.filter((rules) => !same(rules))];
  }

  /** @param {CountedHand} hand */
  async score(hand) {
    const { rules } = this;
    [hand.score, hand.failure] = [undefined, undefined];
    if (
      !rules ||
      !hand.cards.length ||
      hand.cards.some(({ label }) => ["?", "BACK"].includes(label))
    )
      return;
    /** @param {number | null} wanted */
    const labels = (wanted) =>
      hand.cards.filter(({ group }) => group === wanted).map(({ label }) => label);
    const groups = [...new Set(hand.cards.map(({ group }) => group))].filter(
      (group) => group !== null,
    );
    const given = rules.hand.groups
      ? { groups: groups.map(labels), cards: labels(null) }
      : { cards: hand.cards.map(({ label }) => label) };
    const body = { rules: rules.name, options: valuesOf(rules), hand: given };
    await request("POST", "/score/hand", body).then(
      (score) => Object.assign(hand, { score }),
      (failure) => Object.assign(hand, { failure }),
    );
  }

  /** A photo that nobody has mended goes into the round as it is. @param {LiveRound} live */
  enter(live) {
    const { hands: seats } = live.round;
    let player = 0;
    for (const { photo, frames, reading, hands } of this.photos.splice(0)) {
      const asRead = hands.every(({ touched }) => !touched);
      if (asRead && reading.hands) live.addTablePhoto(seats, photo, frames);
      for (const { cards, doubts } of hands) {
        const entries = cards.map(({ label, group }) => ({
          label,
          group: live.rules.hand.groups ? group : null,
        }));
        const typed = { entries, entering: doubts.length > 0 };
        if (!asRead) live.edit(player, (content) => Object.assign(content, typed));
        else if (!reading.hands) live.addPhoto(seats[player], photo, "table", frames);
        player += 1;
      }
    }
  }
}

export const counted = new Counted();
