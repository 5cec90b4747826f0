// An engine's worker: it starts Python, and answers one call at a time. After any error that is
// not a refusal nothing here can be trusted, so it reports that, and thread.js ends it.

/** @import { Answer, Message } from "./thread.js" */

import { Refusal } from "../../web/js/refusal.js";
import { openBackup } from "./archive.js";
import { asset, ENGINE } from "./assets.js";
import { watchDownloads } from "./downloads.js";
import { loadNetworks } from "./networks.js";
import { closePhotos, decode, loadCodec } from "./photos.js";
import { startPython } from "./python.js";
import { forPython } from "./storage.js";

const nothing = async () => undefined;
const NO_STORAGE = { changes: nothing, write: nothing, names: async () => [] };

/** @param {Message} message */
const tell = (message) => postMessage(message);

/** A traceback's last line names the cause. @param {unknown} error */
function fail(error) {
  console.error(error);
  tell({ failed: String(error).trim().split("\n").at(-1) || "an unknown error" });
}

let lastSign = 0;

function signOfLife() {
  if (performance.now() - lastSign < 1000) return;
  lastSign = performance.now();
  tell({});
}

watchDownloads(signOfLife, fail);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  fail(event.reason);
});

/** @type {Awaited<ReturnType<typeof loadNetworks>> | undefined} */
let networks;

/** The keeper never needs them, and the module not for scoring. */
async function networksLoaded() {
  networks ??= await loadNetworks();
}

async function start() {
  let done = 0;
  /** @template T @param {number} share @param {Promise<T>} work */
  async function step(share, work) {
    const result = await work;
    done += share;
    tell({ progress: done });
    return result;
  }
  const [python, codec, models] = await Promise.all([
    step(
      0.5,
      startPython(ENGINE, (name) => step(0.1, asset(name))),
    ),
    step(0.05, loadCodec()),
    asset("models.txt").then((response) => response.text()),
    self.name === "reader" && networksLoaded(),
  ]);
  // A call that meets a fatal error, such as a stack overflow, would never settle.
  Reflect.get(python, "_api").on_fatal = fail;
  const host = {
    /** @param {string} name */
    network(name) {
      signOfLife();
      return networks?.(name);
    },
    loadNetworks: networksLoaded,
    storage: self.name === "module" ? NO_STORAGE : forPython(signOfLife),
    codec,
    decode,
  };
  return { engine: python.pyimport("cardtally.phone.worker").Engine(host, models), codec };
}

const started = start();

/** @param {string} call @param {unknown[]} given @returns {Promise<Answer>} */
async function answer(call, given) {
  const { engine, codec } = await started;
  if (call === "start") return { status: 200, content: ["null"] };
  try {
    if (call === "restore") given[0] = await openBackup(/** @type {Blob} */ (given[0]));
    const [status, ...content] = await engine.answer(call, ...given);
    return { status, content };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { status, message, note } = error;
    return { status, content: [JSON.stringify({ error: message, note })] };
  } finally {
    closePhotos();
    await codec.renew();
  }
}

self.onmessage = ({ data: { call, given } }) =>
  answer(call, given).then((answer) => tell({ answer }), fail);
