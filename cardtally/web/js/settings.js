// Changing a game that has begun: its name, players, deck and house rules.

/** @import { Deck, Game, Rules, View } from "./shapes.js" */

import { ask } from "./answers.js";
import { button, h, select, toast } from "./dom.js";
import { frame, go, sheet } from "./frame.js";
import { deviations, HouseRules } from "./house-rules.js";
import { signed, t } from "./i18n.js";
import { post } from "./outbox.js";
import { valuesOf } from "./rules.js";
import { deckChoice, mostPlayers, nameField, namesProblem } from "./setup.js";
import { request } from "./transport.js";
import { offerUndo, withdrawUndo } from "./undo.js";

/** @param {Game} game @param {object} body @param {string} [undone] What to offer to undo. */
export function changeGame(game, body, undone) {
  const path = `/games/${game.id}`;
  const { id, taken } = post({
    kind: "game",
    method: "PATCH",
    path,
    target: `${path}/setup`,
    body,
  });
  if (undone) offerUndo(path, id, undone);
  taken.then((was) => was || withdrawUndo(path));
}

/** @param {Game} game */
function outcome({ score }) {
  return score.finished ? t("won_by", { names: score.winners.join(", ") }) : t("preview.goes_on");
}

/** Players are compared by their places, since names may change too. @param {Game} before @param {Game} after */
function differences(before, after) {
  /** @param {Game} game @param {number} round */
  const points = (game, round) =>
    before.players.map((_, place) => game.score.rounds[round]?.points[game.players[place]]).join();
  const rescored = after.score.rounds.flatMap((_, round) =>
    points(before, round) === points(after, round) ? [] : [round + 1],
  );
  /** @param {string} name @param {number} place */
  const row = (name, place) => {
    const [old, now] = [before.score.totals[before.players[place]], after.score.totals[name]];
    const from = old !== undefined && old !== now && `${signed(old)} → `;
    return h("li.row", null, h("b.grow", null, name), h("span", null, from, signed(now)));
  };
  return [
    h("ol.standings", null, after.players.map(row)),
    h(
      "p",
      null,
      t(rescored.length ? "preview.rounds" : "preview.same", { rounds: rescored.join(", ") }),
    ),
    h(outcome(before) === outcome(after) ? "p" : "p.doubt", null, outcome(after)),
  ];
}

/** @param {Game} game @param {object} change @returns {Promise<boolean>} */
async function previewed(game, change) {
  const after = await request("POST", `/games/${game.id}/preview`, change);
  return sheet(t("preview"), (/** @type {(agreed: boolean) => void} */ close) => [
    differences(game, after),
    button(".primary", () => close(true), t("preview.apply")),
    button("", () => close(false), t("cancel")),
  ]);
}

/** @param {View} view @param {string} id */
export async function settingsView(view, id) {
  const [game, presets, decks] = /** @type {[Game, Rules[], Deck[]]} */ (
    await ask(`/games/${id}`, "/rules", "/decks")
  );
  const preset = presets.find(({ name }) => name === game.rules.name) ?? game.rules;
  const rules = new HouseRules(preset, valuesOf(game.rules));
  const players = game.players.map((name) => ({ name, start: game.start[name] ?? 0 }));
  let { name, taught } = game;
  let starter = game.players.indexOf(game.starter ?? "");

  async function save() {
    const staying = players.filter(
      (each, place) => place < game.players.length || each.name.trim(),
    );
    const names = staying.map((each) => each.name.trim());
    const problem = namesProblem(names) ?? rules.problem();
    if (problem) return toast(problem);
    const change = {
      stamp: game.stamp,
      name,
      players: names,
      start: Object.fromEntries(staying.map(({ start }, place) => [names[place], start])),
      starter: names[starter] ?? null,
      options: rules.settings,
      ...(taught !== game.taught && { taught }),
    };
    const rescoring = Object.keys(deviations(rules.settings, game.rules)).length > 0;
    if (rescoring && !(await previewed(game, change))) return;
    changeGame(game, change, t("undo.settings"));
    go(`/game/${id}`);
  }

  /** @param {{name: string, start: number}} player @param {number} place */
  function playerRow(player, place) {
    const label = t("player", { number: place + 1 });
    const start = /** @type {HTMLInputElement} */ (
      h("input", { type: "number", value: player.start })
    );
    start.oninput = () => {
      player.start = Math.trunc(Number(start.value));
    };
    const late = place >= game.players.length || player.start !== 0;
    return [
      nameField(label, player.name, (/** @type {string} */ typed) => {
        player.name = typed;
      }),
      late && h("label.row", null, h("span.grow", null, t("players.start")), start),
    ];
  }

  function draw() {
    const add = () => {
      players.push({ name: "", start: 0 });
      draw();
    };
    const starters = [[-1, "–"], ...game.players.map((each, place) => [place, each])];
    view.draw(
      frame(
        { title: t("settings"), back: `/game/${id}`, footer: button(".primary", save, t("save")) },
        h(
          "section.panel",
          null,
          nameField(t("game.name"), name, (/** @type {string} */ typed) => {
            name = typed;
          }),
          deckChoice(decks, game.rules, taught, (/** @type {string | null} */ chosen) => {
            taught = chosen;
          }),
        ),
        h(
          "section.panel",
          null,
          h("h2", null, t("players")),
          players.map(playerRow),
          players.length < mostPlayers(game.rules) && button(".tinted", add, t("players.add")),
          "starter_wins_tie" in game.rules.settings &&
            select(t("starter"), starters, starter, (/** @type {number} */ place) => {
              starter = place;
            }),
        ),
        rules.elements,
      ),
    );
  }
  draw();
}
