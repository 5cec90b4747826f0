// The photo of the whole table in a round, with each hand's name on it.

/** @import { Point, SeatedHand, Table } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { button, iconButton, iconToggle } from "../controls.js";
import { h } from "../dom.js";
import { useRedraw } from "../hooks.js";
import { noteText, t } from "../i18n.js";
import { boxAround, doubtRings, inPixels } from "../pictures.js";
import { seatClass } from "../seats.js";
import { shootTable } from "./photos.js";
import { allCards, askWhose, handText, ownerName, TablePicture, turned } from "./seating.js";

/**
 * What a tap on a hand does. While the round waits for its caller, a tap names them, and whoever
 * taps has then seen the names on the picture, so those count as checked.
 * @typedef {{namesCaller: boolean, toggle: () => void}} TapMode
 */

/** @param {Table} table @param {SeatedHand} hand */
const isPile = (table, hand) =>
  hand.player === null && Math.min(...hand.cards) >= (table.photo.reading?.cards.length ?? 0);

/** Some of its cards are somebody's. @param {Table} table */
export const dealt = (table) => table.hands.some(({ player }) => player !== null);

/** @param {LiveRound} live */
const waitsForCaller = ({ round, missing }) =>
  Boolean(round.table) && round.needs_caller && !missing.length;

/** The table photo whose hands are being rearranged. It outlasts a visit to one of them. @type {string | undefined} */
let rearranged;

/** @param {LiveRound} live @returns {TapMode} */
export function useTapMode(live) {
  const photo = live.round.table?.photo.id;
  const redraw = useRedraw();
  function toggle() {
    rearranged = rearranged === photo ? undefined : photo;
    redraw();
  }
  return {
    namesCaller: waitsForCaller(live) && rearranged !== photo,
    toggle,
  };
}

/** @param {LiveRound} live @param {Table} table @param {SeatedHand} hand @param {Point} size @param {TapMode} mode */
function handMark(live, table, hand, size, mode) {
  const quads = hand.cards.map((place) => inPixels(allCards(table)[place].corners, size));
  const [left, top, width, height] = boxAround(quads.flat(), 0);
  const font = Math.max(...size) / 24;
  const name = isPile(table, hand) ? "" : [...ownerName(live, hand)].slice(0, 12).join("");
  const wide = font * (0.8 + 0.6 * name.length);
  const x = Math.min(Math.max(left + width / 2, wide / 2), size[0] - wide / 2);
  const y = top > font * 1.3 ? top - font * 0.65 : top + height + font * 0.65;
  const status = live.round.hands[hand.player ?? -1]?.status;
  const doubted = status === "doubtful" || status === "unsettled";
  const open = () =>
    mode.namesCaller && hand.player !== null
      ? live.callByHand(hand.player)
      : askWhose(live, table, hand);
  return h(
    "g",
    {
      class: [hand.player === null ? "ignored" : seatClass(hand.player), doubted && "unsure"],
      role: "button",
      tabindex: 0,
      "aria-label": handText(live, table, hand),
      key: hand.cards.join(),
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

/** @param {LiveRound} live @param {Table} table @param {TapMode} mode */
function controls(live, table, mode) {
  const remove = () => live.discard("remove_table");
  if (table.photo.status === "waiting") return button("", remove, t("cancel"));
  const turn = () => live.seat(turned(table.hands));
  return h(
    "div.toolbar",
    null,
    dealt(table) && iconButton("turn", t("table.turn"), turn, t("table.turn")),
    waitsForCaller(live) && iconToggle("edit", t("table.arrange"), !mode.namesCaller, mode.toggle),
    iconButton("camera", `${t("retake")}: ${t("table")}`, () => shootTable(live), t("retake")),
    iconButton("trash", t("photo.remove"), remove, t("delete")),
  );
}

/** @param {LiveRound} live @param {TapMode} mode */
export function tablePanel(live, mode) {
  const { table } = live.round;
  if (!table) return null;
  /** @param {Point} size */
  const marks = (size) => [
    table.hands.map((hand) => handMark(live, table, hand, size, mode)),
    doubtRings(table.photo, size),
  ];
  const noHands = h(
    "p.doubt",
    null,
    t(table.photo.reading ? "note.no_cards" : "note.photo_failed"),
  );
  return h(
    "section.panel",
    { "aria-label": t("table") },
    table.photo.status !== "waiting" && [
      h(TablePicture, { table, marks }),
      table.hands.length ? miscount(live) : noHands,
    ],
    !table.settled &&
      dealt(table) && [
        h("p.doubt", null, t("table.guess")),
        !mode.namesCaller && h("p.soft", null, t("table.hint")),
      ],
    controls(live, table, mode),
  );
}
