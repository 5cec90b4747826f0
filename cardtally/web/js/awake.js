// Keeps the screen on while an unfinished game is shown.

import { useAnswers, useLayoutEffect } from "./hooks.js";
import { answerTo } from "./sync/answers.js";

/** A phone that was forgotten on the table may sleep after all. */
const IDLE_MILLISECONDS = 60 * 60_000;

/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let lock;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let idleTimer;

function release() {
  lock?.then((held) => held?.release());
  lock = undefined;
}

function isPlaying() {
  const id = location.hash.match(/^#\/game\/([\w-]+)/)?.[1];
  return answerTo(`/games/${id}`)?.score.finished === false;
}

/** A browser may refuse, as over plain HTTP or on a low battery. The next tap then asks again. */
async function request() {
  const held = await navigator.wakeLock?.request("screen").catch(() => undefined);
  if (!held) lock = undefined;
  return held;
}

function update() {
  clearTimeout(idleTimer);
  if (document.hidden || !isPlaying()) return release();
  lock ??= request();
  idleTimer = setTimeout(release, IDLE_MILLISECONDS);
}

// The browser takes the lock away from a hidden page.
document.addEventListener("visibilitychange", update);
addEventListener("pointerup", update);

/** Draws nothing. It stands beside every screen, so that it hears when the game ends. */
export function StayAwake() {
  useAnswers();
  useLayoutEffect(update);
  return null;
}
