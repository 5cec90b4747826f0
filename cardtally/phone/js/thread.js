// One worker, from its start until it fails or is stopped. It is asked one thing at a time, and
// every question ends: in an answer, or in the worker's end.

/** @typedef {{status: number, content: [string] | [Uint8Array<ArrayBuffer>, string, string]}} Answer JSON, or a file's bytes, name and type. */
/** @typedef {{answer?: Answer, progress?: number, failed?: string}} Message An empty one is a sign of life. */

/** How long a worker may give no sign of life: no download, no storage and no network run. */
const PATIENCE_SECONDS = 60;
/** Merging years of games gives none for a long time. */
const RESTORING_SECONDS = 600;

export class Thread {
  #worker;
  /** @type {{resolve: (answer: Answer) => void, reject: (error: Error) => void} | undefined} */
  #asker;
  #silentSeconds = 0;
  /** Why it has ended, if it has. @type {Error | undefined} */
  failure;

  /** @param {string} name @param {(share: number) => void} progressed Of its start, from 0 to 1. */
  constructor(name, progressed) {
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
    this.#worker.onerror = (event) => this.stop(event.message || "the worker did not load");
    this.#worker.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
      this.#silentSeconds = 0;
      if (this.failure) return;
      if (data.failed) this.stop(data.failed);
      if (data.progress) progressed(data.progress);
      if (data.answer) this.#asker?.resolve(data.answer);
    };
  }

  /** @param {string} cause */
  stop(cause) {
    this.failure ??= new Error(cause);
    this.#worker.terminate();
    this.#asker?.reject(this.failure);
  }

  /** @param {string} call `start` first, and then methods of worker.py's Engine. @param {unknown[]} given @returns {Promise<Answer>} */
  async ask(call, ...given) {
    if (this.failure) throw this.failure;
    this.#worker.postMessage({ call, given });
    const patience = call === "restore" ? RESTORING_SECONDS : PATIENCE_SECONDS;
    // Ticks are counted, not the clock's time, since a phone suspends the page and its workers.
    this.#silentSeconds = 0;
    const watch = setInterval(() => {
      this.#silentSeconds += 1;
      if (this.#silentSeconds > patience) this.stop(`no answer came for ${patience} seconds`);
    }, 1000);
    return new Promise((resolve, reject) => {
      this.#asker = { resolve, reject };
    }).finally(() => clearInterval(watch));
  }
}
