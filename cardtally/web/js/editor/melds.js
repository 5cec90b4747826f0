// Mending melds: joining, splitting, and moving several cards at once.

/** @import { Content } from "../shapes.js" */
/** @import { ShownHand } from "../sync/foresight.js" */

import { layout } from "../hand.js";

/** @param {Content} content @param {number[]} places @param {number | null} group */
export function move(content, places, group) {
  for (const place of places) Object.assign(content.entries[place], { group, ignored: false });
}

/** @param {Content} content @returns {[number, number[]][]} */
const meldsOf = (content) => layout(content).groups;

/** @param {Content} content @param {number[]} groups They all become the first. */
export function join(content, groups) {
  for (const entry of content.entries)
    if (entry.group != null && groups.includes(entry.group)) entry.group = groups[0];
}

/** This card and those after it become the next meld. @param {Content} content @param {number} place */
export function splitAt(content, place) {
  const group = content.entries[place].group ?? 0;
  content.dirty = content.dirty.map((other) => (other > group ? other + 1 : other));
  content.entries.forEach((entry, at) => {
    if (entry.group != null && (entry.group > group || (entry.group === group && at >= place)))
      entry.group += 1;
  });
}

/**
 * The melds that one tap joins to this one: a whole row of scraps, or else the next.
 * @param {ShownHand} hand @param {number} group
 */
export function joinable({ content, melds }, group) {
  const all = meldsOf(content);
  const scraps = all.map(
    ([each, places]) =>
      places.length < 3 && melds.some((meld) => meld.group === each && meld.kind === "illegal"),
  );
  const start = all.findIndex(([each]) => each === group);
  let end = start + 1;
  while (scraps[start] && !scraps[start - 1] && scraps[end] && scraps[end + 1]) end += 1;
  return all.slice(start, end + 1).map(([each]) => each);
}
