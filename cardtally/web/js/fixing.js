// The dialogs that change one card of a hand, or add cards to it.

import { card, choices, smallCards } from "./cards.js";
import { button, checkbox, h, redraw } from "./dom.js";
import { sheet } from "./frame.js";
import { layout, nextGroup, readCard } from "./hand.js";
import { cardText, t } from "./i18n.js";
import { splitAt } from "./round/mending.js";
import { closeUp } from "./photo.js";

function destinations({ hand: shape }, content, entry) {
  if (!shape.groups) return [];
  const cards = (places) => places.map((place) => cardText(content.entries[place].label)).join(" ");
  return [
    ...layout(content).groups.map(([group, places]) => [group, cards(places)]),
    [nextGroup(content), t(`new_group.${shape.groups}`)],
    ...(shape.side ? [[null, t("left_in_hand")]] : []),
  ].filter(([group]) => entry.ignored || group !== entry.group);
}

/** Cards fill the columns in turn, where a game has them. */
function openColumn(content, { group_size: size }) {
  if (!size) return null;
  return (
    layout(content).groups.find(([, places]) => places.length < size)?.[0] ?? nextGroup(content)
  );
}

/** Resolves to whether the card was changed or confirmed. */
export async function fixCard(live, player, place) {
  const { rules } = live;
  const hand = live.round.hands[player];
  const entry = hand.content.entries[place];
  const read = readCard(hand, entry);
  const likely = [...new Set([entry.label, read?.label, ...(read?.alternatives ?? [])])].filter(
    (label) => rules.labels.includes(label),
  );
  const moves = destinations(rules, hand.content, entry);
  const back = entry.ignored && {
    ignored: false,
    group: entry.group ?? openColumn(hand.content, rules.hand),
  };
  const splits =
    rules.hand.side && layout(hand.content).groups.some(([, places]) => places.indexOf(place) > 0);
  const moving = (close) =>
    moves.length > 0 && [
      h("h3", null, t("fix.move")),
      h(
        "div.wrap",
        null,
        moves.map(([group, text]) => button("", () => close({ group, ignored: false }), text)),
      ),
    ];
  let faceUp = entry.face_up ?? false;
  const change = await sheet(t(entry.label === "BACK" ? "fix.face_down" : "fix"), (close) => [
    h(
      "div.row",
      null,
      closeUp(hand, entry),
      h(
        "div.cards",
        { role: "group", "aria-label": t("fix.likely") },
        likely.slice(0, read ? 3 : 1).map((label) =>
          card(label, rules.deck, {
            likely: true,
            pressed: label === entry.label,
            onclick: () => close({ label, ...back }),
          }),
        ),
      ),
    ),
    entry.ignored
      ? button(".primary", () => close(back), t("fix.bring_back"))
      : button(".danger", () => close({ ignored: true }), t("fix.remove")),
    read?.label === "BACK" && checkbox(t("fix.face_up"), faceUp, (checked) => (faceUp = checked)),
    splits && button("", () => close({ split: true }), t("meld.split")),
    rules.hand.side && moving(close),
    rules.hand.side && h("h3", null, t("fix")),
    choices(rules, (label) => close({ label, ...back })),
    !rules.hand.side && moving(close),
  ]);
  const alter = (content) => {
    if (change.split) splitAt(content, place);
    else if (change.ignored && !entry.photo) content.entries.splice(place, 1);
    else Object.assign(content.entries[place], change, { face_up: faceUp });
  };
  if (change) live.edit(player, alter, hand, true);
  return Boolean(change);
}

/** Each tap adds a card at once. `group` is left out to let columns fill in turn. */
export async function addCards(live, player, group) {
  const { rules } = live;
  const added = [];
  const shown = h("div.added", { "aria-live": "polite" });
  const hint = h("p.soft", null, t(rules.hand.group_size ? "add.hint.columns" : "add.hint.any"));
  const show = () => redraw(shown, added.length ? smallCards(added, rules.deck) : hint);
  // The dialog builds on its own taps alone, so that two phones cannot add up to a double hand.
  const seen = { ...live.round.hands[player] };
  let refused = false;
  const edit = (alter, close) => {
    const { content, taken } = live.edit(player, alter, seen);
    seen.content = content;
    taken.then((was) => was || ((refused = true) && close?.()));
    show();
  };
  const add = (label, close) => {
    added.push(label);
    edit((content) => {
      content.entries.push({
        label,
        group: group === undefined ? openColumn(content, rules.hand) : group,
      });
      Object.assign(content, {
        sum: null,
        points: null,
        absent: false,
        kamikaze: false,
        entering: true,
      });
    }, close);
  };
  const undo = (close) => added.pop() && edit(({ entries }) => entries.pop(), close);
  show();
  await sheet(t("add"), (close) => [
    shown,
    choices(rules, (label) => add(label, close), null, group === null ? rules.suitless : []),
    h(
      "div.row.pinned",
      null,
      button("", () => undo(close), t("undo")),
      button(".primary.grow", () => close(), t("done")),
    ),
  ]);
  if (seen.content.entering && !refused) edit((content) => (content.entering = false));
}
