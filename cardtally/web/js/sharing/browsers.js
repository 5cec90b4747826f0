// Browsers in which a link or a file does not end up where people expect it.

import { h } from "../dom.js";
import { t } from "../i18n.js";

/** Only a browser on an iPhone or iPad has this, and it is false outside the home screen's app. */
export const inSafari =
  Reflect.get(navigator, "standalone") === false && navigator.maxTouchPoints > 0;

/** Android marks the browser inside another app so. It drops downloads without a word. */
const inAnotherApp = navigator.userAgent.includes("; wv)");

export const savingAdvice = () => inAnotherApp && h("p.doubt", null, t("share.no_files"));
