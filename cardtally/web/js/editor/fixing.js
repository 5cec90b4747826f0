// The dialogs that change the cards of a hand: one card, new cards, or where several lie.

/** @import { Close } from "../dialog.js" */
/** @import { Content, EditableHand, Entry, Rules } from "../shapes.js" */
/** @import { ShownHand } from "../sync/foresight.js" */

import { card, choices, smallCards } from "../cards.js";
import { button, checkbox } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { layout, NOTHING_TYPED, nextGroup, readCard } from "../hand.js";
import { hasMelds } from "../hand-kind.js";
import { useSelection, useState } from "../hooks.js";
import { cardText, t } from "../i18n.js";
import { move, splitAt } from "./melds.js";
import { CloseUp } from "./photo.js";

/** @typedef {(content: Content) => unknown} Alter */

/** The groups that a card can move to. @param {Rules} rules @param {Content} content @param {Entry} entry */
function destinations(rules, content, entry) {
  if (!rules.hand.groups) return [];
  /** @type {{group: number | null, text: string}[]} */
  const all = layout(content).groups.map(([group, places]) => ({
    group,
    text: places.map((place) => cardText(content.entries[place].label)).join(" "),
  }));
  all.push({ group: nextGroup(content), text: t(`new_group.${rules.hand.groups}`) });
  if (hasMelds(rules)) all.push({ group: null, text: t("left_in_hand") });
  return all.filter(({ group }) => group !== entry.group);
}

/** Cards fill the columns in turn, where a game has them. @param {Content} content @param {Rules} rules */
export function openColumn(content, { hand: { group_size: size } }) {
  if (!size) return null;
  return (
    layout(content).groups.find(([, places]) => places.length < size)?.[0] ?? nextGroup(content)
  );
}

/** @param {{editable: EditableHand, hand: ShownHand, place: number, close: Close<Alter>}} props */
function FixCard({ editable, hand, place, close }) {
  const { rules } = editable;
  const entry = hand.content.entries[place];
  const [faceUp, setFaceUp] = useState(entry.face_up ?? false);
  const read = readCard(hand, entry);
  const photo = hand.photos.find(({ id }) => id === entry.photo);

  /** @param {Partial<Entry>} fields */
  const change = (fields) =>
    close(({ entries }) => Object.assign(entries[place], fields, { face_up: faceUp }));
  /** @param {string} label */
  const relabel = (label) => change({ label, answered: true });
  // A card of a photo is only set aside, so that it can be brought back.
  const remove = () =>
    entry.photo ? change({ ignored: true }) : close(({ entries }) => entries.splice(place, 1));

  const candidates = read ? [entry.label, read.label, ...read.alternatives] : [entry.label];
  const likely = [...new Set(candidates)]
    .filter((label) => rules.labels.includes(label))
    .slice(0, 3)
    .map((label) =>
      card(label, rules.deck, {
        likely: true,
        pressed: label === entry.label,
        onclick: () => relabel(label),
      }),
    );
  const moves = destinations(rules, hand.content, entry).map(({ group, text }) =>
    button("", () => change({ group }), text),
  );
  const moving = moves.length > 0 && [h("h3", null, t("fix.move")), h("div.wrap", null, moves)];
  const withinMeld = layout(hand.content).groups.some(([, places]) => places.indexOf(place) > 0);
  const split = () => close((content) => splitAt(content, place));
  return [
    h(
      "div.row",
      null,
      photo && read && h(CloseUp, { editable, photo, card: read }),
      h("div.cards", { role: "group", "aria-label": t("fix.likely") }, likely),
    ),
    button(".danger", remove, t("fix.remove")),
    read?.label === "BACK" && checkbox(t("fix.face_up"), faceUp, setFaceUp),
    hasMelds(rules)
      ? [
          withinMeld && button("", split, t("meld.split")),
          moving,
          h("h3", null, t("fix")),
          choices(rules, relabel),
        ]
      : [choices(rules, relabel), moving],
  ];
}

