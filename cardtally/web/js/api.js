// Requests. Every change is safe to send twice, so a lost answer is simply asked for again.

import { toast } from "./dom.js";
import { t } from "./i18n.js";

export const API = "/api/v1";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** crypto.randomUUID is missing over plain HTTP. */
export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(12))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

export function photoForm(file) {
  const form = new FormData();
  form.append("photo", file, "photo");
  return form;
}

/** One try. A status of 0 means that the service could not be reached. */
export async function request(method, path, body) {
  const raw = body instanceof Blob || body instanceof FormData;
  const json = body && !raw;
  let response, text;
  try {
    response = await fetch(API + path, {
      method,
      body: json ? JSON.stringify(body) : body,
      headers: json ? { "Content-Type": "application/json" } : {},
      signal: AbortSignal.timeout(raw ? 120_000 : 10_000),
    });
    text = await response.text();
  } catch {
    throw new Refusal(0, t("offline"));
  }
  const data =
    response.headers.get("Content-Type")?.includes("json") && text ? JSON.parse(text) : null;
  if (!response.ok) throw new Refusal(response.status, data?.error ?? response.statusText);
  return data;
}

export const passing = (error) => error.status === 0 || error.status === 429;

let queue = Promise.resolve();

/** Changes go out one at a time and in order, each until it is answered. `body` may be a function, called in its turn. */
export function send(method, path, body) {
  const sent = queue.then(async () => {
    const content = typeof body === "function" ? body() : body;
    for (;;) {
      try {
        return await request(method, path, content);
      } catch (error) {
        if (!passing(error)) throw error;
        toast(error.message);
        await pause(1500);
      }
    }
  });
  // A turn of the event loop lets the sender take in the answer before the next change is made.
  queue = sent.catch(() => {}).then(() => pause(0));
  return sent;
}

export const settled = () => queue;
