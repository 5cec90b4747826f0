// Entering a round: every player's hand, the caller, and confirming.

/** @import { View } from "../shapes.js" */

import { button, checkbox, h, icon, redraw, toggle } from "../dom.js";
import { confirmed, frame, go, iconLink, sheet } from "../frame.js";
import { gameTitle, t } from "../i18n.js";
import { howScored } from "../rules.js";
import { objections } from "../sync/objections.js";
import { LiveRound } from "../sync/round.js";
import { undoOffer } from "../sync/undo.js";
import { callerButtons, callerQuestion } from "./callers.js";
import { nextStep } from "./next-step.js";
import { shootTable } from "./photos.js";
import { handRow } from "./rows.js";
import { tablePanel } from "./table.js";

/** For naming the caller early, or changing them. @param {LiveRound} live */
function callerPanel(live) {
  const { round, rules } = live;
  if (!rules.hand.needs_caller && !rules.hand.out_is_empty) return null;
  const caller = round.hands[round.caller ?? -1];
  /** @param {boolean} gone */
  const setGone = (gone) => live.setFact("set_dead_pile_gone", gone);
  return [
    h(
      "details.panel.caller",
      { "data-name": "caller" },
      h(
        "summary",
        null,
        callerQuestion(rules),
        round.called && h("span.soft", null, ` ${caller?.player ?? t("nobody")}`),
      ),
      callerButtons(live),
    ),
    caller?.content.dead_pile === "not_taken" &&
      h("section.panel", null, checkbox(t("dead_pile.gone"), round.dead_pile_gone, setGone)),
  ];
}

/** @param {LiveRound} live */
async function swap(live) {
  const { hands } = live.round;
  if (hands.length === 2) return live.swap(0, 1);
  /** @type {number | undefined} */
  let first;
  const second = await sheet(t("swap.ask"), (/** @type {(place: number) => void} */ close) => {
    const body = h("div.wrap.even", null);
    /** @param {number} place */
    const choose = (place) => () => {
      if (first !== undefined && first !== place) return close(place);
      first = first === place ? undefined : place;
      draw();
    };
    const draw = () =>
      redraw(
        body,
        hands.map(({ player }, place) => toggle(first === place, choose(place), player)),
      );
    draw();
    return body;
  });
  return first !== undefined && second !== undefined && live.swap(first, second);
}

/** @param {LiveRound} live */
function more(live) {
  const { round, rules } = live;
  const begun = round.confirmed || round.table || live.missing.length < round.hands.length;
  const remove = async () => {
    if (!(await confirmed(t("round.delete.ask", round), t("delete"), ""))) return;
    live.discard("delete_round");
    location.replace(`#${live.home}`);
  };
  /** @param {boolean} doubled */
  const double = (doubled) => live.setFact("set_doubled", doubled);
  return h(
    "details.panel",
    { open: round.doubled },
    h("summary", null, t("round.more")),
    h(
      "div.stack",
      null,
      rules.hand.doubling && checkbox(t("round.doubled"), round.doubled, double),
      rules.deck &&
        !rules.hand.side && [
          button("", () => shootTable(live), icon("camera"), t("table.shoot")),
          button("", () => shootTable(live, true), icon("gallery"), t("table.gallery")),
        ],
      begun && button("", () => swap(live), t("swap")),
      begun && button(".danger", remove, t("round.delete")),
    ),
  );
}

/** @param {LiveRound} live @param {boolean} counted */
function screen(live, counted) {
  const { round, game } = live;
  const confirming = live.waiting.some(({ operations }) => operations[0].kind === "confirm");
  const ended = !round.confirmed && !confirming && game.score.finished;
  const handPaths = round.hands.map((_, player) => `${live.handPath(player)}/`);
  const ofNoHand = live.waiting.filter(({ target }) =>
    handPaths.every((path) => !`${target}/`.startsWith(path)),
  );
  return frame(
    {
      title: t("round", round),
      subtitle: game.name || gameTitle(game.rules),
      back: live.home,
      action: iconLink("sheet", t("sheet"), live.home, null),
      footer:
        counted || ended ? button(".primary", () => go(live.home), t("sheet")) : nextStep(live),
    },
    ended && h("p.doubt", { role: "alert" }, t("note.game_ended")),
    objections(ofNoHand),
    undoOffer(live.path),
    round.edited && [
      h("p.doubt", null, t("round.edited")),
      button("", () => live.discard("revert"), t("round.revert")),
    ],
    tablePanel(live),
    h(
      "div.panel.hands",
      null,
      round.hands.map((hand, player) => handRow(live, hand, player)),
    ),
    callerPanel(live),
    more(live),
    howScored(live.rules, undefined, game.play_on),
  );
}

/** @param {View} view @param {string} gameId @param {string} roundId */
export function roundView(view, gameId, roundId) {
  /** @type {boolean | undefined} */
  let counted;
  return LiveRound.open(view, gameId, roundId, (live) => {
    const wasOpen = counted === false;
    counted = live.round.confirmed && !live.round.edited && !live.waiting.length;
    if (wasOpen && counted)
      go(live.home); // confirmed here or on another phone
    else view.draw(screen(live, counted));
  });
}
