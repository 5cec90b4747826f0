// Questions about a hand.

/** @import { Content, Entry } from "./shapes.js" */
/** @import { ShownHand } from "./sync/foresight.js" */

/** Its cards and photos count, and nothing stands in for them. @param {Content} content */
export const hasCards = ({ sum, points, tally, absent }) =>
  sum === null && points === null && !tally && !absent;

/** The fields of a hand whose cards count. */
export const NOTHING_TYPED = {
  sum: null,
  points: null,
  tally: null,
  absent: false,
  kamikaze: false,
};

/** No card of its photo is of any use. @param {ShownHand} hand */
export const needsRetake = ({ problem }) =>
  ["no_cards", "photo_failed"].includes(problem?.code ?? "");

/** What the model read where an entry's card lies, if it came from a photo. @param {ShownHand} hand @param {Entry} entry */
export function readCard(hand, entry) {
  const reading = hand.photos.find((photo) => photo.id === entry.photo)?.reading;
  return reading ? [...reading.cards, ...reading.ignored][entry.place ?? -1] : undefined;
}

/** It counts, and nobody has said which card it is. @param {Entry} entry */
export const isUnread = ({ ignored, label }) => !ignored && ["?", "BACK"].includes(label);

/** @param {ShownHand} hand @param {number} place In its entries. */
export function isUnsure(hand, place) {
  const entry = hand.content.entries[place];
  const doubted = !entry.ignored && !entry.answered && hand.unsure.includes(place);
  return doubted || isUnread(entry);
}

/** The places in `entries` of those that pass a test. @param {Content} content @param {(entry: Entry, place: number) => unknown} test */
export const placesOf = ({ entries }, test) =>
  entries.flatMap((entry, place) => (test(entry, place) ? [place] : []));

/** The places in `entries` of each group, in order, and of the loose cards. @param {Content} content */
export function layout({ entries }) {
  /** @type {Map<number, number[]>} */
  const groups = new Map();
  const loose = [];
  for (const [place, { ignored, group = null }] of entries.entries()) {
    if (ignored) continue;
    if (group === null) loose.push(place);
    else groups.set(group, [...(groups.get(group) ?? []), place]);
  }
  return { groups: [...groups].sort(([first], [second]) => first - second), loose };
}

/** @param {Content} content */
export const nextGroup = ({ entries }) =>
  Math.max(-1, ...entries.map((entry) => entry.group ?? -1)) + 1;
