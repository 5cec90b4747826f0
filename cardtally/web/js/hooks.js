// Preact's hooks, and the page's own.

import { useLayoutEffect, useReducer, useRef, useState } from "../vendor/preact-hooks.js";
import { answerTo, watch } from "./sync/answers.js";

export { useLayoutEffect, useRef, useState };

/** A function that draws the component again, for state that lives outside it. @returns {() => void} */
export function useRedraw() {
  const [, dispatch] = useReducer((/** @type {number} */ count) => count + 1, 0);
  return () => dispatch(null);
}

/**
 * The latest answer for each path, or undefined until there is one. The component is drawn again
 * whenever an answer or the outbox changes.
 * @param {...string} paths
 */
export function useAnswers(...paths) {
  const redraw = useRedraw();
  useLayoutEffect(() => watch(paths, redraw), [paths.join(" ")]);
  return paths.map(answerTo);
}

/** The numbers that are chosen, and a function that chooses one or puts it back. @returns {[number[], (item: number) => void]} */
export function useSelection() {
  const [chosen, setChosen] = useState(/** @type {number[]} */ ([]));
  /** @param {number} item */
  const toggle = (item) =>
    setChosen(chosen.includes(item) ? chosen.filter((other) => other !== item) : [...chosen, item]);
  return [chosen, toggle];
}

/** A tap while the first one is still being answered does nothing. @param {() => Promise<unknown>} work */
export function useOneAtATime(work) {
  const working = useRef(false);
  return async () => {
    if (working.current) return;
    working.current = true;
    try {
      await work();
    } finally {
      working.current = false;
    }
  };
}
