// The frame around every screen.

/** @import { Children } from "./shapes.js" */

import { iconLink } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";

export const ICON = new URL("../icon.svg", import.meta.url).href;

/** @param {string} path */
export function go(path) {
  location.hash = path;
}

/**
 * @param {{title: string, subtitle?: string, back?: string, action?: Children, footer?: Children}} parts
 * @param {...Children} content
 */
export function frame({ title, subtitle, back, action, footer }, ...content) {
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
