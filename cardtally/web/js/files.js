// Choosing files, saving them, and copying text.

import { button } from "./controls.js";
import { dialog } from "./dialog.js";
import { element, h, toast } from "./dom.js";
import { t } from "./i18n.js";
import { inAnotherApp } from "./sharing/browsers.js";
import { fileAt } from "./transport.js";

/**
 * In an iPhone's home-screen app a download saves nothing. The share sheet does, but it needs a
 * fresh tap, and making the file may have outlasted the first.
 * @param {File} file
 */
export function save(file) {
  const shared = { files: [file] };
  if (Reflect.get(navigator, "standalone") && navigator.canShare?.(shared))
    return void dialog(file.name, (/** @type {() => void} */ close) =>
      button(".primary", () => navigator.share(shared).then(close, () => {}), t("save")),
    );
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (inAnotherApp) dialog(file.name, () => h("p.doubt", null, t("share.no_files")));
}

/** Over plain HTTP there is no clipboard to write to, but a field can be copied. @param {HTMLInputElement | HTMLTextAreaElement | null} field */
export async function copy(field) {
  if (!field) return;
  field.select();
  const written = await navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  if (written || document.execCommand("copy")) toast(t("copied"));
}

/** @param {string} path */
export const download = async (path) => save(await fileAt(path));

/**
 * The input lives outside the screen, so it outlasts a dialog that closes while the camera is open.
 * @param {{accept: string, capture?: boolean, multiple?: boolean}} kind @param {(files: File[]) => unknown} chosen
 */
export function chooseFiles({ accept, capture, multiple = false }, chosen) {
  document.querySelector("#chooser")?.remove();
  const input = element("input", { id: "chooser", type: "file", hidden: true, accept, multiple });
  if (capture) input.setAttribute("capture", "environment");
  input.onchange = () => input.files?.length && chosen([...input.files]);
  document.body.append(input);
  input.click();
}
