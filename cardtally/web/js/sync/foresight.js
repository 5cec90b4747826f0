// A game or a round as it will look once the outbox is empty. Nothing is scored here: a changed
// hand shows what was entered, and waits for its points.

/** @import { NewGame } from "../api.js" */
/** @import { Content, Game, Hand, Operation, Round, Rules } from "../shapes.js" */

import { NOTHING_TYPED } from "../hand.js";
import { givenInParts, membersOf, partsOf } from "../hand-kind.js";

/** @typedef {Omit<Hand, "status"> & {status: Hand["status"] | "saving" | "sending"}} ShownHand */
/** @typedef {Omit<Round, "hands"> & {hands: ShownHand[]}} ShownRound */

/** @returns {Content} */
export const noContent = () => ({
  entries: [],
  applied: [],
  checked: [],
  accepted: [],
  dirty: [],
  sum: null,
  points: null,
  dead_pile: null,
  absent: false,
  entering: false,
  empty: false,
  no_melds: false,
  kamikaze: false,
  partner_empty: false,
  counts: {},
  tally: null,
});

const UNSCORED = { problem: null, warnings: [], reasons: [], value: null, points: null };

/** @param {string} player @param {number} place @param {Hand["parts"]} parts @returns {Hand} */
const blankHand = (player, place, parts) => ({
  ...UNSCORED,
  id: `p${place}`,
  player,
  version: 0,
  content: noContent(),
  status: "missing",
  photos: [],
  doubts: [],
  parts,
  unsure: [],
  repeated: [],
  struck: [],
  melds: [],
});

/** A round that nobody has begun. @param {Game} game @param {string} id @returns {Round | null} */
export function blankRound(game, id) {
  const place = game.rounds.findIndex((round) => round.id === id && !round.confirmed);
  if (place < 0 || game.waiting.some((round) => round.id === id)) return null;
  return {
    id,
    number: place + 1,
    version: 0,
    hands: game.players.map((name, at) => blankHand(name, at, partsOf(game, name))),
    table: null,
    confirmed: false,
    edited: false,
    ready: false,
    stamp: "",
    notes: [],
    caller: null,
    called: false,
    needs_caller: game.rules.hand.needs_caller !== false,
    dead_pile_gone: false,
    doubled: false,
  };
}

/** @param {NewGame & {id: string, round: string}} setup @param {Rules} preset @returns {Game} */
export function blankGame(setup, preset) {
  const { id, round, players, name = "", starter = null, taught = null } = setup;
  const rules = { ...structuredClone(preset), saved_as: setup.rules_name ?? "" };
  for (const [option, value] of Object.entries(setup.options ?? {}))
    rules.settings[option].value = value;
  if (rules.settings.deck) rules.deck = /** @type {string | null} */ (rules.settings.deck.value);
  const totals = Object.fromEntries(players.map((player) => [player, 0]));
  return {
    id,
    name,
    players,
    rules,
    starter,
    taught,
    created: "",
    stamp: "",
    start: {},
    teams: setup.teams ?? {},
    round_notes: [],
    play_on: false,
    ended: false,
    deck_gone: false,
    seated: false,
    stale_reports: false,
    rounds: [{ id: round, confirmed: false, edited: false }],
    open_round: round,
    waiting: [],
    remarks: [],
    score: {
      rounds: [],
      totals,
      standings: players,
      finished: false,
      winners: [],
      tie: null,
      warnings: [],
      notes: [],
      needs_review: false,
    },
  };
}

