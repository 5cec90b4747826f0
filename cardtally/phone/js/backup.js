// One zip file with everything on this phone. Saving it needs no engine.
//
// It holds backup.json, games.sqlite, decks/ID.zip, photos/ID.jpg, and waiting/ID.jpg for the photos
// of the changes that backup.json lists as waiting.

/** @import { Change } from "../../web/js/shapes.js" */

import { save } from "../../web/js/files.js";
import { enqueue, outbox } from "../../web/js/outbox.js";
import { Refusal } from "../../web/js/refusal.js";
import { moduleOf } from "./assets.js";
import { locked, storage } from "./storage.js";
import { request } from "./transport.js";

const VERSION = 1;
const DATABASE = "games.sqlite";
const LARGEST_MEMBER = 1_000_000_000;

/** @returns {Promise<typeof import("@zip.js/zip.js")>} */
const zipLibrary = () => moduleOf("index-native.min.js");
/** @param {string} code */
const refusal = (code) => new Refusal(422, { error: code, note: { code, values: {} } });

export async function saveBackup() {
  const { ZipWriter, BlobWriter, BlobReader } = await zipLibrary();
  const archive = new ZipWriter(new BlobWriter(), { level: 0, useWebWorkers: false });
  /** @param {string} name @param {BlobPart[]} parts */
  const add = (name, parts) => archive.add(name, new BlobReader(new Blob(parts)));
  const changes = [...outbox];
  const waiting = changes.map(({ photo, refusal, ...change }) => change);
  await add("backup.json", [JSON.stringify({ version: VERSION, waiting })]);
  for (const { id, photo } of changes) if (photo) await add(`waiting/${id}.jpg`, [photo]);
  await locked(async () => {
    await add(DATABASE, await Promise.all((await storage.names(DATABASE)).map(storage.file)));
    for (const folder of ["decks/", "photos/"])
      for (const name of await storage.names(folder)) await add(name, [await storage.file(name)]);
  });
  const name = `cardtally-backup-${new Date().toISOString().slice(0, 10)}.zip`;
  save(new File([await archive.close()], name, { type: "application/zip" }));
}

/** @param {Blob} file */
async function unpacked(file) {
  const { ZipReader, BlobWriter, BlobReader } = await zipLibrary();
  const archive = new ZipReader(new BlobReader(file), {
    useWebWorkers: false,
    checkSignature: true,
  });
  /** @type {Map<string, Blob>} */
  const files = new Map();
  for (const entry of await archive.getEntries()) {
    if (entry.uncompressedSize > LARGEST_MEMBER) throw refusal("not_a_backup");
    if (!entry.directory) files.set(entry.filename, await entry.getData(new BlobWriter()));
  }
  /** @type {{version: number, waiting: Change[]}} */
  const index = JSON.parse((await files.get("backup.json")?.text()) ?? "");
  return { files, ...index };
}

/** @param {Blob} file @returns {Promise<{added: number, skipped: number, decks: number}>} */
export async function restoreBackup(file) {
  const { files, version, waiting } = await unpacked(file).catch(() => {
    throw refusal("not_a_backup");
  });
  if (version !== VERSION) throw refusal(version > VERSION ? "newer_backup" : "not_a_backup");
  const counts = await request("POST", "/restore", files);
  for (const change of waiting)
    if (outbox.every(({ id }) => id !== change.id))
      enqueue(change, files.get(`waiting/${change.id}.jpg`));
  return counts;
}
