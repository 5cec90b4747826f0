// One zip file with everything on this phone. Saving it needs no engine.
//
// It holds backup.json, games.sqlite, decks/ID.zip, photos/ID.jpg, and waiting/ID.jpg for the photos
// of the changes that backup.json lists as waiting.

/** @import { Report } from "../../web/js/sharing/restoring.js" */

import { save } from "../../web/js/files.js";
import { Refusal } from "../../web/js/refusal.js";
import { restoreAsking } from "../../web/js/sharing/restoring.js";
import { forget, outdateLists } from "../../web/js/sync/answers.js";
import { upgraded } from "../../web/js/sync/migrations.js";
import { enqueue, outbox } from "../../web/js/sync/outbox.js";
import { openBackup, zipLibrary } from "./archive.js";
import { spooled } from "./spool.js";
import * as storage from "./storage.js";
import { restore } from "./transport.js";

const VERSION = 2;

/** @param {WritableStream} target @param {boolean} withPhotos */
async function writeBackup(target, withPhotos) {
  const { ZipWriter, BlobReader, Uint8ArrayReader } = await zipLibrary();
  const archive = new ZipWriter(target, { level: 0, useWebWorkers: false });
  /** @param {string} name @param {Uint8Array} [bytes] None if it was deleted meanwhile. */
  const add = (name, bytes) => bytes && archive.add(name, new Uint8ArrayReader(bytes));
  const changes = [...outbox];
  const waiting = changes.map(({ photo, refusal, ...change }) => change);
  await add("backup.json", new TextEncoder().encode(JSON.stringify({ version: VERSION, waiting })));
  for (const { id, photo } of changes)
    await add(`waiting/${id}.jpg`, photo && new Uint8Array(photo));
  await archive.add(storage.DATABASE, new BlobReader(await storage.database()));
  for (const folder of withPhotos ? ["decks/", "photos/"] : ["decks/"])
    for (const name of await storage.names(folder)) await add(name, await storage.read(name));
  await archive.close();
}

/** Where the storage is full, or the browser has no such files. @param {boolean} withPhotos */
async function asBlob(withPhotos) {
  const { readable, writable } = new TransformStream();
  return (await Promise.all([new Response(readable).blob(), writeBackup(writable, withPhotos)]))[0];
}

/** @param {boolean} withPhotos */
export async function saveBackup(withPhotos) {
  const zip = await spooled((target) => writeBackup(target, withPhotos))
    .catch(() => asBlob(withPhotos))
    .catch(() => Promise.reject(Refusal.of(503, "storage_lost")));
  const name = `cardtally-backup-${new Date().toISOString().slice(0, 10)}.zip`;
  save(new File([zip], name, { type: "application/zip" }));
}

/** Such a game is left as it is, so its waiting changes wait too. @param {Report} report @param {string} game */
const hasQuestion = ({ games }, game) =>
  games.some(({ id, questions }) => id === game && questions?.length);

/** @param {Blob} file */
export async function restoreBackup(file) {
  const backup = await openBackup(file);
  const index = new Response(await backup.bytes("backup.json"));
  const { version, waiting } = (await index.json().catch(() => null)) ?? {};
  if (version > VERSION) throw Refusal.of(422, "newer_backup");
  if (!(version >= 1 && Array.isArray(waiting))) throw Refusal.of(422, "not_a_backup");
  const changes = new Set(waiting.map(upgraded));
  await restoreAsking(async (answers) => {
    const report = await restore(file, answers);
    forget("/games");
    outdateLists();
    for (const change of [...changes].filter(({ game }) => !hasQuestion(report, game))) {
      changes.delete(change);
      const photo = await backup.bytes(`waiting/${change.id}.jpg`);
      if (outbox.every(({ id }) => id !== change.id)) enqueue(change, photo && new Blob([photo]));
    }
    return report;
  });
}
