// Opening a link from inside the app. An iPhone gives a tapped link to Safari, never to the app.

import { button, icon } from "../controls.js";
import { h } from "../dom.js";
import { frame } from "../frame.js";
import { useOneAtATime, useRef, useState } from "../hooks.js";
import { causeText, t } from "../i18n.js";
import { Refusal } from "../refusal.js";
import { compare, hold } from "../sheet/shared.js";

/** @type {(() => Promise<string | undefined>) | undefined} */
let scanner;

/** Only the phone app has one. @param {NonNullable<typeof scanner>} scan Gives a QR code's text. */
export function offerScanner(scan) {
  scanner = scan;
}

function Paste() {
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const [failure, setFailure] = useState("");
  const open = useOneAtATime(async () => {
    const here = location.hash;
    // A line may also be broken within the address.
    const link = field.current?.value.replace(/\s/g, "") ?? "";
    try {
      await compare({ link });
      if (location.hash === here) location.replace(`#${hold({ link })}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setFailure(causeText(error));
    }
  });
  /** @param {InputEvent} event */
  function oninput({ inputType }) {
    setFailure("");
    if (inputType === "insertFromPaste") open();
  }
  async function scan() {
    const code = await scanner?.();
    if (!code || !field.current) return;
    field.current.value = code;
    await open();
  }
  const input = h("textarea", {
    ref: field,
    rows: 5,
    autocapitalize: "off",
    spellcheck: false,
    oninput,
  });
  return frame(
    { title: t("link.open"), back: "/", footer: button(".primary", open, t("link.show")) },
    scanner && button(".tinted", scan, icon("camera"), t("link.scan")),
    h("label.panel", null, t("link.paste"), input),
    failure && h("p.doubt", { role: "alert" }, failure),
  );
}

export const openPaste = () => h(Paste);
