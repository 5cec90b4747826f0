// Shows the view that the address names. The address holds all state, so a reload returns to it.

import { decksView } from "./decks.js";
import { h, redraw, toast } from "./dom.js";
import { frame } from "./frame.js";
import { busy } from "./hand.js";
import { homePanels, homeView } from "./home.js";
import { causeText, t } from "./i18n.js";
import { Refusal, passing } from "./refusal.js";
import { reviewView } from "./review.js";
import { roundView } from "./round.js";
import { settingsView } from "./settings.js";
import { setupView } from "./setup.js";
import { blankView, sheetView } from "./sheet.js";
import { standingsView } from "./standings.js";
import "./taps.js";
import { teachView } from "./teaching.js";

const ROUTES = [
  [/^\/new$/, setupView],
  [/^\/standings$/, standingsView],
  [/^\/decks$/, decksView],
  [/^\/teach(?:\/(\w+))?$/, teachView],
  [/^\/game\/([\w-]+)$/, sheetView],
  [/^\/game\/([\w-]+)\/blank$/, blankView],
  [/^\/game\/([\w-]+)\/settings$/, settingsView],
  [/^\/game\/([\w-]+)\/round\/([\w-]+)$/, roundView],
  [/^\/game\/([\w-]+)\/round\/([\w-]+)\/hand\/(\d+)$/, reviewView],
  [/^/, homeView],
];
const root = document.querySelector("#app");
let leaving = new AbortController();

// A redraw under a finger would swallow its tap, so it waits for the finger to lift.
let pressed = false;
let postponed = null;
addEventListener("pointerdown", () => (pressed = true));
for (const name of ["pointerup", "pointercancel"]) {
  addEventListener(name, () =>
    setTimeout(() => {
      pressed = false;
      postponed?.();
    }, 30),
  );
}

function newView(signal) {
  let first = true;
  const view = {
    signal,
    draw(children) {
      postponed = pressed && !first ? () => view.draw(children) : null;
      if (signal.aborted || postponed) return;
      redraw(root, children);
      if (first) {
        scrollTo(0, 0);
        root.querySelector("h1").focus();
      }
      first = false;
    },
    fail: (error) => signal.aborted || fail(view, error),
    get drawn() {
      return !first;
    },
  };
  return view;
}

function fail(view, error) {
  if (!(error instanceof Refusal)) throw error;
  const inRound = location.hash.match(/^#\/game\/[\w-]+(?=\/round)/);
  if (error.note?.code === "no_such_round" && inRound) {
    toast(t("round.gone"));
    return location.replace(inRound[0]);
  }
  const cause = { 401: t("locked"), 404: t("gone") }[error.status] ?? causeText(error);
  return view.draw(instead(h("p.doubt", { role: "alert" }, cause)));
}

/** In place of a view that cannot be shown. The phone app's backup stays within reach. */
const instead = (content) =>
  frame(
    { title: "cardtally", back: "/" },
    content,
    homePanels.map((panel) => panel()),
  );

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const view = newView(leaving.signal);
  const path = location.hash.slice(1);
  const [pattern, open] = ROUTES.find(([route]) => route.test(path));
  const waiting = () => redraw(root, instead(busy(t("loading"))));
  setTimeout(() => view.drawn || view.signal.aborted || waiting(), 500);
  try {
    await open(view, ...path.match(pattern).slice(1));
  } catch (error) {
    if (view.signal.aborted) return;
    fail(view, error);
    if (passing(error)) setTimeout(() => view.signal.aborted || show(), 2000);
  }
}

addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(causeText(event.reason));
});
show();
