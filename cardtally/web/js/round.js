// Entering a round: every player's hand, the caller, and confirming.

import { card } from "./cards.js";
import { button, checkbox, h, icon, iconButton, toggle } from "./dom.js";
import { confirmed, frame, go, iconLink } from "./frame.js";
import {
  deadPile,
  hasCards,
  isUnsure,
  layout,
  needsRetake,
  progress,
  shootButtons,
} from "./hand.js";
import { noteText, placedNote, reasonText, signed, t } from "./i18n.js";
import { LiveRound } from "./live.js";
import { objections } from "./objections.js";
import { changesTo } from "./outbox.js";
import { howScored } from "./rules.js";
import { tablePanel } from "./table.js";
import { undoOffer } from "./undo.js";

function miniCards(hand, deck) {
  const { groups, loose } = layout(hand.content);
  const small = (place) => {
    const entry = hand.content.entries[place];
    return card(entry.label, deck, {
      unsure: isUnsure(hand, entry),
      struck: hand.struck.includes(place),
    });
  };
  return h(
    "div.mini",
    null,
    [...groups.map(([, places]) => places), loose].map((places) =>
      h("span", null, places.map(small)),
    ),
  );
}

/** A doubt about the deck explains why its cards are unread. */
function doubtsOf({ status, problem, doubts, warnings }) {
  const explained = problem?.code === "unsettled_card" && doubts.length > 0;
  const blocking = status === "missing" ? [] : [!explained && problem, ...doubts].filter(Boolean);
  return [...new Set([...blocking, ...warnings].map(noteText))];
}

function handPanel(live, hand, player) {
  const { content, status } = hand;
  const review = `${live.here}/hand/${player}`;
  const side = live.rules.hand.side && hasCards(content);
  const blank = status === "missing" && !content.entries.length;
  const value = hand.points ?? hand.value;
  const reasons = hand.reasons.filter((reason) => reason.code !== "hand");
  const others = [
    iconLink("cards", `${t("tap_in")}: ${hand.player}`, review, t("cards")),
    iconButton("sum", `${t("sum.type")}: ${hand.player}`, () => live.typeSum(player), t("sum")),
  ];
  const summary = h(
    "a.link",
    { href: `#${review}` },
    h(
      "h2",
      null,
      hand.player,
      value !== null && !content.absent && h("span.number", null, signed(value)),
    ),
    hasCards(content) && !blank && miniCards(hand, live.rules.deck),
    reasons.length > 0 && h("p.soft.names", null, reasonText(reasons)),
    doubtsOf(hand).map((text) => h("p.doubt", null, text)),
  );
  const retype = iconButton("edit", `${t("sum.type")}: ${hand.player}`, () => live.typeSum(player));
  return h(
    "section.panel.hand",
    { class: [status], "aria-label": hand.player },
    h("div.row", null, summary, !hasCards(content) && retype),
    progress(hand),
    objections(changesTo(live.handPath(player))),
    undoOffer(live.handPath(player)),
    side && [
      h("div.row", null, shootButtons(live, player, "table", t("melds")), others[0]),
      h("div.row", null, shootButtons(live, player, "hand", t("left_in_hand")), others[1]),
      !blank && deadPile(live, player),
    ],
    !side &&
      (blank || needsRetake(hand)) &&
      h(
        "div.row",
        null,
        shootButtons(live, player, "table", t(blank ? "photo" : "retake")),
        others,
      ),
  );
}

export function callerButtons(live, then) {
  const { round, game } = live;
  const option = (caller, name) =>
    toggle(
      round.called && round.caller === caller,
      () => {
        live.change({ caller });
        then?.();
      },
      name,
    );
  return [
    h(
      "h2",
      null,
      then && `${t("round", { number: round.number })}: `,
      t(`caller.${live.rules.game}`),
    ),
    h(
      "div.wrap.callers",
      null,
      game.players.map((name, place) => !round.hands[place]?.content.absent && option(place, name)),
      option(null, t("nobody")),
    ),
  ];
}

function callerPanel(live) {
  const { round } = live;
  const withoutPile = round.hands[round.caller]?.content.dead_pile === "not_taken";
  const setGone = (gone) => live.change({ dead_pile_gone: gone });
  return h(
    "section.panel",
    null,
    callerButtons(live),
    withoutPile && checkbox(t("dead_pile.gone"), round.dead_pile_gone, setGone),
  );
}

const namesUnsure = ({ table }) => table?.hands.length > 0 && !table.settled;

