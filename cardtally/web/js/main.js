// Shows the screen that the address names, so a reload returns to it.

/** @import { Children } from "./shapes.js" */

import { render } from "../vendor/preact.js";
import { StayAwake } from "./awake.js";
import { busy } from "./controls.js";
import { h, keyed, toast } from "./dom.js";
import { frame } from "./frame.js";
import { extras } from "./home/extras.js";
import { useAnswers } from "./hooks.js";
import { causeText, t } from "./i18n.js";
import { passing, Refusal } from "./refusal.js";
import { openScreen } from "./routes.js";
import { onFailure, recalled, stopWatching, whenStored } from "./sync/answers.js";
import "./taps.js";

const SPINNER_AFTER_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 2000;
const root = /** @type {HTMLElement} */ (document.querySelector("#app"));
let screensDrawn = 0;
let leaving = new AbortController();

/** A screen inherits no element and no state from the one before. @param {Children} screen */
function draw(screen) {
  screensDrawn += 1;
  render(keyed(screensDrawn, screen, h(StayAwake)), root);
  scrollTo(0, 0);
  root.querySelector("h1")?.focus();
}

/** In place of a screen that cannot be shown. The phone app's backup stays within reach. @param {{message: Children}} props */
function Placeholder({ message }) {
  useAnswers();
  return frame({ title: "cardtally", back: "/" }, message, extras.backup());
}

/** @param {unknown} error */
function showFailure(error) {
  if (!(error instanceof Refusal)) throw error;
  const gameOfRound = location.hash.match(/^#\/game\/[\w-]+(?=\/round)/);
  if (error.note?.code === "no_such_round" && gameOfRound) {
    toast(t("round.gone"));
    return location.replace(gameOfRound[0]);
  }
  const cause = { 401: t("locked"), 404: t("gone") }[error.status] ?? causeText(error);
  draw(h(Placeholder, { message: h("p.doubt", { role: "alert" }, cause) }));
}

/** The last screen stays, unchanging, until the next is ready. */
async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const path = location.hash.slice(1);
  stopWatching();
  const spinner = setTimeout(() => {
    if (!signal.aborted) draw(h(Placeholder, { message: busy(t("loading")) }));
  }, SPINNER_AFTER_MILLISECONDS);
  try {
    await Promise.all([recalled, whenStored()]);
    const screen = await openScreen(path);
    if (!signal.aborted) draw(screen);
  } catch (error) {
    if (signal.aborted) return;
    showFailure(error);
    if (passing(error)) setTimeout(() => signal.aborted || show(), RETRY_MILLISECONDS);
  } finally {
    clearTimeout(spinner);
  }
}

onFailure(showFailure);
addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(causeText(event.reason));
});
show();
