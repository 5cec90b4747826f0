// The dialogs that change one card of a hand, or add cards to it.

import { settled } from "./api.js";
import { card, choices } from "./cards.js";
import { button, checkbox, h, redraw } from "./dom.js";
import { sheet } from "./frame.js";
import { layout, nextGroup, readCard } from "./hand.js";
import { cardText, t } from "./i18n.js";
import { closeUp } from "./photo.js";

function destinations({ game }, content, entry) {
  if (!["skyjo", "buraco"].includes(game)) return [];
  const cards = (places) => places.map((place) => cardText(content.entries[place].label)).join(" ");
  return [
    ...layout(content).groups.map(([group, places]) => [group, cards(places)]),
    [nextGroup(content), t(`new_group.${game}`)],
    ...(game === "buraco" ? [[null, t("left_in_hand")]] : []),
  ].filter(([group]) => entry.ignored || group !== entry.group);
}

/** Skyjo's cards fill its columns, three each. */
function openColumn(content) {
  return layout(content).groups.find(([, places]) => places.length < 3)?.[0] ?? nextGroup(content);
}

/** Resolves to whether the card was changed or confirmed. */
export async function fixCard(live, player, place) {
  await settled();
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
    group: rules.game === "skyjo" ? (entry.group ?? openColumn(hand.content)) : entry.group,
  };
  let faceUp = entry.face_up;
  const change = await sheet(t(entry.label === "BACK" ? "fix.face_down" : "fix"), (close) => [
    h(
      "div.row",
      null,
      closeUp(hand, entry),
      h(
        "div.cards",
        { role: "group", "aria-label": t("fix.likely") },
        likely
          .slice(0, read ? 3 : 1)
          .map((label) =>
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
    choices(rules, (label) => close({ label, ...back })),
    moves.length > 0 && [
      h("h3", null, t("fix.move")),
      h(
        "div.wrap",
        null,
        moves.map(([group, text]) => button("", () => close({ group, ignored: false }), text)),
      ),
    ],
  ]);
  const alter = ({ entries }) =>
    change.ignored && !entry.photo
      ? entries.splice(place, 1)
      : Object.assign(entries[place], change, { face_up: faceUp });
  return Boolean(change) && live.edit(player, alter, hand);
}

/** Each tap adds a card at once. `group` is left out to let Skyjo's columns fill in turn. */
export function addCards(live, player, group) {
  const { rules } = live;
  const added = [];
  const shown = h("div.mini", { "aria-live": "polite" });
  const show = () =>
    redraw(
      shown,
      h(
        "span",
        null,
        added.length
          ? added.map((label) => card(label, rules.deck))
          : h("p.soft", null, t(`add.hint.${rules.game === "skyjo" ? "skyjo" : "any"}`)),
      ),
    );
  const seen = { version: live.round.hands[player].version };
  const edit = async (alter, close) => {
    const taken = await live.edit(player, alter, seen);
    if (taken) seen.version += 1;
    else close();
    return taken;
  };
  const add = async (label, close) => {
    const append = (content) => {
      content.entries.push({ label, group: group === undefined ? openColumn(content) : group });
      Object.assign(content, { sum: null, kamikaze: false });
    };
    if (await edit(append, close)) added.push(label);
    show();
  };
  const undo = async (close) => {
    await settled();
    const label = added.pop();
    const takeBack = ({ entries }) => {
      const last = entries.findLastIndex((entry) => !entry.photo && entry.label === label);
      if (last >= 0) entries.splice(last, 1);
    };
    if (label) await edit(takeBack, close);
    show();
  };
  show();
  return sheet(t("add"), (close) => [
    shown,
    choices(rules, (label) => add(label, close)),
    h(
      "div.row",
      null,
      button("", () => undo(close), t("undo")),
      button(".primary.grow", () => close(), t("done")),
    ),
  ]);
}
