// Getting a photo: in the viewfinder where there is one, else from the phone's camera app or gallery.

import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { chooseFiles } from "../files.js";
import { go } from "../frame.js";
import { t } from "../i18n.js";
import { redrawView } from "../sync/answers.js";
import { Camera } from "./camera.js";
import { knownLenses, lenses } from "./lens.js";
import { Viewfinder } from "./viewfinder.js";

/**
 * @typedef {object} Aim
 * @property {string} title What to point the camera at.
 * @property {(photo: Blob, seen: {table?: boolean, frames?: string[]}) => Aim | undefined} take
 *   Gives the aim that follows, if any.
 * @property {() => Aim | undefined} [skip]
 * @property {boolean} [reads] Frames are read and drawn.
 * @property {boolean} [byItself] The photo is taken once they agree.
 * @property {string} [hand] Names the hand that the photo will be of.
 * @property {string[]} [others] Names those whose cards must not be taken for it.
 * @property {string} [game] Whose deck and rules count.
 * @property {boolean} [table] Left out, a whole table is told from the picture.
 * @property {number} [hands] The fewest that a whole table must show.
 * @property {boolean} [multiple] Several files may be chosen.
 */

/** @type {Camera | undefined} */
let inUse;
lenses().then(redrawView, () => {});

/** As far as can be known before trying. */
export const hasViewfinder = () => Boolean(navigator.mediaDevices) && knownLenses?.length !== 0;

/** @param {Aim} aim @param {{capture?: boolean, table?: boolean}} [how] */
export function choosePhotos(aim, { capture = false, table = aim.table } = {}) {
  const how = { capture, multiple: !capture && aim.multiple };
  chooseFiles({ accept: "image/*", ...how }, (/** @type {File[]} */ files) => {
    for (const file of files) aim.take(file, { table });
  });
}

/** @param {string} path */
function arriveAt(path) {
  if (location.hash === `#${path}`) return undefined;
  go(path);
  return new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
}

/** Call it from a tap. @param {Aim} aim @param {string} [path] The screen to open behind the viewfinder. */
export async function shoot(aim, path) {
  if (inUse) return;
  if (!hasViewfinder()) {
    choosePhotos(aim, { capture: true });
    return path && go(path);
  }
  const camera = new Camera();
  inUse = camera;
  if (path) await arriveAt(path);
  await dialog(t("camera"), (/** @type {() => void} */ close) =>
    h(Viewfinder, {
      camera,
      first: aim,
      close,
      chooseFile(current, how) {
        camera.close(); // the camera app needs the lens
        choosePhotos(current, how);
        close();
      },
    }),
  );
  camera.close();
  inUse = undefined;
}
