// Which route takes a change.

/** @import { Change, Game, Round } from "../shapes.js" */

import { withQuery } from "../query.js";
import { request } from "../transport.js";

/** Resolves to the game and the rounds that it changed. @param {Change} change @returns {Promise<{game?: Game, rounds?: Round[]}>} */
export async function send({ id, device, game, operations, photo }) {
  const [first] = operations;
  /** @param {string} path @param {object} [query] */
  const at = (path, query) => withQuery(`/games/${game}${path}`, { ...query, change: id, device });
  /** @param {string} path @param {object} query */
  const upload = async (path, query) => ({
    rounds: [await request("PUT", at(path, query), { photo: new File([photo ?? ""], "photo") })],
  });
  if (first.kind === "start") {
    const { rules, rules_name: name, options } = first.setup;
    if (name) await request("POST", "/rule-sets?replace=true", { rules, name, options });
    return { game: await request("POST", "/games", first.setup) };
  }
  if (first.kind === "set_fields") return { game: await request("PATCH", at(""), first.fields) };
  if (first.kind === "add_table_photo") {
    const query = { version: first.versions, frame: first.frames };
    return upload(`/rounds/${first.round}/table/photos/${first.photo}`, query);
  }
  if (first.kind === "add_photo") {
    const { round, hand, role, version, frames: frame } = first;
    const [player, named] = typeof hand === "number" ? [hand] : [0, hand];
    const query = { role, version, frame, hand: named };
    return upload(`/rounds/${round}/hands/${player}/photos/${first.photo}`, query);
  }
  return request("POST", at("/changes"), { operations });
}
