// The latest answer for each path that a view shows, kept in step with the other phones.

/** @import { Hand, View } from "../shapes.js" */

import { passing, pause } from "../refusal.js";
import { edition, listen, prompt, request } from "../transport.js";
import { shelf } from "./database.js";

const MOST_KEPT = 24;
const PATIENCE_MILLISECONDS = 400;
export const GAMES_A_PAGE = 30;
export const FIRST_GAMES = `/games?limit=${GAMES_A_PAGE}&skip=0`;
const kept = shelf("answers");
const known = new Map();
/** The paths of games whose start is still in the outbox. @type {Set<string>} */
export const unborn = new Set();
/** @type {{view: View, paths: string[], changed: () => void} | null} */
let watcher = null;
let lessons = 0;

/** @param {string} path */
export const answerTo = (path) => known.get(path);

/** @param {string} path @param {unknown} answer */
function take(path, answer) {
  if (JSON.stringify(answer) === JSON.stringify(known.get(path))) return false;
  known.delete(path);
  known.set(path, answer);
  if (edition) kept.put({ id: path, answer, edition, time: Date.now() });
  return true;
}

/** The answer to a change. What was asked before it is stale. @param {string} path @param {unknown} answer */
export function learn(path, answer) {
  lessons += 1;
  take(path, answer);
}

/** Stands in until the first true answer. @param {string} path @param {unknown} answer */
export function assume(path, answer) {
  if (answer && !known.has(path)) known.set(path, answer);
}

/** Nobody can be asked about a game whose start is still waiting, so it stays. @param {string} prefix */
export function forget(prefix) {
  for (const path of known.keys())
    if (path.startsWith(prefix) && !unborn.has(path) && known.delete(path)) kept.remove(path);
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let relisting;

/** A game is changing, so the next visit must not show the list as it was. */
export function outdateLists() {
  if (!edition) return;
  for (const path of [FIRST_GAMES, "/standings"]) kept.remove(path);
  clearTimeout(relisting);
  relisting = setTimeout(async () => {
    const games = await request("GET", FIRST_GAMES).catch(() => null);
    if (games && !unborn.size)
      kept.put({ id: FIRST_GAMES, answer: games, edition, time: Date.now() });
    if (games && take(FIRST_GAMES, games) && watcher?.paths.includes(FIRST_GAMES)) redrawView();
  }, 1000);
}

export const redrawView = () => watcher?.view.signal.aborted || watcher?.changed();

/** @param {string[]} paths @returns {Promise<boolean>} Whether anything is new. */
async function fetchAll(paths) {
  const before = lessons;
  const born = paths.filter((path) => ![...unborn].some((game) => path.startsWith(game)));
  const answers = await Promise.all(born.map((path) => request("GET", path)));
  if (before !== lessons) return fetchAll(paths);
  return born.map((path, place) => take(path, answers[place])).includes(true);
}

let refreshed = Promise.resolve();
let queued = false;

/** Ask again for all that is shown. Calls that pile up share one turn. */
export function refresh() {
  if (queued) return refreshed;
  queued = true;
  refreshed = refreshed.then(async () => {
    queued = false;
    const asked = watcher;
    if (!asked || asked.view.signal.aborted) return;
    try {
      if (await fetchAll(asked.paths)) redrawView();
    } catch (error) {
      if (passing(error)) setTimeout(refresh, 2000);
      else asked.view.fail(error);
    }
  });
  return refreshed;
}

/** Fresh answers if they come at once, else the last known ones. @param {string[]} paths */
export async function ask(...paths) {
  await recalled;
  const fresh = fetchAll(paths);
  if (!paths.every((path) => known.has(path))) await fresh;
  else {
    const quietly = fresh.then(redrawView, (error) => passing(error) || Promise.reject(error));
    if (prompt()) await Promise.race([quietly, pause(PATIENCE_MILLISECONDS)]);
    quietly.catch(refresh);
  }
  return paths.map(answerTo);
}

/**
 * Call `changed` now, and whenever an answer or the outbox has changed.
 * @param {View} view @param {string[]} paths @param {() => void} changed
 */
export async function watch(view, paths, changed) {
  await ask(...paths);
  if (view.signal.aborted) return;
  watcher = { view, paths, changed };
  changed();
  if (missed) refresh();
  missed = false;
}

/**
 * As `watch`, for a view that has something to show before any answer.
 * @param {View} view @param {string[]} paths @param {() => void} changed
 */
export async function watchAtOnce(view, paths, changed) {
  await recalled;
  watcher = { view, paths, changed };
  changed();
  await refresh();
}

export const recalled = (async () => {
  const all = edition ? await kept.all() : [];
  all.sort((first, second) => second.time - first.time);
  const old = all.filter(({ id }) => id.startsWith("/games/")).slice(MOST_KEPT);
  for (const each of all)
    if (each.edition === edition && !old.includes(each)) assume(each.id, each.answer);
    else kept.remove(each.id);
})();

let anyChange = () => {};

/** @param {() => void} listener Called whenever a game may have changed elsewhere. */
export function onAnyChange(listener) {
  anyChange = listener;
}

/** A change came while no view was watching. */
let missed = false;
/** @param {Hand} hand */
const beingRead = (hand) => hand.status === "reading";
listen(
  () => {
    missed = !watcher || watcher.view.signal.aborted;
    anyChange();
    refresh();
  },
  () => Boolean(watcher?.paths.some((path) => known.get(path)?.hands?.some(beingRead))),
);
