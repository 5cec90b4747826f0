// The names of a new game's players, alone or in pairs.

/** @import { Rules } from "../shapes.js" */
/** @import { Players, Seat } from "./seats.js" */

import { button, icon, iconButton, select, toggle } from "../controls.js";
import { h, keyed } from "../dom.js";
import { useLayoutEffect, useRef } from "../hooks.js";
import { t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { mostPlayers, nameField } from "./fields.js";
import { teamName, withNextPartners } from "./pairs.js";
import { inPairs, mayPair, newSeat, regrouped } from "./seats.js";

const MOST_OFFERED = 12;

/** As "Player 2". @param {string} name */
const isNumbered = (name) => name === t("player", { number: name.match(/\d+/)?.[0] });

/** @param {boolean} paired @param {(paired: boolean) => unknown} change */
export const pairsChoice = (paired, change) =>
  h(
    "div.wrap.even",
    null,
    toggle(!paired, () => change(false), t("pairs.off")),
    toggle(paired, () => change(true), t("pairs.on")),
  );

/** @param {{players: Players, change: (players: Players) => void, rules: Rules, known: string[]}} props `known` are names from earlier games. */
export function PlayersPanel({ players, change, rules, known }) {
  const { seats } = players;
  const paired = inPairs(players);
  const perSeat = paired ? 2 : 1;
  /** In the order of their fields. */
  const names = seats.flatMap(({ people }) => people);
  const hasRoom = seats.length < mostPlayers(rules);
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  /** @param {number} field */
  const focus = (field) => panel.current?.querySelectorAll("input")[field]?.focus();
  const justAdded = useRef(false);
  useLayoutEffect(() => {
    if (justAdded.current) focus(names.length - perSeat);
    justAdded.current = false;
  }, [seats.length]);

  /** @param {Seat[]} seats */
  const setSeats = (seats) => change({ ...players, seats });
  /** @param {number} field @param {string} name */
  function rename(field, name) {
    const place = Math.floor(field / perSeat);
    const people = seats[place].people.with(field % perSeat, name);
    setSeats(seats.with(place, { ...seats[place], people }));
  }
  /** @param {string} name */
  const addSeat = (name) => setSeats([...seats, newSeat(paired ? [name, ""] : [name])]);
  function add() {
    justAdded.current = true;
    addSeat("");
  }
  function changePartners() {
    const pairs = withNextPartners(seats.map(({ people }) => people));
    setSeats(seats.map((seat, place) => ({ ...seat, people: pairs[place] })));
  }
  /** @param {number} place */
  const seatLabel = (place) => t(paired ? "pair" : "player", { number: place + 1 });

  /** @param {number} place @param {number} member */
  function personField(place, member) {
    const field = place * perSeat + member;
    const label = paired
      ? t("pair.member", { pair: place + 1, number: member + 1 })
      : seatLabel(place);
    /** @param {KeyboardEvent} event */
    function onkeydown({ key }) {
      if (key !== "Enter") return;
      if (field + 1 < names.length) focus(field + 1);
      else if (hasRoom && !paired) add();
    }
    const placeholder = t("player", { number: field + 1 });
    const more = { enterkeyhint: "next", onkeydown, placeholder };
    return nameField(label, names[field], (typed) => rename(field, typed), more);
  }

  /** @param {Seat} seat @param {number} place */
  function row({ id, counted }, place) {
    const remove = () => setSeats(seats.toSpliced(place, 1));
    return h(
      "div.row",
      { key: id },
      seatMark(place),
      personField(place, 0),
      paired && [h("span", { "aria-hidden": "true" }, "&"), personField(place, 1)],
      counted && h("b.number", null, counted),
      seats.length > 2 &&
        !counted &&
        iconButton("close", `${t("delete")}: ${seatLabel(place)}`, remove),
    );
  }

  const blank = names.indexOf("");
  const offered = known
    .filter((name) => !isNumbered(name) && !names.includes(name))
    .slice(0, MOST_OFFERED)
    .map((name) => {
      const seat = () => (blank < 0 ? addSeat(name) : rename(blank, name));
      return keyed(name, button("", seat, `+ ${name}`));
    });
  const starters = [
    { value: "", text: "–" },
    ...seats.map(({ id, people }, place) => ({
      value: id,
      text: teamName(people.filter(Boolean)) || seatLabel(place),
    })),
  ];
  return h(
    "section.panel.players",
    { ref: panel },
    h("h2", null, t("players")),
    mayPair(players, rules) && pairsChoice(paired, (on) => change(regrouped(players, on))),
    seats.map(row),
    paired && blank < 0 && button(".tinted", changePartners, icon("turn"), t("pairs.change")),
    (hasRoom || blank >= 0) &&
      h(
        "div.wrap",
        null,
        offered,
        hasRoom && button(".tinted", add, t(paired ? "pairs.add" : "players.add")),
      ),
    "starter_wins_tie" in rules.settings &&
      select(t("starter"), starters, players.starter, (starter) => change({ ...players, starter })),
  );
}
