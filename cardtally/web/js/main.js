// Shows the view that the address names. The address holds all state, so a reload returns to it.

import { h, redraw, toast } from "./dom.js";
import { frame } from "./frame.js";
import { busy } from "./hand.js";
import { checkView } from "./home/check.js";
import { countView } from "./home/count.js";
import { extras } from "./home/extras.js";
import { homeView } from "./home/home.js";
import { moreView } from "./home/more.js";
import { causeText, t } from "./i18n.js";
import { Refusal, passing } from "./refusal.js";
import { reviewView } from "./review.js";
import { roundView } from "./round/round.js";
import { settingsView } from "./setup/settings.js";
import { setupView } from "./setup/setup.js";
import { blankView } from "./sheet/blank.js";
import { callersView } from "./sheet/callers.js";
import { sharedView } from "./sheet/shared.js";
import { sheetView } from "./sheet/sheet.js";
import { standingsView } from "./sheet/standings.js";
import "./taps.js";
import { decksView } from "./teaching/decks.js";
import { teachView } from "./teaching/teaching.js";

const ROUTES = [
  [/^\/new(\/counted)?$/, setupView],
  [/^\/count$/, countView],
  [/^\/more$/, moreView],
  [/^\/check$/, checkView],
  [/^\/shared\/(.*)$/, sharedView],
  [/^\/standings$/, standingsView],
  [/^\/decks$/, decksView],
  [/^\/teach(?:\/(\w+))?$/, teachView],
  [/^\/game\/([\w-]+)$/, sheetView],
  [/^\/game\/([\w-]+)\/blank$/, blankView],
  [/^\/game\/([\w-]+)\/callers$/, callersView],
  [/^\/game\/([\w-]+)\/settings$/, settingsView],
  [/^\/game\/([\w-]+)\/round\/([\w-]+)$/, roundView],
  [/^\/game\/([\w-]+)\/round\/([\w-]+)\/hand\/(\d+)(\/cards)?$/, reviewView],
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
  frame({ title: "cardtally", back: "/" }, content, extras.backup());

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
