// Numbers that no photo shows, and a round as clubs write it down.

/** @import { Count } from "../api.js" */
/** @import { Close } from "../dialog.js" */
/** @import { EditableHand, Rules } from "../shapes.js" */

import { checkbox, icon, labelled, labelledButton } from "../controls.js";
import { dialog } from "../dialog.js";
import { h, keyed } from "../dom.js";
import { useState } from "../hooks.js";
import { signed, t } from "../i18n.js";

/** @typedef {Record<string, number>} Numbers */

/** @param {Count} count @param {number | undefined} value @param {(value: number | undefined) => unknown} change */
function field({ name, least = 0, most = 0, steps = [] }, value, change) {
  const label = t(`count.${name}`);
  if (most === 1) return checkbox(label, value === 1, (checked) => change(Number(checked)));
  if (!steps.length) {
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => change(target.value === "" ? undefined : target.valueAsNumber);
    const limits = { type: "number", inputmode: "numeric", min: least, max: most, required: true };
    return labelled(label, h("input", { ...limits, defaultValue: value, oninput }));
  }
  const now = value ?? 0;
  /** @param {number} step */
  function stepButton(step) {
    const text = step > 0 ? `+${step}` : signed(step);
    const next = Math.min(most, Math.max(least, now + step));
    return labelledButton("", `${label}: ${text}`, () => change(next), text);
  }
  const back =
    steps.length > 1
      ? labelledButton("", `${label}: 0`, () => change(0), icon("trash"))
      : stepButton(-steps[0]);
  return h(
    "div.row.counter",
    { "data-steady": true },
    h("span.grow", null, label),
    back,
    h("output", { "aria-label": label }, signed(now)),
    steps.map(stepButton),
  );
}

/** A yes or no is about going out, so only the caller is asked. @param {EditableHand} editable */
export function countFields({ hand, rules, wentOut, edit }) {
  const { counts, absent, points, sum } = hand.content;
  // With melds, a typed sum is the whole score.
  if (absent || points !== null || (sum !== null && rules.hand.groups === "melds")) return [];
  const asked = (rules.hand.counts ?? []).filter(
    ({ most, name }) => most !== 1 || counts[name] || (wentOut && (rules.hand.groups || sum === 0)),
  );
  return asked.map((count) =>
    keyed(
      count.name,
      field(count, counts[count.name], (value = 0) =>
        edit((content) => Object.assign(content.counts, { [count.name]: value })),
      ),
    ),
  );
}

/** Without the kinds of canasta that this table does not pay for. @param {Rules} rules */
const tallyOf = ({ hand, settings }) =>
  (hand.tally ?? []).filter(
    ({ name }) => settings[name.replace(/_canastas$/, "_bonus")]?.value !== null,
  );

/** @param {{rules: Rules, first: Numbers, close: Close<Numbers>}} props */
function Tally({ rules, first, close }) {
  const [numbers, setNumbers] = useState(/** @type {Record<string, number | undefined>} */ (first));
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    close(JSON.parse(JSON.stringify(numbers)));
  }
  const fields = tallyOf(rules).map((count) =>
    field(count, numbers[count.name], (value) => setNumbers({ ...numbers, [count.name]: value })),
  );
  return h("form.stack", { onsubmit }, fields, h("button.button.primary", null, t("save")));
}

/** @param {EditableHand} editable */
export async function writeTally(editable) {
  const { hand, rules } = editable;
  /** @type {Numbers | undefined} */
  const tally = await dialog(`${t("tally")}: ${hand.player}`, (close) =>
    h(Tally, { rules, first: hand.content.tally ?? {}, close }),
  );
  if (!tally) return;
  const fields = { tally, sum: null, points: null, absent: false, entering: false };
  editable.edit((content) => Object.assign(content, fields), { seen: hand, undoable: true });
}

/** @param {EditableHand} editable */
export const tallyButton = (editable) =>
  (editable.rules.hand.tally ?? []).length > 0 &&
  labelledButton(
    "",
    `${t("tally")}: ${editable.hand.player}`,
    () => writeTally(editable),
    t("tally"),
  );
