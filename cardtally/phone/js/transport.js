// Requests to the engines in this browser. It stands in for web/js/transport.js.

/** @import { Body } from "../../web/js/shapes.js" */

import { asset } from "./assets.js";
import { guarded } from "./crashes.js";
import { keeper, reader } from "./engines.js";
import { file, isEmpty } from "./storage.js";
import { readWaiting } from "./unread.js";

const LISTS = /^\/(games|decks|players|standings|rule-sets)(\?|$)/;
const READS = /^\/(read|frames|decks\/faces|decks\/\w+\/(doubts|fit))\b/;
const otherTabs = new BroadcastChannel("cardtally-phone");
let listener = () => {};

function changed() {
  otherTabs.postMessage("changed");
  listener();
}

/** The page is drawn first, since starting an engine takes all of a small phone. */
const drawn = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    observer.disconnect();
    setTimeout(resolve);
  });
  observer.observe(/** @type {Element} */ (document.querySelector("#app")), { childList: true });
  setTimeout(resolve, 300);
});
drawn.then(() => keeper.link.warmUp());
keeper.settled.then(() => reader.link.warmUp());
for (const engine of [keeper, reader]) engine.addEventListener("available", catchUp);

/** Another tab may have been closed before it had read its photos. */
function catchUp() {
  listener();
  readWaiting(changed);
}

export const prompt = () => keeper.ready;

export const edition = document.documentElement.dataset.edition;

/** The engine takes a frame's pixels as they are. @param {HTMLCanvasElement} canvas */
export const frameOf = (canvas) => createImageBitmap(canvas);

/** @param {string} method @param {string} path @param {Body} [body] */
export async function request(method, path, body) {
  if (path === "/rules") return (await asset("rules.json")).json();
  if (method === "GET" && LISTS.test(path) && !keeper.ready && (await isEmpty())) return [];
  await drawn;
  const engine = READS.test(path) ? reader : keeper;
  const photo = body && "photo" in body && body.photo instanceof File && body.photo;
  const send = () => engine.link.request(method, path, body);
  const sendPhoto = async (/** @type {File} */ { size }) => {
    reader.link.warmUp(); // it is needed next
    await engine.link.call("unread"); // a start that fails is not the photo's fault
    return guarded(size, send);
  };
  const answer = await (photo ? sendPhoto(photo) : send());
  if (method !== "GET" && engine === keeper) {
    otherTabs.postMessage("changed");
    readWaiting(changed);
  }
  return answer;
}

/**
 * @param {Blob} backup @param {Record<string, string>} answers By the ids of the last report's questions.
 * @returns {Promise<any>} The report.
 */
export async function restore(backup, answers) {
  const report = await keeper.link.call("restore", backup, JSON.stringify(answers));
  changed();
  readWaiting(changed);
  return report;
}

/** @param {string} path @returns {Promise<File>} */
export const fileAt = (path) => keeper.link.request("GET", path);

/** @type {Map<string, Promise<string>>} */
const examples = new Map();

/** A photo needs no engine. Whoever asks for one revokes its address. @param {string} path */
export async function pictureAt(path) {
  if (path.startsWith("/photos/")) return URL.createObjectURL(await file(`${path.slice(1)}.jpg`));
  const address = examples.get(path) ?? fileAt(path).then(URL.createObjectURL);
  examples.set(path, address);
  address.catch(() => examples.delete(path));
  return address;
}

/** @param {() => void} heard */
export function listen(heard) {
  listener = heard;
  otherTabs.onmessage = heard;
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
}