/** Its settings; the score stays as it was. @param {Game} game @param {Operation[]} operations */
export function foreseenGame(game, operations) {
  const after = structuredClone(game);
  const starts = game.players.map((name) => game.start[name] ?? 0);
  const people = game.players.map((name) => membersOf(game, name));
  let starter = game.players.indexOf(game.starter ?? "");
  for (const change of operations) {
    if (change.kind === "set_name") after.name = change.name;
    if (change.kind === "set_taught") after.taught = change.taught;
    if (change.kind === "set_option") after.rules.settings[change.option].value = change.value;
    if (change.kind === "rename_player") after.players[change.player] = change.name;
    if (change.kind === "add_player") starts[after.players.push(change.name) - 1] = change.total;
    if (change.kind === "remove_player") {
      after.players.pop();
      people.splice(after.players.length);
    }
    if (change.kind === "set_team") people[change.player] = change.people;
    if (change.kind === "set_start") starts[change.player] = change.total;
    if (change.kind === "set_starter") starter = change.player ?? -1;
  }
  after.start = Object.fromEntries(after.players.map((name, place) => [name, starts[place]]));
  after.teams = Object.fromEntries(
    after.players.flatMap((name, place) => (people[place]?.length ? [[name, people[place]]] : [])),
  );
  return { ...after, starter: after.players[starter] ?? null };
}

/** @param {ShownHand} hand @param {Content} content @returns {ShownHand} */
const entered = (hand, content) => ({
  ...hand,
  ...UNSCORED,
  content,
  status: "saving",
  struck: [],
  value: content.sum ?? content.points,
});

/** @param {ShownHand} hand @returns {ShownHand} */
const replaced = ({ id, player, version, parts }) => ({
  ...blankHand(player, 0, parts),
  id,
  version,
  status: "sending",
});

/** @param {ShownHand} hand @param {string} id @returns {ShownHand} */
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

/** @param {ShownHand} hand @param {Operation} change @returns {ShownHand} */
function handAfter(hand, change) {
  if (change.kind === "set_hand") return entered(hand, change.content);
  if (change.kind === "remove_photo") return withoutPhoto(hand, change.photo);
  if (!givenInParts(hand)) return replaced(hand);
  const content = { ...hand.content, ...NOTHING_TYPED };
  return { ...entered(hand, content), status: "sending" };
}

/** @param {ShownHand[]} hands @param {string | number} hand An id, or a player's place. */
export const placeOf = (hands, hand) =>
  hands.findIndex(({ id }, place) => hand === id || hand === place);

/** @param {ShownRound} round @param {Operation} change @param {Rules} rules */
function apply(round, change, rules) {
  const { hands, table } = round;
  const place = "hand" in change ? placeOf(hands, change.hand) : -1;
  if (place >= 0 && change.kind === "give_hand") {
    const [given, taken] = [hands[place], hands[change.player]];
    hands[change.player] = { ...given, player: taken.player, points: null };
    hands[place] = { ...taken, player: given.player, points: null };
  } else if (place >= 0) hands[place] = handAfter(hands[place], change);
  if (change.kind === "add_table_photo")
    round.hands = hands.map((hand) => (hand.content.absent ? hand : replaced(hand)));
  if (change.kind === "add_table_photo" || change.kind === "remove_table") round.table = null;
  if (change.kind === "assign_hands" && table) {
    round.table = { ...table, hands: change.hands, settled: change.settled };
    if (JSON.stringify(change.hands) !== JSON.stringify(table.hands))
      round.hands = hands.map((hand) => ({ ...hand, ...UNSCORED, status: "saving" }));
  }
  if (change.kind === "set_doubled") round.doubled = change.value;
  if (change.kind === "set_dead_pile_gone") round.dead_pile_gone = change.value;
  if (change.kind === "set_caller") {
    Object.assign(round, { caller: change.player, called: true, needs_caller: false });
    const own = hands[change.player ?? -1];
    if (rules.hand.out_is_empty && own?.status === "missing")
      hands[hands.indexOf(own)] = { ...own, status: "saving" };
  }
}

/** @param {Round} round @param {Operation[]} operations @param {Rules} rules @returns {ShownRound} */
export function foreseen(round, operations, rules) {
  const after = { ...round, hands: [...round.hands], ready: round.ready && !operations.length };
  for (const change of operations) apply(after, change, rules);
  return after;
}
