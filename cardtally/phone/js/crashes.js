// A phone ends a tab that needs too much memory. Work that was cut short so is not begun again
// unasked: it leaves a mark, which a tab that is closed or hidden in the usual way takes back.

import { Refusal } from "../../web/js/refusal.js";

/** @type {Set<string>} */
const running = new Set();

/** @param {boolean} visible */
function markAll(visible) {
  for (const name of running)
    visible ? localStorage.setItem(name, "1") : localStorage.removeItem(name);
}

document.addEventListener("visibilitychange", () => markAll(!document.hidden));
addEventListener("pagehide", () => markAll(false));

/** @template T @param {string | number} key Names the work. @param {() => Promise<T>} work @returns {Promise<T>} */
export async function guarded(key, work) {
  const name = `cardtally-at-work ${key}`;
  // The lock is shared, so nobody waits for it. It only shows that another tab is still at work.
  const elsewhere = (await navigator.locks.query()).held?.some((lock) => lock.name === name);
  if (localStorage.getItem(name) && !elsewhere) {
    localStorage.removeItem(name);
    throw Refusal.of(500, "photo_crashed");
  }
  return navigator.locks.request(name, { mode: "shared" }, async () => {
    running.add(name);
    markAll(!document.hidden);
    try {
      return await work();
    } finally {
      running.delete(name);
      localStorage.removeItem(name);
    }
  });
}
