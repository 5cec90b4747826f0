// The frame around every view, and the dialogs over it.

import { button, h, icon, iconButton, nodes } from "./dom.js";
import { t } from "./i18n.js";
import { raiseNotices } from "./notices.js";

export const ICON = new URL("../icon.svg", import.meta.url).href;

export const go = (path) => (location.hash = path);

export const iconLink = (name, label, path, caption) =>
  h("a.button.small", { href: `#${path}`, "aria-label": label, title: label }, icon(name), caption);

export function frame({ title, subtitle = "", back, ...parts }, ...content) {
  const { action, footer } = parts;
  document.title = title === "cardtally" ? title : `${title} · cardtally`;
  return [
    h(
      "header",
      null,
      back ? iconLink("back", t("back"), back) : h("img", { src: ICON, alt: "" }),
      h("h1", { tabindex: -1 }, title, subtitle && h("small", null, subtitle)),
      action,
    ),
    h("main", null, content),
    footer && h("footer", null, footer),
  ];
}

if (history.state?.sheet) history.replaceState(null, "");

/**
 * A sheet that rises from the bottom. `fill(close)` gives its content; the promise, what it was closed with.
 * It has an entry in the history, so that Back closes it.
 */
export function sheet(title, fill) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { "aria-label": title });
    const [mark, listening] = [Math.random(), new AbortController()];
    let given;
    const finish = () => {
      listening.abort();
      dialog.close();
      raiseNotices();
      dialog.remove();
      resolve(given);
    };
    const close = (answer) => {
      if (listening.signal.aborted || dialog.inert) return;
      given = answer;
      dialog.inert = true;
      history.state?.sheet === mark ? history.back() : finish();
    };
    history.pushState({ sheet: mark }, "");
    addEventListener("popstate", finish, { signal: listening.signal });
    const heading = h(
      "div.row",
      null,
      h("h2.grow", { tabindex: -1 }, title),
      iconButton("close", t("close"), () => close()),
    );
    dialog.append(h("div.stack", null, heading, nodes(fill(close))));
    dialog.addEventListener("close", () => close());
    dialog.addEventListener("click", (event) => event.target === dialog && close());
    document.body.append(dialog);
    dialog.showModal();
    raiseNotices();
  });
}

export const confirmed = (question, action, more) =>
  sheet(question, (close) => [
    more && h("p.doubt.names", null, more),
    button(".danger", () => close(true), action),
    button("", () => close(false), t("cancel")),
  ]);
