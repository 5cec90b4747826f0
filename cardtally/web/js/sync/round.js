// One round, kept in step with the service and with the other phones.

/** @import { Content, Game, Operation, Role, Round, SeatedHand } from "../shapes.js" */
/** @import { ShownHand } from "./foresight.js" */

import { hasCards } from "../hand.js";
import { givenInParts } from "../hand-kind.js";
import { t } from "../i18n.js";
import { answerTo, ask, assume, whenStored } from "./answers.js";
import { blankRound, foreseen } from "./foresight.js";
import { changesTo, held, newId } from "./outbox.js";
import { postUndoable, withdrawUndo } from "./undo.js";

/** @typedef {[place: string, text: string] | false} Undone */

/** The round whose caller was named by a tap on their hand. */
const CALLED_BY_HAND = "cardtally-called-by-hand-1";

export class LiveRound {
  /** @param {string} gameId @param {string} id */
  constructor(gameId, id) {
    this.gameId = gameId;
    this.id = id;
    this.gamePath = `/games/${gameId}`;
    this.path = `${this.gamePath}/rounds/${id}`;
    this.home = `/game/${gameId}`;
    this.here = `${this.home}/round/${id}`;
    if (this.game) assume(this.path, blankRound(this.game, id));
  }

  /** @param {string} gameId @param {string} id */
  static async load(gameId, id) {
    const live = new LiveRound(gameId, id);
    await ask(...live.paths);
    return live;
  }

  /** What a screen watches to follow this round. */
  get paths() {
    return [this.gamePath, this.path];
  }

  /** @returns {Game} */
  get game() {
    return answerTo(this.gamePath);
  }

  get rules() {
    return this.game.rules;
  }

  get waiting() {
    return changesTo(this.path);
  }

  get round() {
    const going = this.waiting.filter((change) => !held(change));
    const operations = going.flatMap((change) => change.operations);
    return foreseen(answerTo(this.path), operations, this.rules);
  }

  /** The places of those who have nothing yet. */
  get missing() {
    return this.round.hands.flatMap((hand, player) => (hand.status === "missing" ? [player] : []));
  }

  /** Those of a team; none for a single player. @param {number} player */
  peopleOf(player) {
    const { teams, players } = this.game;
    return Object.hasOwn(teams, players[player]) ? teams[players[player]] : [];
  }

  /** It follows the hand to another player. @param {number} player */
  handPath(player, hand = this.round.hands[player]) {
    return `${this.path}/hands/${hand.id}`;
  }

