// One round, kept in step with the service and with the other phones.

import { answerTo, assume, recalled, watch } from "./answers.js";
import { blankRound, foreseen } from "./foresight.js";
import { hasCards } from "./hand.js";
import { t } from "./i18n.js";
import { askSum } from "./keypad.js";
import { changesTo, held, newId, post } from "./outbox.js";
import { offerUndo, withdrawUndo } from "./undo.js";
import { choosePhotos, shoot } from "./viewfinder.js";

export class LiveRound {
  constructor(gameId, roundId) {
    this.gamePath = `/games/${gameId}`;
    this.path = `${this.gamePath}/rounds/${roundId}`;
    this.home = `/game/${gameId}`;
    this.here = `${this.home}/round/${roundId}`;
    if (this.game) assume(this.path, blankRound(this.game, roundId));
  }

  static async open(view, gameId, roundId, draw) {
    await recalled;
    const live = new LiveRound(gameId, roundId);
    live.changed = () => draw(live);
    await watch(view, [live.gamePath, live.path], live.changed);
    return live;
  }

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
    return foreseen(answerTo(this.path), going, this.rules);
  }

  handPath(player) {
    return `${this.path}/hands/${player}`;
  }

  /** `undone` is the place where undoing it is offered, and what to say there. */
  #post(change, undone, photo) {
    const { id, taken } = post(change, photo);
    if (undone) {
      offerUndo(undone[0], id, undone[1]);
      taken.then((was) => was || (withdrawUndo(undone[0]), this.changed?.()));
    }
    return taken;
  }

  #replacing(player) {
    const { status } = this.round.hands[player];
    return status !== "missing" && [this.handPath(player), t("undo.hand")];
  }

  change(body) {
    const target = `${this.path}/${Object.keys(body)}`;
    const seen = { ...body, version: this.round.version };
    return this.#post({ kind: "round", method: "PATCH", path: this.path, target, body: seen });
  }

  /** `seen` is the hand that a dialog shows; without it, the latest one is edited. */
  edit(player, alter, seen = this.round.hands[player], replaces = false) {
    const content = structuredClone(seen.content);
    content.accepted ??= [];
    alter(content);
    const path = this.handPath(player);
    const sent = changesTo(path).filter((change) => change.kind === "photo");
    const photos = [
      ...seen.photos.map((photo) => photo.id),
      ...sent.map((change) => change.path.split("/").pop()),
    ];
    const body = { version: seen.version, content, photos: this.rules.hand.side ? photos : null };
    const change = { kind: "hand", method: "PUT", path, target: path, player, body };
    if (!replaces) withdrawUndo(path);
    return { content, taken: this.#post(change, replaces && this.#replacing(player)) };
  }

  /** Resolves to whether anything was entered. */
  async typeSum(player) {
    const seen = this.round.hands[player];
    const typed = await askSum(seen.player, this.rules, seen.content);
    const blank = { sum: null, points: null, absent: false, kamikaze: false, entering: false };
    if (typed) this.edit(player, (edited) => Object.assign(edited, blank, typed), seen, true);
    return Boolean(typed);
  }

  /** Those who still need a photo. One that was refused needs another. */
  get unshot() {
    return this.round.hands.flatMap((hand, player) => (hand.status === "missing" ? [player] : []));
  }

  #shot(player, role) {
    const { version, content, player: name } = this.round.hands[player];
    const { side } = this.rules.hand;
    const take = (photo) => {
      const path = `${this.handPath(player)}/photos/${newId()}`;
      const target = side ? path : this.handPath(player);
      const change = { kind: "photo", method: "PUT", path, target, player };
      const undone = !(side && hasCards(content)) && this.#replacing(player);
      this.#post({ ...change, query: { role, version } }, undone, photo);
      return side || undone || !this.unshot.length ? undefined : this.#shot(this.unshot[0], role);
    };
    return { title: t(side ? `shoot.${role}` : "shoot", { player: name }), take };
  }

  shoot(player, { role = "table", gallery = false } = {}) {
    const shot = this.#shot(player, role);
    return gallery ? choosePhotos(shot, { multiple: this.rules.hand.side }) : shoot(shot);
  }

  shootTable(gallery = false) {
    const { hands } = this.round;
    const take = (photo) => {
      const target = `${this.path}/table`;
      const change = { kind: "table", method: "PUT", path: `${target}/photos/${newId()}`, target };
      const query = { version: hands.map((hand) => hand.version) };
      const begun = hands.some((hand) => hand.status !== "missing" && !hand.content.absent);
      this.#post({ ...change, query }, begun && [this.path, t("undo.table")], photo);
    };
    return (gallery ? choosePhotos : shoot)({ title: t("table.shoot"), take });
  }

  seat(hands, settled = this.round.table.settled) {
    const { table, version } = this.round;
    const path = `${this.path}/table`;
    const body = { photo: table.photo.id, version, hands, settled };
    const moved = JSON.stringify(hands) !== JSON.stringify(table.hands);
    const change = { kind: "seats", method: "PUT", path, target: path, body };
    return this.#post(change, moved && [this.path, t("undo.seats")]);
  }

  removePhoto(player, id) {
    const target = this.handPath(player);
    const change = { kind: "unphoto", method: "DELETE", path: `${target}/photos/${id}`, target };
    return this.#post({ ...change, player }, [target, t("undo.photo")]);
  }

  #act(method, action, undone, body) {
    const [path, target] = [this.path + action, this.path + (action || "/delete")];
    return this.#post({ kind: "other", method, path, target, body }, undone);
  }

  revert() {
    return this.#act("POST", "/revert", [this.path, t("undo.revert")]);
  }

  remove() {
    const said = t("undo.delete", { number: this.round.number });
    return this.#act("DELETE", "", [this.gamePath, said]);
  }

  /** `round` is the one on the screen. */
  confirm({ number, stamp }) {
    return this.#act("POST", "/confirm", [this.gamePath, t("undo.confirm", { number })], { stamp });
  }
}
