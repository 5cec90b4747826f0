// One row for each player: their colour, their total so far, and their hand.

/** @import { ShownHand } from "../sync/foresight.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { card } from "../cards.js";
import { busy, button, icon, labelledButton } from "../controls.js";
import { h } from "../dom.js";
import { countFields, tallyButton } from "../editor/counts.js";
import { deadPile } from "../editor/dead-pile.js";
import { hasCards, isUnsure, layout } from "../hand.js";
import { givenInParts, hasMelds, holderOf } from "../hand-kind.js";
import { noteText, reasonText, signed, t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { objections } from "../sync/objections.js";
import { changesTo } from "../sync/outbox.js";
import { undoOffer } from "../sync/undo.js";
import { editableHand } from "./hand-screen.js";
import { typeSums } from "./keypad.js";
import { shootHand } from "./photos.js";

/** Melds have too many cards for a row, so of those only the doubtful ones are shown. @param {ShownHand} hand @param {import("../shapes.js").Rules} rules */
function miniCards(hand, rules) {
  const { groups, loose } = layout(hand.content);
  /** @param {number} place */
  const small = (place) => {
    const entry = hand.content.entries[place];
    const marks = { unsure: isUnsure(hand, place), struck: hand.struck.includes(place) };
    return card(entry.label, rules.deck, marks);
  };
  const grouped = groups.map(([, places]) => places);
  const unsure = grouped.flat().filter((place) => isUnsure(hand, place));
  const sets = [...(hasMelds(rules) ? [unsure] : grouped), loose];
  if (!sets.flat().length) return null;
  return h(
    "span.mini",
    null,
    sets.map((places) => h("span", null, places.map(small))),
  );
}

/** A doubt about the deck explains why its cards are unread. @param {ShownHand} hand */
function doubtsOf({ status, problem, doubts, warnings }) {
  const explained = problem?.code === "unsettled_card" && doubts.length > 0;
  const blocking =
    status === "missing" ? [] : [...(problem && !explained ? [problem] : []), ...doubts];
  return [...new Set([...blocking, ...warnings].map(noteText))];
}

/** Before this round. @param {LiveRound} live @param {string} name */
const totalSoFar = ({ game, round }, name) =>
  game.score.rounds.slice(0, round.number - 1).at(-1)?.totals[name] ?? game.start[name] ?? 0;

/** @param {LiveRound} live @param {ShownHand} hand @param {number} player @param {boolean} opensKeypad */
function summary(live, hand, player, opensKeypad) {
  const { content, player: name } = hand;
  const value = content.absent ? "–" : (hand.points ?? hand.value);
  const reasons = hand.reasons.filter(({ code }) => !["hand", "typed"].includes(code));
  const called = live.round.caller === player;
  return [
    h(
      "span.row",
      null,
      seatMark(player),
      h(
        "span.grow",
        null,
        h("b.name", null, name),
        called && h("span.called", { role: "img", "aria-label": t("caller") }, " ★"),
        h("small", null, t("total.so_far", { total: totalSoFar(live, name) })),
      ),
      h(
        "span.points-box",
        { class: [opensKeypad && "typable"] },
        value === null
          ? [icon(opensKeypad ? "keypad" : "edit"), opensKeypad && t("sum.type_short")]
          : h("span.number", null, signed(value)),
      ),
    ),
    hasCards(content) && miniCards(hand, live.rules),
    reasons.length > 0 && h("span.soft.names", null, reasonText(reasons)),
    doubtsOf(hand).map((text) => h("span.doubt", null, text)),
  ];
}

/** @param {LiveRound} live @param {ShownHand} hand @param {number} player */
function partControls(live, hand, player) {
  const editable = editableHand(live, player);
  /** @param {import("../shapes.js").Role} role */
  function photo(role) {
    const holder = holderOf(editable.people, role);
    const text = t(role === "table" ? "melds" : "left_in_hand");
    const label = `${text}: ${holder ?? hand.player}`;
    const shoot = () => shootHand(live, player, { role });
    return labelledButton(".tinted", label, shoot, icon("camera"), holder ?? text);
  }
  const type = labelledButton(
    "",
    `${t("sum.type")}: ${hand.player}`,
    () => typeSums(live, player, true),
    t("sum"),
  );
  const blank = hand.status === "missing";
  return h("div.wrap.even", null, hand.parts.map(photo), blank && [type, tallyButton(editable)]);
}

/** A tap opens the cards, or else the keypad. @param {LiveRound} live @param {ShownHand} hand @param {number} player */
export function handRow(live, hand, player) {
  const { content, status, photos } = hand;
  const inParts = givenInParts(hand) && hasCards(content);
  const editable = editableHand(live, player);
  const asksDeadPile = live.rules.hand.dead_pile && (inParts || content.tally);
  const shown = photos.length > 0 || content.entries.length > 0 || content.empty;
  const typed = {
    type: "button",
    "aria-label": `${t("sum.type")}: ${hand.player}`,
    onclick: () => typeSums(live, player, true),
  };
  const unread = photos.find((photo) => photo.status === "waiting");
  const path = live.handPath(player);
  return h(
    "section.hand",
    { key: hand.player, class: [status], "aria-label": hand.player },
    inParts || content.tally || (hasCards(content) && shown)
      ? h("a.link", { href: `#${live.here}/hand/${player}` }, summary(live, hand, player, false))
      : h("button.link", typed, summary(live, hand, player, true)),
    ["sending", "reading"].includes(status) &&
      h(
        "div.row",
        null,
        h("div.grow", null, busy(t(status))),
        unread && button("", () => live.removePhoto(player, unread.id), t("cancel")),
      ),
    objections(changesTo(path)),
    undoOffer(path),
    inParts && partControls(live, hand, player),
    status !== "missing" && [countFields(editable), asksDeadPile && deadPile(editable)],
  );
}