  /** @param {string} part @param {Operation[]} operations @param {Undone} [undone] @param {Blob} [photo] */
  #post(part, operations, undone, photo) {
    const change = { game: this.gameId, target: `${this.path}/${part}`, operations };
    const player = this.round.hands.find(({ id }) => part.split("/")[1] === id)?.player;
    return postUndoable({ ...change, player }, undone, photo);
  }

  /** @param {ShownHand} hand @returns {Undone} */
  #replacing(hand) {
    return hand.status !== "missing" && [this.handPath(0, hand), t("undo.hand")];
  }

  /** Once the hands are dealt anew, earlier changes to them cannot be undone one by one. */
  #withdrawHandUndos() {
    for (const hand of this.round.hands) withdrawUndo(this.handPath(0, hand));
  }

  /** `hands` are those of the table photo, if their names change too. @param {number | null} player @param {SeatedHand[]} [hands] */
  call(player, hands, settled = true) {
    // New names may have moved the star, and that can no longer be taken back.
    if (sessionStorage.getItem(CALLED_BY_HAND) === this.id) withdrawUndo(this.path);
    sessionStorage.removeItem(CALLED_BY_HAND);
    const seats = hands ? [this.#assigning(hands, settled)] : [];
    const { id: round, version } = this.round;
    return this.#post("caller", [...seats, { kind: "set_caller", round, player, version }]);
  }

  /** Whoever's hand was tapped on the table photo called, whichever name it gets. @param {number} player */
  callByHand(player) {
    const taken = this.call(player, this.round.table?.hands);
    sessionStorage.setItem(CALLED_BY_HAND, this.id);
    return taken;
  }

  /** @param {(caller: number) => number | null | undefined} holder Who now gets the caller's hand. @returns {Operation[]} */
  #callerFollows(holder) {
    const { id: round, caller, version } = this.round;
    if (caller === null || sessionStorage.getItem(CALLED_BY_HAND) !== round) return [];
    const player = holder(caller) ?? caller;
    return player === caller ? [] : [{ kind: "set_caller", round, player, version }];
  }

  /** @param {"set_doubled" | "set_dead_pile_gone"} kind @param {boolean} value */
  setFact(kind, value) {
    return this.#post(kind, [{ kind, round: this.id, value }]);
  }

  /**
   * @param {number} player
   * @param {(content: Content & {accepted: string[]}) => unknown} alter
   * @param {import("../shapes.js").EditOptions} [options]
   */
  edit(player, alter, { seen = this.round.hands[player], undoable = false } = {}) {
    const content = structuredClone({ ...seen.content, accepted: seen.content.accepted ?? [] });
    alter(content);
    const path = this.handPath(player, seen);
    const sent = changesTo(path).flatMap(({ operations: [first] }) =>
      first.kind === "add_photo" ? [first.photo] : [],
    );
    const photos = givenInParts(seen) ? [...seen.photos.map(({ id }) => id), ...sent] : null;
    const { id: hand, version } = seen;
    /** @type {Operation} */
    const operation = { kind: "set_hand", round: this.id, hand, version, content, photos };
    if (!undoable) withdrawUndo(path);
    const taken = this.#post(`hands/${hand}`, [operation], undoable && this.#replacing(seen));
    return { content, taken, stored: whenStored() };
  }

  /** @param {ShownHand} seen @param {Blob} file @param {Role} role @param {string[]} [frames] */
  addPhoto(seen, file, role, frames, photo = newId()) {
    const { id: hand, version, content } = seen;
    const inParts = givenInParts(seen);
    const sent = { round: this.id, photo, hand, role, version, frames };
    const part = inParts ? `hands/${hand}/photos/${sent.photo}` : `hands/${hand}`;
    const undone = !(inParts && hasCards(content)) && this.#replacing(seen);
    // With a further photo in the hand, the change before it can no longer be undone.
    if (!undone) withdrawUndo(this.handPath(0, seen));
    return this.#post(part, [{ kind: "add_photo", ...sent }], undone, file);
  }

  /** @param {ShownHand[]} seen @param {Blob} file @param {string[]} [frames] */
  addTablePhoto(seen, file, frames) {
    const versions = seen.map((hand) => hand.version);
    const begun = seen.some(({ status, content, photos }, place) => {
      const wentOut = place === this.round.caller && !photos.length && !content.entries.length;
      return status !== "missing" && !content.absent && !wentOut;
    });
    const sent = { round: this.id, photo: newId(), versions, frames };
    /** @type {Undone} */
    const undone = begun && [this.path, t("undo.table")];
    this.#withdrawHandUndos();
    return this.#post("table", [{ kind: "add_table_photo", ...sent }], undone, file);
  }

  /** @param {number} player @param {string} photo */
  removePhoto(player, photo) {
    const hand = this.round.hands[player].id;
    /** @type {Operation} */
    const operation = { kind: "remove_photo", round: this.id, hand, photo };
    return this.#post(`hands/${hand}`, [operation], [this.handPath(player), t("undo.photo")]);
  }

  /** @param {SeatedHand[]} hands @param {boolean} settled @returns {Operation} */
  #assigning(hands, settled) {
    const { id: round, table, version } = this.round;
    return { kind: "assign_hands", round, photo: table?.photo.id ?? "", version, hands, settled };
  }

  /** @param {SeatedHand[]} hands */
  seat(hands, settled = this.round.table?.settled ?? false) {
    const moved = JSON.stringify(hands) !== JSON.stringify(this.round.table?.hands);
    /** @type {Undone} */
    const undone = moved && [this.path, t("undo.seats")];
    const call = this.#callerFollows((caller) => {
      const [card] = this.round.table?.hands.find(({ player }) => player === caller)?.cards ?? [];
      return hands.find(({ cards }) => cards.includes(card))?.player;
    });
    return this.#post("seats", [this.#assigning(hands, settled), ...call], undone);
  }

  /** @param {number} first @param {number} second */
  swap(first, second) {
    const hand = this.round.hands[first].id;
    /** @type {Operation} */
    const operation = { kind: "give_hand", round: this.id, hand, player: second };
    const call = this.#callerFollows((caller) => ({ [first]: second, [second]: first })[caller]);
    return this.#post("seats", [operation, ...call], [this.path, t("undo.seats")]);
  }

  /** @param {"revert" | "remove_table" | "delete_round"} kind */
  discard(kind) {
    const key = { revert: "undo.revert", remove_table: "undo.photo", delete_round: "undo.delete" };
    const place = kind === "delete_round" ? this.gamePath : this.path;
    const said = t(key[kind], { number: this.round.number });
    this.#withdrawHandUndos();
    return this.#post(kind, [{ kind, round: this.id }], [place, said]);
  }

  /** @param {Pick<Round, "number" | "stamp">} seen The round on the screen. */
  confirm({ number, stamp }) {
    const said = t("undo.confirm", { number });
    return this.#post(
      "confirm",
      [{ kind: "confirm", round: this.id, stamp }],
      [this.gamePath, said],
    );
  }
}
