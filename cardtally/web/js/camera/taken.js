// What the viewfinder saw of each hand that it took, so that no hand is taken for two players.
// It outlasts a reload.

const KEY = "cardtally-taken-2";
/** It held the last hand alone, and not whose it was. */
const VERSION_1 = "cardtally-taken-1";
const MOST_KEPT = 48;

/** @returns {Record<string, string>} */
const all = () => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

/** The summaries of those of these hands that the viewfinder took. @param {string[]} hands */
export function takenOf(hands) {
  const known = hands.flatMap((hand) => all()[hand] ?? []);
  const earlier = hands.length > 0 && sessionStorage.getItem(VERSION_1);
  return earlier ? [earlier, ...known] : known;
}

/** @param {string} hand @param {string | undefined} summary */
export function rememberTaken(hand, summary) {
  const others = Object.entries(all()).filter(([key]) => key !== hand);
  const kept = Object.fromEntries(others.slice(-MOST_KEPT));
  sessionStorage.setItem(KEY, JSON.stringify({ ...kept, [hand]: summary }));
  sessionStorage.removeItem(VERSION_1);
}
