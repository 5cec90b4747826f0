// The frame around every view, and the dialogs over it.

import { button, h, icon, iconButton, nodes } from "./dom.js";
import { t } from "./i18n.js";

export const go = (path) => (location.hash = path);

export const iconLink = (name, label, path, caption) =>
  h("a.button.small", { href: `#${path}`, "aria-label": label, title: label }, icon(name), caption);

export function frame({ title, subtitle, back, action, footer }, ...content) {
  document.title = title === "cardtally" ? title : `${title} · cardtally`;
  return [
    h(
      "header",
      null,
      back ? iconLink("back", t("back"), back) : h("img", { src: "icon.svg", alt: "" }),
      h("h1", { tabindex: -1 }, title, subtitle && h("small", null, subtitle)),
      action,
    ),
    h("main", null, content),
    footer && h("footer", null, footer),
  ];
}

/** A sheet that rises from the bottom. `fill(close)` gives its content; the promise, what it was closed with. */
export function sheet(title, fill) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { "aria-label": title });
    const close = (answer) => {
      dialog.close();
      dialog.remove();
      resolve(answer);
    };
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
  });
}

export const confirmed = (question, action) =>
  sheet(question, (close) => [
    button(".danger", () => close(true), action),
    button("", () => close(false), t("cancel")),
  ]);
