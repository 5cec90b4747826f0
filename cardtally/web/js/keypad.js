// Typing a hand's sum. An iPhone's number pad has no minus key, so this one is our own.

import { button, h, redraw, toggle } from "./dom.js";
import { sheet } from "./frame.js";
import { signed, t } from "./i18n.js";

/** Resolves to the fields of a hand that were given, or to nothing if it was closed. Blank is never 0. */
export function askSum(player, rules, content) {
  const before = content.sum ?? content.points;
  let field = content.points === null ? "sum" : "points";
  const kinds = h("div.tiles.flat", null);
  const kind = (name, text) => toggle(field === name, () => showKinds((field = name)), text);
  const showKinds = () =>
    redraw(kinds, [kind("sum", t("sum.cards")), kind("points", t("sum.points"))]);
  showKinds();
  return sheet(rules.hand.side ? t("sum.side", { player }) : player, (close) => {
    const input = h("input.number", {
      inputmode: "none",
      autofocus: true,
      autocomplete: "off",
      "aria-label": t("sum"),
      value: before == null ? "" : signed(before),
    });
    const value = () =>
      /^\s*[-−]?\d{1,5}\s*$/.test(input.value) ? Number(input.value.replace("−", "-")) : null;
    const save = h("button.button.primary", null, t("save"));
    const refresh = () => (save.disabled = value() === null);
    let fresh = before != null;
    const key = (text, change, label, keeps) =>
      h(
        "button.button",
        {
          type: "button",
          "aria-label": label,
          onclick() {
            input.value = change(fresh && !keeps ? "" : input.value);
            fresh = false;
            refresh();
          },
        },
        text,
      );
    const digit = (number) => key(String(number), (typed) => typed + number);
    input.addEventListener("input", refresh);
    input.addEventListener("focus", () => input.select(), { once: true });
    refresh();
    const submit = (event) => {
      event.preventDefault();
      if (value() !== null) close({ [field]: value() + 0 });
    };
    return [
      !rules.hand.side && kinds,
      h(
        "form.stack",
        { onsubmit: submit },
        input,
        h(
          "div.keypad",
          null,
          [1, 2, 3, 4, 5, 6, 7, 8, 9].map(digit),
          key(
            "−",
            (typed) => (/^[-−]/.test(typed) ? typed.slice(1) : `−${typed}`),
            t("sum.minus"),
            true,
          ),
          digit(0),
          key("⌫", (typed) => typed.slice(0, -1), t("sum.erase"), true),
          save,
        ),
      ),
      rules.settings.kamikaze?.value &&
        button(
          "",
          () => close({ sum: rules.hand.kamikaze_sum, kamikaze: true }),
          t("sum.kamikaze"),
        ),
      button("", () => close({ absent: true }), t("sit_out")),
    ];
  });
}
