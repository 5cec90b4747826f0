// Every change to a game waits here until it is answered. A reload loses none, and since each has
// a name, one that is sent twice applies once. One that is refused stays until somebody decides.

/** @import { Change } from "../shapes.js" */

import { toast } from "../dom.js";
import { t } from "../i18n.js";
import { passing, pause, Refusal } from "../refusal.js";
import {
  assume,
  drawOnlyAfter,
  learn,
  onAnyChange,
  outdateLists,
  redrawView,
  refresh,
  unstartedGames,
} from "./answers.js";
import { recordsIn } from "./database.js";
import { waitingChanges } from "./migrations.js";
import { send } from "./sending.js";

const RETRY_MILLISECONDS = 1000;
const kept = recordsIn("changes");
const otherTabs = new BroadcastChannel("cardtally-outbox");

/** crypto.randomUUID is missing over plain HTTP. */
export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(12))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

/** Oldest first. @type {Change[]} */
export const outbox = await waitingChanges();
/** This tab's own changes never conflict with each other, nor with those from before a reload. */
const device = outbox.at(-1)?.device ?? newId();
/** @type {Map<Change, Promise<unknown>>} */
const saving = new Map();
/** @type {Map<Change, (taken: boolean) => void>} */
const listeners = new Map();
/** Those whose round or hand was gone, and may be back. @type {Set<Change>} */
const worthRetrying = new Set();

/** @param {string} target @param {string} path */
const within = (target, path) => `${target}/`.startsWith(`${path}/`);

/** The changes to something and to its parts. @param {string} path */
export const changesTo = (path) => outbox.filter((change) => within(change.target, path));

/** It was refused, or builds on one that was. @param {Change} change */
export const held = (change) =>
  outbox.some(
    (other) => other.refusal && other.time <= change.time && within(change.target, other.target),
  );

/** @param {Change} change */
function remove(change) {
  if (outbox.includes(change)) outbox.splice(outbox.indexOf(change), 1);
  if (change.operations[0].kind === "start") unstartedGames.delete(change.target);
  listeners.get(change)?.(false);
  listeners.delete(change);
}

/** @param {Change[]} changes */
export async function drop(changes) {
  for (const change of changes) remove(change);
  redrawView();
  for (const change of changes) {
    await saving.get(change);
    saving.delete(change);
    await kept.remove(change.id);
    otherTabs.postMessage(change.id);
  }
  deliver();
}

/** @param {Change} change @param {Refusal} error */
async function refuse(change, { status, message, note }) {
  listeners.get(change)?.(false);
  change.refusal = { status, error: message, note };
  // Any other refusal is asked about again after a reload.
  if (note?.code === "photo_crashed") await kept.put(change);
  redrawView();
}

/** @param {Change} change */
async function attempt(change) {
  await saving.get(change);
  try {
    const { game, rounds = [] } = await send(change);
    if (game) learn(`/games/${game.id}`, game);
    for (const round of rounds) learn(`/games/${change.game}/rounds/${round.id}`, round);
    listeners.get(change)?.(true);
    outdateLists();
    drop([change]);
  } catch (error) {
    if (passing(error)) return pause(RETRY_MILLISECONDS);
    if (!(error instanceof Refusal)) throw error;
    await refuse(change, error);
  }
  worthRetrying.delete(change);
  refresh();
}

let delivering = false;

async function deliver() {
  if (delivering) return;
  delivering = true;
  try {
    const next = () => outbox.find((change) => !held(change) || worthRetrying.has(change));
    for (let change = next(); change; change = next()) await attempt(change);
  } finally {
    delivering = false;
  }
}

/** @param {Change} change */
function expectGame({ operations: [first], target }) {
  if (first.kind !== "start") return;
  unstartedGames.add(target);
  assume(target, first.expected);
}

/** Also one from a backup. @param {Change} change @param {Blob} [photo] */
export function enqueue(change, photo) {
  outbox.push(change);
  expectGame(change);
  outdateLists();
  const keep = async () => {
    try {
      change.photo ??= await photo?.arrayBuffer();
      if (!(await kept.put(change)))
        setTimeout(() => outbox.includes(change) && toast(t("outbox.unkept")), RETRY_MILLISECONDS);
    } catch {
      await refuse(change, Refusal.of(422, "photo_failed"));
    }
    redrawView();
  };
  const stored = keep();
  saving.set(change, stored);
  drawOnlyAfter(stored);
  stored.then(deliver);
}

/**
 * A new change to a target answers whatever was refused there for good.
 * @param {Omit<Change, "id" | "time" | "device">} what
 * @param {Blob} [photo]
 * @returns {{id: string, taken: Promise<boolean>}}
 */
export function post(what, photo) {
  const earlier = outbox.filter(({ target }) => target === what.target);
  if (earlier.some(({ refusal }) => refusal && refusal.status !== 503)) drop(earlier.filter(held));
  const time = Math.max(Date.now(), (outbox.at(-1)?.time ?? 0) + 1);
  const change = { ...what, id: newId(), time, device };
  const taken = new Promise((resolve) => listeners.set(change, resolve));
  enqueue(change, photo);
  return { id: change.id, taken };
}

/** Send refused changes again, as they now are. @param {Change[]} changes */
export async function retry(changes) {
  for (const change of changes) {
    change.refusal = undefined;
    saving.set(change, kept.put(change));
  }
  redrawView();
  await deliver();
}

// Another tab is done with a change. It stays in view here until an answer has what it did.
otherTabs.onmessage = async ({ data }) => {
  const change = outbox.find(({ id }) => id === data);
  if (!change) return;
  unstartedGames.delete(change.target);
  await refresh();
  remove(change);
  redrawView();
};
onAnyChange(() => {
  for (const change of outbox) if (change.refusal?.status === 404) worthRetrying.add(change);
  deliver();
});
outbox.forEach(expectGame);
deliver();
