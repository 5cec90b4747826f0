// The cards that a photo shows beside the hand, and those that somebody left out.

/** @import { Content, EditableHand, Photo } from "../shapes.js" */

import { card } from "../cards.js";
import { button } from "../controls.js";
import { h, keyed } from "../dom.js";
import { placesOf } from "../hand.js";
import { t } from "../i18n.js";
import { openColumn } from "./fixing.js";

/** @param {EditableHand} editable @param {number[]} places @param {string} [insteadOf] A photo whose other cards then count no longer. */
export function count({ edit, rules }, places, insteadOf) {
  /** @param {Content} content */
  function alter(content) {
    for (const entry of content.entries)
      if (insteadOf && entry.photo === insteadOf) entry.ignored = true;
    for (const entry of places.map((place) => content.entries[place]))
      Object.assign(entry, { group: entry.group ?? openColumn(content, rules), ignored: false });
  }
  edit(alter, { undoable: true });
}

/** The photo's hands and piles of which no card counts. @param {Content} content @param {Photo} photo */
function leftOutOf(content, { id, reading }) {
  const hands = reading?.hand ? [reading.hand, ...(reading.others ?? [])] : [];
  return hands
    .map(({ cards }) =>
      placesOf(content, ({ photo, place }) => photo === id && cards.includes(place ?? -1)),
    )
    .filter((places) => places.length > 1 && places.every((at) => content.entries[at].ignored))
    .map((places) => ({ photo: id, places }));
}

/** @param {EditableHand} editable */
export function leftOutPanel(editable) {
  const { content, photos } = editable.hand;
  const ignored = placesOf(content, (entry) => entry.ignored);
  if (!ignored.length) return null;
  const hands = photos.flatMap((photo) => leftOutOf(content, photo));
  const single = ignored.filter((place) => hands.every(({ places }) => !places.includes(place)));
  /** @param {number} place */
  const tappable = (place) =>
    keyed(
      place,
      card(content.entries[place].label, editable.rules.deck, {
        onclick: () => count(editable, [place]),
      }),
    );
  /** @param {typeof hands[number]} hand */
  const row = ({ photo, places }) =>
    h(
      "div.stack.tight.ruled",
      { key: places.join() },
      h("div.cards", null, places.map(tappable)),
      h(
        "div.wrap.even",
        null,
        button("", () => count(editable, places), t("ignored.add")),
        button("", () => count(editable, places, photo), t("ignored.instead")),
      ),
    );
  return h(
    "section.panel.left-out",
    { "aria-label": t("ignored") },
    h("h2", null, t("ignored")),
    h("p.soft", null, t("ignored.hint")),
    single.length > 0 && h("div.cards", null, single.map(tappable)),
    hands.map(row),
  );
}
