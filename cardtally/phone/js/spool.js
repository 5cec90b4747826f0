// A backup is written through a file of the browser's own, so that memory stays level. Safari
// before 26 can write such a file only from a worker, so every browser uses spool-worker.js.

const NAME = "backup.zip";
/** A download may still be reading a newer file. */
const KEPT_MILLISECONDS = 10 * 60_000;

/** @param {(target: WritableStream<Uint8Array>) => Promise<void>} fill @returns {Promise<File>} */
export async function spooled(fill) {
  const folder = await navigator.storage.getDirectory();
  const worker = new Worker(new URL("spool-worker.js", import.meta.url), {
    type: "module",
    name: NAME,
  });
  /** @param {Uint8Array} [bytes] None closes the file. @returns {Promise<void>} */
  const send = (bytes) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data: failure }) => (failure ? reject(new Error(failure)) : resolve());
      worker.onerror = reject;
      worker.postMessage(bytes);
    });
  try {
    await fill(new WritableStream({ write: (bytes) => send(bytes), close: () => send() }));
    return await (await folder.getFileHandle(NAME)).getFile();
  } catch (error) {
    await folder.removeEntry(NAME).catch(() => {}); // half a file would only take up room
    throw error;
  } finally {
    worker.terminate();
  }
}

export async function removeOldSpool() {
  const folder = await navigator.storage.getDirectory();
  const { lastModified } = await (await folder.getFileHandle(NAME)).getFile();
  if (Date.now() - lastModified > KEPT_MILLISECONDS) await folder.removeEntry(NAME);
}
