// Starting a game.

import { ask } from "./answers.js";
import { button, h, iconButton, select, toast, toggle } from "./dom.js";
import { blankGame } from "./foresight.js";
import { frame } from "./frame.js";
import { HouseRules, deviations, laidOver } from "./house-rules.js";
import { causeText, t } from "./i18n.js";
import { changesTo, drop, newId, post } from "./outbox.js";
import { pause } from "./refusal.js";
import { valuesOf } from "./rules.js";
import { prompt } from "./transport.js";

const MOST_OFFERED = 12;

/** Where no answer comes at once, the first round opens all the same. */
async function startGame(body, preset) {
  const target = `/games/${body.id}`;
  if (changesTo(target).length) return;
  const game = blankGame(body, preset);
  const { taken } = post({ kind: "start", method: "POST", path: "/games", target, body, game });
  if ((await Promise.race([taken, pause(prompt() ? 1500 : 50)])) === false) {
    const [{ refusal }] = changesTo(target);
    drop(changesTo(target));
    return toast(causeText({ message: refusal.error, note: refusal.note }));
  }
  location.replace(`#/game/${body.id}/round/${body.round}`);
}

export const mostPlayers = (rules) => (rules.hand.side ? rules.most_players : 24);

export function namesProblem(names) {
  if (names.length < 2) return t("players.too_few");
  if (names.includes("")) return t("note.no_name");
  return new Set(names.map((name) => name.toLowerCase())).size < names.length
    ? t("players.twice")
    : null;
}

export const nameField = (label, value, change, more = {}) =>
  h("input", {
    type: "text",
    value,
    maxlength: 60,
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "words",
    oninput: ({ target }) => change(target.value),
    ...more,
  });

export const deckChoice = (decks, rules, chosen, change) => {
  const fitting = decks.filter(
    ({ deck, name }) => deck === rules.deck && name !== `${deck} corrections`,
  );
  return (
    fitting.length > 0 &&
    select(
      t("deck"),
      [[null, t("deck.built_in")], ...fitting.map(({ name }) => [name, name])],
      chosen,
      change,
    )
  );
};

export async function setupView(view) {
  const [presets, decks, [latest], known] = await ask(
    "/rules",
    "/decks",
    "/games?limit=30&skip=0",
    "/players",
  );
  const [last] = latest ? await ask(`/games/${latest.id}`) : [];
  const ids = { id: newId(), round: newId() };
  let rules = presets.find(({ name }) => name === (last?.rules.name ?? "skyjo"));
  let form = new HouseRules(rules, valuesOf(last?.rules ?? rules));
  let taught = decks.some(({ name }) => name === last?.taught) ? last.taught : null;
  let starter = null;
  let title = "";
  let players = [...(last?.players ?? ["", ""])];
  let singles = null;

  const choose = (preset) => {
    if (players.length > mostPlayers(preset)) {
      singles = players; // they become two teams, and single players again in another game
      players = [0, 1].map((side) =>
        singles.filter((name, seat) => name && seat % 2 === side).join(" & "),
      );
    } else if (!preset.hand.side && singles) {
      [players, singles] = [singles, null];
    }
    taught = preset.deck === rules.deck ? taught : null;
    const typed = preset.game === rules.game ? deviations(form.settings, rules) : {};
    [rules, form] = [preset, new HouseRules(preset, laidOver(preset, typed))];
    draw();
  };
  const focusPlayer = (place) => document.querySelectorAll(".players input")[place]?.focus();
  const addPlayer = () => {
    players.push("");
    draw();
    focusPlayer(players.length - 1);
  };
  const start = () => {
    const names = players.map((name) => name.trim()).filter(Boolean);
    const problem = namesProblem(names) ?? form.problem();
    if (problem) return toast(problem);
    const first = (asksStarter() && players[starter]?.trim()) || null;
    const setup = { name: title, rules: rules.name, options: form.settings, players: names };
    return startGame({ ...ids, ...setup, taught, starter: first }, rules);
  };
  const asksStarter = () => rules.settings.starter_wins_tie;
  const seat = (name) => {
    players[players.includes("") ? players.indexOf("") : players.length] = name;
    draw();
  };
  const playerRow = (name, place) => {
    const label = t(rules.hand.side ? "side" : "player", { number: place + 1 });
    const onkeydown = ({ key }) =>
      key === "Enter" &&
      (place + 1 < players.length ? focusPlayer(place + 1) : !rules.hand.side && addPlayer());
    return h(
      "div.row",
      null,
      nameField(label, name, (typed) => (players[place] = typed), {
        enterkeyhint: "next",
        onkeydown,
      }),
      players.length > 2 &&
        iconButton("close", `${t("delete")}: ${label}`, () => {
          players.splice(place, 1);
          draw();
        }),
    );
  };

  function draw() {
    const editions = presets.filter(({ game }) => game === rules.game);
    const games = presets.filter(({ name, game }) => name === game);
    const sides = rules.hand.side;
    const room = players.length < mostPlayers(rules);
    const offered = known.filter((name) => !players.includes(name)).slice(0, MOST_OFFERED);
    const extras = [
      editions.length > 1 &&
        select(
          t("edition"),
          editions.map((preset) => [preset, t(`preset.${preset.name}`)]),
          rules,
          choose,
        ),
      deckChoice(decks, rules, taught, (name) => (taught = name)),
    ];
    view.draw(
      frame(
        { title: t("new_game"), back: "/", footer: button(".primary", start, t("start")) },
        h(
          "section.panel",
          { "aria-label": t("game") },
          h(
            "div.tiles",
            null,
            games.map((preset) =>
              toggle(
                preset.game === rules.game,
                () => preset.game === rules.game || choose(preset),
                t(`game.${preset.game}`),
              ),
            ),
          ),
          extras,
        ),
        h(
          "section.panel.players",
          null,
          h("h2", null, t(sides ? "sides" : "players")),
          players.map(playerRow),
          (room || players.includes("")) &&
            h(
              "div.wrap",
              null,
              offered.map((name) => button("", () => seat(name), `+ ${name}`)),
              room && button(".tinted", addPlayer, t("players.add")),
            ),
          asksStarter() &&
            select(
              t("starter"),
              [[null, "–"], ...players.map((_, side) => [side, t("side", { number: side + 1 })])],
              starter,
              (side) => (starter = side),
            ),
        ),
        form.elements,
        h(
          "section.panel",
          null,
          nameField(t("game.name"), title, (typed) => (title = typed)),
        ),
      ),
    );
  }
  draw();
}
