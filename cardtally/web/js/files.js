// Pictures to show, and files to save.

import { h } from "./dom.js";
import { fileAt, pictureAt } from "./transport.js";

/** @param {File} file */
export function save(file) {
  const href = URL.createObjectURL(file);
  /** @type {HTMLElement} */ (h("a", { href, download: file.name })).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} path */
export const download = async (path) => save(await fileAt(path));

/** @param {string} selector @param {string} path */
export function image(selector, path) {
  const element = h(selector, { alt: "", loading: "lazy" });
  pictureAt(path).then(
    (address) => element.setAttribute("src", address),
    () => element.remove(),
  );
  return element;
}
