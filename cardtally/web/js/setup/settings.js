// Changing a game that has begun: its name, players, deck and house rules.

/** @import { Deck, Game, Operation, Rules } from "../shapes.js" */
/** @import { RulesForm } from "./rules-form.js" */

import { button, iconButton, select } from "../controls.js";
import { confirmed } from "../dialog.js";
import { h, keyed, toast } from "../dom.js";
import { frame, go } from "../frame.js";
import { membersOf } from "../hand-kind.js";
import { useOneAtATime, useState } from "../hooks.js";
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
import { basicRules, houseRules, showInvalidField } from "./house-rules.js";
import { cardsByDeck, optionsInForce } from "./options.js";
import { pairsChoice } from "./players.js";
import { previewed } from "./preview.js";
import { deckOf, rulesForm } from "./rules-form.js";
import { formSaved } from "./saving.js";
import { asPair, memberFields, teamChanges, teamsProblem } from "./teams.js";

/** @typedef {{name: string, people: string[], start: number, place?: number}} Player One who is new has no place, and one who plays alone no people. */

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

/** A new deck brings card values of its own, so those follow it. @param {Game} game @param {RulesForm} form @returns {Operation[]} */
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

/** @param {{game: Game, players: Player[], change: (players: Player[]) => void, average: number}} props */
function PlayerRows({ game, players, change, average }) {
  const paired = players.some(({ people }) => people.length > 0);
  /** @param {Player} player @param {number} at */
  function row(player, at) {
    const label = t(paired ? "pair" : "player", { number: at + 1 });
    /** @param {Partial<Player>} typed */
    const set = (typed) => change(players.with(at, { ...player, ...typed }));
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => set({ start: Math.trunc(Number(target.value)) });
    async function remove() {
      const isNew = player.place === undefined;
      if (isNew || (await confirmed(t("players.remove.ask", player), t("delete"))))
        change(players.slice(0, -1));
    }
    const line = h(
      "div.player",
      null,
      seatMark(at),
      nameField(label, player.name, (name) => set({ name })),
      h("input", {
        type: "number",
        defaultValue: player.start,
        oninput,
        "aria-label": `${t("players.start")}: ${label}`,
      }),
      at > 1 &&
        at === players.length - 1 &&
        iconButton("close", `${t("delete")}: ${label}`, remove),
    );
    // Only the last can be removed, so a place is a row's key.
    return keyed(at, line, memberFields(player, at, set));
  }
  const add = () =>
    change([...players, { name: "", people: paired ? ["", ""] : [], start: average }]);
  /** @param {boolean} on */
  const pair = (on) =>
    change(players.map((player) => (on ? asPair(player) : { ...player, people: [] })));
  const anyNew = players.some(({ place }) => place === undefined);
  return [
    game.rules.hand.teams && pairsChoice(paired, pair),
    h(
      "div.row",
      null,
      h("h2.grow", null, t(paired ? "pairs" : "players")),
      h("p.soft.start", null, t("players.start")),
    ),
    players.map(row),
    average !== 0 && anyNew && h("p.soft", null, t("players.start.average", { total: average })),
    players.length < mostPlayers(game.rules) &&
      button(".tinted", add, t(paired ? "pairs.add" : "players.add")),
  ];
}

/** @param {{stored: Game, game: Game, presets: Rules[], decks: Deck[]}} props `game` has the changes that still wait. */
function Settings({ stored, game, presets, decks }) {
  const preset = presets.find(({ name }) => name === game.rules.name) ?? game.rules;
  const starterBefore = game.starter === null ? null : game.players.indexOf(game.starter);
  const [form, setForm] = useState(() => rulesForm(preset, optionsInForce(game)));
  const [name, setName] = useState(game.name);
  const [taught, setTaught] = useState(game.taught);
  const [starter, setStarter] = useState(starterBefore);
  const [players, setPlayers] = useState(
    /** @type {Player[]} */ (
      game.players.map((name, place) => ({
        name,
        people: membersOf(game, name),
        start: game.start[name] ?? 0,
        place,
      }))
    ),
  );

  const save = useOneAtATime(async () => {
    const address = location.hash;
    const staying = players
      .map((player) => ({
        ...player,
        name: player.name.trim(),
        people: player.people.map((name) => name.trim()).filter(Boolean),
      }))
      .filter(({ name, people, place }) => name || people.length || place !== undefined);
    const problem =
      namesProblem(staying.map(({ name }) => name)) ??
      teamsProblem(staying) ??
      startsProblem(staying) ??
      showInvalidField();
    if (problem) return toast(problem);
    const rules = ruleChanges(game, form);
    const operations = [...playerChanges(game, staying), ...teamChanges(game, staying), ...rules];
    if (name !== game.name) operations.push({ kind: "set_name", name, was: game.name });
    // By then a new deck has cleared the printing.
    const printing = deckOf(form) === game.rules.deck ? game.taught : null;
    if (taught !== game.taught) operations.push({ kind: "set_taught", taught, was: printing });
    if (starter !== starterBefore)
      operations.push({ kind: "set_starter", player: starter, was: starterBefore });
    if (rules.length && !(await previewed(stored, operations))) return;
    if (operations.length && !(await changeGame(game, operations, t("undo.settings")))) return;
    if (location.hash === address) go(`/game/${game.id}`);
  });

  const editing = { form, change: setForm, decks: cardsByDeck(presets, decks) };
  /** @type {import("../controls.js").Option<number | null>[]} */
  const starters = [
    { value: null, text: "–" },
    ...game.players.map((text, value) => ({ value, text })),
  ];
  return frame(
    { title: t("settings"), back: `/game/${game.id}`, footer: button(".primary", save, t("save")) },
    h(
      "section.panel",
      null,
      nameField(t("game.name"), name, setName),
      printingChoice(printingsOf(decks, deckOf(form)), taught, setTaught),
      basicRules(editing),
    ),
    h(
      "section.panel",
      null,
      h(PlayerRows, { game, players, change: setPlayers, average: averageTotal(stored) }),
      "starter_wins_tie" in game.rules.settings &&
        select(t("starter"), starters, starter, (place) => setStarter(place)),
    ),
    houseRules(editing),
  );
}

/** @param {string} id */
export async function openSettings(id) {
  const [stored, presets, decks] = await ask(`/games/${id}`, "/rules", "/decks");
  const waiting = changesTo(`/games/${id}/setup`).filter((change) => !held(change));
  const game = foreseenGame(
    stored,
    waiting.flatMap(({ operations }) => operations),
  );
  return h(Settings, { stored, game, presets, decks });
}
