// IndexedDB, and what the page keeps there: waiting changes, decks being taught, the last answers.

import { openDB } from "../../vendor/idb.js";

/** @typedef {import("idb").IDBPObjectStore<unknown, [string], string, "readwrite">} Store */

const VERSION = 3;
const PATIENCE_MILLISECONDS = 15_000;

/**
 * Gives a function that runs `work` in one transaction, and resolves once that is on the disk.
 * Safari drops the connection of a page in the background, so a failure is tried once more.
 * @param {string} name
 * @param {number} version
 * @param {string[]} stores Those that are missing are made.
 * @param {IDBObjectStoreParameters} [keys]
 */
export function connection(name, version, stores, keys) {
  /** @type {Promise<import("idb").IDBPDatabase> | undefined} */
  let opened;
  function close() {
    opened?.then((database) => database.close()).catch(() => {});
    opened = undefined;
  }
  const open = () =>
    openDB(name, version, {
      upgrade(database) {
        for (const store of stores)
          if (!database.objectStoreNames.contains(store)) database.createObjectStore(store, keys);
      },
      blocking: close,
    });

  /**
   * @template T
   * @param {string} store @param {IDBTransactionMode} mode @param {(store: Store) => Promise<T>} work
   * @returns {Promise<T>}
   */
  async function use(store, mode, work, again = true) {
    try {
      opened ??= open();
      const transaction = (await opened).transaction(store, mode, { durability: "strict" });
      const working = async () => work(/** @type {Store} */ (transaction.store));
      return (await Promise.all([working(), transaction.done]))[0];
    } catch (error) {
      close();
      if (again) return use(store, mode, work, false);
      throw error;
    }
  }
  return use;
}

const use = connection("cardtally", VERSION, ["uploads", "changes", "lessons", "answers"], {
  keyPath: "id",
});

/** Gives nothing where the browser refuses storage, or never answers. @template T @param {string} name @param {IDBTransactionMode} mode @param {(store: Store) => Promise<T>} work */
function ifPossible(name, mode, work) {
  return new Promise((/** @type {(answer?: T) => void} */ resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MILLISECONDS);
    use(name, mode, work)
      .then(resolve, () => resolve())
      .finally(() => clearTimeout(timer));
  });
}

/** Records with an `id`. @param {string} name */
export const recordsIn = (name) => ({
  all: async () => (await ifPossible(name, "readonly", (store) => store.getAll())) ?? [],
  /** @param {string} id */
  get: (id) => ifPossible(name, "readonly", (store) => store.get(id)),
  /** Resolves to the id, or to nothing if it could not be kept. @param {object} record */
  put: (record) => ifPossible(name, "readwrite", (store) => store.put(record)),
  /** @param {string} id */
  remove: (id) => ifPossible(name, "readwrite", (store) => store.delete(id)),
});
