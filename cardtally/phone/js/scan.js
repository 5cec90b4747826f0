// Reading a shared game's QR code with the camera.

import { Camera } from "../../web/js/camera/camera.js";
import { button } from "../../web/js/controls.js";
import { dialog } from "../../web/js/dialog.js";
import { element, h } from "../../web/js/dom.js";
import { useLayoutEffect, useRedraw, useRef, useState } from "../../web/js/hooks.js";
import { t } from "../../web/js/i18n.js";

const FRAME_MILLISECONDS = 150;
/** In pixels. The densest code has 177 modules a side, and each needs about three. */
const LONGEST_SIDE = 1920;
/** @type {Record<string, string>} */
const STATE_WORDS = {
  opening: "camera.opening",
  live: "link.scan.point",
  muted: "camera.muted",
  paused: "camera.paused",
  refused: "link.scan.refused",
  closed: "link.scan.point",
};

/** @param {HTMLVideoElement} video @param {HTMLCanvasElement} canvas */
function pixelsOf(video, canvas) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = Math.round(video.videoWidth * scale);
  canvas.height = Math.round(video.videoHeight * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(video, 0, 0, canvas.width, canvas.height);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}

/**
 * Read one frame after another. Gives a function that stops it.
 * @param {HTMLVideoElement} video @param {(text: string) => void} found @param {() => void} failed
 */
function readFrames(video, found, failed) {
  const worker = new Worker(new URL("qr-worker.js", import.meta.url));
  const canvas = element("canvas");
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  function next() {
    timer = setTimeout(() => {
      if (!video.videoWidth) return next();
      const pixels = pixelsOf(video, canvas);
      worker.postMessage(pixels, [pixels.data.buffer]);
    }, FRAME_MILLISECONDS);
  }
  worker.onerror = failed;
  worker.onmessage = ({ data }) => {
    if (data.failed) failed();
    else if (data.text) found(data.text);
    else next();
  };
  next();
  return () => {
    clearTimeout(timer);
    worker.terminate();
  };
}

/** @param {{camera: Camera, found: (text: string) => void}} props */
function Scanner({ camera, found }) {
  const video = useRef(/** @type {HTMLVideoElement | null} */ (null));
  const [failed, setFailed] = useState(false);
  camera.changed = useRedraw();
  const { state, track } = camera;
  useLayoutEffect(() => {
    if (!video.current || !track) return;
    setFailed(false);
    video.current.srcObject = new MediaStream([track]);
    video.current.play().catch(() => {}); // the dialog may have closed
    return readFrames(video.current, found, () => setFailed(true));
  }, [track]);
  const stopped = failed || state === "paused" || state === "refused";
  const hint = t(failed ? "note.no_engine" : STATE_WORDS[state]);
  return [
    h("video.scanner", { ref: video, muted: true, playsinline: true, hidden: stopped }),
    h(stopped ? "p.doubt" : "p.soft", { role: "status" }, hint),
    stopped &&
      button(".primary", () => camera.open(), t(state === "paused" ? "camera.resume" : "retry")),
  ];
}

/** Call it within a tap. Resolves to the code's text, or to nothing if it was closed. @returns {Promise<string | undefined>} */
export function scanCode() {
  const camera = new Camera();
  return dialog(t("link.scan"), (found) => h(Scanner, { camera, found })).finally(() =>
    camera.close(),
  );
}
