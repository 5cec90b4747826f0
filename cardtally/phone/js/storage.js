// The phone's games, decks and photos in IndexedDB, as names and bytes. store.py gives the names.

/** @import { Store } from "../../web/js/sync/database.js" */

import { connection } from "../../web/js/sync/database.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{id?: string, stamps?: Record<string, string>}} Generation Stamps name each file's last write. */

const VERSION = 2;
const GENERATION = "generation";
export const DATABASE = "games.sqlite";
const use = connection("cardtally-phone", VERSION, ["files"]);

/** @param {string} prefix */
const under = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** @param {string} name @returns {Promise<Bytes | undefined>} */
export const read = (name) => use("files", "readonly", (files) => files.get(name));

/** Empty if there is none. @param {string} name */
export const file = async (name) => new Blob([(await read(name)) ?? ""]);

/** In order. @param {string} prefix */
export const names = async (prefix) =>
  (await use("files", "readonly", (files) => files.getAllKeys(under(prefix)))).map(String);

/** The SQLite file as it is at one moment. */
export const database = async () =>
  new Blob(await use("files", "readonly", (files) => files.getAll(under(DATABASE))));

/** What this thread last loaded or wrote. @type {{id?: string, stamps: Map<string, string | undefined>} | undefined} */
let known;

/** @param {Store} files */
async function sinceKnown(files) {
  /** @type {Generation} */
  const { id, stamps = {} } = (await files.get(GENERATION)) ?? {};
  if (known && known.id === id) return undefined;
  const listed = await Promise.all([DATABASE, "decks/"].map((at) => files.getAllKeys(under(at))));
  const now = new Map(listed.flat().map((name) => [String(name), stamps[String(name)]]));
  const loading = [...now].map(async ([name, stamp]) => {
    const same = known?.stamps.has(name) && known.stamps.get(name) === stamp;
    return [name, same ? undefined : await files.get(name)];
  });
  return { loaded: await Promise.all(loading), state: { id, stamps: now } };
}

/** Nothing if nobody else has written; or each deck and block, with its bytes if they are new. */
async function changes() {
  const found = await use("files", "readonly", sinceKnown);
  known = found?.state ?? known;
  return found?.loaded;
}

/**
 * All or nothing.
 * @param {[string, Bytes | undefined][]} entries No bytes means delete.
 * @param {boolean} inTurn Refuse it if somebody else has written since the last `changes`.
 */
async function write(entries, inTurn) {
  const [id, stamps] = [crypto.randomUUID().slice(0, 13), new Map(known?.stamps)];
  for (const [name, bytes] of entries.filter(([name]) => !name.startsWith("photos/")))
    bytes ? stamps.set(name, id) : stamps.delete(name);
  const written = await use("files", "readwrite", async (files) => {
    if (inTurn && (await files.get(GENERATION))?.id !== known?.id) return false;
    await Promise.all([
      ...entries.map(([name, bytes]) => (bytes ? files.put(bytes, name) : files.delete(name))),
      inTurn && files.put({ id, stamps: Object.fromEntries(stamps) }, GENERATION),
    ]);
    return true;
  });
  if (written && inTurn) known = { id, stamps };
  return written ? undefined : "overtaken";
}

/** Python gets a failure as the code of its note. @param {() => void} used Called at each use. */
export function forPython(used) {
  /** @param {(...given: never[]) => Promise<unknown>} work */
  const coded =
    (work) =>
    (/** @type {never[]} */ ...given) => {
      used();
      return work(...given).catch((error) =>
        error?.name === "QuotaExceededError" ? "storage_full" : "storage_lost",
      );
    };
  const works = Object.entries({ read, file, names, changes, write });
  return Object.fromEntries(works.map(([name, work]) => [name, coded(work)]));
}

export const isEmpty = async () => !(await read(GENERATION).catch(() => true));
