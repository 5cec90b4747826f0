// Dialogs, which rise from the bottom of the screen.

/** @import { Children } from "./shapes.js" */

import { render } from "../vendor/preact.js";
import { button, iconButton } from "./controls.js";
import { element, h } from "./dom.js";
import { t } from "./i18n.js";
import { raiseNotices } from "./notices.js";

/** @template T @typedef {(answer?: T) => void} Close */

// A reload has closed the dialog that this entry stood for.
if (history.state?.dialog) history.replaceState(null, "");

/**
 * Resolves to what the dialog was closed with. It has an entry in the history, so Back closes it.
 * @template T
 * @param {string} title
 * @param {(close: Close<T>) => Children} content Called once. Whatever has state is a component.
 * @returns {Promise<T | undefined>}
 */
export function dialog(title, content) {
  const box = element("dialog");
  box.setAttribute("aria-label", title);
  const entry = Math.random();
  const listening = new AbortController();
  return new Promise((resolve) => {
    /** @type {T | undefined} */
    let given;
    function finish() {
      listening.abort();
      box.close();
      raiseNotices();
      render(null, box);
      box.remove();
      resolve(given);
    }
    /** @type {Close<T>} */
    function close(answer) {
      if (listening.signal.aborted || box.inert) return;
      given = answer;
      box.inert = true;
      if (history.state?.dialog === entry) history.back();
      else finish();
    }
    history.pushState({ dialog: entry }, "");
    addEventListener("popstate", finish, { signal: listening.signal });
    box.addEventListener("close", () => close());
    box.addEventListener("click", (event) => event.target === box && close());
    const heading = h(
      "div.row",
      null,
      h("h2.grow", { tabindex: -1 }, title),
      iconButton("close", t("close"), () => close()),
    );
    document.body.append(box);
    render(h("div.stack", null, heading, content(close)), box);
    box.showModal();
    raiseNotices();
  });
}

/** @param {string} question @param {string} action @param {string} [warning] @returns {Promise<boolean | undefined>} */
export const confirmed = (question, action, warning) =>
  dialog(question, (close) => [
    warning && h("p.doubt.names", null, warning),
    button(".danger", () => close(true), action),
    button("", () => close(false), t("cancel")),
  ]);
