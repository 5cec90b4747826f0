// Buttons, fields and the other small pieces that every screen uses.

/** @import { Children } from "./shapes.js" */

import { h } from "./dom.js";

/** @typedef {keyof typeof ICONS} Icon */

const ICONS = {
  back: "M15 5l-7 7 7 7",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM15.5 13a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0",
  cards: "M9 3h11v15H9zM5 7v14h11",
  close: "M6 6l12 12M18 6L6 18",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  gallery: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  sheet: "M4 4h16v16H4zM4 10h16M4 15h16M10 4v16",
  turn: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  settings: "M4 7h16M4 17h16M9 4v6M15 14v6",
  edit: "M4 20h4L19 9l-4-4L4 16z",
  torch: "M13 2L5 14h6l-1 8 8-12h-6z",
  share: "M12 15V3M8 7l4-4 4 4M6 11H4v10h16V11h-2",
  more: "M4 6h16M4 12h16M4 18h16",
  keypad:
    "M6 5h.01M12 5h.01M18 5h.01M6 10h.01M12 10h.01M18 10h.01M6 15h.01M12 15h.01M18 15h.01M12 20h.01",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

/** @param {Icon} name */
export const icon = (name) =>
  h(
    `svg.icon.${name}-icon`,
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("path", { d: ICONS[name] }),
  );

/** @param {string} classes As in a selector. @param {() => unknown} onclick @param {...Children} content */
export const button = (classes, onclick, ...content) =>
  h(`button.button${classes}`, { type: "button", onclick }, content);

/**
 * A button that tells a screen reader more than it shows.
 * @param {string} classes @param {string} label @param {() => unknown} onclick @param {...Children} content
 */
export const labelledButton = (classes, label, onclick, ...content) =>
  h(`button.button${classes}`, { type: "button", "aria-label": label, onclick }, content);

/** @param {Icon} name @param {string} label @param {() => unknown} onclick @param {Children} [caption] */
export const iconButton = (name, label, onclick, caption) =>
  h(
    "button.button.small",
    { type: "button", "aria-label": label, title: label, onclick },
    icon(name),
    caption,
  );

/** @param {Icon} name @param {string} label @param {string} path @param {Children} [caption] */
export const iconLink = (name, label, path, caption) =>
  h("a.button.small", { href: `#${path}`, "aria-label": label, title: label }, icon(name), caption);

/** @param {boolean} pressed @param {() => unknown} onclick @param {...Children} content */
export const toggle = (pressed, onclick, ...content) =>
  h("button.button", { type: "button", "aria-pressed": pressed, onclick }, content);

/** @param {Icon} name @param {string} label @param {boolean} pressed @param {() => unknown} onclick */
export const iconToggle = (name, label, pressed, onclick) =>
  h("button.button.small", { type: "button", "aria-pressed": pressed, onclick }, icon(name), label);

/** @param {string} label @param {Children} control */
export const labelled = (label, control) =>
  h("label.row", null, h("span.grow", null, label), control);

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function checkbox(label, checked, change) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => change(target.checked);
  return labelled(label, h("input", { type: "checkbox", checked, onchange }));
}

/** @template T @typedef {{value: T, text: string}} Option */

/**
 * If no option has the chosen value, the first is shown.
 * @template T
 * @param {string} label @param {Option<T>[]} options @param {unknown} chosen @param {(value: T) => unknown} change
 */
export function select(label, options, chosen, change) {
  const place = options.findIndex(({ value }) => value === chosen);
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => change(options[target.selectedIndex].value);
  const items = options.map(({ text }, value) => h("option", { value }, text));
  return labelled(label, h("select", { value: String(Math.max(place, 0)), onchange }, items));
}

/** @param {string} text */
export const busy = (text) => h("p.row.soft", null, h("span.spinner"), text);
