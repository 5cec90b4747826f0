// The offer to take back whatever replaced or removed something. It outlasts a reload.

import { redrawView } from "./answers.js";
import { button, h } from "./dom.js";
import { t } from "./i18n.js";
import { post } from "./outbox.js";

/** A little less than the store keeps what was removed. */
const OFFERED_MILLISECONDS = 9 * 60_000;
const KEY = "cardtally-undo-1";

/** @returns {Record<string, {change: string, text: string, until: number}>} */
const offers = () => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

/** @param {string} place @param {object} [offer] */
function set(place, offer) {
  const open = Object.entries(offers()).filter(([, { until }]) => until > Date.now());
  sessionStorage.setItem(KEY, JSON.stringify({ ...Object.fromEntries(open), [place]: offer }));
}

/**
 * @param {string} place The path of the game, round or hand where the offer is shown.
 * @param {string} change
 * @param {string} text What has happened.
 */
export const offerUndo = (place, change, text) =>
  set(place, { change, text, until: Date.now() + OFFERED_MILLISECONDS });

/** @param {string} place */
export const withdrawUndo = (place) => set(place);

/** @param {string} place */
export function undoOffer(place) {
  const offer = offers()[place];
  if (!offer || offer.until < Date.now()) return null;
  const undo = () => {
    withdrawUndo(place);
    const path = `${place.split("/").slice(0, 3).join("/")}/undo/${offer.change}`;
    post({ kind: "other", method: "POST", path, target: `${place}/undo` });
    redrawView();
  };
  return h("div.row.screen", null, h("p.soft.grow", null, offer.text), button("", undo, t("undo")));
}
