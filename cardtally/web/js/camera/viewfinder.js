// The full-screen camera. It shows what it reads, and takes the photo once the frames agree.

/** @import { Frame } from "../shapes.js" */
/** @import { Aim } from "./shooting.js" */

import { render } from "../../vendor/preact.js";
import { button, iconButton, iconToggle, toggle } from "../controls.js";
import { element, h } from "../dom.js";
import { cardText, causeText, deckName, noteText, signed, t } from "../i18n.js";
import { pause } from "../refusal.js";
import { Frames } from "./frames.js";
import { adjust, chooseNextLens, hasTorch, lenses, openLens } from "./lens.js";
import { drawMarks } from "./marks.js";

const FRAME_MILLISECONDS = 200;
/** With no tap and no photo for so long, nobody is taken to be looking. */
const IDLE_MILLISECONDS = 60_000;
const OVERLAY_SIDE = 1000;
const TAKEN_MILLISECONDS = 4000;
/** Keeps the cards that were taken last, so that opening the camera again does not take them twice. */
const LAST_TAKEN = "cardtally-taken-1";

export class Viewfinder {
  #video = element("video", { playsInline: true });
  #overlay = element("canvas");
  #value = element("output", { className: "value", ariaLabel: t("points") });
  #hint = element("p", { className: "hint", ariaLive: "polite" });
  #controls = element("div", { className: "controls" });
  #frames;
  /** @type {Frame | undefined} */
  #frame;
  /** Whether it is the whole table, if the user has said so. @type {boolean | undefined} */
  #table;
  #state = { open: true, paused: false, taking: false, torch: false, lenses: 1 };
  #active = performance.now();
  #takenAt = -Infinity;

