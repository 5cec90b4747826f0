// One round, kept in step with the service and with the other phones.

import { request, send, settled } from "./api.js";
import { chooseFiles, toast } from "./dom.js";
import { t } from "./i18n.js";
import { askSum } from "./keypad.js";
import { addUpload, dropUpload, uploadEvents, uploads } from "./uploads.js";

export class LiveRound {
  static async open(view, gameId, roundId) {
    const live = new LiveRound();
    live.path = `/games/${gameId}/rounds/${roundId}`;
    live.home = `/game/${gameId}`;
    live.here = `${live.home}/round/${roundId}`;
    [live.game, live.round] = await Promise.all([
      request("GET", `/games/${gameId}`),
      request("GET", live.path),
    ]);
    live.rules = live.game.rules;
    view.every(
      () => (live.round.hands.some((hand) => hand.status === "reading") ? 250 : 1000),
      () => live.#poll(),
    );
    uploadEvents.addEventListener(
      "change",
      ({ detail }) => {
        if (detail?.id === roundId) live.#take(detail);
        live.changed();
      },
      { signal: view.signal },
    );
    return live;
  }

  /** Set by the view that draws the round. */
  changed = () => {};
  #answers = 0;
  #sending = 0;

  #take(round) {
    this.#answers += 1;
    if (JSON.stringify(round) === JSON.stringify(this.round)) return;
    this.round = round;
    this.changed();
  }

  async #poll() {
    const before = this.#answers;
    const round = await request("GET", this.path);
    if (before === this.#answers && !this.#sending) this.#take(round);
  }

  /** Resolves to whether the change was taken. */
  async change(method, path, body) {
    this.#sending += 1;
    try {
      this.#take(await send(method, this.path + path, body));
      return true;
    } catch (error) {
      toast(error.status === 409 ? t("conflict") : error.message);
      return false;
    } finally {
      this.#sending -= 1;
    }
  }

  /** `seen` holds the version that a dialog shows; without it, the latest one is edited. */
  edit(player, alter, seen) {
    return this.change("PUT", `/hands/${player}`, () => {
      const hand = this.round.hands[player];
      const content = structuredClone(hand.content);
      alter(content);
      return { version: seen?.version ?? hand.version, content };
    });
  }

  async typeSum(player) {
    await settled();
    const seen = this.round.hands[player];
    const typed = await askSum(seen.player, this.rules, seen.content.sum);
    // A Buraco photo is added without a new version, and a sum would hide it.
    const { photos } = typed
      ? (await request("GET", this.path).catch(() => this.round)).hands[player]
      : seen;
    if (photos.length > seen.photos.length) return toast(t("conflict"));
    return typed && this.edit(player, (edited) => Object.assign(edited, typed), seen);
  }

  uploadsOf(player) {
    return uploads.filter((upload) => upload.path === this.path && upload.player === player);
  }

  upload(player, role, file, version = this.round.hands[player].version) {
    return addUpload({ path: this.path, player, role, version }, file);
  }

  shoot(player, { role = "table", gallery = false } = {}) {
    // A retake follows this phone's own photo, which makes a new version when it arrives.
    const ahead =
      this.rules.game !== "buraco" && this.uploadsOf(player).findLast((upload) => !upload.refusal);
    const version = ahead ? ahead.version + 1 : this.round.hands[player].version;
    const attributes = {
      accept: "image/*",
      capture: !gallery && "environment",
      multiple: gallery && this.rules.game === "buraco",
    };
    chooseFiles(attributes, (files) => {
      for (const upload of this.uploadsOf(player)) if (upload.refusal) dropUpload(upload);
      for (const file of files) this.upload(player, role, file, version);
    });
  }

  async confirm() {
    return send("POST", `${this.path}/confirm`, () => ({ stamp: this.round.stamp }));
  }
}
