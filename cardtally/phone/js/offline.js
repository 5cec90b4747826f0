// Keeping the whole site in the browser, through service-worker.js, and learning of a new edition.

import { pause } from "../../web/js/refusal.js";
import { reader } from "./engines.js";

const RETRY_MILLISECONDS = 20_000;
const LONGEST_WAIT_MILLISECONDS = 10_000;

/** @param {ServiceWorker} worker @returns {Promise<ServiceWorker>} */
const activated = (worker) =>
  new Promise((resolve, reject) => {
    function look() {
      if (worker.state === "activated") resolve(worker);
      if (worker.state === "redundant") reject(new Error("a file could not be fetched or kept"));
    }
    worker.addEventListener("statechange", look);
    look();
  });

/** Resolves once every file is kept. What is missing is fetched, or else it rejects. */
export async function keepSite() {
  if (!navigator.serviceWorker) throw new Error("no offline use without HTTPS");
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  if (!worker) throw new Error("the browser keeps no service worker");
  const { port1, port2 } = new MessageChannel();
  (await activated(worker)).postMessage("complete", [port2]);
  const { data: failure } = await new Promise((resolve) => {
    port1.onmessage = resolve;
  });
  if (failure) throw new Error(failure);
  return registration;
}

/** The engines' start and a first reading, which somebody is waiting for, go first. */
async function quietMoment() {
  await reader.settled;
  for (let waited = 0; waited < LONGEST_WAIT_MILLISECONDS; waited += 500) {
    await pause(500);
    if (!reader.link.busy) return;
  }
}

/** When it is worth trying again. */
const anotherChance = () =>
  new Promise((resolve) => {
    addEventListener("online", resolve, { once: true });
    reader.addEventListener("available", resolve, { once: true });
    pause(RETRY_MILLISECONDS).then(resolve);
  });

/**
 * Tries until it has worked.
 * @param {(news: {offline?: boolean, update?: ServiceWorker | null}) => void} tell
 *   `update` is a new edition that waits for the message "take over".
 */
export async function install(tell) {
  if (!navigator.serviceWorker) return;
  // A tab of the old edition must not meet files of the new one. All that it holds is stored.
  let controlled = Boolean(navigator.serviceWorker.controller);
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (controlled) location.reload();
    controlled = true;
  });
  await quietMoment();
  for (;;) {
    const next = anotherChance();
    const registration = await keepSite().catch(console.warn);
    tell({ offline: Boolean(registration) });
    if (registration) return watchForUpdates(registration, (update) => tell({ update }));
    await next;
  }
}

/** @param {ServiceWorkerRegistration} registration @param {(waiting: ServiceWorker | null) => void} tell */
function watchForUpdates(registration, tell) {
  const look = () => tell(registration.waiting);
  const follow = () => registration.installing?.addEventListener("statechange", look);
  registration.addEventListener("updatefound", follow);
  follow();
  look();
}
