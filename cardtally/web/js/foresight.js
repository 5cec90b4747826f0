// A round as it will look once the outbox is empty. Nothing is scored here: a changed hand shows
// what was entered, and waits for its points.

/** @import { Change, Content, Game, Hand, Round, Rules, Settings } from "./shapes.js" */

/** @returns {Content} */
const noContent = () => ({
  entries: [],
  applied: [],
  checked: [],
  accepted: [],
  dirty: [],
  sum: null,
  points: null,
  absent: false,
});

const UNSCORED = { problem: null, warnings: [], reasons: [], value: null, points: null };

/** @param {string} player @returns {Hand} */
const blankHand = (player) => ({
  ...UNSCORED,
  player,
  version: 0,
  content: noContent(),
  photos: [],
  status: "missing",
  doubts: [],
  unsure: [],
  struck: [],
  melds: [],
});

/** A round that nobody has begun. @param {Game} game @param {string} id @returns {Round | null} */
export function blankRound(game, id) {
  const place = game.rounds.findIndex((round) => round.id === id && !round.confirmed);
  if (place < 0 || game.waiting.some((round) => round.id === id)) return null;
  const open = { confirmed: false, edited: false, ready: false, stamp: "", table: null, notes: [] };
  const uncalled = { version: 0, caller: null, called: false, needs_caller: true };
  return { id, number: place + 1, hands: game.players.map(blankHand), ...open, ...uncalled };
}

/**
 * @param {{id: string, round: string, name: string, players: string[], options: Settings,
 *   starter: string | null, taught: string | null}} setup
 * @param {Rules} preset
 * @returns {Game}
 */
export function blankGame({ id, round, name, players, options, starter, taught }, preset) {
  const rules = structuredClone(preset);
  for (const [option, value] of Object.entries(options)) rules.settings[option].value = value;
  const totals = Object.fromEntries(players.map((player) => [player, 0]));
  const score = { rounds: [], totals, standings: players, finished: false, winners: [], notes: [] };
  const rounds = { rounds: [{ id: round, confirmed: false }], open_round: round, waiting: [] };
  return { id, name, stamp: "", rules, players, start: {}, starter, taught, score, ...rounds };
}

/** @param {Hand} hand @param {Content} content @returns {Hand} */
const entered = (hand, content) => ({
  ...hand,
  ...UNSCORED,
  content,
  status: "saving",
  struck: [],
  value: content.sum ?? content.points,
});

/** @param {Hand} hand @returns {Hand} */
const replaced = ({ player, version }) => ({ ...blankHand(player), version, status: "sending" });

/** @param {Hand} hand @param {string} id @returns {Hand} */
function withoutPhoto(hand, id) {
  const { entries, applied, checked } = hand.content;
  const content = {
    ...hand.content,
    entries: entries.filter(({ photo }) => photo !== id),
    applied: applied.filter((other) => other !== id),
    checked: checked.filter((other) => other !== id),
  };
  return { ...entered(hand, content), photos: hand.photos.filter((photo) => photo.id !== id) };
}

/** @param {Hand} hand @param {Change} change @param {Rules} rules @returns {Hand} */
function handAfter(hand, { kind, body, path }, rules) {
  if (kind === "hand") return entered(hand, body?.content);
  if (kind === "unphoto") return withoutPhoto(hand, path.split("/").at(-1) ?? "");
  if (!rules.hand.side) return replaced(hand);
  const content = { ...hand.content, sum: null, points: null, absent: false };
  return { ...entered(hand, content), status: "sending" };
}

/** @param {Round} round @param {Change[]} changes @param {Rules} rules @returns {Round} */
export function foreseen(round, changes, rules) {
  const after = { ...round, hands: [...round.hands], ready: round.ready && !changes.length };
  for (const change of changes) {
    const { kind, body, player } = change;
    if (player !== undefined) after.hands[player] = handAfter(after.hands[player], change, rules);
    if (kind === "table") {
      after.hands = after.hands.map((hand) => (hand.content.absent ? hand : replaced(hand)));
      after.table = null;
    }
    if (kind === "seats" && after.table)
      after.table = { ...after.table, hands: body?.hands, settled: body?.settled };
    if (kind === "round" && body && "caller" in body)
      Object.assign(after, { caller: body.caller, called: true, needs_caller: false });
  }
  return after;
}
