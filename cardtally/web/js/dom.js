// Describing elements for Preact. Text is only ever set as text, never parsed as markup.

/** @import { Children } from "./shapes.js" */

import { createElement, Fragment } from "../vendor/preact.js";

const TOAST_MILLISECONDS = 5000;

/**
 * `h("a.button", { href }, "text")` is an element, and `h(Keypad, { player })` a component.
 * An attribute named `on...` is a listener. `class` is a list, in which false stands for nothing.
 * @template [Props=Record<string, unknown>]
 * @param {string | ((props: Props) => Children)} type
 * @param {(NoInfer<Props> & {key?: string | number}) | null} [attributes]
 * @param {...Children} children
 * @returns {import("preact").VNode<any>}
 */
export function h(type, attributes, ...children) {
  /** @type {Record<string, any>} */
  const props = { ...attributes };
  if (typeof type !== "string") return createElement(/** @type {any} */ (type), props);
  const [tag, ...classes] = type.split(".");
  props.class = [...classes, ...(props.class ?? [])].filter(Boolean).join(" ") || undefined;
  return createElement(tag, props, ...children);
}

/**
 * An item of a list. With another key it is another element, so a tap that began on one item
 * never ends on the one that took its place.
 * @param {string | number} key @param {...Children} children
 */
export const keyed = (key, ...children) => createElement(Fragment, { key }, ...children);

/**
 * A real element, for what Preact does not draw.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;

/** @param {string} text */
export function toast(text) {
  const box = /** @type {HTMLElement} */ (document.querySelector("#toast"));
  box.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), TOAST_MILLISECONDS);
}
