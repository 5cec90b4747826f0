// Calls to an engine. They wait while it starts, and take turns. If its worker fails, the call in
// hand is refused, so that it cannot fail again and again, and a new worker takes the others.

/** @import { Body } from "../../web/js/shapes.js" */
/** @import { Answer } from "./thread.js" */

import { Refusal } from "../../web/js/refusal.js";
import { Thread } from "./thread.js";

/**
 * @typedef {object} Listener
 * @property {(share: number) => void} [progressed] A start has come this far, from 0 to 1.
 * @property {() => void} [settled] A start has ended, well or not.
 * @property {(refusal: Refusal) => void} [stopped] The worker has failed in a call.
 */

/** @param {Answer} answer */
function opened({ status, content: [data, name, type] }) {
  if (typeof data !== "string") return new File([data], name ?? "", { type });
  if (status !== 200) throw new Refusal(status, JSON.parse(data));
  return JSON.parse(data);
}

export class Link {
  #listener;
  /** @type {Thread | undefined} */
  #thread;
  /** @type {Promise<Thread> | undefined} */
  #starting;
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();
  /** @type {{call: string, cancelled: boolean} | undefined} */
  #inHand;
  /** Why it could not start, or was closed. Calls get this until `retry`. @type {Refusal | undefined} */
  failure;
  /** Calls that bring a new worker to where the last one was. @type {[string, ...unknown[]][]} */
  preparation = [];

  /** @param {"keeper" | "reader" | "module"} name @param {Listener} listener */
  constructor(name, listener) {
    this.name = name;
    this.#listener = listener;
  }

  /** Resolves once a worker is ready, which it may be already. */
  start() {
    if (this.failure) return Promise.reject(this.failure);
    if (!this.#starting || this.#thread?.failure) this.#starting = this.#newThread();
    return this.#starting;
  }

  async #newThread() {
    const thread = new Thread(this.name, (share) => this.#listener.progressed?.(share));
    this.#thread = thread;
    this.#listener.progressed?.(0);
    try {
      await thread.ask("start");
      for (const call of this.preparation) opened(await thread.ask(...call));
      this.#listener.progressed?.(1);
      return thread;
    } catch (error) {
      this.close(Object(error).message);
      throw this.failure;
    } finally {
      this.#listener.settled?.();
    }
  }

  get busy() {
    return this.#inHand !== undefined;
  }

  /** Start now. A failure reaches the listener, and the calls. */
  warmUp() {
    this.start().catch(() => {});
  }

  retry() {
    this.failure = undefined;
    this.warmUp();
  }

  /** End the worker, and refuse every call. @param {string} cause */
  close(cause) {
    this.failure ??= Refusal.of(0, "no_engine", cause);
    this.#thread?.stop(cause);
  }

  /** Cut the call in hand short, if it is one of this name. @param {string} call */
  cancel(call) {
    if (this.#inHand?.call !== call) return;
    this.#inHand.cancelled = true;
    this.#thread?.stop("it was cancelled");
  }

  /** @param {string} call @param {unknown[]} given */
  async #ask(call, given) {
    const thread = await this.start();
    this.#inHand = { call, cancelled: false };
    try {
      return await thread.ask(call, ...given);
    } catch (error) {
      if (this.failure || !thread.failure) throw this.failure ?? error;
      const refusal = Refusal.of(500, "engine_stopped", thread.failure.message);
      if (!this.#inHand.cancelled) this.#listener.stopped?.(refusal);
      this.warmUp();
      throw refusal;
    } finally {
      this.#inHand = undefined;
    }
  }

  /** Resolves to JSON or to a file. @param {string} call @param {unknown[]} given @returns {Promise<any>} */
  call(call, ...given) {
    const answer = this.#lastCall.then(() => this.#ask(call, given));
    this.#lastCall = answer.catch(() => {});
    return answer.then(opened);
  }

  /** @param {string} method @param {string} path @param {Body} [body] */
  request(method, path, body = new Blob()) {
    if ("photo" in body && body.photo instanceof Object)
      return this.call("request", method, path, body.photo);
    const file = body instanceof Blob ? body : new Blob([JSON.stringify(body)]);
    return this.call("request", method, path, file);
  }
}
