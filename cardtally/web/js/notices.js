// The line that says what the page is waiting for.

import { button, h, nodes } from "./dom.js";
import { t } from "./i18n.js";

const notices = /** @type {HTMLElement} */ (document.querySelector("#notices"));
const status = /** @type {HTMLElement} */ (document.querySelector("#status"));

/** @param {string} text Empty to clear it. @param {{done?: number, retry?: () => void}} [more] `done` is from 0 to 1. */
export function showStatus(text, { done, retry } = {}) {
  if (status.firstChild?.textContent === text && done === undefined) return;
  const bar = done !== undefined && h("progress", { value: done, "aria-label": text });
  status.replaceChildren(...nodes([text, bar, retry && button("", retry, t("retry"))]));
}

/** Nothing outside an open dialog can stand above it, so the notices move in. */
export function raiseNotices() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(notices);
}
