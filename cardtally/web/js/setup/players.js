// The names of a new game's players.

/** @import { Rules } from "../shapes.js" */

import { button, iconButton, select } from "../controls.js";
import { h, keyed } from "../dom.js";
import { hasMelds } from "../hand-kind.js";
import { useLayoutEffect, useRef } from "../hooks.js";
import { t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { newId } from "../sync/outbox.js";
import { mostPlayers, nameField } from "./fields.js";

const MOST_OFFERED = 12;

/** @typedef {{id: string, name: string, counted?: string}} Seat `counted` is the value of a hand that is already counted. */

/**
 * @typedef {object} Players
 * @property {Seat[]} seats
 * @property {string} [starter] A seat's id.
 * @property {Seat[]} [singles] Those who became two teams, and are single players again in another game.
 */

/** @param {string} name @param {string} [counted] @returns {Seat} */
const newSeat = (name, counted) => ({ id: newId(), name, counted });

/** @param {string[]} names @param {string[]} counted For the first of them. @returns {Players} */
export function playersNamed(names, counted) {
  const length = Math.max(2, names.length, counted.length);
  return { seats: Array.from({ length }, (_, at) => newSeat(names[at] ?? "", counted[at])) };
}

/** @param {Players} players @param {Rules} rules @returns {Players} */
export function fittedTo(players, rules) {
  const { seats, singles } = players;
  if (seats.length > mostPlayers(rules)) {
    const teams = [0, 1].map((team) => seats.filter(({ name }, at) => name && at % 2 === team));
    return {
      seats: teams.map((team) => newSeat(team.map(({ name }) => name).join(" & "))),
      singles: seats,
    };
  }
  return singles && !hasMelds(rules) ? { seats: singles } : players;
}

/** Whoever is left blank is called by their number, if the game needs them. @param {Players} players */
export function playing({ seats }) {
  const named = seats.filter(({ name, counted }) => name.trim() || counted);
  return (named.length < 2 ? seats : named).map((seat) => ({
    id: seat.id,
    name: seat.name.trim() || t("player", { number: seats.indexOf(seat) + 1 }),
  }));
}

/** As "Player 2". @param {string} name */
const isNumbered = (name) => name === t("player", { number: name.match(/\d+/)?.[0] });

/** @param {{players: Players, change: (players: Players) => void, rules: Rules, known: string[]}} props `known` are names from earlier games. */
export function PlayersPanel({ players, change, rules, known }) {
  const { seats } = players;
  const inTeams = hasMelds(rules);
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  /** @param {number} place */
  const focus = (place) => panel.current?.querySelectorAll("input")[place]?.focus();
  const justAdded = useRef(false);
  useLayoutEffect(() => {
    if (justAdded.current) focus(seats.length - 1);
    justAdded.current = false;
  }, [seats.length]);

  /** @param {Seat[]} seats */
  const setSeats = (seats) => change({ ...players, seats });
  /** @param {number} place @param {string} name */
  const rename = (place, name) => setSeats(seats.with(place, { ...seats[place], name }));
  function add() {
    justAdded.current = true;
    setSeats([...seats, newSeat("")]);
  }

  /** @param {Seat} seat @param {number} place */
  function row({ id, name, counted }, place) {
    const label = t(inTeams ? "side" : "player", { number: place + 1 });
    /** @param {KeyboardEvent} event */
    function onkeydown({ key }) {
      if (key !== "Enter") return;
      if (place + 1 < seats.length) focus(place + 1);
      else if (!inTeams) add();
    }
    const remove = () => setSeats(seats.toSpliced(place, 1));
    return h(
      "div.row",
      { key: id },
      seatMark(place),
      nameField(label, name, (typed) => rename(place, typed), { enterkeyhint: "next", onkeydown }),
      counted && h("b.number", null, counted),
      seats.length > 2 && !counted && iconButton("close", `${t("delete")}: ${label}`, remove),
    );
  }

  const hasRoom = seats.length < mostPlayers(rules);
  const blank = seats.findIndex(({ name }) => !name);
  const offered = known
    .filter((name) => !isNumbered(name) && seats.every((seat) => seat.name !== name))
    .slice(0, MOST_OFFERED)
    .map((name) => {
      const seat = () => (blank < 0 ? setSeats([...seats, newSeat(name)]) : rename(blank, name));
      return keyed(name, button("", seat, `+ ${name}`));
    });
  const starters = [
    { value: "", text: "–" },
    ...seats.map(({ id }, place) => ({ value: id, text: t("side", { number: place + 1 }) })),
  ];
  return h(
    "section.panel.players",
    { ref: panel },
    h("h2", null, t(inTeams ? "sides" : "players")),
    seats.map(row),
    (hasRoom || blank >= 0) &&
      h("div.wrap", null, offered, hasRoom && button(".tinted", add, t("players.add"))),
    "starter_wins_tie" in rules.settings &&
      select(t("starter"), starters, players.starter, (starter) => change({ ...players, starter })),
  );
}
