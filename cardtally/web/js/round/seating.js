// The hands in a photo of the whole table, and the dialogs that say whose each is.

/** @import { Close } from "../dialog.js" */
/** @import { Card, Children, Point, SeatedHand, Table } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { card } from "../cards.js";
import { button, toggle } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { go } from "../frame.js";
import { useSelection } from "../hooks.js";
import { cardText, t } from "../i18n.js";
import { boxAround, inPixels, storedPhoto, svgImage, usePicture } from "../pictures.js";
import { shootHand } from "./photos.js";

/** @param {Table} table @returns {Card[]} */
export const allCards = ({ photo: { reading } }) =>
  reading ? [...reading.cards, ...reading.ignored] : [];

/** @param {LiveRound} live @param {SeatedHand} hand */
export const ownerName = (live, hand) => live.game.players[hand.player ?? -1] ?? t("table.nobodys");

/** Its owner and its cards. @param {LiveRound} live @param {Table} table @param {SeatedHand} hand */
export function handText(live, table, hand) {
  const cards = hand.cards.map((place) => cardText(allCards(table)[place].label));
  return `${ownerName(live, hand)}: ${cards.join(" ")}`;
}

/** Each name moves on to the next hand, clockwise. @param {SeatedHand[]} hands */
export function turned(hands) {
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

/** @param {{table: Table, marks?: (size: Point) => Children, closeOn?: SeatedHand}} props */
export function TablePicture({ table, marks, closeOn }) {
  const picture = usePicture(table.photo, storedPhoto);
  if (!picture) return null;
  const { size } = picture;
  const points = closeOn?.cards.flatMap((place) => inPixels(allCards(table)[place].corners, size));
  const box = points ? boxAround(points, Math.max(...size) / 50) : [0, 0, ...size];
  const attributes = {
    viewBox: box.join(" "),
    width: 4000,
    role: closeOn ? "img" : "group",
    "aria-label": t("table"),
  };
  return h("figure.photo", null, h("svg", attributes, svgImage(picture), marks?.(size)));
}

/** @param {{table: Table, hand: SeatedHand, deck: string | null, close: Close<number[]>}} props */
function SplitHand({ table, hand, deck, close }) {
  const [chosen, pick] = useSelection();
  const cards = allCards(table);
  /** @param {Point} size */
  const marks = (size) =>
    hand.cards.map((place) =>
      h(
        "g",
        { class: [chosen.includes(place) && "chosen"], onclick: () => pick(place) },
        h("polygon", { points: inPixels(cards[place].corners, size).join(" ") }),
      ),
    );
  const buttons = hand.cards.map((place) =>
    card(cards[place].label, deck, { pressed: chosen.includes(place), onclick: () => pick(place) }),
  );
  return [
    h(TablePicture, { table, marks, closeOn: hand }),
    h("div.cards", null, buttons),
    button(".primary", () => close(chosen), t("table.split")),
  ];
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand */
async function split(live, table, hand) {
  /** @type {number[] | undefined} */
  const chosen = await dialog(t("table.split.ask"), (close) =>
    h(SplitHand, { table, hand, deck: live.rules.deck, close }),
  );
  if (!chosen?.length || chosen.length === hand.cards.length) return;
  const player = live.missing.find((free) => table.hands.every((each) => each.player !== free));
  const parts = [
    { ...hand, cards: hand.cards.filter((place) => !chosen.includes(place)) },
    { cards: chosen, player: player ?? null },
  ];
  live.seat(table.hands.flatMap((each) => (each === hand ? parts : [each])));
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand @param {Close<() => unknown>} close */
function handActions(live, table, hand, close) {
  const { hands } = table;
  const { player } = hand;
  /** @param {string} text @param {() => unknown} then */
  const action = (text, then) => button("", () => close(then), text);
  /** @param {string} name @param {number | null} owner */
  const giveTo = (name, owner) =>
    toggle(owner === player, () => close(() => live.seat(givenTo(hands, hand, owner))), name);
  const others = hands.filter((other) => other !== hand);
  return [
    h(TablePicture, { table, closeOn: hand }),
    h("div.wrap", null, live.game.players.map(giveTo), giveTo(t("table.nobodys"), null)),
    h(
      "div.wrap",
      null,
      player !== null && [
        action(t("table.mend"), () => go(`${live.here}/hand/${player}`)),
        action(t("retake"), () => shootHand(live, player)),
      ],
      hand.cards.length > 1 && action(t("table.split"), () => split(live, table, hand)),
    ),
    others.length > 0 && h("h3", null, t("table.join")),
    others.map((other) =>
      action(handText(live, table, other), () => live.seat(joined(hands, hand, other))),
    ),
  ];
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand */
export async function askWhose(live, table, hand) {
  /** @type {(() => unknown) | undefined} */
  const then = await dialog(t("table.whose"), (close) => handActions(live, table, hand, close));
  then?.();
}
