// The engine's thread: it starts Python, answers requests in order, and reads photos in between.

import { asset, bytesOf, ENGINE, moduleOf } from "./assets.js";
import { loadNetworks } from "./networks.js";
import { closePhotos, decode, loadCodec } from "./photos.js";
import { locked, storage } from "./storage.js";

/** @typedef {{id: number, method: string, path: string, body: unknown, isPhoto: boolean}} Request */

const STATELESS = /^\/(read|score)\b/;
const PACKAGES = "/lib/python3.14/site-packages";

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
  const loading = moduleOf("pyodide.mjs").then(({ loadPyodide }) =>
    loadPyodide({ indexURL: ENGINE }),
  );
  const [python, network, codec, numpy, own, models] = await Promise.all([
    step(0.35, loading),
    step(0.3, loadNetworks()),
    step(0.05, loadCodec()),
    step(0.1, bytesOf("numpy.zip")),
    bytesOf("cardtally.zip"),
    asset("models.txt").then((response) => response.text()),
  ]);
  for (const archive of [numpy, own])
    python.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  const { Engine } = python.pyimport("cardtally.phone.worker");
  return { engine: Engine({ network, codec, decode, storage }, models), codec };
}

const started = start();
started.then(
  () => postMessage({ ready: true }),
  (error) => postMessage({ failed: String(error) }),
);

/** @type {Request[]} */
const requests = [];
/** Whether the store may hold photos that wait. */
let unread = false;
let working = false;

/** @param {Awaited<typeof started>["engine"]} engine @param {Request} request */
async function answer(engine, { id, method, path, body, isPhoto }) {
  const stateless = STATELESS.test(path);
  const call = () => engine.answer(method, path, body, isPhoto);
  const [status, ...content] = await (stateless ? call() : locked(call)).catch(
    (/** @type {Error} */ error) => [
      500,
      JSON.stringify({ error: error.message.trim().split("\n").at(-1) }),
    ],
  );
  postMessage({ id, status, content });
  unread ||= !stateless && method !== "GET";
}

async function work() {
  if (working) return;
  working = true;
  const { engine, codec } = await started;
  try {
    while (requests.length || unread) {
      const request = requests.shift();
      if (request) await answer(engine, request);
      else {
        const outcome = await locked(() => engine.read_next());
        unread = outcome === "read";
        if (outcome !== "idle") postMessage({ outcome });
      }
      closePhotos();
      await codec.renew();
    }
  } finally {
    working = false;
  }
}

self.onmessage = ({ data }) => {
  if (data === "read") unread = true;
  else requests.push(data);
  work().catch((error) => postMessage({ failed: String(error) }));
};
