// The offer to take back whatever replaced or removed something. It outlasts a reload.

/** @import { Change } from "../shapes.js" */

import { button } from "../controls.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { redrawView } from "./answers.js";
import { post } from "./outbox.js";

/** @typedef {{game: string, change: string, text: string, until: number}} Offer */

/** A little less than the store keeps what was removed. */
const OFFERED_MILLISECONDS = 9 * 60_000;
const KEY = "cardtally-undo-2";

/** @returns {Record<string, Offer>} */
const offers = () => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

/** @param {string} place @param {Offer} [offer] */
function set(place, offer) {
  const open = Object.entries(offers()).filter(([, { until }]) => until > Date.now());
  sessionStorage.setItem(KEY, JSON.stringify({ ...Object.fromEntries(open), [place]: offer }));
}

/** @param {string} place */
export const withdrawUndo = (place) => set(place);

/** @param {string} place @param {Omit<Offer, "until">} offer */
export const offerUndo = (place, offer) =>
  set(place, { ...offer, until: Date.now() + OFFERED_MILLISECONDS });

/**
 * Post a change. Resolves to whether it was taken.
 * @param {Omit<Change, "id" | "time" | "device">} change
 * @param {[place: string, text: string] | false} [undone] The path of the game, round or hand
 *   where undoing it is offered, and what to say there.
 * @param {Blob} [photo]
 */
export async function postUndoable(change, undone, photo) {
  const { id, taken } = post(change, photo);
  if (!undone) return taken;
  const [place, text] = undone;
  offerUndo(place, { game: change.game, change: id, text });
  if (await taken) return true;
  if (offers()[place]?.change === id) withdrawUndo(place);
  redrawView();
  return false;
}

/** @param {string} place */
export function undoOffer(place) {
  const offer = offers()[place];
  if (!offer || offer.until < Date.now()) return null;
  const undo = () => {
    const { game, change } = offer;
    withdrawUndo(place);
    post({ game, target: `${place}/undo`, operations: [{ kind: "undo", change }] });
    redrawView();
  };
  return h(
    "div.row.screen",
    { key: offer.change },
    h("p.soft.grow", null, offer.text),
    button("", undo, t("undo")),
  );
}
