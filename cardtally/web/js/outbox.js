// Every change to a game waits here until it is answered. A reload loses none, and since each has
// a name, one that is sent twice applies once.

/** @import { Change } from "./shapes.js" */

import { assume, learn, redrawView, refresh, unborn } from "./answers.js";
import { toast } from "./dom.js";
import { causeText, t } from "./i18n.js";
import { passing, pause, Refusal } from "./refusal.js";
import { shelf, waitingChanges } from "./shelves.js";
import { request } from "./transport.js";

const RETRY_MILLISECONDS = 1000;
const kept = shelf("changes");
const otherTabs = new BroadcastChannel("cardtally-outbox");

/** crypto.randomUUID is missing over plain HTTP. */
export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(12))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

/** Oldest first. */
export const outbox = await waitingChanges();
/** This tab's own changes never conflict with each other, nor with those from before a reload. */
const device = outbox.at(-1)?.device ?? newId();
/** @type {Map<Change, Promise<unknown>>} */
const saving = new Map();
/** @type {Map<Change, (taken: boolean) => void>} */
const listeners = new Map();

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
  if (change.game) unborn.delete(change.target);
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

/** @param {Change} change */
function send({ id, device, method, path, query, body, photo }) {
  const search = new URLSearchParams({ change: id, device });
  for (const [name, values] of Object.entries(query ?? {}))
    for (const value of [values].flat()) search.append(name, String(value));
  return request(method, `${path}?${search}`, photo ? { photo: new File([photo], "photo") } : body);
}

/** @param {Change} change */
async function attempt(change) {
  await saving.get(change);
  try {
    const answer = await send(change);
    const game = change.target.split("/").slice(0, 3).join("/");
    learn("hands" in answer ? `${game}/rounds/${answer.id}` : game, answer);
    listeners.get(change)?.(true);
    drop([change]);
    refresh();
  } catch (error) {
    if (passing(error)) return pause(RETRY_MILLISECONDS);
    if (!(error instanceof Refusal)) throw error;
    listeners.get(change)?.(false);
    if (error.status === 404 && !change.game) {
      toast(t("unsaved", { cause: causeText(error) }));
      drop([change]);
    } else change.refusal = { status: error.status, error: error.message, note: error.note };
    redrawView();
    refresh();
  }
}

let delivering = false;

async function deliver() {
  if (delivering) return;
  delivering = true;
  try {
    const next = () => outbox.find((change) => !held(change));
    for (let change = next(); change; change = next()) await attempt(change);
  } finally {
    delivering = false;
  }
}

/** @param {Change} change */
function expectGame({ game, target }) {
  if (!game) return;
  unborn.add(target);
  assume(target, game);
}

/** Also one from a backup. @param {Change} change @param {Blob} [photo] */
export function enqueue(change, photo) {
  outbox.push(change);
  expectGame(change);
  const keep = async () => {
    try {
      change.photo ??= await photo?.arrayBuffer();
      await kept.put(change);
    } catch {
      change.refusal = { status: 422, error: "", note: { code: "photo_failed", values: {} } };
    }
    redrawView();
  };
  saving.set(change, keep());
  saving.get(change)?.then(deliver);
}

/**
 * A new change to a target answers whatever was refused there for good.
 * @param {Omit<Change, "id" | "time" | "device">} what
 * @param {Blob} [photo]
 * @returns {{id: string, taken: Promise<boolean>}}
 */
export function post(what, photo) {
  const earlier = outbox.filter(({ target }) => target === what.target);
  if (earlier.some(({ refusal }) => refusal && refusal.status < 500)) drop(earlier.filter(held));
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

otherTabs.onmessage = ({ data }) => {
  outbox.filter(({ id }) => id === data).forEach(remove);
  redrawView();
};
outbox.forEach(expectGame);
deliver();
