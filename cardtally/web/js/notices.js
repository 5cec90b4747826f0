// The line that says what the page is waiting for.

import { render } from "../vendor/preact.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";

const notices = /** @type {HTMLElement} */ (document.querySelector("#notices"));
const status = /** @type {HTMLElement} */ (document.querySelector("#status"));

/** @param {string} text Empty to clear it. @param {{done?: number, retry?: () => void}} [more] `done` is from 0 to 1. */
export function showStatus(text, { done, retry } = {}) {
  const bar = done !== undefined && h("progress", { value: done, "aria-label": text });
  render([text || null, bar, retry && button("", retry, t("retry"))], status);
}

/** Nothing outside an open dialog can stand above it, so the notices move in. */
export function raiseNotices() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(notices);
}
