// The latest answer for each path that a screen shows, kept in step with the other phones.

/** @import { Game, Hand } from "../shapes.js" */

import { passing, pause } from "../refusal.js";
import { edition, listen, prompt, request } from "../transport.js";
import { recordsIn } from "./database.js";

const MOST_KEPT = 24;
const PATIENCE_MILLISECONDS = 400;
export const GAMES_A_PAGE = 30;
export const FIRST_GAMES = `/games?limit=${GAMES_A_PAGE}&skip=0`;
const kept = recordsIn("answers");
const known = new Map();
/** The paths of games whose start is still in the outbox. @type {Set<string>} */
export const unstartedGames = new Set();
/** @type {Set<{paths: string[], changed: () => void}>} */
const watchers = new Set();
/** Something changed while no screen was watching. */
let missed = false;
/** @type {Promise<unknown>} */
let storing = Promise.resolve();
let changesAnswered = 0;
/** The list of games lacks a change that was made here. */
let listOutdated = false;

/** @param {string} path */
export const answerTo = (path) => known.get(path);

/** @param {string} path @param {unknown} answer */
function take(path, answer) {
  if (path === FIRST_GAMES) listOutdated = false;
  if (JSON.stringify(answer) === JSON.stringify(known.get(path))) return false;
  known.delete(path);
  known.set(path, answer);
  if (edition) kept.put({ id: path, answer, edition, time: Date.now() });
  return true;
}

/** The answer to a change. What was asked before it is stale. @param {string} path @param {unknown} answer */
export function learn(path, answer) {
  changesAnswered += 1;
  take(path, answer);
}

/** Stands in until the first true answer. @param {string} path @param {unknown} answer */
export function assume(path, answer) {
  if (answer && !known.has(path)) known.set(path, answer);
}

/** Nobody can be asked about a game whose start is still waiting, so it stays. @param {string} prefix */
export function forget(prefix) {
  for (const path of known.keys())
    if (path.startsWith(prefix) && !unstartedGames.has(path) && known.delete(path))
      kept.remove(path);
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let relisting;

/** A game is changing, so the next visit must not show the list as it was. */
export function outdateLists() {
  listOutdated = true;
  if (!edition) return;
  for (const path of [FIRST_GAMES, "/standings"]) kept.remove(path);
  clearTimeout(relisting);
  relisting = setTimeout(async () => {
    const games = await request("GET", FIRST_GAMES).catch(() => null);
    if (games && !unstartedGames.size)
      kept.put({ id: FIRST_GAMES, answer: games, edition, time: Date.now() });
    if (games && take(FIRST_GAMES, games)) redrawView();
  }, 1000);
}

/** No screen is drawn again until this is done, so an entry shows only once a reload would keep it. @param {Promise<unknown>} write */
export function drawOnlyAfter(write) {
  storing = Promise.all([storing, write]).then(() => {});
}

/** Resolves once all that was entered is stored. */
export async function whenStored() {
  let awaited;
  while (awaited !== storing) {
    awaited = storing;
    await awaited;
  }
}

/** Draw every component that uses `useAnswers` again. */
export async function redrawView() {
  await whenStored();
  for (const { changed } of watchers) changed();
}

const watchedPaths = () => [...new Set([...watchers].flatMap(({ paths }) => paths))];

/** @type {(error: unknown) => void} */
let fail = () => {};

/** @param {typeof fail} listener Called when what a screen shows is refused, as after its deletion. */
export function onFailure(listener) {
  fail = listener;
}

/** @param {string[]} paths @returns {Promise<boolean>} Whether anything is new. */
async function fetchAll(paths) {
  const before = changesAnswered;
  const askable = paths.filter(
    (path) => ![...unstartedGames].some((game) => path.startsWith(game)),
  );
  const answers = await Promise.all(askable.map((path) => request("GET", path)));
  if (before !== changesAnswered) return fetchAll(paths);
  return askable.map((path, place) => take(path, answers[place])).includes(true);
}

let refreshed = Promise.resolve();
let queued = false;

/** Ask again for all that is shown. Calls that pile up share one turn. */
export function refresh() {
  if (queued) return refreshed;
  queued = true;
  refreshed = refreshed.then(async () => {
    queued = false;
    const askedFor = [...watchers];
    try {
      if (await fetchAll(watchedPaths())) await redrawView();
    } catch (error) {
      if (passing(error)) setTimeout(refresh, 2000);
      else if (askedFor.some((watcher) => watchers.has(watcher))) fail(error);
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

/** The game that was started last, even if its start is still waiting. @returns {Promise<Game | undefined>} */
export async function latestGame() {
  const waiting = [...unstartedGames].at(-1);
  if (waiting) return answerTo(waiting);
  if (listOutdated && prompt())
    await fetchAll([FIRST_GAMES]).catch((error) => passing(error) || Promise.reject(error));
  const [[latest]] = await ask(FIRST_GAMES);
  return latest && (await ask(`/games/${latest.id}`))[0];
}

/**
 * Call `changed` whenever an answer or the outbox has changed. Gives a function that stops it.
 * @param {string[]} paths @param {() => void} changed
 */
export function watch(paths, changed) {
  const watcher = { paths, changed };
  watchers.add(watcher);
  if (paths.length && (missed || !paths.every((path) => known.has(path)))) {
    missed = false;
    refresh();
  }
  return () => void watchers.delete(watcher);
}

/** The screen is being left. The next one must ask for itself. */
export function stopWatching() {
  watchers.clear();
}

/** As `ask`, for a screen that has something to show before any answer. */
export function askWhenShown() {
  missed = true;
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

/** @param {Hand} hand */
const beingRead = (hand) => hand.status === "reading";
listen(
  () => {
    missed = watchedPaths().length === 0;
    anyChange();
    refresh();
  },
  () => watchedPaths().some((path) => known.get(path)?.hands?.some(beingRead)),
);
