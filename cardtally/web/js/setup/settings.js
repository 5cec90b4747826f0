// Changing a game that has begun: its name, players, deck and house rules.

/** @import { Deck, Game, Operation, Rules, View } from "../shapes.js" */

import { button, h, iconButton, select, toast } from "../dom.js";
import { confirmed, frame, go } from "../frame.js";
import { t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { playersSoFar } from "../sheet/scores.js";
import { ask } from "../sync/answers.js";
import { foreseenGame } from "../sync/foresight.js";
import { changesTo, held, newId } from "../sync/outbox.js";
import { postUndoable } from "../sync/undo.js";
import {
  LARGEST,
  mostPlayers,
  nameField,
  namesProblem,
  printingChoice,
  printingsOf,
} from "./fields.js";
import { HouseRules } from "./house-rules.js";
import { cardsByDeck, optionsInForce } from "./options.js";
import { previewed } from "./preview.js";
import { formSaved, oneAtATime } from "./saving.js";

/** @typedef {{name: string, start: number, place?: number}} Player One who is new has no place. */

/** Resolves to false if it was refused at once. @param {Game} game @param {Operation[]} operations @param {string} undone What to offer to undo. */
export function changeGame({ id }, operations, undone) {
  const target = `/games/${id}/setup/${newId()}`;
  const taken = postUndoable({ game: id, target, operations }, [`/games/${id}`, undone]);
  return formSaved(target, taken);
}

/** Of those who have played; 0 before the first round. @param {Game} game */
function averageTotal(game) {
  const totals = playersSoFar(game).map((name) => game.score.totals[name]);
  return Math.round(totals.reduce((sum, total) => sum + total, 0) / (totals.length || 1));
}

/** @param {Player[]} players */
const startsProblem = (players) =>
  players.some(({ start }) => Math.abs(start) > LARGEST)
    ? t("note.bad_points", { most: LARGEST })
    : null;

/** @param {Game} game @param {Player[]} players @returns {Operation[]} */
function playerChanges(game, players) {
  const staying = players.filter(({ place }) => place !== undefined);
  const renamed = staying.filter(({ name }, place) => name !== game.players[place]);
  const swapping = renamed.some(({ name }) => game.players.includes(name));
  /** @type {Operation[]} */
  const changes = game.players
    .slice(staying.length)
    .reverse()
    .map((name) => ({ kind: "remove_player", name }));
  // Two swap their names by way of names that nobody has.
  for (const { name, place: player = 0 } of renamed) {
    const was = game.players[player];
    changes.push({ kind: "rename_player", player, name: swapping ? newId() : name, was });
  }
  if (swapping)
    for (const { name, place: player = 0 } of renamed)
      changes.push({ kind: "rename_player", player, name });
  for (const { name, start: total, place } of players) {
    const was = game.start[game.players[place ?? -1]] ?? 0;
    if (place === undefined) changes.push({ kind: "add_player", name, total });
    else if (total !== was) changes.push({ kind: "set_start", player: place, total, was });
  }
  return changes;
}

/** A new deck brings card values of its own, so those follow it. @param {Game} game @param {HouseRules} form @returns {Operation[]} */
function ruleChanges(game, { settings }) {
  const before = optionsInForce(game);
  const differs = (/** @type {string} */ option) =>
    JSON.stringify(settings[option]) !== JSON.stringify(before[option]);
  return Object.keys(before)
    .filter(differs)
    .map((option) => {
      const was = differs("deck") && option === "values" ? {} : { was: before[option] };
      return { kind: "set_option", option, value: settings[option], ...was };
    });
}

/** @param {View} view @param {string} id */
export async function settingsView(view, id) {
  const [stored, presets, decks] = /** @type {[Game, Rules[], Deck[]]} */ (
    await ask(`/games/${id}`, "/rules", "/decks")
  );
  const waiting = changesTo(`/games/${id}/setup`).filter((change) => !held(change));
  const game = foreseenGame(
    stored,
    waiting.flatMap(({ operations }) => operations),
  );
  const preset = presets.find(({ name }) => name === game.rules.name) ?? game.rules;
  const form = new HouseRules(preset, optionsInForce(game), cardsByDeck(presets, decks), draw);
  /** @type {Player[]} */
  const players = game.players.map((name, place) => ({
    name,
    start: game.start[name] ?? 0,
    place,
  }));
  const starter = game.starter === null ? null : game.players.indexOf(game.starter);
  const average = averageTotal(stored);
  const typed = { name: game.name, taught: game.taught, starter };

  const saveOnce = oneAtATime(save);

  async function save() {
    const staying = players
      .map((player) => ({ ...player, name: player.name.trim() }))
      .filter(({ name, place }) => name || place !== undefined);
    const problem =
      namesProblem(staying.map(({ name }) => name)) ?? startsProblem(staying) ?? form.problem();
    if (problem) return toast(problem);
    const rules = ruleChanges(game, form);
    const operations = [...playerChanges(game, staying), ...rules];
    if (typed.name !== game.name)
      operations.push({ kind: "set_name", name: typed.name, was: game.name });
    // By then a new deck has cleared the printing.
    const printing = form.deck === game.rules.deck ? game.taught : null;
    if (typed.taught !== game.taught)
      operations.push({ kind: "set_taught", taught: typed.taught, was: printing });
    if (typed.starter !== starter)
      operations.push({ kind: "set_starter", player: typed.starter, was: starter });
    if (rules.length && !(await previewed(stored, operations))) return;
    if (operations.length && !(await changeGame(game, operations, t("undo.settings")))) return;
    if (!view.signal.aborted) go(`/game/${id}`);
  }

  /** @param {Player} player @param {number} at */
  function playerRow(player, at) {
    const label = t("player", { number: at + 1 });
    const start = /** @type {HTMLInputElement} */ (
      h("input", {
        type: "number",
        value: player.start,
        "aria-label": `${t("players.start")}: ${label}`,
      })
    );
    start.oninput = () => Object.assign(player, { start: Math.trunc(Number(start.value)) });
    const remove = async () => {
      const question = t("players.remove.ask", player);
      if (player.place === undefined || (await confirmed(question, t("delete"), ""))) players.pop();
      draw();
    };
    return h(
      "div.player",
      null,
      seatMark(at),
      nameField(label, player.name, (name) => Object.assign(player, { name })),
      start,
      at > 1 &&
        at === players.length - 1 &&
        iconButton("close", `${t("delete")}: ${label}`, remove, null),
    );
  }

  function draw() {
    const add = () => {
      players.push({ name: "", start: average });
      draw();
    };
    const starters = [[null, "–"], ...game.players.map((each, place) => [place, each])];
    const setStarter = (/** @type {number | null} */ starter) => Object.assign(typed, { starter });
    view.draw(
      frame(
        {
          title: t("settings"),
          back: `/game/${id}`,
          footer: button(".primary", saveOnce, t("save")),
        },
        h(
          "section.panel",
          null,
          nameField(t("game.name"), typed.name, (name) => Object.assign(typed, { name })),
          printingChoice(printingsOf(decks, form.deck), typed.taught, (taught) =>
            Object.assign(typed, { taught }),
          ),
          form.basics,
        ),
        h(
          "section.panel",
          null,
          h(
            "div.row",
            null,
            h("h2.grow", null, t("players")),
            h("p.soft.start", null, t("players.start")),
          ),
          players.map(playerRow),
          average !== 0 &&
            players.some(({ place }) => place === undefined) &&
            h("p.soft", null, t("players.start.average", { total: average })),
          players.length < mostPlayers(game.rules) && button(".tinted", add, t("players.add")),
          "starter_wins_tie" in game.rules.settings &&
            select(t("starter"), starters, typed.starter, setStarter),
        ),
        form.elements,
      ),
    );
  }
  draw();
}