/** @param {EditableHand} editable @param {number} place */
export async function fixCard(editable, place) {
  const { hand } = editable;
  const title = t(hand.content.entries[place].label === "BACK" ? "fix.face_down" : "fix");
  /** @type {Alter | undefined} */
  const alter = await dialog(title, (close) => h(FixCard, { editable, hand, place, close }));
  if (alter) editable.edit(alter, { seen: hand, undoable: true });
}

/** @param {{rules: Rules, group?: number | null, partner: boolean, edit: (alter: Alter) => Promise<unknown>, close: () => void}} props */
function AddCards({ rules, group, partner, edit, close }) {
  const [added, setAdded] = useState(/** @type {string[]} */ ([]));
  const [stored, setStored] = useState(added);
  /** @param {string[]} labels @param {Alter} alter */
  function step(labels, alter) {
    setAdded(labels);
    edit(alter).then(() => setStored(labels));
  }
  /** @param {string} label */
  const add = (label) =>
    step([...added, label], (content) => {
      content.entries.push({
        label,
        group: group === undefined ? openColumn(content, rules) : group,
        partner,
      });
      Object.assign(content, NOTHING_TYPED, { entering: true });
    });
  const undo = () => added.length > 0 && step(added.slice(0, -1), ({ entries }) => entries.pop());
  const hint = h("p.soft", null, t(rules.hand.group_size ? "add.hint.columns" : "add.hint.any"));
  return [
    h(
      "div.added",
      { "aria-live": "polite" },
      stored.length ? smallCards(stored, rules.deck) : hint,
    ),
    choices(rules, add, null, group === null ? rules.suitless : []),
    h(
      "div.row.pinned",
      null,
      button("", undo, t("undo")),
      button(".primary.grow", () => close(), t("done")),
    ),
  ];
}

/** Each tap adds a card at once. @param {EditableHand} editable @param {number | null} [group] Left out, columns fill in turn. */
export async function addCards(editable, group, partner = false) {
  // The dialog builds on its own taps alone, so that two phones cannot add up to a double hand.
  let seen = editable.hand;
  let refused = false;
  await dialog(t("add"), (close) => {
    /** @param {Alter} alter */
    function edit(alter) {
      const { content, stored, taken } = editable.edit(alter, { seen });
      seen = { ...seen, content };
      taken.then((wasTaken) => {
        if (wasTaken) return;
        refused = true;
        close();
      });
      return stored;
    }
    return h(AddCards, { rules: editable.rules, group, partner, edit, close });
  });
  if (seen.content.entering && !refused)
    editable.edit((content) => Object.assign(content, { entering: false }), { seen });
}

/** @param {{content: Content, deck: string | null, close: Close<Alter>}} props */
function MoveCards({ content, deck, close }) {
  const [chosen, toggle] = useSelection();
  /** @param {number[]} places */
  const cards = (places) =>
    places.map((place) =>
      card(content.entries[place].label, deck, {
        pressed: chosen.includes(place),
        onclick: () => toggle(place),
      }),
    );
  /** @param {string} text @param {number | null} group */
  function target(text, group) {
    const onclick = () => close((edited) => move(edited, chosen, group));
    return h("button.button.tinted", { type: "button", disabled: !chosen.length, onclick }, text);
  }
  const { groups, loose } = layout(content);
  return [
    h("p.soft", null, t("move.hint")),
    groups.map(([group, places]) =>
      h("div.cards.ruled", null, cards(places), target(t("move.here"), group)),
    ),
    h("div.cards.ruled", null, cards(loose), target(t("left_in_hand"), null)),
    h("div.stack.pinned", null, target(t("new_group.melds"), nextGroup(content))),
  ];
}

/** Choose any cards, then where they go. @param {EditableHand} editable */
export async function moveCards(editable) {
  const { hand, rules } = editable;
  /** @type {Alter | undefined} */
  const alter = await dialog(t("move"), (close) =>
    h(MoveCards, { content: hand.content, deck: rules.deck, close }),
  );
  if (alter) editable.edit(alter, { seen: hand, undoable: true });
}
