// Each player's colour, which is the same on every screen.

import { h } from "./dom.js";

export const SEAT_COLOURS = "#13855f #c75a00 #6a62cf #d01c78 #1f78c1 #937000 #6f6f6f #c0392b".split(
  " ",
);

/** The class that sets `--seat`. @param {number} place */
export const seatClass = (place) => `seat${place % SEAT_COLOURS.length}`;

/** @param {number} place */
export const seatMark = (place) => h("span.seat", { class: [seatClass(place)] });
