// Opening a link from inside the app. An iPhone gives a tapped link to Safari, never to the app.

import { button } from "../controls.js";
import { h } from "../dom.js";
import { frame } from "../frame.js";
import { useOneAtATime, useRef, useState } from "../hooks.js";
import { causeText, t } from "../i18n.js";
import { Refusal } from "../refusal.js";
import { compare, hold } from "../sheet/shared.js";

function Paste() {
  const text = useRef("");
  const [failure, setFailure] = useState("");
  const open = useOneAtATime(async () => {
    const here = location.hash;
    const link = text.current.replace(/\s/g, ""); // a line may also be broken within the address
    try {
      await compare({ link });
      if (location.hash === here) location.replace(`#${hold({ link })}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setFailure(causeText(error));
    }
  });
  /** @param {InputEvent & {target: HTMLTextAreaElement}} event */
  function oninput({ target, inputType }) {
    text.current = target.value;
    setFailure("");
    if (inputType === "insertFromPaste") open();
  }
  const field = h("textarea", { rows: 5, autocapitalize: "off", spellcheck: false, oninput });
  return frame(
    { title: t("link.open"), back: "/", footer: button(".primary", open, t("link.show")) },
    h("label.panel", null, t("link.paste"), field),
    failure && h("p.doubt", { role: "alert" }, failure),
  );
}

export const openPaste = () => h(Paste);
