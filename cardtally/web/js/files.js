// Pictures to show, and files to save.

import { button, h, toast } from "./dom.js";
import { sheet } from "./frame.js";
import { t } from "./i18n.js";
import { fileAt, pictureAt } from "./transport.js";

/**
 * In an iPhone's home-screen app a download saves nothing. The share sheet does, but it needs a
 * fresh tap, and making the file may have outlasted the first.
 * @param {File} file
 */
export function save(file) {
  const shared = { files: [file] };
  if (Reflect.get(navigator, "standalone") && navigator.canShare?.(shared))
    return void sheet(file.name, (/** @type {() => void} */ close) =>
      button(".primary", () => navigator.share(shared).then(close, () => {}), t("save")),
    );
  const href = URL.createObjectURL(file);
  /** @type {HTMLElement} */ (h("a", { href, download: file.name })).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Over plain HTTP there is no clipboard to write to, but a field can be copied. @param {HTMLInputElement | HTMLTextAreaElement} field */
export async function copy(field) {
  field.select();
  const written = await navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  if (written || document.execCommand("copy")) toast(t("copied"));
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
