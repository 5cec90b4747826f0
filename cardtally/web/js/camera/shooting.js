// Getting a photo: in the viewfinder where that can be, else from the phone's camera app or gallery.

import { dialog } from "../dialog.js";
import { toast } from "../dom.js";
import { chooseFiles } from "../files.js";
import { t } from "../i18n.js";
import { redrawView } from "../sync/answers.js";
import { lenses, openLens } from "./lens.js";
import { Viewfinder } from "./viewfinder.js";

/**
 * @typedef {object} Aim
 * @property {string} title What to point the camera at.
 * @property {(photo: Blob, seen: {table?: boolean, frames?: string[]}) => Aim | undefined} take
 *   Gives the aim that follows, if any.
 * @property {() => Aim | undefined} [skip]
 * @property {boolean} [reads] Frames are read and drawn.
 * @property {boolean} [byItself] The photo is taken once they agree.
 * @property {boolean} [again] It may show the cards that were taken last.
 * @property {string} [game] Whose deck and rules count.
 * @property {boolean} [table] Left out, a whole table is told from the picture.
 * @property {number} [hands] The fewest that a whole table must show.
 * @property {boolean} [multiple] Several files may be chosen.
 */

const camera = { present: Boolean(navigator.mediaDevices), failed: false, opening: false };
lenses().then((found) => {
  camera.present = found.length > 0;
  redrawView();
});

/** As far as can be known before trying. */
export const hasViewfinder = () => camera.present && !camera.failed;

/** @param {Aim} aim @param {{capture?: boolean, table?: boolean}} [how] */
export function choosePhotos(aim, { capture = false, table = aim.table } = {}) {
  const how = { capture, multiple: !capture && aim.multiple };
  chooseFiles({ accept: "image/*", ...how }, (/** @type {File[]} */ files) => {
    for (const file of files) aim.take(file, { table });
  });
}

/** Call it from a tap. @param {Aim} aim */
export async function shoot(aim) {
  if (camera.opening) return;
  if (!hasViewfinder()) {
    camera.failed = false; // the next tap tries the viewfinder again
    return choosePhotos(aim, { capture: true });
  }
  camera.opening = true;
  const track = await openLens().catch(() => null);
  camera.opening = false;
  if (!track) {
    // After a long look at the browser's question, the tap no longer opens a file input.
    if (navigator.userActivation?.isActive) return choosePhotos(aim, { capture: true });
    camera.failed = true;
    redrawView();
    return toast(t("camera.refused"));
  }
  /** @type {Viewfinder | undefined} */
  let finder;
  await dialog(t("camera"), (/** @type {() => void} */ close) => {
    finder = new Viewfinder(track, aim, (instead) => {
      finder?.stop(); // the camera app needs the lens
      if (instead) choosePhotos(instead.aim, instead);
      close();
    });
    return finder.draw();
  });
  finder?.stop();
}
