// Starting a game.

import { newId, request, send } from "./api.js";
import { button, h, iconButton, select, toast, toggle } from "./dom.js";
import { frame } from "./frame.js";
import { t } from "./i18n.js";
import { houseRules, howScored, valuesOf } from "./rules.js";

export async function startGame(setup) {
  const game = await send("POST", "/games", setup);
  location.replace(`#/game/${game.id}/round/${game.open_round}`);
}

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
  const [presets, decks, [latest]] = await Promise.all(
    ["/rules", "/decks", "/games?limit=1"].map((path) => request("GET", path)),
  );
  const last = latest && (await request("GET", `/games/${latest.id}`));
  const id = newId();
  let rules = presets.find(({ name }) => name === (last?.rules.name ?? "skyjo"));
  let settings = valuesOf(last?.rules ?? rules);
  let taught = decks.some(({ name }) => name === last?.taught) ? last.taught : null;
  let starter = null;
  let players = [...(last?.players ?? ["", ""])];
  let singles = null;

  const choose = (preset) => {
    if (preset.game === "buraco" && players.length > 2) {
      singles = players; // they become two teams, and single players again in another game
      players = [0, 1].map((side) =>
        singles.filter((name, seat) => name && seat % 2 === side).join(" & "),
      );
    } else if (preset.game !== "buraco" && singles) {
      [players, singles] = [singles, null];
    }
    taught = preset.deck === rules.deck ? taught : null;
    [rules, settings] = [preset, valuesOf(preset)];
    draw();
  };
  const setOption = (name, value) => {
    settings[name] = value;
    const other = { rounds: "target", target: "rounds" }[name];
    if (other && value !== null) settings[other] = null;
    // Only these parts change, so that a tap on the next field is not lost to a redraw.
    const explained = document.querySelector("details.screen");
    explained.lastChild.replaceWith(howScored(rules, settings).lastChild);
    if (other)
      document.querySelectorAll("input[type=number]")[other === "rounds" ? 0 : 1].value =
        settings[other] ?? "";
  };
  const focusPlayer = (place) => document.querySelectorAll("input[type=text]")[place]?.focus();
  const addPlayer = () => {
    players.push("");
    draw();
    focusPlayer(players.length - 1);
  };
  const start = () => {
    const names = players.map((name) => name.trim()).filter(Boolean);
    if (names.length < 2) return toast(t("players.too_few"));
    if (new Set(names.map((name) => name.toLowerCase())).size < names.length)
      return toast(t("players.twice"));
    if (
      ![...document.querySelectorAll("input[type=number]")].every((input) => input.reportValidity())
    )
      return toast(t("house_rules.invalid"));
    return startGame({
      id,
      rules: rules.name,
      options: settings,
      players: names,
      taught,
      starter: (rules.game === "buraco" && players[starter]?.trim()) || null,
    });
  };
  const playerRow = (name, place) => {
    const label = t(rules.game === "buraco" ? "side" : "player", { number: place + 1 });
    const onkeydown = ({ key }) =>
      key === "Enter" &&
      (place + 1 < players.length
        ? focusPlayer(place + 1)
        : rules.game !== "buraco" && addPlayer());
    return h(
      "div.row",
      null,
      h("input", {
        type: "text",
        value: name,
        maxlength: 60,
        placeholder: label,
        "aria-label": label,
        autocomplete: "off",
        autocapitalize: "words",
        enterkeyhint: "next",
        oninput: ({ target }) => (players[place] = target.value),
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
    const sides = rules.game === "buraco";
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
          "section.panel",
          null,
          h("h2", null, t(sides ? "sides" : "players")),
          players.map(playerRow),
          !sides && players.length < 24 && button(".tinted", addPlayer, t("players.add")),
          sides &&
            select(
              t("starter"),
              [[null, "–"], ...[0, 1].map((side) => [side, t("side", { number: side + 1 })])],
              starter,
              (side) => (starter = side),
            ),
        ),
        howScored(rules, settings),
        houseRules(rules, settings, setOption),
      ),
    );
  }
  draw();
}
