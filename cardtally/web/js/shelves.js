// What the page keeps in IndexedDB: waiting changes, decks being taught, and the last answers.

/** @import { Change } from "./shapes.js" */

const VERSION = 2;

/**
 * Version 1 kept only photos.
 * @param {{id: string, time: number, path: string, player: number, role: string,
 *   version: number, file: Blob}} upload
 * @returns {Promise<Change>}
 */
async function asChange({ id, time, path, player, role, version, file }) {
  const target = `${path}/hands/${player}/photos/${id}`;
  const [query, photo] = [{ role, version }, await file.arrayBuffer()];
  const sent = { method: "PUT", path: target, target, query, photo };
  return { id, time, device: id, kind: "photo", player, ...sent };
}

/**
 * @param {string} name
 * @param {number} version
 * @param {string[]} stores Those that are missing are made.
 * @param {IDBObjectStoreParameters} [keys]
 * @returns {Promise<IDBDatabase>}
 */
export const openDatabase = (name, version, stores, keys) =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const store of stores)
        if (!opening.result.objectStoreNames.contains(store))
          opening.result.createObjectStore(store, keys);
    };
    opening.onsuccess = () => {
      opening.result.onversionchange = () => opening.result.close();
      resolve(opening.result);
    };
    opening.onerror = opening.onblocked = () => reject(opening.error);
  });

/**
 * Resolves, once all of `work` is on the disk, to the result of the request that it returns.
 * @template T
 * @param {IDBDatabase} database
 * @param {string} store
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
export const transact = (database, store, mode, work) =>
  new Promise((resolve, reject) => {
    const transaction = database.transaction(store, mode, { durability: "strict" });
    const asked = work(transaction.objectStore(store));
    transaction.oncomplete = () => resolve(asked.result);
    transaction.onabort = () => reject(transaction.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * A browser that refuses storage still works; only a reload then loses what was waiting.
 * @template T
 * @param {string} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 */
async function use(name, mode, work) {
  const stores = ["uploads", "changes", "lessons", "answers"];
  opened ??= openDatabase("cardtally", VERSION, stores, { keyPath: "id" });
  try {
    return await transact(await opened, name, mode, work);
  } catch {
    opened = undefined; // Safari drops the connection of a page in the background
    return undefined;
  }
}

/** Records with an `id`. @param {string} name */
export const shelf = (name) => ({
  all: async () => (await use(name, "readonly", (store) => store.getAll())) ?? [],
  /** @param {string} id */
  get: (id) => use(name, "readonly", (store) => store.get(id)),
  /** Resolves to the id, or to nothing if it could not be kept. @param {object} record */
  put: (record) => use(name, "readwrite", (store) => store.put(record)),
  /** @param {string} id */
  remove: (id) => use(name, "readwrite", (store) => store.delete(id)),
});

/** Oldest first. A photo of version 1 goes only once its successor is kept. */
export async function waitingChanges() {
  const [uploads, changes] = [shelf("uploads"), shelf("changes")];
  /** @type {Map<string, Change>} */
  const found = new Map((await changes.all()).map((change) => [change.id, change]));
  for (const upload of await uploads.all()) {
    const change = await asChange(upload).catch(() => null);
    if (change) found.set(change.id, change);
    if (change && (await changes.put(change))) await uploads.remove(upload.id);
  }
  return [...found.values()].sort((first, second) => first.time - second.time);
}
