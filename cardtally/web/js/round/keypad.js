// Typing sums, one player after another. An iPhone's number pad has no minus key, so this is ours.

/** @import { Icon } from "../controls.js" */
/** @import { Close } from "../dialog.js" */
/** @import { Content } from "../shapes.js" */
/** @import { LiveRound } from "../sync/round.js" */

import { button, iconButton, toggle } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { go } from "../frame.js";
import { NOTHING_TYPED } from "../hand.js";
import { givenInParts, hasMelds } from "../hand-kind.js";
import { useLayoutEffect, useRef, useState } from "../hooks.js";
import { said, signed, t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { call, callerButtons, callerQuestion } from "./callers.js";
import { shootHand } from "./photos.js";
import { hasSteps, resultOf, withSign } from "./sums.js";

const BLANK = { ...NOTHING_TYPED, entering: false };

/** @typedef {{text: string, untouched: boolean}} Typed While it is untouched, a digit replaces it. */

/** @param {Typed} typed @param {(text: string) => void} type @param {string} enterText */
function keys({ text, untouched }, type, enterText) {
  /** @param {string} shown @param {string} result @param {string} [label] */
  const key = (shown, result, label) =>
    h("button.button", { type: "button", "aria-label": label, onclick: () => type(result) }, shown);
  /** @param {string} digit */
  const digitKey = (digit) => key(digit, untouched ? digit : text + digit);
  return h(
    "div.keypad",
    null,
    [..."123"].map(digitKey),
    key("⌫", text.slice(0, -1), t("sum.erase")),
    [..."456789"].map(digitKey),
    key("−", withSign(text, "−"), t("sum.minus")),
    digitKey("0"),
    key("+", withSign(text, "+"), t("sum.plus")),
    h("button.button.primary.enter", { disabled: resultOf(text) === null }, enterText),
  );
}

/** Ways to give a hand other than by its sum. @param {LiveRound} live @param {number} player @param {Close<() => unknown>} close */
function otherWays(live, player, close) {
  /** @param {Icon} icon @param {string} label @param {string} caption @param {() => unknown} then */
  const way = (icon, label, caption, then) =>
    iconButton(icon, `${label}: ${live.game.players[player]}`, () => close(then), caption);
  return [
    way("camera", t("photo"), t("photo"), () => shootHand(live, player)),
    way("gallery", t("gallery"), t("gallery.short"), () =>
      shootHand(live, player, { gallery: true }),
    ),
    way("cards", t("tap_in"), t("cards"), () => go(`${live.here}/hand/${player}/cards`)),
  ];
}

/** Its sum alone does not tell a kamikaze. @param {string} name @param {number} sum @param {(kamikaze: boolean) => void} answer @param {() => void} back */
const kamikazeQuestion = (name, sum, answer, back) =>
  h(
    "div.stack.sums",
    null,
    h("h3.name", null, name),
    h("p", { role: "alert" }, t("sum.kamikaze.ask")),
    h(
      "div.stack.entry",
      null,
      button(".primary", () => answer(true), t("sum.kamikaze")),
      button("", () => answer(false), t("sum.kamikaze.no", { sum })),
      button("", back, t("back")),
    ),
  );

/** A player's hand as it was when the keypad came to them. @param {LiveRound} live @param {number} player */
function turnOf(live, player) {
  const seen = live.round.hands[player];
  const before = seen.content.sum ?? seen.content.points;
  return { player, seen, text: before === null ? "" : signed(before), untouched: true };
}

/** @param {{live: LiveRound, first: number, onwards: boolean, onEntry: () => void, close: Close<() => unknown>}} props */
function Keypad({ live, first, onwards, onEntry, close }) {
  const { rules, round } = live;
  const [turn, setTurn] = useState(() => turnOf(live, first));
  const { player, seen, text } = turn;
  const [fromPaper, setFromPaper] = useState(seen.content.points !== null);
  // Set while the question about a kamikaze is shown.
  const [asking, setAsking] = useState(
    /** @type {{sum: number, caller?: number | null} | null} */ (null),
  );
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    input.current?.focus({ preventScroll: true });
    input.current?.select();
  }, [player]);
  useLayoutEffect(() => {
    if (input.current) input.current.scrollLeft = input.current.scrollWidth;
  }, [text]);

  const value = resultOf(text);
  const hasKamikaze = Boolean(rules.settings.kamikaze?.value);
  /** @param {string} text */
  const type = (text) => setTurn({ ...turn, text, untouched: false });

  function nextPlayer() {
    const others = onwards ? live.missing.filter((place) => place !== player) : [];
    return others.find((place) => place > player) ?? others.at(0);
  }
  function goOn() {
    onEntry();
    const next = nextPlayer();
    if (next === undefined) return close();
    setAsking(null);
    setTurn(turnOf(live, next));
  }
  /** @param {Partial<Content>} typed @param {number | null} [caller] Named with the same tap. */
  function enter(typed, caller) {
    live.edit(player, (content) => Object.assign(content, BLANK, typed), { seen, undoable: true });
    if (caller !== undefined) call(live, caller);
    goOn();
  }
  /** @param {number | null} [caller] */
  function submit(caller) {
    if (value === null) return;
    if (fromPaper) enter({ points: value }, caller);
    else if (hasKamikaze && value === rules.hand.kamikaze_sum) setAsking({ sum: value, caller });
    else enter({ sum: value }, caller);
  }
  function wentOut() {
    call(live, player);
    goOn();
  }
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    submit();
  }

  if (asking) {
    const { sum, caller } = asking;
    return kamikazeQuestion(
      seen.player,
      sum,
      (kamikaze) => enter({ sum, kamikaze }, caller),
      () => setAsking(null),
    );
  }
  const isLast = nextPlayer() === undefined;
  const mayGoOut = rules.hand.out_is_empty && !round.called && seen.status === "missing";
  const asksCaller = onwards && isLast && !fromPaper && round.needs_caller && !round.table;
  const wanted = hasMelds(rules) ? t("sum.side") : said(`sum.of.${rules.game}`);
  const field = h("input.number", {
    ref: input,
    value: text,
    placeholder: fromPaper ? t("sum.points") : (wanted ?? ""),
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => type(target.value),
    inputmode: "none",
    autofocus: true,
    autocomplete: "off",
    "aria-label": t("sum"),
  });
  const result = value !== null && hasSteps(text) && `= ${signed(value)}`;
  return h(
    "form.stack.sums",
    { onsubmit, "data-steady": true },
    h(
      "div.wrap.chips",
      null,
      mayGoOut && button(".tinted", wentOut, t("went_out")),
      hasKamikaze &&
        button(
          "",
          () => enter({ sum: rules.hand.kamikaze_sum, kamikaze: true }),
          t("sum.kamikaze"),
        ),
      button("", () => enter({ absent: true }), t("sit_out")),
      !hasMelds(rules) && toggle(fromPaper, () => setFromPaper(!fromPaper), t("sum.points")),
    ),
    h(
      "div.row",
      null,
      seatMark(player),
      h("h3.grow.name", { "aria-live": "polite" }, seen.player),
      onwards && rules.deck && !givenInParts(seen) && otherWays(live, player, close),
    ),
    asksCaller && [
      h("h3", null, callerQuestion(rules)),
      callerButtons(live, submit, value === null),
    ],
    h(
      "div.stack.entry",
      null,
      h("div.row", null, field, h("output.number", null, result)),
      keys(turn, type, t(isLast ? "save" : "next")),
    ),
  );
}

/**
 * Resolves to whether anything was entered.
 * @param {LiveRound} live @param {number} first @param {boolean} onwards Go on to the other players.
 */
export async function typeSums(live, first, onwards) {
  let entered = false;
  function onEntry() {
    entered = true;
  }
  /** @type {(() => unknown) | undefined} */
  const then = await dialog(t("sum.type"), (close) =>
    h(Keypad, { live, first, onwards, onEntry, close }),
  );
  then?.();
  return entered;
}
