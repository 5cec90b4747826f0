// Taking photos in the page. Where that cannot be, the file input opens the phone's camera app.

import { chooseFiles, h, iconButton, toast } from "./dom.js";
import { sheet } from "./frame.js";
import { t } from "./i18n.js";

/**
 * @typedef {object} Shot
 * @property {string} title What to point the camera at.
 * @property {(photo: Blob) => Shot | undefined} take Gives the shot that follows, if any.
 */

/** A camera gives the nearest that it has. A whole table needs every pixel. */
const WANTED = { facingMode: "environment", width: { ideal: 4032 }, height: { ideal: 3024 } };
const QUALITY = 0.92;
let unavailable = !navigator.mediaDevices?.getUserMedia;

/** @param {Shot} shot @param {{capture?: string, multiple?: boolean}} [how] */
export const choosePhotos = (shot, how) =>
  chooseFiles({ accept: "image/*", ...how }, (/** @type {File[]} */ files) => {
    for (const file of files) shot.take(file);
  });

/** @param {HTMLVideoElement} video @returns {Promise<Blob | null>} */
function still(video) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
}

/** @param {MediaStream} stream @param {Shot} first @param {() => void} close */
function finder(stream, first, close) {
  let shot = first;
  const video = /** @type {HTMLVideoElement} */ (h("video.finder", { playsinline: true }));
  const shutter = /** @type {HTMLButtonElement} */ (
    h("button.button.primary.grow.shutter", { type: "button", disabled: true })
  );
  const aim = () => {
    shutter.textContent = shot.title;
    shutter.disabled = !video.videoWidth;
  };
  shutter.onclick = async () => {
    shutter.disabled = true;
    const photo = await still(video);
    const next = photo ? shot.take(photo) : shot;
    if (!next) return close();
    shot = next;
    video.animate({ opacity: [0, 1] }, 300);
    aim();
  };
  Object.assign(video, { muted: true, srcObject: stream, onloadeddata: aim });
  video.play().catch(close);
  stream.getVideoTracks()[0].onended = () => close();
  aim();
  const fromGallery = () => {
    choosePhotos(shot);
    close();
  };
  const gallery = iconButton("gallery", t("gallery"), fromGallery, t("gallery.short"));
  return [video, h("div.row", null, shutter, gallery)];
}

let opening = false;

/** Call it from a tap. @param {Shot} shot @returns {Promise<void>} */
export async function shoot(shot) {
  if (unavailable) return choosePhotos(shot, { capture: "environment" });
  if (opening) return;
  opening = true;
  const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED }).catch(() => null);
  opening = false;
  if (!stream) {
    unavailable = true;
    // After a long look at the browser's question, the tap no longer opens a file input.
    return navigator.userActivation?.isActive ? shoot(shot) : toast(t("camera.refused"));
  }
  await sheet(t("camera"), (/** @type {() => void} */ close) => finder(stream, shot, close));
  for (const track of stream.getTracks()) track.stop();
}
