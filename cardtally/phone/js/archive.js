// A backup's zip file, opened without unpacking it.

import { Refusal } from "../../web/js/refusal.js";
import { moduleOf } from "./assets.js";

/** Bytes that one member may unpack to, by its folder. Anything else is as large as the store. */
const LARGEST = new Map([
  ["photos", 30e6],
  ["waiting", 100e6],
  ["decks", 100e6],
  ["backup.json", 10e6],
]);
const LARGEST_STORE = 150e6;
/** A backup is written without compression, but somebody may have packed it again. */
const MOST_PACKED = 30;

/** @returns {Promise<typeof import("@zip.js/zip.js")>} */
export const zipLibrary = () => moduleOf("index-native.min.js");

/** @param {Blob} file */
export async function openBackup(file) {
  const { ZipReader, BlobReader, Uint8ArrayWriter } = await zipLibrary();
  const options = { useWebWorkers: false, checkSignature: true };
  const entries = await new ZipReader(new BlobReader(file), options).getEntries().catch(() => []);
  const files = new Map(entries.flatMap((each) => (each.directory ? [] : [[each.filename, each]])));
  let total = 0;
  for (const [name, { uncompressedSize }] of files) {
    total += uncompressedSize;
    const largest = LARGEST.get(name.split("/")[0]) ?? LARGEST_STORE;
    if (uncompressedSize > largest || total > MOST_PACKED * file.size + 10e6)
      throw Refusal.of(413, "backup_large");
  }
  return {
    names: [...files.keys()],
    /** Nothing if it is missing or damaged. zip.js stops at the stated size. @param {string} name */
    bytes: async (name) =>
      files
        .get(name)
        ?.getData(new Uint8ArrayWriter())
        .catch(() => undefined),
  };
}