  /**
   * @param {MediaStreamTrack} track
   * @param {Aim} aim
   * @param {(instead?: {capture: boolean, aim: Aim, table: boolean}) => void} close
   *   It is told if a file is to be chosen instead.
   */
  constructor(track, aim, close) {
    this.track = track;
    this.aim = aim;
    this.close = close;
    const taken = (!aim.again && sessionStorage.getItem(LAST_TAKEN)) || undefined;
    this.#frames = new Frames(this.#video, taken);
    this.#video.onloadeddata = () => this.#drawControls();
    document.addEventListener("visibilitychange", this.#follow);
    this.#play(track);
    this.#readOn();
  }

  draw() {
    const onpointerdown = () => {
      this.#active = performance.now();
    };
    const stage = element("div", { className: "stage" });
    stage.append(this.#video, this.#overlay, this.#value, this.#hint);
    /** @param {Element | null} box */
    const ref = (box) => box?.append(stage, this.#controls);
    return h("div.viewfinder", { ref, onpointerdown });
  }

  stop() {
    this.#state.open = false;
    document.removeEventListener("visibilitychange", this.#follow);
    this.track.stop();
    this.#frames.close();
  }

  #follow = () => (document.hidden ? this.#pause() : this.#resume());

  /** @param {MediaStreamTrack} track */
  async #play(track) {
    if (!this.#state.open) return track.stop();
    this.track = track;
    track.onended = () => this.#pause();
    Object.assign(this.#video, { muted: true, srcObject: new MediaStream([track]) });
    this.#video.play().catch(() => {}); // another lens has taken its place
    Object.assign(this.#state, { paused: false, torch: false, lenses: (await lenses()).length });
    this.#active = performance.now();
    this.#hint.textContent = this.aim.reads ? t("camera.starting") : "";
    this.#drawControls();
  }

  #pause() {
    this.#state.paused = true;
    this.track.stop();
    this.#show(undefined, t("camera.paused"));
    this.#drawControls();
  }

  #resume() {
    this.track.stop();
    return openLens().then(
      (track) => this.#play(track),
      () => this.#pause(),
    );
  }

  get #isTable() {
    return this.aim.table ?? this.#table ?? Boolean(this.#frame?.reading.hands);
  }

  async #readOn() {
    for (; this.#state.open; await pause(10)) {
      const turn = pause(FRAME_MILLISECONDS);
      if (!this.#state.paused && performance.now() - this.#active > IDLE_MILLISECONDS)
        this.#pause();
      if (this.aim.reads && !this.#state.paused && !this.#state.taking && this.#video.videoWidth)
        await this.#readOne().catch((error) => this.#show(undefined, causeText(error)));
      await turn;
    }
  }

  async #readOne() {
    const { aim } = this;
    const frame = await this.#frames.read({ game: aim.game, table: aim.table ?? this.#table });
    if (!this.#state.open || this.#state.paused || aim !== this.aim) return;
    const [hands, players] = [frame.reading.hands?.length ?? 0, aim.hands ?? 0];
    const tooFew = hands > 0 && hands < players;
    const advice = frame.advice &&
      frame.advice !== "no_cards" && { code: frame.advice, values: {} };
    let hint = aim.byItself ? t("camera.hold") : "";
    const justTaken = performance.now() - this.#takenAt < TAKEN_MILLISECONDS;
    if (!frame.new && frame.reading.cards.length)
      hint = t(justTaken ? "camera.next" : "camera.same");
    else if (tooFew) hint = noteText({ code: "hand_count", values: { hands, players } });
    else if (advice) hint = noteText(advice);
    this.#show(frame, frame.reading.cards.length || advice ? hint : t("camera.point"));
    if (frame.steady && aim.byItself && !tooFew) await this.#take(false);
  }

  /** @param {Frame | undefined} frame @param {string} hint */
  #show(frame, hint) {
    const wasTable = this.#isTable;
    this.#frame = frame;
    const { videoWidth: width, videoHeight: height } = this.#video;
    const scale = OVERLAY_SIDE / Math.max(width, height, 1);
    Object.assign(this.#overlay, { width: width * scale, height: height * scale });
    const values = (frame?.values ?? []).map((value) => (value === null ? "" : signed(value)));
    const context = this.#overlay.getContext("2d");
    if (frame && context) drawMarks(context, frame.reading, cardText, values);
    const single = frame && !frame.reading.hands && values[0];
    const deck = !this.aim.game && frame?.reading.deck;
    render(
      single ? [h("b", null, single), deck && h("small", null, deckName(deck))] : null,
      this.#value,
    );
    this.#value.classList.toggle("unsure", Boolean(frame?.reading.needs_review));
    if (this.#hint.textContent !== hint) this.#hint.textContent = hint;
    if (wasTable !== this.#isTable) this.#drawControls();
  }

  /** @param {boolean} now */
  async #take(now) {
    if (this.#state.taking) return;
    this.#state.taking = true;
    const table = this.#isTable;
    const told = this.aim.table ?? this.#table ?? (this.#frame && table);
    const { photo, frames } = await this.#frames.take(now);
    sessionStorage.setItem(LAST_TAKEN, this.#frames.taken ?? "");
    this.#takenAt = performance.now();
    navigator.vibrate?.(40);
    this.#video.animate({ opacity: [0, 1] }, 300);
    if (this.#state.open) this.#goOn(this.aim.take(photo, { table: told, frames }));
    this.#state.taking = false;
  }

  /** @param {Aim | undefined} next */
  #goOn(next) {
    if (!next) return this.close();
    [this.aim, this.#active] = [next, performance.now()];
    this.#show(undefined, t("camera.next"));
    this.#drawControls();
  }

  #tools() {
    const { aim, track } = this;
    const state = this.#state;
    const light = () => {
      state.torch = !state.torch;
      adjust(track, { torch: state.torch });
      this.#drawControls();
    };
    const torch = iconToggle("torch", t("camera.torch"), state.torch, light);
    const nextLens = () => chooseNextLens(track).then(() => this.#resume());
    const chooseTable = () => {
      this.#table = !this.#isTable;
      this.#drawControls();
    };
    return [
      hasTorch(track) && torch,
      state.lenses > 1 && iconButton("turn", t("camera.lens"), nextLens, t("camera.lens")),
      aim.reads && aim.table === undefined && toggle(this.#isTable, chooseTable, t("table")),
      aim.skip && button("", () => this.#goOn(aim.skip?.()), t("skip")),
    ];
  }

  #drawControls() {
    const { aim } = this;
    const title = this.#isTable ? t("table.shoot") : aim.title;
    /** @param {boolean} capture */
    const instead = (capture) => () => this.close({ capture, aim, table: this.#isTable });
    const shutter = h("button.shutter", {
      type: "button",
      "aria-label": title,
      disabled: !this.#video.videoWidth,
      onclick: () => this.#take(true),
    });
    render(
      [
        h("p.title", null, title),
        h("div.wrap.tools", null, this.#tools()),
        h(
          "div.row.triggers",
          null,
          iconButton("gallery", t("gallery"), instead(false), t("gallery.short")),
          this.#state.paused
            ? button(".primary", () => this.#resume(), t("camera.resume"))
            : shutter,
          iconButton("camera", t("camera.own"), instead(true), t("camera.own")),
        ),
      ],
      this.#controls,
    );
  }
}
