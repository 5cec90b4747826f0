// Entering a round: every player's hand, the caller, and confirming.

import { button, checkbox, icon, iconLink, toggle } from "../controls.js";
import { confirmed, dialog } from "../dialog.js";
import { h } from "../dom.js";
import { frame, go } from "../frame.js";
import { takesTablePhotos } from "../hand-kind.js";
import { useAnswers, useLayoutEffect, useRef, useSelection } from "../hooks.js";
import { gameTitle, placedNote, t } from "../i18n.js";
import { howScored } from "../rules.js";
import { objections } from "../sync/objections.js";
import { LiveRound } from "../sync/round.js";
import { undoOffer } from "../sync/undo.js";
import { callerButtons, callerQuestion } from "./callers.js";
import { nextStep } from "./next-step.js";
import { shootTable } from "./photos.js";
import { handRow } from "./rows.js";
import { tablePanel, useTapMode } from "./table.js";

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
      null,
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

/** @param {{names: string[], close: import("../dialog.js").Close<number[]>}} props */
function ChooseTwo({ names, close }) {
  const [[first], pick] = useSelection();
  /** @param {number} place */
  const choose = (place) =>
    first === undefined || first === place ? pick(place) : close([first, place]);
  return h(
    "div.wrap.even",
    null,
    names.map((name, place) => toggle(first === place, () => choose(place), name)),
  );
}

/** @param {LiveRound} live */
async function swap(live) {
  const names = live.round.hands.map(({ player }) => player);
  if (names.length === 2) return live.swap(0, 1);
  /** @type {number[] | undefined} */
  const two = await dialog(t("swap.ask"), (close) => h(ChooseTwo, { names, close }));
  if (two) live.swap(two[0], two[1]);
}

/** @param {{live: LiveRound}} props */
function More({ live }) {
  const { round, rules } = live;
  // It opens to show a doubled round, and only the user closes it.
  const wasDoubled = useRef(false);
  wasDoubled.current ||= round.doubled;
  const begun = round.confirmed || round.table || live.missing.length < round.hands.length;
  const remove = async () => {
    if (!(await confirmed(t("round.delete.ask", round), t("delete")))) return;
    live.discard("delete_round");
    location.replace(`#${live.home}`);
  };
  /** @param {boolean} doubled */
  const double = (doubled) => live.setFact("set_doubled", doubled);
  return h(
    "details.panel",
    { open: wasDoubled.current },
    h("summary", null, t("round.more")),
    h(
      "div.stack",
      null,
      rules.hand.doubling && checkbox(t("round.doubled"), round.doubled, double),
      rules.deck &&
        takesTablePhotos(live.game) && [
          button("", () => shootTable(live), icon("camera"), t("table.shoot")),
          button("", () => shootTable(live, true), icon("gallery"), t("table.gallery")),
        ],
      begun && button("", () => swap(live), t("swap")),
      begun && button(".danger", remove, t("round.delete")),
    ),
  );
}

/** @param {{live: LiveRound}} props */
function RoundScreen({ live }) {
  useAnswers(...live.paths);
  const tapMode = useTapMode(live);
  const { round, game } = live;
  const counted = round.confirmed && !round.edited && !live.waiting.length;
  const wasOpen = useRef(false);
  useLayoutEffect(() => {
    if (counted && wasOpen.current) go(live.home); // confirmed here or on another phone
    wasOpen.current = !counted;
  }, [counted]);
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
      action: iconLink("sheet", t("sheet"), live.home),
      footer:
        counted || ended
          ? button(".primary", () => go(live.home), t("sheet"))
          : nextStep(live, tapMode),
    },
    ended && h("p.doubt", { role: "alert" }, t("note.game_ended")),
    objections(ofNoHand),
    undoOffer(live.path),
    round.edited && [
      h("p.doubt", null, t("round.edited")),
      button("", () => live.discard("revert"), t("round.revert")),
    ],
    game.open_round === round.id &&
      game.round_notes.length > 0 &&
      h("p.soft.names", null, game.round_notes.map(placedNote).join(" · ")),
    tablePanel(live, tapMode),
    h(
      "div.panel.hands",
      null,
      round.hands.map((hand, player) => handRow(live, hand, player)),
    ),
    callerPanel(live),
    h(More, { live }),
    howScored(live.rules, undefined, game.play_on),
  );
}

/** @param {string} game @param {string} round */
export const openRound = async (game, round) =>
  h(RoundScreen, { live: await LiveRound.load(game, round) });
