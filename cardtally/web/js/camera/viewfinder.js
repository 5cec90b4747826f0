// The full-screen camera. It shows what it reads, and takes the photo once the frames agree.

/** @import { Frame } from "../shapes.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Aim } from "./shooting.js" */

import { button, iconButton, iconToggle, toggle } from "../controls.js";
import { h } from "../dom.js";
import { useLayoutEffect, useRedraw, useRef, useState } from "../hooks.js";
import { cardText, causeText, deckName, signed, t } from "../i18n.js";
import { pause } from "../refusal.js";
import { Frames } from "./frames.js";
import { hintFor, lacksHands } from "./hints.js";
import { hasTorch, knownLenses } from "./lens.js";
import { drawMarks } from "./marks.js";
import { rememberTaken, takenOf } from "./taken.js";

const FRAME_MILLISECONDS = 200;
/** With no tap and no photo for so long, nobody is taken to be looking. */
const IDLE_MILLISECONDS = 60_000;
const JUST_TAKEN_MILLISECONDS = 4000;
const OVERLAY_SIDE = 1000;
/** @type {Record<string, string>} */
const STATE_WORDS = {
  opening: "camera.opening",
  muted: "camera.muted",
  paused: "camera.paused",
  refused: "camera.refused",
};

/** @param {Frame} frame */
const valuesOf = ({ values }) => values.map((value) => (value === null ? "" : signed(value)));

/** @param {{video: HTMLVideoElement | null, frame?: Frame}} props */
function Overlay({ video, frame }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context || !video) return;
    const scale = OVERLAY_SIDE / Math.max(video.videoWidth, video.videoHeight, 1);
    context.canvas.width = video.videoWidth * scale;
    context.canvas.height = video.videoHeight * scale;
    if (frame) drawMarks(context, frame.reading, cardText, valuesOf(frame));
  }, [frame]);
  return h("canvas", { ref: canvas });
}

/** Of one hand. Those of a table stand on the picture. @param {Frame | undefined} frame @param {Aim} aim */
function valueBadge(frame, aim) {
  const value = frame && !frame.reading.hands && valuesOf(frame)[0];
  const deck = !aim.game && frame?.reading.deck;
  return h(
    "output.value",
    { class: [frame?.doubtful && "unsure"], "aria-label": t("points") },
    value && [h("b", null, value), deck && h("small", null, deckName(deck))],
  );
}

/**
 * Reads frames while the camera is live, and hands each photo to the aim.
 * @param {Camera} camera
 * @param {{current: HTMLVideoElement | null}} video
 * @param {Aim} aim
 * @param {boolean | undefined} table Whether it is the whole table, if that is known.
 * @param {(next: Aim | undefined) => void} goOn
 */
function useFrames(camera, video, aim, table, goOn) {
  const [seen, setSeen] = useState(/** @type {{frame?: Frame, hint: string}} */ ({ hint: "" }));
  const times = useRef({ active: performance.now(), taken: -Infinity }).current;
  const shutter = useRef(() => {});
  const isLive = camera.state === "live";
  const justTaken = () => performance.now() - times.taken < JUST_TAKEN_MILLISECONDS;

  useLayoutEffect(() => {
    setSeen({ hint: aim.reads ? t(justTaken() ? "camera.next" : "camera.starting") : "" });
    if (!isLive || !video.current) return;
    const frames = new Frames(video.current, takenOf(aim.others ?? []));
    /** @type {"reading" | "taking" | "over"} */
    let stage = "reading";
    let showsTable = table;
    times.active = performance.now();

    /** @param {boolean} now */
    async function take(now) {
      if (stage !== "reading" || !frames.video.videoWidth) return;
      stage = "taking";
      const { photo, frames: summaries, summary } = await frames.take(now);
      if (camera.state === "closed") return;
      if (aim.hand) rememberTaken(aim.hand, summary);
      times.taken = performance.now();
      navigator.vibrate?.(40);
      frames.video.animate({ opacity: [0, 1] }, 300);
      goOn(aim.take(photo, { table: showsTable, frames: summaries }));
    }

    async function readOne() {
      const frame = await frames.read({ game: aim.game, table });
      if (stage !== "reading") return;
      showsTable = table ?? Boolean(frame.reading.hands);
      setSeen({ frame, hint: hintFor(frame, aim, justTaken()) });
      if (frame.steady && aim.byItself && !lacksHands(frame, aim)) await take(false);
    }

    async function readOn() {
      while (stage === "reading") {
        const turn = pause(FRAME_MILLISECONDS);
        if (performance.now() - times.active > IDLE_MILLISECONDS) return camera.pause();
        if (aim.reads && frames.video.videoWidth)
          await readOne().catch((error) => setSeen({ hint: causeText(error) }));
        await Promise.all([turn, pause(10)]);
      }
    }

    shutter.current = () => take(true);
    readOn();
    return () => {
      stage = "over";
      frames.close();
    };
  }, [isLive, aim, table]);

  return {
    frame: seen.frame,
    hint: seen.hint,
    shoot: () => shutter.current(),
    touched: () => Object.assign(times, { active: performance.now() }),
  };
}

