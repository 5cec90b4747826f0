// How a game ends, and how it goes on.

/** @import { Game, Operation } from "../shapes.js" */

import { button } from "../controls.js";
import { confirmed, dialog } from "../dialog.js";
import { h } from "../dom.js";
import { noteText, t } from "../i18n.js";
import { changeGame } from "../setup/settings.js";
import { winnerPanel } from "./scores.js";

/** @param {Game} game */
const lostRounds = ({ waiting }) =>
  waiting.map(({ number }) => t("game.end.drops", { number })).join(" ");

/** @param {Game} game */
async function end(game) {
  if (await confirmed(t("game.end.ask"), t("game.end"), lostRounds(game)))
    changeGame(game, [{ kind: "set_ended", value: true }], t("undo.end"));
}

/** @param {Game} game */
async function nameWinner(game) {
  /** @type {number | undefined} */
  const player = await dialog(t("winner.name"), (close) => [
    h("p.soft", null, t("winner.name.about")),
    game.waiting.length > 0 && h("p.doubt.names", null, lostRounds(game)),
    game.players.map((name, place) => button(".tinted", () => close(place), name)),
  ]);
  if (player !== undefined) changeGame(game, [{ kind: "set_winner", player }], t("undo.end"));
}

/** A shared win may be settled in another way, such as by cutting the cards. @param {Game} game */
export const endButtons = (game) => [
  (!game.score.finished || game.score.winners.length > 1) &&
    button("", () => nameWinner(game), t("winner.name")),
  !game.score.finished && button(".danger", () => end(game), t("game.end")),
];

/** After a shared win, play goes on until one player leads. @param {Game} game */
export function playOnButton(game) {
  /** @param {string} text @param {Operation} change */
  const offer = (text, change) =>
    button("", () => changeGame(game, [change], t("undo.play_on")), text);
  if (game.ended) return offer(t("play_on"), { kind: "set_ended", value: false });
  if (game.score.winners.length > 1)
    return offer(t("play_off"), { kind: "set_option", option: "play_off", value: true });
  return offer(t("play_on"), { kind: "set_play_on", value: true });
}

/** Who has won, or what a tie still needs. @param {Game} game */
export function result(game) {
  const { tie } = game.score;
  if (tie?.code === "tie_play_off") return h("p.doubt", null, noteText(tie));
  if (tie?.code !== "tie_no_starter") return winnerPanel(game);
  /** @param {string} name @param {number} player */
  const starter = (name, player) =>
    button("", () => changeGame(game, [{ kind: "set_starter", player }], t("undo.settings")), name);
  return h(
    "section.panel",
    null,
    h("p.doubt", null, noteText(tie)),
    h("h2", null, t("starter.was")),
    h("div.wrap", null, game.players.map(starter)),
  );
}
