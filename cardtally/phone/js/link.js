// Requests to the engine's thread. They wait while it starts.

/** @import { Body } from "../../web/js/shapes.js" */

import { Refusal } from "../../web/js/refusal.js";

/** @typedef {{progress?: number, ready?: true, failed?: string, outcome?: string}} News */

export class Link {
  /** @type {Map<number, {resolve: (answer: unknown) => void, reject: (error: Refusal) => void}>} */
  #waiting = new Map();
  #count = 0;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** Why the engine has stopped, if it has. @type {Refusal | undefined} */
  failure;

  /** @param {(news: News) => void} [told] */
  constructor(told) {
    /** @param {News} news */
    const hear = (news) => {
      if (news.failed) this.#fail(news.failed);
      told?.(news);
    };
    this.#worker.onerror = (event) => hear({ failed: event.message || "the worker did not load" });
    this.#worker.onmessage = ({ data }) => (data.id ? this.#take(data) : hear(data));
  }

  /** @param {string} error */
  #fail(error) {
    this.failure = new Refusal(0, { error, note: { code: "no_engine", values: {} } });
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(this.failure);
  }

  /** @param {{id: number, status: number, content: [string] | [Uint8Array<ArrayBuffer>, string, string]}} answer */
  #take({ id, status, content: [data, name, type] }) {
    const asker = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (typeof data !== "string") asker?.resolve(new File([data], name ?? "", { type }));
    else if (status === 200) asker?.resolve(JSON.parse(data));
    else asker?.reject(new Refusal(status, JSON.parse(data)));
  }

  readWaitingPhotos() {
    this.#worker.postMessage("read");
  }

  /**
   * Resolves to the route's JSON, or to its file.
   * @param {string} method @param {string} path @param {Body} [given]
   * @returns {Promise<any>}
   */
  request(method, path, given = new Blob()) {
    if (this.failure) return Promise.reject(this.failure);
    const photo = "photo" in given && given.photo instanceof Blob && given.photo;
    const asItIs = given instanceof Blob || given instanceof Map;
    const body = photo || (asItIs ? given : new Blob([JSON.stringify(given)]));
    const id = ++this.#count;
    this.#worker.postMessage({ id, method, path, body, isPhoto: Boolean(photo) });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }
}