/**
 * @param {object} props
 * @param {Camera} props.camera
 * @param {Aim} props.first
 * @param {() => void} props.close
 * @param {(aim: Aim, how: {capture: boolean, table?: boolean}) => void} props.chooseFile
 */
export function Viewfinder({ camera, first, close, chooseFile }) {
  const video = useRef(/** @type {HTMLVideoElement | null} */ (null));
  const [aim, setAim] = useState(first);
  const [chosenTable, setChosenTable] = useState(/** @type {boolean | undefined} */ (undefined));
  const table = aim.table ?? chosenTable;
  const redraw = useRedraw();
  const { state, track } = camera;
  camera.changed = redraw;
  /** @param {Aim | undefined} next */
  const goOn = (next) => (next ? setAim(next) : close());
  const { frame, hint, shoot, touched } = useFrames(camera, video, aim, table, goOn);
  useLayoutEffect(() => {
    if (!video.current) return;
    video.current.srcObject = track ? new MediaStream([track]) : null;
    video.current.play().catch(() => {}); // another lens may have taken its place
  }, [track]);

  const isTable = table ?? Boolean(frame?.reading.hands);
  const title = isTable ? t("table.shoot") : aim.title;
  const tools = [
    track &&
      hasTorch(track) &&
      iconToggle("torch", t("camera.torch"), camera.torch, () => camera.toggleTorch()),
    (knownLenses?.length ?? 0) > 1 &&
      state !== "refused" &&
      iconButton("turn", t("camera.lens"), () => camera.nextLens(), t("camera.lens")),
    aim.reads &&
      aim.table === undefined &&
      toggle(isTable, () => setChosenTable(!isTable), t("table")),
    aim.skip && button("", () => goOn(aim.skip?.()), t("skip")),
  ];
  const stopped = state === "paused" || state === "refused";
  const trigger = stopped
    ? button(".primary", () => camera.open(), t(state === "paused" ? "camera.resume" : "retry"))
    : h("button.shutter", {
        type: "button",
        "aria-label": title,
        disabled: state !== "live" || !video.current?.videoWidth,
        onclick: shoot,
      });
  /** @param {boolean} capture */
  const instead = (capture) => () => chooseFile(aim, { capture, table });
  return h(
    "div.viewfinder",
    { onpointerdown: touched },
    h(
      "div.stage",
      null,
      h("video", { ref: video, playsinline: true, muted: true, onloadeddata: redraw }),
      h(Overlay, { video: video.current, frame }),
      valueBadge(frame, aim),
      h("p.hint", { "aria-live": "polite" }, state in STATE_WORDS ? t(STATE_WORDS[state]) : hint),
    ),
    h(
      "div.controls",
      null,
      h("p.title", null, title),
      h("div.wrap.tools", null, tools),
      h(
        "div.row.triggers",
        null,
        iconButton("gallery", t("gallery"), instead(false), t("gallery.short")),
        trigger,
        iconButton("camera", t("camera.own"), instead(true), t("camera.own")),
      ),
    ),
  );
}
