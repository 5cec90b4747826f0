// Questions about a hand, and the pieces that the round and the review both show.

import { button, h, icon, iconButton, toggle } from "./dom.js";
import { t } from "./i18n.js";
import { shootHand } from "./round/photos.js";

/** Its cards and photos count, and nothing stands in for them. */
export const hasCards = ({ sum, points, absent }) => sum === null && points === null && !absent;

/** No card of its photo is of any use. */
export const needsRetake = ({ problem }) => ["no_cards", "photo_failed"].includes(problem?.code);

/** What the model read where an entry's card lies, if it came from a photo. */
export function readCard(hand, entry) {
  const reading = hand.photos.find((photo) => photo.id === entry.photo)?.reading;
  return reading && [...reading.cards, ...reading.ignored][entry.place];
}

export function isUnsure(hand, entry) {
  if (entry.ignored) return false;
  if (["?", "BACK"].includes(entry.label)) return true;
  const open = hand.status !== "ready" && !hand.looked?.has(entry.place + entry.photo);
  return open && hand.unsure.includes(hand.content.entries.indexOf(entry));
}

/** The places in `entries` of each group, in order, and of the loose cards. */
export function layout({ entries }) {
  const groups = new Map();
  const loose = [];
  entries.forEach((entry, place) => {
    if (entry.ignored) return;
    if (entry.group === null) loose.push(place);
    else groups.set(entry.group, [...(groups.get(entry.group) ?? []), place]);
  });
  return { groups: [...groups].sort(([first], [second]) => first - second), loose };
}

export const nextGroup = ({ entries }) =>
  Math.max(-1, ...entries.map((entry) => entry.group ?? -1)) + 1;

export const busy = (text) => h("p.row.soft", null, h("span.spinner"), text);

export const progress = ({ status }) =>
  ["saving", "sending", "reading"].includes(status) && busy(t(status));

export function shootButtons(live, player, role, text) {
  const name = live.game.players[player];
  const shoot = button(".tinted.grow", () => shootHand(live, player, { role }), icon("camera"), text);
  shoot.setAttribute("aria-label", `${text}: ${name}`);
  const gallery = [t("gallery"), live.rules.hand.side && text, name].filter(Boolean).join(": ");
  return [
    shoot,
    iconButton(
      "gallery",
      gallery,
      () => shootHand(live, player, { role, gallery: true }),
      t("gallery.short"),
    ),
  ];
}

export function deadPile(live, player) {
  const { content, player: name } = live.round.hands[player];
  return h(
    "div.stack",
    { role: "group", "aria-label": `${t("dead_pile")}: ${name}` },
    h("h3", null, t("dead_pile")),
    h(
      "div.wrap",
      null,
      ["used", "unused", "not_taken"].map((state) =>
        toggle(
          content.dead_pile === state,
          () => live.edit(player, (edited) => (edited.dead_pile = state)),
          t(`dead_pile.${state}`),
        ),
      ),
    ),
    content.dead_pile === "unused" &&
      live.rules.settings.unused_pile_is_hand.value &&
      h("p.soft", null, t("dead_pile.hint.cards")),
  );
}
