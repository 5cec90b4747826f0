// Calls to an engine's thread. They wait while it starts.

/** @import { Body } from "../../web/js/shapes.js" */

import { Refusal } from "../../web/js/refusal.js";

/** @typedef {{progress?: number, ready?: true, failed?: string}} News */

export class Link {
  /** @type {Map<number, {resolve: (answer: unknown) => void, reject: (error: Refusal) => void}>} */
  #waiting = new Map();
  #count = 0;
  #worker;
  /** Why the engine has stopped, if it has. @type {Refusal | undefined} */
  failure;

  /** @param {"keeper" | "reader" | "module"} name @param {(news: News) => void} [told] */
  constructor(name, told) {
    /** @param {News} news */
    const hear = (news) => {
      if (this.failure) return;
      if (news.failed) this.stop(news.failed);
      told?.(news);
    };
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
    this.#worker.onerror = (event) => hear({ failed: event.message || "the worker did not load" });
    this.#worker.onmessage = ({ data }) => (data.id ? this.#take(data) : hear(data));
  }

  /** @param {string} error */
  stop(error) {
    this.failure = Refusal.of(0, "no_engine", error);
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

  /** Resolves to JSON or to a file. @param {string} call @param {unknown[]} given @returns {Promise<any>} */
  call(call, ...given) {
    if (this.failure) return Promise.reject(this.failure);
    const id = ++this.#count;
    this.#worker.postMessage({ id, call, given });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** @param {string} method @param {string} path @param {Body} [body] */
  request(method, path, body = new Blob()) {
    if ("photo" in body && body.photo instanceof Object)
      return this.call("request", method, path, body.photo);
    const file = body instanceof Blob ? body : new Blob([JSON.stringify(body)]);
    return this.call("request", method, path, file);
  }
}
