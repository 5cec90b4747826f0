// The photo of the whole table: whose each hand is, and putting that right.

/** @import { Card, Point, SeatedHand, Table } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { card } from "../cards.js";
import { button, h, iconButton, redraw, toggle } from "../dom.js";
import { go, sheet } from "../frame.js";
import { cardText, noteText, t } from "../i18n.js";
import { around, inPixels, missedPlaces, picture, pictureOf } from "../photo.js";
import { seatClass } from "../seats.js";
import { redrawView } from "../sync/answers.js";
import { shootHand, shootTable } from "./photos.js";

/** @typedef {(answer?: () => unknown) => void} Close */

/** @param {Table} table @returns {Card[]} */
const allCards = ({ photo: { reading } }) =>
  reading ? [...reading.cards, ...reading.ignored] : [];

/** @param {Table} table @param {SeatedHand} hand */
const isPile = (table, hand) =>
  hand.player === null && Math.min(...hand.cards) >= (table.photo.reading?.cards.length ?? 0);

/** Some of its cards are somebody's. @param {Table} table */
export const dealt = (table) => table.hands.some(({ player }) => player !== null);

/** The table photo whose hands are being rearranged. */
let arranging = "";

/**
 * Whether a tap on a hand names its player as the caller. Whoever taps has then seen the names on
 * the picture, so they count as checked.
 * @param {LiveRound} live
 */
export const callsOnPicture = ({ round: { table, needs_caller }, missing }) =>
  Boolean(table && needs_caller && !missing.length && arranging !== table.photo.id);

/** @param {LiveRound} live @param {SeatedHand} hand */
const nameOf = (live, hand) => live.game.players[hand.player ?? -1] ?? t("table.nobodys");

/** @param {Table} table @param {SeatedHand} hand */
const cardsText = (table, hand) =>
  hand.cards.map((place) => cardText(allCards(table)[place].label)).join(" ");

/** Each name moves on to the next hand, clockwise. @param {SeatedHand[]} hands */
function turned(hands) {
  const owned = hands.filter(({ player }) => player !== null);
  return hands.map((hand) =>
    owned.includes(hand)
      ? { ...hand, player: owned.at(owned.indexOf(hand) - 1)?.player ?? null }
      : hand,
  );
}

/** Whoever had the name gets this hand's. @param {SeatedHand[]} hands @param {SeatedHand} hand @param {number | null} player */
const givenTo = (hands, hand, player) =>
  hands.map((other) => {
    if (other === hand) return { ...other, player };
    return player !== null && other.player === player ? { ...other, player: hand.player } : other;
  });

/** @param {SeatedHand[]} hands @param {SeatedHand} hand @param {SeatedHand} other */
function joined(hands, hand, other) {
  const whole = { cards: [...hand.cards, ...other.cards], player: hand.player ?? other.player };
  return hands.filter((each) => each !== other).map((each) => (each === hand ? whole : each));
}

/**
 * @param {Table} table
 * @param {(size: Point) => unknown} marks
 * @param {number[]} [shown] The cards to close in on.
 */
