// Requests over HTTP. The phone app's build puts phone/js/transport.js in this file's place.

/** @import { Body } from "./shapes.js" */

import { t } from "./i18n.js";
import { jpegOf } from "./jpeg.js";
import { showStatus } from "./notices.js";
import { pause, Refusal } from "./refusal.js";

const API = "/api/v1";
const POLL_MILLISECONDS = { idle: 1000, eager: 200 };
let reachable = true;

/** Whether an answer can be expected at once. */
export const prompt = () => reachable;

/** Set where answers are worth keeping for the next visit to this edition. @type {string | undefined} */
export const edition = undefined;

/** A viewfinder's frame as it is sent. @param {HTMLCanvasElement} canvas @returns {Promise<File | ImageBitmap>} */
export const frameOf = async (canvas) => new File([await jpegOf(canvas, 0.85)], "frame");

/** @param {Body} [body] @returns {RequestInit} */
function encoded(body) {
  if (body === undefined || body instanceof Blob) return { body };
  if ("photo" in body && body.photo instanceof File) {
    const form = new FormData();
    form.append("photo", body.photo);
    return { body: form };
  }
  return { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
}

/** @param {string} method @param {string} path @param {Body} [body] */
async function exchange(method, path, body) {
  const sent = encoded(body);
  const signal = AbortSignal.timeout(sent.body instanceof Object ? 120_000 : 10_000);
  const answer = await fetch(API + path, { method, signal, ...sent })
    .then(async (response) => ({ response, data: await response.blob() }))
    .catch(() => null);
  reachable = answer !== null;
  showStatus(reachable ? "" : t("offline"));
  if (!answer) throw new Refusal(0, { error: t("offline") });
  const { response, data } = answer;
  if (response.ok) return answer;
  const json = data.type.includes("json");
  const cause = json ? JSON.parse(await data.text()) : { error: response.statusText };
  throw new Refusal(response.status, cause);
}

/** One try. @param {string} method @param {string} path @param {Body} [body] */
export async function request(method, path, body) {
  const { data } = await exchange(method, path, body);
  return data.size ? JSON.parse(await data.text()) : null;
}

/** An export, under its own name. @param {string} path */
export async function fileAt(path) {
  const { response, data } = await exchange("GET", path);
  const name = response.headers.get("Content-Disposition")?.split("''")[1] ?? "";
  return new File([data], decodeURIComponent(name), { type: data.type });
}

/** An address for a picture. @param {string} path */
export const pictureAt = async (path) => API + path;

/**
 * Call `changed` whenever a game may have changed.
 * @param {() => void} changed
 * @param {() => boolean} eager Whether a reading is awaited.
 */
export async function listen(changed, eager) {
  for (let seen = null; ; await pause(POLL_MILLISECONDS[eager() ? "eager" : "idle"])) {
    if (document.hidden) continue;
    const now = (await request("GET", "/revision").catch(() => null))?.revision ?? null;
    if (now !== seen) changed();
    seen = now;
  }
}
