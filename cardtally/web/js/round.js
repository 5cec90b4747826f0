// Entering a round: every player's hand, the caller, and confirming.

import { send } from "./api.js";
import { card } from "./cards.js";
import { button, checkbox, h, icon, iconButton, toast, toggle } from "./dom.js";
import { confirmed, frame, go, iconLink } from "./frame.js";
import { busy, deadPile, isUnsure, layout, shootButtons, uploadStates } from "./hand.js";
import { noteText, placedNote, reasonText, signed, t } from "./i18n.js";
import { LiveRound } from "./live.js";
import { howScored } from "./rules.js";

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

function handPanel(live, hand, player) {
  const { content, status } = hand;
  const review = `${live.here}/hand/${player}`;
  const sending = uploadStates(live, player);
  const side = live.rules.game === "buraco" && content.sum === null;
  const blank = status === "missing" && !sending.length;
  const value = hand.points ?? hand.value;
  const reasons = hand.reasons.filter((reason) => reason.code !== "hand");
  const others = [
    iconLink("cards", `${t("tap_in")}: ${hand.player}`, review, t("cards")),
    iconButton("sum", `${t("sum.type")}: ${hand.player}`, () => live.typeSum(player), t("sum")),
  ];
  const summary = h(
    "a.link",
    { href: `#${review}` },
    h("h2", null, hand.player, value !== null && h("span.number", null, signed(value))),
    content.sum === null && status !== "missing" && miniCards(hand, live.rules.deck),
    reasons.length > 0 && h("p.soft.names", null, reasonText(reasons)),
    status !== "missing" &&
      hand.problem &&
      hand.problem.code !== "dead_pile_missing" &&
      h("p.doubt", null, `${noteText(hand.problem)} – ${t("check")}`),
  );
  return h(
    "section.panel.hand",
    { class: [status], "aria-label": hand.player },
    summary,
    sending,
    status === "reading" && busy(t("reading")),
    side && [
      h("div.row", null, shootButtons(live, player, "table", t("melds")), others[0]),
      h("div.row", null, shootButtons(live, player, "hand", t("left_in_hand")), others[1]),
      status !== "missing" && deadPile(live, player),
    ],
    !side && blank && h("div.row", null, shootButtons(live, player, "table", t("photo")), others),
  );
}

function callerChoice(live) {
  const { round, game } = live;
  const option = (caller, name) =>
    toggle(
      round.called && round.caller === caller,
      () => live.change("PATCH", "", { caller }),
      name,
    );
  return [
    h("h2", null, t(`caller.${live.rules.game}`)),
    h(
      "div.wrap.callers",
      null,
      game.players.map((name, place) => option(place, name)),
      option(null, t("nobody")),
    ),
  ];
}

function callerPanel(live) {
  const { round } = live;
  const withoutPile = round.hands[round.caller]?.content.dead_pile === "not_taken";
  const setGone = (gone) => live.change("PATCH", "", { dead_pile_gone: gone });
  return h(
    "section.panel",
    null,
    callerChoice(live),
    withoutPile && checkbox(t("dead_pile.gone"), round.dead_pile_gone, setGone),
  );
}

/** With every hand in, the question moves down to the thumb. A Buraco side may have more photos to come. */
const callerIsNext = ({ round, rules }) =>
  !round.called &&
  rules.game !== "buraco" &&
  round.hands.every((hand) => ["reading", "ready"].includes(hand.status));

/** The one big button always does what comes next. */
function nextStep(live) {
  const { hands, called } = live.round;
  const waiting = (text) =>
    h("button.button.primary", { type: "button", "aria-disabled": "true" }, text);
  if (callerIsNext(live)) return h("div.stack.grow", null, callerChoice(live));
  const untouched = hands.findIndex(
    (hand, player) => hand.status === "missing" && !live.uploadsOf(player).length,
  );
  if (untouched >= 0)
    return button(
      ".primary",
      () => live.shoot(untouched),
      icon("camera"),
      t("shoot", { player: hands[untouched].player }),
    );
  const toCaller = () => document.querySelector(".callers button").focus();
  if (!called && live.rules.game === "buraco")
    return button(".primary", toCaller, t("caller.buraco"));
  const open = hands.findIndex((hand) => ["doubtful", "unsettled"].includes(hand.status));
  if (open >= 0)
    return button(
      ".primary",
      () => go(`${live.here}/hand/${open}`),
      t("check.hand", { player: hands[open].player }),
    );
  const uploading = hands.flatMap((_, player) => live.uploadsOf(player));
  if (uploading.some((upload) => upload.refusal)) return waiting(t("upload.settle"));
  if (uploading.length || !live.round.ready) return waiting(t("reading"));
  return button(
    ".primary",
    () =>
      live.confirm().then(
        () => go(live.home),
        (error) => toast(error.status === 409 ? t("conflict.round") : error.message),
      ),
    t("confirm"),
  );
}

async function remove(live) {
  if (await confirmed(t("round.delete.ask", { number: live.round.number }), t("delete"))) {
    await send("DELETE", live.path);
    go(live.home);
  }
}

export async function roundView(view, gameId, roundId) {
  const live = await LiveRound.open(view, gameId, roundId);
  const wasOpen = !live.round.confirmed;
  live.changed = () => {
    const { round } = live;
    const sending = round.hands.some((_, player) => live.uploadsOf(player).length);
    if (wasOpen && round.confirmed && !round.edited && !sending) return go(live.home); // confirmed on another phone
    const counted = round.confirmed && !round.edited;
    view.draw(
      frame(
        {
          title: t("round", { number: round.number }),
          subtitle: t(`preset.${live.rules.name}`),
          back: live.home,
          action: iconLink("sheet", t("sheet"), live.home),
          footer: counted ? button(".primary", () => go(live.home), t("sheet")) : nextStep(live),
        },
        round.edited && [
          h("p.doubt", null, t("round.edited")),
          button("", () => live.change("POST", "/revert"), t("round.revert")),
        ],
        round.hands.map((hand, player) => handPanel(live, hand, player)),
        !callerIsNext(live) && callerPanel(live),
        round.notes.map((note) => h("p.doubt.names", null, placedNote(note))),
        howScored(live.rules),
        (round.confirmed || round.hands.some((hand) => hand.status !== "missing")) &&
          button(".danger", () => remove(live), t("round.delete")),
      ),
    );
  };
  live.changed();
}
