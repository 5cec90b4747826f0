// The phone's games, decks and photos in IndexedDB, as names and bytes. store.py gives the names.

import { openDatabase, transact } from "../../web/js/shelves.js";

const VERSION = 1;
/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 */
async function use(mode, work) {
  opened ??= openDatabase("cardtally-phone", VERSION, ["files"]);
  try {
    return await transact(await opened, "files", mode, work);
  } catch (error) {
    opened = undefined; // Safari drops the connection of a page in the background
    throw error;
  }
}

/** One tab at a time. @template T @param {() => Promise<T>} work @returns {Promise<T>} */
export const locked = (work) => navigator.locks.request("cardtally-phone", work);

export const storage = {
  /** @param {string} name @returns {Promise<Uint8Array<ArrayBuffer> | undefined>} */
  read: (name) => use("readonly", (store) => store.get(name)),

  /** Empty if there is none. @param {string} name */
  file: async (name) => new Blob([(await storage.read(name)) ?? ""]),

  /** In order. @param {string} prefix */
  names: async (prefix) =>
    (
      await use("readonly", (store) =>
        store.getAllKeys(IDBKeyRange.bound(prefix, `${prefix}\uffff`)),
      )
    ).map(String),

  /** All or nothing; resolves to which. @param {[string, Uint8Array | undefined][]} files */
  write: (files) =>
    use("readwrite", (store) => {
      for (const [name, bytes] of files) bytes ? store.put(bytes, name) : store.delete(name);
      return store.count("");
    }).then(
      () => true,
      () => false,
    ),
};
