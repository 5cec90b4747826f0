// The names of a new game's players.

/** @import { Rules } from "../shapes.js" */

import { button, h, iconButton, select } from "../dom.js";
import { t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { mostPlayers, nameField } from "./fields.js";

const MOST_OFFERED = 12;

export class Players {
  /** @type {{name: string, hand?: string} | null} */
  starter = null;
  /** Those who became two teams, and are single players again in another game. @type {Players["seats"] | null} */
  #singles = null;

  /** @param {string[]} names @param {string[]} hands What was counted for the first of them. @param {() => void} changed */
  constructor(names, hands, changed) {
    const count = Math.max(2, names.length, hands.length);
    /** @type {{name: string, hand?: string}[]} */
    this.seats = Array.from({ length: count }, (_, at) => ({
      name: names[at] ?? "",
      hand: hands[at],
    }));
    this.changed = changed;
  }

  /** Whoever is left blank is called by their number, if the game needs them. */
  get seated() {
    const named = this.seats.filter(({ name, hand }) => name.trim() || hand);
    return (named.length < 2 ? this.seats : named).map((seat) => ({
      seat,
      name: seat.name.trim() || t("player", { number: this.seats.indexOf(seat) + 1 }),
    }));
  }

  /** @param {Rules} rules */
  fitTo(rules) {
    if (this.seats.length > mostPlayers(rules)) {
      const singles = this.seats;
      this.#singles = singles;
      this.seats = [0, 1].map((side) => {
        const team = singles.filter(({ name }, seat) => name && seat % 2 === side);
        return { name: team.map(({ name }) => name).join(" & ") };
      });
    } else if (!rules.hand.side && this.#singles)
      [this.seats, this.#singles] = [this.#singles, null];
  }

  /** @param {number} place */
  #focus(place) {
    /** @type {HTMLElement} */ (document.querySelectorAll(".players input")[place])?.focus();
  }

  #add = () => {
    this.seats.push({ name: "" });
    this.changed();
    this.#focus(this.seats.length - 1);
  };

  /** @param {Rules} rules @param {number} place */
  #row(rules, place) {
    const { seats } = this;
    const label = t(rules.hand.side ? "side" : "player", { number: place + 1 });
    /** @param {KeyboardEvent} event */
    const onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      if (place + 1 < seats.length) this.#focus(place + 1);
      else if (!rules.hand.side) this.#add();
    };
    const remove = () => {
      seats.splice(place, 1);
      this.changed();
    };
    const { name, hand } = seats[place];
    const rename = (/** @type {string} */ name) => Object.assign(seats[place], { name });
    return h(
      "div.row",
      null,
      seatMark(place),
      nameField(label, name, rename, { enterkeyhint: "next", onkeydown }),
      hand && h("b.number", null, hand),
      seats.length > 2 && !hand && iconButton("close", `${t("delete")}: ${label}`, remove, null),
    );
  }

  /** @param {Rules} rules @param {string[]} known Names from earlier games. */
  panel(rules, known) {
    const { seats } = this;
    const room = seats.length < mostPlayers(rules);
    const unnamed = (/** @type {string} */ name) =>
      name === t("player", { number: name.match(/\d+/)?.[0] });
    const offered = known.filter(
      (name) => !unnamed(name) && seats.every((seat) => seat.name !== name),
    );
    /** @param {string} name */
    const seat = (name) => () => {
      const free = seats.find((each) => !each.name);
      if (free) free.name = name;
      else seats.push({ name });
      this.changed();
    };
    const starters = seats.map((each, side) => [each, t("side", { number: side + 1 })]);
    const setStarter = (/** @type {Players["starter"]} */ starter) =>
      Object.assign(this, { starter });
    return h(
      "section.panel.players",
      null,
      h("h2", null, t(rules.hand.side ? "sides" : "players")),
      seats.map((_, place) => this.#row(rules, place)),
      (room || seats.some(({ name }) => !name)) &&
        h(
          "div.wrap",
          null,
          offered.slice(0, MOST_OFFERED).map((name) => button("", seat(name), `+ ${name}`)),
          room && button(".tinted", this.#add, t("players.add")),
        ),
      "starter_wins_tie" in rules.settings &&
        select(t("starter"), [[null, "–"], ...starters], this.starter, setStarter),
    );
  }
}
