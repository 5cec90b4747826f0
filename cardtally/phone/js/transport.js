// Requests to the engine in this browser. It stands in for web/js/transport.js.

/** @import { Body } from "../../web/js/shapes.js" */
/** @import { News } from "./link.js" */

import { toast } from "../../web/js/dom.js";
import { t } from "../../web/js/i18n.js";
import { showStatus } from "../../web/js/notices.js";
import { asset } from "./assets.js";
import { Link } from "./link.js";
import { storage } from "./storage.js";

const RESTART_MILLISECONDS = 15_000;
const LISTS = /^\/(games|decks|players|standings)(\?|$)/;
const otherTabs = new BroadcastChannel("cardtally-phone");
let changed = () => {};
let ready = false;
/** @type {(value?: unknown) => void} */
let settle = () => {};

/** The engine has started or has failed to, so its files are no longer being fetched. */
export const settled = new Promise((resolve) => {
  settle = resolve;
});

/** @param {News} news */
function hear({ progress, ready: started, failed, outcome }) {
  if (progress) showStatus(t("engine.starting"), progress);
  if (started || failed) {
    ready = !failed;
    showStatus(failed ? t("note.no_engine") : "");
    settle();
  }
  if (failed) {
    console.error(failed);
    setTimeout(() => (link = Promise.resolve(start())), RESTART_MILLISECONDS);
  }
  if (outcome === "read") otherTabs.postMessage("changed");
  else if (outcome) toast(t(`note.${outcome}`));
  if (started || outcome) changed();
}

function start() {
  showStatus(t("engine.starting"), 0);
  const started = new Link(hear);
  started.readWaitingPhotos();
  return started;
}

/** The page is drawn first, since starting the engine takes all of a small phone. @type {Promise<Link>} */
let link = new Promise((resolve) => {
  const drawn = new MutationObserver(() => {
    drawn.disconnect();
    setTimeout(() => resolve(start()));
  });
  drawn.observe(/** @type {Element} */ (document.querySelector("#app")), { childList: true });
});

export const prompt = () => ready;

export const edition = document.documentElement.dataset.edition;

/** @param {string} method @param {string} path @param {Body} [body] */
export async function request(method, path, body) {
  if (path === "/rules") return (await asset("rules.json")).json();
  const listing = method === "GET" && LISTS.test(path);
  if (listing && !ready && !(await storage.read("generation").catch(() => true))) return [];
  const answer = await (await link).request(method, path, body);
  if (method !== "GET") otherTabs.postMessage("changed");
  return answer;
}

/** @param {string} path @returns {Promise<File>} */
export const fileAt = async (path) => (await link).request("GET", path);

/** @type {Map<string, Promise<string>>} */
const examples = new Map();

/** A photo needs no engine. Whoever asks for one revokes its address. @param {string} path */
export async function pictureAt(path) {
  if (path.startsWith("/photos/"))
    return URL.createObjectURL(await storage.file(`${path.slice(1)}.jpg`));
  const address = examples.get(path) ?? fileAt(path).then(URL.createObjectURL);
  examples.set(path, address);
  return address;
}

/** @param {() => void} listener */
export function listen(listener) {
  changed = listener;
  otherTabs.onmessage = listener;
  // Another tab may have been closed before it had read its photos.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    link.then((own) => own.readWaitingPhotos());
    listener();
  });
}