function tablePicture(table, marks, shown) {
  const photo = !table.photo.freed && pictureOf(table.photo.image, redrawView);
  if (!photo) return null;
  const points = shown?.flatMap((place) => inPixels(allCards(table)[place].corners, photo.size));
  const box = points ? around(points, Math.max(...photo.size) / 50) : [0, 0, ...photo.size];
  const attributes = { viewBox: box.join(" "), width: 4000, role: "img", "aria-label": t("table") };
  return h("figure.photo", null, h("svg", attributes, picture(photo), marks(photo.size)));
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand */
async function split(live, table, hand) {
  /** @type {Set<number>} */
  const chosen = new Set();
  const body = h("div.stack", null);
  /** @param {number} place */
  const pick = (place) => () => {
    if (!chosen.delete(place)) chosen.add(place);
    draw();
  };
  /** @param {Point} size */
  const outlines = (size) =>
    hand.cards.map((place) =>
      h(
        "g",
        { class: [chosen.has(place) && "chosen"], onclick: pick(place) },
        h("polygon", { points: inPixels(allCards(table)[place].corners, size).join(" ") }),
      ),
    );
  /** @param {number} place */
  const chip = (place) =>
    card(allCards(table)[place].label, live.rules.deck, {
      pressed: chosen.has(place),
      onclick: pick(place),
    });
  const draw = () =>
    redraw(body, [
      tablePicture(table, outlines, hand.cards),
      h("div.cards", null, hand.cards.map(chip)),
    ]);
  draw();
  const done = await sheet(t("table.split.ask"), (/** @type {(done: true) => void} */ close) => [
    body,
    button(".primary", () => close(true), t("table.split")),
  ]);
  const rest = hand.cards.filter((place) => !chosen.has(place));
  if (!done || !chosen.size || !rest.length) return;
  const player = live.missing.find((free) => table.hands.every((each) => each.player !== free));
  const parts = [
    { ...hand, cards: rest },
    { cards: [...chosen], player: player ?? null },
  ];
  live.seat(table.hands.flatMap((each) => (each === hand ? parts : [each])));
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand @param {Close} close */
function handActions(live, table, hand, close) {
  const { hands } = table;
  const { player } = hand;
  /** @param {() => unknown} action */
  const then = (action) => () => close(action);
  /** @param {string} name @param {number | null} owner */
  const owner = (name, owner) =>
    toggle(
      owner === player,
      then(() => live.seat(givenTo(hands, hand, owner))),
      name,
    );
  /** @param {SeatedHand} other */
  const join = (other) =>
    button(
      "",
      then(() => live.seat(joined(hands, hand, other))),
      `${nameOf(live, other)}: ${cardsText(table, other)}`,
    );
  const mend = then(() => go(`${live.here}/hand/${player}`));
  const retake = then(() => player !== null && shootHand(live, player));
  const divide = then(() => split(live, table, hand));
  return [
    tablePicture(table, () => null, hand.cards),
    h("div.wrap", null, live.game.players.map(owner), owner(t("table.nobodys"), null)),
    h(
      "div.wrap",
      null,
      player !== null && [button("", mend, t("table.mend")), button("", retake, t("retake"))],
      hand.cards.length > 1 && button("", divide, t("table.split")),
    ),
    hands.length > 1 && h("h3", null, t("table.join")),
    hands.filter((other) => other !== hand).map(join),
  ];
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand */
async function askAbout(live, table, hand) {
  const fill = (/** @type {Close} */ close) => handActions(live, table, hand, close);
  (await sheet(t("table.whose"), fill))?.();
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand @param {Point} size */
function handMark(live, table, hand, size) {
  const quads = hand.cards.map((place) => inPixels(allCards(table)[place].corners, size));
  const [left, top, width, height] = around(quads.flat(), 0);
  const font = Math.max(...size) / 24;
  const name = isPile(table, hand) ? "" : [...nameOf(live, hand)].slice(0, 12).join("");
  const wide = font * (0.8 + 0.6 * name.length);
  const x = Math.min(Math.max(left + width / 2, wide / 2), size[0] - wide / 2);
  const y = top > font * 1.3 ? top - font * 0.65 : top + height + font * 0.65;
  const status = live.round.hands[hand.player ?? -1]?.status;
  const doubted = status === "doubtful" || status === "unsettled";
  const open = () =>
    callsOnPicture(live) && hand.player !== null
      ? live.call(hand.player, table.hands)
      : askAbout(live, table, hand);
  return h(
    "g",
    {
      class: [hand.player === null ? "ignored" : seatClass(hand.player), doubted && "unsure"],
      role: "button",
      tabindex: 0,
      "aria-label": `${nameOf(live, hand)}: ${cardsText(table, hand)}`,
      onclick: open,
      onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && open(),
    },
    h("rect.reach", { x: left, y: top, width, height }),
    quads.map((quad) => h("polygon", { points: quad.join(" ") })),
    name && [
      h("rect", { x: x - wide / 2, y: y - font * 0.65, width: wide, height: font * 1.3, rx: 9 }),
      h("text", { x, y, "font-size": font }, name),
    ],
  );
}

/** Said while the photo has more or fewer hands than there are players. @param {LiveRound} live */
function miscount(live) {
  const { table, hands } = live.round;
  if (!table || table.settled) return null;
  const found = table.hands.filter((hand) => !isPile(table, hand)).length;
  const players = hands.filter(({ content }) => !content.absent).length;
  const values = { hands: found, players };
  const oneIsOut = live.rules.hand.out_is_empty && found === players - 1;
  return (
    found !== players && !oneIsOut && h("p.doubt", null, noteText({ code: "hand_count", values }))
  );
}

/** @param {LiveRound} live @param {Table} table */
function controls(live, table) {
  const remove = () => live.discard("remove_table");
  if (table.photo.status === "waiting") return button("", remove, t("cancel"));
  const arrange = () => {
    arranging = arranging === table.photo.id ? "" : table.photo.id;
    redrawView();
  };
  const turn = () => live.seat(turned(table.hands));
  const calling = live.round.needs_caller && !live.missing.length;
  /** @param {string} name @param {string} key @param {() => unknown} action */
  const tool = (name, key, action) => iconButton(name, t(key), action, t(key));
  const change = tool("edit", "table.arrange", arrange);
  change.setAttribute("aria-pressed", String(!callsOnPicture(live)));
  return h(
    "div.toolbar",
    null,
    dealt(table) && tool("turn", "table.turn", turn),
    calling && change,
    iconButton("camera", `${t("retake")}: ${t("table")}`, () => shootTable(live), t("retake")),
    iconButton("trash", t("photo.remove"), remove, t("delete")),
  );
}

/** @param {LiveRound} live */
export function tablePanel(live) {
  const { table } = live.round;
  if (!table) return null;
  /** @param {Point} size */
  const marks = (size) => [
    table.hands.map((hand) => handMark(live, table, hand, size)),
    missedPlaces(table.photo, size),
  ];
  const read = table.photo.status !== "waiting";
  const drawn = read ? tablePicture(table, marks) : null;
  drawn?.firstElementChild?.setAttribute("role", "group");
  const empty = read && !table.hands.length;
  return h(
    "section.panel",
    { "aria-label": t("table") },
    drawn,
    empty
      ? h("p.doubt", null, t(table.photo.reading ? "note.no_cards" : "note.photo_failed"))
      : read && miscount(live),
    !table.settled && dealt(table) && !callsOnPicture(live) && h("p.soft", null, t("table.hint")),
    controls(live, table),
  );
}
