// The score sheet.

/** @import { Game, Rules } from "../shapes.js" */

import { hasViewfinder } from "../camera/shooting.js";
import { busy, button, icon, iconButton, iconLink } from "../controls.js";
import { h, keyed } from "../dom.js";
import { download } from "../files.js";
import { frame, go } from "../frame.js";
import { takesTablePhotos } from "../hand-kind.js";
import { freePhotos } from "../home/more.js";
import { useAnswers } from "../hooks.js";
import { dateText, gameTitle, language, placedNote, t } from "../i18n.js";
import { typeSums } from "../round/keypad.js";
import { shootHand } from "../round/photos.js";
import { howScored, valuesOf } from "../rules.js";
import { described } from "../setup/options.js";
import { answerTo, ask } from "../sync/answers.js";
import { objections } from "../sync/objections.js";
import { changesTo } from "../sync/outbox.js";
import { LiveRound } from "../sync/round.js";
import { undoOffer } from "../sync/undo.js";
import { playAgain } from "./again.js";
import { uncalledRounds } from "./callers.js";
import { chart } from "./chart.js";
import { endButtons, playOnButton, result } from "./ending.js";
import { places, RoundsTable } from "./scores.js";
import { share } from "./share.js";

/** @param {Game["waiting"][number]} round */
export const waitingText = ({ number, cause }) =>
  t("round.waits", { number, cause: cause ? placedNote(cause) : t("round.unconfirmed") });

/** @param {Game} game */
function tools(game) {
  /** @param {string} kind */
  const file = (kind, query = "") =>
    button("", () => download(`/games/${game.id}/export.${kind}${query}`), t(`export.${kind}`));
  return h(
    "details.panel.screen",
    null,
    h("summary", null, t("more")),
    h(
      "div.wrap.even",
      null,
      button("", () => print(), t("print")),
      h("a.button", { href: `#/game/${game.id}/blank` }, t("print.blank")),
      file("json"),
      file("csv", `?language=${language}`),
      button(".danger", () => freePhotos(game.id), t("photos.free")),
      endButtons(game),
    ),
  );
}

/** A fresh round opens straight on the camera or the keypad. @param {Game} game */
function nextStep(game) {
  if (game.score.finished || !game.open_round) {
    return keyed(
      "finished",
      playOnButton(game),
      button(".primary", () => playAgain(game), t("rematch")),
    );
  }
  const live = new LiveRound(game.id, game.open_round);
  const number = game.rounds.findIndex(({ id }) => id === live.id) + 1;
  const fresh =
    answerTo(live.path) && !game.waiting.some(({ id }) => id === live.id) && !live.waiting.length;
  const { deck, hand } = game.rules;
  function type() {
    go(live.here);
    if (fresh) addEventListener("hashchange", () => typeSums(live, 0, true), { once: true });
  }
  const scans = fresh && hasViewfinder() && takesTablePhotos(game) && !hand.out_is_empty;
  const scan = () => (scans ? shootHand(live, 0) : go(live.here));
  return [
    fresh && deck && iconButton("keypad", t("sum.type_all"), type, t("sum.type_short")),
    button(".primary", deck ? scan : type, deck && icon("camera"), t("round.enter", { number })),
  ];
}

/** Whatever this phone or any other has entered that does not count yet. @param {Game} game */
function uncounted(game) {
  /** @param {string} path @param {string} text */
  const link = (path, text) =>
    h("a.doubt.names", { key: path, href: `#/game/${game.id}/${path}` }, text);
  const changes = changesTo(`/games/${game.id}`);
  const ofRounds = game.rounds.map(({ id }) => changesTo(`/games/${game.id}/rounds/${id}`));
  const refused = game.rounds[ofRounds.findIndex((some) => some.some(({ refusal }) => refusal))];
  const uncalled = uncalledRounds(game).length > 1 ? uncalledRounds(game) : [];
  return [
    objections(changes.filter((change) => !ofRounds.flat().includes(change))),
    refused
      ? link(`round/${refused.id}`, t("outbox.settle"))
      : changes.some(({ refusal }) => !refusal) && busy(t("saving")),
    uncalled.length > 0 && link("callers", t("callers.missing", { count: uncalled.length })),
    game.waiting
      .filter((round) => !uncalled.includes(round))
      .map((round) => link(`round/${round.id}`, waitingText(round))),
    game.rounds.map(
      ({ id, edited }, place) =>
        edited && link(`round/${id}`, t("sheet.edited", { number: place + 1 })),
    ),
    game.remarks.map((remark) => h("p.doubt.names", null, remark)),
    game.stale_reports && h("p.doubt", null, t("reports.stale")),
    game.deck_gone &&
      h("p.doubt.names", null, t("deck.gone", { name: game.taught ?? game.rules.deck })),
  ];
}

/** The sheet is what lies on the table while the cards are dealt. @param {Game} game */
const nextRoundNotes = ({ score, round_notes }) =>
  !score.finished &&
  round_notes.length > 0 &&
  h("p.soft.names.screen", null, round_notes.map(placedNote).join(" · "));

/** @param {Game} game */
const warnings = ({ score, players }) =>
  score.notes
    .filter(
      ({ code, player }) =>
        code !== "tie_no_starter" && (code !== "unread" || player === players[0]),
    )
    .map((note) =>
      h(
        "p.doubt.names",
        null,
        note.code === "unread" ? t("round.open", { number: note.round }) : placedNote(note),
      ),
    );

/** @param {Game} game */
function houseRules({ rules, play_on }) {
  /** @type {Rules | undefined} */
  const preset = answerTo("/rules").find((/** @type {Rules} */ { name }) => name === rules.name);
  if (!preset?.deck) return null;
  const { rounds, target } = valuesOf(preset);
  // Ends that playing on has lifted are no house rules any more.
  const lines = described(
    play_on ? { ...valuesOf(rules), rounds, target } : valuesOf(rules),
    preset,
  );
  return lines.length > 0 && h("p.soft", null, `${t("house_rules")}: ${lines.join("; ")}`);
}

/** @param {{id: string}} props */
function Sheet({ id }) {
  const path = `/games/${id}`;
  const [game] = /** @type {[Game, Rules[]]} */ (useAnswers(path, "/rules"));
  const { score, rules } = game;
  const subtitle = [game.name, gameTitle(rules), game.created && dateText(game.created)];
  const action = [
    score.rounds.length > 0 && iconButton("share", t("share"), () => share(game), t("share")),
    iconLink("settings", t("settings"), `/game/${id}/settings`, t("settings.short")),
  ];
  const charted = score.rounds.filter((round) => round.counted).length > 1;
  return frame(
    {
      title: t("sheet"),
      subtitle: subtitle.filter(Boolean).join(" · "),
      back: "/",
      action,
      footer: nextStep(game),
    },
    undoOffer(path),
    uncounted(game),
    result(game),
    h("section.panel", null, places(game), charted && chart(game)),
    nextRoundNotes(game),
    h(RoundsTable, { game }),
    warnings(game),
    houseRules(game),
    howScored(rules, valuesOf(rules), game.play_on),
    tools(game),
  );
}

/** @param {string} id */
export async function openSheet(id) {
  await ask(`/games/${id}`, "/rules");
  return h(Sheet, { id });
}
