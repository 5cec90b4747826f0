// The reader and the rules, for other pages. Nothing is stored. The first call starts the engine.

import { Link } from "./link.js";

/** @type {Link | undefined} */
let link;

function engine() {
  if (!link || link.failure) link = new Link();
  return link;
}

/**
 * Resolves to the JSON of `cardtally read`, and rejects with an error that names the cause.
 * @param {Blob} photo
 * @param {"standard" | "skyjo" | "cabo"} deck
 * @param {{table?: boolean}} [options]
 */
export async function readPhoto(photo, deck, { table = false } = {}) {
  if (!(photo instanceof Blob)) throw new TypeError("the photo must be a Blob or a File");
  const query = new URLSearchParams({ deck: String(deck), table: String(Boolean(table)) });
  const reading = await engine().request("POST", `/read?${query}`, { photo });
  return { photo: photo instanceof File ? photo.name : "", ...reading };
}

/** Resolves to the JSON of `cardtally score`. @param {object} game A game file without photos. */
export const scoreGame = (game) =>
  engine().request("POST", "/score", new Blob([JSON.stringify(game)]));
