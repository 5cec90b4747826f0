// Typing sums, one player after another. An iPhone's number pad has no minus key, so this is ours.

/** @import { Content } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { button, h, iconButton, redraw, toggle } from "../dom.js";
import { go, sheet } from "../frame.js";
import { signed, t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { call, callerButtons, callerQuestion } from "./callers.js";
import { shootHand } from "./photos.js";
import { hasSteps, resultOf, withSign } from "./sums.js";

const BLANK = { sum: null, points: null, absent: false, kamikaze: false, entering: false };

class Keypad {
  element = h("form.stack.sums", { onsubmit: this.#onSubmit.bind(this) });
  entered = false;
  #input = /** @type {HTMLInputElement} */ (
    h("input.number", { inputmode: "none", autofocus: true, autocomplete: "off" })
  );
  #result = h("output.number", null);
  /** A digit replaces what is shown. */
  #fresh = false;

  /** @param {LiveRound} live @param {number} player @param {boolean} onwards @param {(then?: () => unknown) => void} close */
  constructor(live, player, onwards, close) {
    this.live = live;
    this.player = player;
    this.onwards = onwards;
    this.close = close;
    this.seen = live.round.hands[player];
    this.fromPaper = this.seen.content.points !== null;
    this.#input.setAttribute("aria-label", t("sum"));
    this.#input.oninput = () => this.#showResult();
    this.#turnTo(player);
  }

  /** Blank is never 0. */
  get #value() {
    return resultOf(this.#input.value);
  }

  get #next() {
    const others = this.onwards ? this.live.missing.filter((place) => place !== this.player) : [];
    return others.find((place) => place > this.player) ?? others.at(0);
  }

  /** @param {number} player */
  #turnTo(player) {
    [this.player, this.seen] = [player, this.live.round.hands[player]];
    const before = this.seen.content.sum ?? this.seen.content.points;
    [this.#input.value, this.#fresh] = [before === null ? "" : signed(before), before !== null];
    this.#draw();
    this.#input.focus({ preventScroll: true });
    this.#input.select();
  }

  #goOn(next = this.#next) {
    this.entered = true;
    return next === undefined ? this.close() : this.#turnTo(next);
  }

  /** @param {Partial<Content>} typed */
  #enter(typed) {
    this.live.edit(this.player, (content) => Object.assign(content, BLANK, typed), this.seen, true);
    this.#goOn();
  }

  /** @param {Event} event */
  #onSubmit(event) {
    event.preventDefault();
    this.#submit();
  }

  /** @param {() => unknown} [then] Called once the sum is entered. */
  #submit(then) {
    const [value, { hand, settings }] = [this.#value, this.live.rules];
    /** @param {Partial<Content>} typed */
    const enter = (typed) => {
      this.#enter(typed);
      then?.();
    };
    if (value === null) return;
    if (this.fromPaper) enter({ points: value });
    else if (value === hand.kamikaze_sum && settings.kamikaze?.value)
      this.#askKamikaze(value, (kamikaze) => enter({ sum: value, kamikaze }));
    else enter({ sum: value });
  }

  /** Its sum alone does not tell a kamikaze. @param {number} sum @param {(kamikaze: boolean) => void} answer */
  #askKamikaze(sum, answer) {
    this.element.toggleAttribute("data-steady", false); // so that a double tap gives no answer
    redraw(this.element, [
      h("h3.name", null, this.seen.player),
      h("p", { role: "alert" }, t("sum.kamikaze.ask")),
      h(
        "div.stack.entry",
        null,
        button(".primary", () => answer(true), t("sum.kamikaze")),
        button("", () => answer(false), t("sum.kamikaze.no", { sum })),
        button("", () => this.#draw(), t("back")),
      ),
    ]);
  }

  #showResult() {
    const value = this.#value;
    const worthShowing = value !== null && hasSteps(this.#input.value);
    this.#result.textContent = worthShowing ? `= ${signed(value)}` : "";
    for (const control of this.element.querySelectorAll(".enter, .callers button"))
      control.toggleAttribute("disabled", value === null);
  }

  #keys() {
    /** @param {string} text @param {(typed: string) => string} change @param {string} [label] Such a key keeps what is shown. */
    const key = (text, change, label) => {
      const onclick = () => {
        this.#input.value = change(this.#fresh && !label ? "" : this.#input.value);
        this.#fresh = false;
        this.#showResult();
        this.#input.scrollLeft = this.#input.scrollWidth;
      };
      return h("button.button", { type: "button", "aria-label": label, onclick }, text);
    };
    /** @param {string} digit */
    const digitKey = (digit) => key(digit, (typed) => typed + digit);
    return h(
      "div.keypad",
      null,
      [..."123"].map(digitKey),
      key("⌫", (typed) => typed.slice(0, -1), t("sum.erase")),
      [..."456789"].map(digitKey),
      key("−", (typed) => withSign(typed, "−"), t("sum.minus")),
      digitKey("0"),
      key("+", (typed) => withSign(typed, "+"), t("sum.plus")),
      h("button.button.primary.enter", null, t(this.#next === undefined ? "save" : "next")),
    );
  }

  /** Ways to give this hand other than by its sum. */
  #otherWays() {
    const { live, player } = this;
    /** @param {string} name @param {string} label @param {string} caption @param {() => unknown} then */
    const way = (name, label, caption, then) =>
      iconButton(name, `${t(label)}: ${this.seen.player}`, () => this.close(then), t(caption));
    return [
      way("camera", "photo", "photo", () => shootHand(live, player)),
      way("gallery", "gallery", "gallery.short", () => shootHand(live, player, { gallery: true })),
      way("cards", "tap_in", "cards", () => go(`${live.here}/hand/${player}/cards`)),
    ];
  }

  #choices() {
    const { live, player } = this;
    const { hand, settings } = live.rules;
    const paper = () => {
      this.fromPaper = !this.fromPaper;
      this.#draw();
    };
    const wentOut = () => {
      call(live, player);
      this.#goOn();
    };
    const kamikaze = () => this.#enter({ sum: hand.kamikaze_sum, kamikaze: true });
    const mayGoOut = hand.out_is_empty && !live.round.called && this.seen.status === "missing";
    return [
      mayGoOut && button(".tinted", wentOut, t("went_out")),
      Boolean(settings.kamikaze?.value) && button("", kamikaze, t("sum.kamikaze")),
      button("", () => this.#enter({ absent: true }), t("sit_out")),
      !hand.side && toggle(this.fromPaper, paper, t("sum.points")),
    ];
  }

  /** The tap that ends the last sum can name the caller too. */
  #lastTap() {
    const { live } = this;
    if (!this.onwards || this.#next !== undefined || this.fromPaper) return null;
    /** @param {number | null} caller */
    const finish = (caller) => this.#submit(() => call(live, caller));
    const asked = live.round.needs_caller && !live.round.table;
    return asked && [h("h3", null, callerQuestion(live.rules)), callerButtons(live, finish)];
  }

  #draw() {
    const { rules } = this.live;
    const { player: name } = this.seen;
    const title = rules.hand.side ? t("sum.side", { player: name }) : name;
    this.element.toggleAttribute("data-steady", true);
    redraw(this.element, [
      h("div.wrap.chips", null, this.#choices()),
      h(
        "div.row",
        null,
        seatMark(this.player),
        h("h3.grow.name", { "aria-live": "polite" }, title),
        this.onwards && rules.deck && !rules.hand.side && this.#otherWays(),
      ),
      this.#lastTap(),
      h("div.stack.entry", null, h("div.row", null, this.#input, this.#result), this.#keys()),
    ]);
    this.#showResult();
  }
}

/**
 * Resolves to whether anything was entered.
 * @param {LiveRound} live @param {number} player @param {boolean} onwards Go on to the others.
 */
export async function typeSums(live, player, onwards) {
  /** @type {Keypad | undefined} */
  let keypad;
  /** @param {(then?: () => unknown) => void} close */
  const fill = (close) => {
    keypad = new Keypad(live, player, onwards, close);
    return keypad.element;
  };
  (await sheet(t("sum.type"), fill))?.();
  return Boolean(keypad?.entered);
}
