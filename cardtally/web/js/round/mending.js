// Mending melds: joining, splitting, and moving several cards at once.

/** @import { Content, Hand } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { card } from "../cards.js";
import { h, redraw } from "../dom.js";
import { sheet } from "../frame.js";
import { layout, nextGroup } from "../hand.js";
import { t } from "../i18n.js";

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
 * @param {Hand} hand @param {number} group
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

/** Choose any cards, then where they go. @param {LiveRound} live @param {number} player */
export async function moveCards(live, player) {
  const seen = live.round.hands[player];
  const { content } = seen;
  /** @type {Set<number>} */
  const chosen = new Set();
  /** @param {(group: number | null) => void} close */
  const fill = (close) => {
    const body = h("div.stack", null);
    /** @param {number} place */
    const chip = (place) =>
      card(content.entries[place].label, live.rules.deck, {
        pressed: chosen.has(place),
        onclick: () => {
          if (!chosen.delete(place)) chosen.add(place);
          draw();
        },
      });
    /** @param {string} text @param {number | null} group */
    const target = (text, group) =>
      h(
        "button.button.tinted",
        { type: "button", disabled: !chosen.size, onclick: () => close(group) },
        text,
      );
    /** @param {number[]} places @param {Element} here */
    const row = (places, here) => h("div.cards.ruled", null, places.map(chip), here);
    const draw = () =>
      redraw(body, [
        meldsOf(content).map(([group, places]) => row(places, target(t("move.here"), group))),
        row(layout(content).loose, target(t("left_in_hand"), null)),
        h("div.stack.pinned", null, target(t("new_group.melds"), nextGroup(content))),
      ]);
    draw();
    return [h("p.soft", null, t("move.hint")), body];
  };
  const group = await sheet(t("move"), fill);
  if (group === undefined) return;
  live.edit(player, (/** @type {Content} */ edited) => move(edited, [...chosen], group), seen);
}
