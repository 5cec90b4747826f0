// The dialogs about one card of a deck that is being taught: where it lies, and what it is.

/** @import { Close } from "../dialog.js" */
/** @import { Point } from "../shapes.js" */
/** @import { Face } from "./lesson.js" */

import { button } from "../controls.js";
import { dialog } from "../dialog.js";
import { element, h } from "../dom.js";
import { useRedraw, useState } from "../hooks.js";
import { t } from "../i18n.js";

const PREFIX = "data:image/jpeg;base64,";

/** @param {string} jpeg In base 64. */
export const jpegAddress = (jpeg) => PREFIX + jpeg;

/** @param {string} jpeg */
async function upsideDown(jpeg) {
  const image = Object.assign(new Image(), { src: jpegAddress(jpeg) });
  await image.decode();
  const { width, height } = image;
  const canvas = element("canvas", { width, height });
  const context = canvas.getContext("2d");
  context?.rotate(Math.PI);
  context?.drawImage(image, -width, -height);
  return canvas.toDataURL("image/jpeg", 0.92).slice(PREFIX.length);
}

/** @param {{src: string, close: Close<number[]>}} props */
function MarkCard({ src, close }) {
  const [first, setFirst] = useState(/** @type {Point | null} */ (null));
  /** @param {MouseEvent & {target: HTMLElement}} event */
  function onclick({ offsetX, offsetY, target }) {
    const x = offsetX / target.clientWidth;
    const y = offsetY / target.clientHeight;
    if (!first) return setFirst([x, y]);
    close([
      Math.min(x, first[0]),
      Math.min(y, first[1]),
      Math.max(x, first[0]),
      Math.max(y, first[1]),
    ]);
  }
  const dot =
    first && h("span.dot", { style: { left: `${first[0] * 100}%`, top: `${first[1] * 100}%` } });
  return [
    h("figure.photo", null, h("img", { src, alt: t("photo"), onclick }), dot),
    button("", () => close([0, 0, 1, 1]), t("teach.whole")),
  ];
}

/** Two taps on opposite corners give left, top, right and bottom. @param {File} file */
export async function markCard(file) {
  const src = URL.createObjectURL(file);
  /** @type {number[] | undefined} */
  const region = await dialog(t("teach.mark"), (close) => h(MarkCard, { src, close }));
  URL.revokeObjectURL(src);
  return region;
}

/** Turning it changes the face itself. @param {{face: Face, remove: () => void}} props */
export function FaceTools({ face, remove }) {
  const redraw = useRedraw();
  async function turn() {
    face.jpeg = await upsideDown(face.jpeg);
    redraw();
  }
  return h(
    "div.row",
    null,
    h("img.face", { src: jpegAddress(face.jpeg), alt: "" }),
    h(
      "div.stack.grow",
      null,
      face.whole && button("", turn, t("teach.turn")),
      button(".danger", remove, t("fix.remove")),
    ),
  );
}
