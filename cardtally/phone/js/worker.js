// An engine's thread: it starts Python and answers calls in order. The networks load on first use.

import { openBackup } from "./archive.js";
import { asset, bytesOf, ENGINE, moduleOf } from "./assets.js";
import { watchDownloads } from "./downloads.js";
import { loadNetworks } from "./networks.js";
import { closePhotos, decode, loadCodec } from "./photos.js";
import { forPython } from "./storage.js";

/** @typedef {{id: number, call: string, given: unknown[]}} Call A method of worker.py's Engine. */

const PACKAGES = "/lib/python3.14/site-packages";
const ARCHIVES = ["numpy", "cardtally", "typing_extensions", "beautifulsoup4", "segno"];
const NO_STORAGE = { changes: async () => undefined, write: async () => undefined };

/** @param {unknown} error */
const fail = (error) => postMessage({ failed: String(error) });
watchDownloads(fail);

/** @type {Awaited<ReturnType<typeof loadNetworks>> | undefined} */
let network;
/** @type {Promise<void> | undefined} */
let loading;

function networksLoaded() {
  loading ??= loadNetworks().then((loaded) => {
    network = loaded;
  }, fail);
  return loading;
}

async function start() {
  let done = 0;
  /** @template T @param {number} share @param {Promise<T>} work */
  const step = async (share, work) => {
    const result = await work;
    done += share;
    postMessage({ progress: done });
    return result;
  };
  /** @type {Promise<import("pyodide").PyodideAPI>} */
  const starting = moduleOf("pyodide.mjs").then(({ loadPyodide }) =>
    loadPyodide({ indexURL: ENGINE }),
  );
  const [python, codec, archives, models] = await Promise.all([
    step(0.5, starting),
    step(0.05, loadCodec()),
    step(0.25, Promise.all(ARCHIVES.map((name) => bytesOf(`${name}.zip`)))),
    asset("models.txt").then((response) => response.text()),
    self.name === "reader" && networksLoaded(),
  ]);
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  const host = {
    network: (/** @type {string} */ name) => network?.(name),
    loadNetworks: networksLoaded,
    storage: self.name === "module" ? NO_STORAGE : forPython,
    codec,
    decode,
  };
  return { engine: python.pyimport("cardtally.phone.worker").Engine(host, models), codec };
}

const started = start();
started.then(() => postMessage({ ready: true }), fail);

/** @param {Call} asked */
async function answer({ id, call, given }) {
  const { engine, codec } = await started;
  try {
    if (call === "restore") given[0] = await openBackup(/** @type {Blob} */ (given[0]));
    const [status, ...content] = await engine.answer(call, ...given);
    postMessage({ id, status, content });
  } catch (error) {
    const cause = String(error).trim().split("\n").at(-1);
    postMessage({ id, status: 500, content: [JSON.stringify({ error: cause })] });
    if (Object(error).pyodide_fatal_error) throw error;
  }
  closePhotos();
  await codec.renew();
}

let turn = Promise.resolve();
self.onmessage = ({ data }) => {
  turn = turn.then(() => answer(data)).catch(fail);
};