/** With every hand in, the question moves down to the thumb. A side may have more photos to come. */
const callerIsNext = ({ round, rules }) =>
  round.needs_caller &&
  !rules.hand.side &&
  !namesUnsure(round) &&
  round.hands.every((hand) => ["saving", "sending", "reading", "ready"].includes(hand.status));

function shootNext(live, player) {
  const { round, rules } = live;
  const text = t(rules.hand.side ? "shoot.table" : "shoot", { player: round.hands[player].player });
  const fresh = round.hands.every((hand) => hand.status === "missing" || hand.content.absent);
  return [
    fresh && !rules.hand.side && button(".tinted", () => live.shootTable(), t("table")),
    button(".primary", () => live.shoot(player), icon("camera"), text),
  ];
}

/** Whatever the rules find odd stands right above the button. */
function confirmStep(live, round) {
  const notes = round.notes.map((note) => h("p.doubt.names", null, placedNote(note)));
  const confirm = button(".primary", () => live.confirm(round), t("confirm"));
  return h(
    "div.stack.grow",
    null,
    notes.length > 0 && h("div.stack.warnings", null, notes),
    confirm,
  );
}

/** The one big button always does what comes next. */
function nextStep(live) {
  const { round, rules } = live;
  const { hands } = round;
  const waiting = (text) =>
    h("button.button.primary", { type: "button", "aria-disabled": "true" }, text);
  const step = (text, action) => button(".primary", action, text);
  if (namesUnsure(round)) return step(t("table.right"), () => live.seat(round.table.hands, true));
  if (callerIsNext(live)) return h("div.stack.grow", null, callerButtons(live));
  if (live.unshot.length) return shootNext(live, live.unshot[0]);
  const toCaller = () => document.querySelector(".callers button").focus();
  if (round.needs_caller && rules.hand.side) return step(t(`caller.${rules.game}`), toCaller);
  const open = hands.findIndex((hand) =>
    ["doubtful", "unsettled", "entering"].includes(hand.status),
  );
  const name = open >= 0 && { player: hands[open].player };
  if (name && needsRetake(hands[open]) && !rules.hand.side)
    return step(t("retake.hand", name), () => live.shoot(open));
  if (name) return step(t("check.hand", name), () => go(`${live.here}/hand/${open}`));
  if (live.waiting.some((change) => change.refusal))
    return step(t("outbox.settle"), () => document.querySelector("[role=alert] button").focus());
  if (!round.ready) return waiting(t(live.waiting.length ? "saving" : "reading"));
  return confirmStep(live, round);
}

async function remove(live) {
  if (!(await confirmed(t("round.delete.ask", { number: live.round.number }), t("delete")))) return;
  live.remove();
  location.replace(`#${live.home}`);
}

export function roundView(view, gameId, roundId) {
  let counted;
  return LiveRound.open(view, gameId, roundId, (live) => {
    const { round } = live;
    const confirming = live.waiting.some(({ path }) => path.endsWith("/confirm"));
    const wasOpen = counted === false;
    counted = round.confirmed && !round.edited && !live.waiting.length;
    if (wasOpen && counted) return go(live.home); // confirmed here or on another phone
    const begun =
      round.confirmed || round.table || round.hands.some((hand) => hand.status !== "missing");
    const ended = !round.confirmed && !confirming && live.game.score.finished;
    const fromGallery = iconButton(
      "gallery",
      `${t("gallery")}: ${t("table")}`,
      () => live.shootTable(true),
      t("gallery.short"),
    );
    view.draw(
      frame(
        {
          title: t("round", { number: round.number }),
          subtitle: live.game.name || t(`preset.${live.rules.name}`),
          back: live.home,
          action: iconLink("sheet", t("sheet"), live.home),
          footer:
            counted || ended ? button(".primary", () => go(live.home), t("sheet")) : nextStep(live),
        },
        ended && h("p.doubt", { role: "alert" }, t("note.game_ended")),
        objections(live.waiting.filter(({ target }) => !target.includes("/hands/"))),
        undoOffer(live.path),
        round.edited && [
          h("p.doubt", null, t("round.edited")),
          button("", () => live.revert(), t("round.revert")),
        ],
        tablePanel(live),
        round.hands.map((hand, player) => handPanel(live, hand, player)),
        !callerIsNext(live) && callerPanel(live),
        !live.rules.hand.side &&
          h(
            "div.row",
            null,
            button(".grow", () => live.shootTable(), icon("camera"), t("table.shoot")),
            fromGallery,
          ),
        howScored(live.rules, undefined, live.game.play_on),
        begun && button(".danger", () => remove(live), t("round.delete")),
      ),
    );
  });
}
