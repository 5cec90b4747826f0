// Waiting changes as earlier versions stored them. Version 1 kept only photos, and version 2 kept
// HTTP requests.

/** @import { Change, Operation } from "../shapes.js" */

import { recordsIn } from "./database.js";
import { blankGame, noContent } from "./foresight.js";

/** @typedef {Record<string, any>} Stored */

/** @param {Stored} request @returns {Operation} */
function operationOf({ kind, method, path, body = {}, query = {}, player: hand, game }) {
  const parts = path.split("/");
  const [round, last] = [parts[4], parts.at(-1)];
  if (kind === "start") return { kind, setup: body, expected: blankGame(body, game.rules) };
  if (kind === "game") return { kind: "set_fields", fields: body };
  if (kind === "hand") return { ...body, kind: "set_hand", round, hand };
  if (kind === "photo") return { ...query, kind: "add_photo", round, hand, photo: last };
  if (kind === "unphoto") return { kind: "remove_photo", round, hand, photo: last };
  if (kind === "table")
    return { kind: "add_table_photo", round, photo: last, versions: query.version };
  if (kind === "seats") return { ...body, kind: "assign_hands", round };
  if ("caller" in body)
    return { kind: "set_caller", round, player: body.caller, version: body.version };
  if (kind === "round") return { kind: "set_dead_pile_gone", round, value: body.dead_pile_gone };
  if (parts[3] === "undo") return { kind: "undo", change: last };
  return method === "DELETE" ? { kind: "delete_round", round } : { ...body, kind: last, round };
}

/** Version 3 knew no teams and no counts, and had one word for a hand in parts. @param {Stored} operation @returns {Operation} */
function withNewerFields(operation) {
  const { content, expected } = operation;
  if (content) operation.content = { ...noContent(), ...content };
  if (expected && !expected.rules.hand.parts) {
    const { side } = expected.rules.hand;
    const parts = side ? ["table", "hand"] : ["table"];
    Object.assign(expected.rules.hand, { parts, dead_pile: side, counts: [], tally: [] });
    Object.assign(expected, { teams: {}, round_notes: [] });
  }
  return /** @type {Operation} */ (operation);
}

/** Of version 2 or later. @param {Stored} stored @returns {Change} */
export function upgraded(stored) {
  if (stored.operations)
    return /** @type {Change} */ ({
      ...stored,
      operations: stored.operations.map(withNewerFields),
    });
  const { id, time, device, target, photo } = stored;
  const game = target.split("/")[2];
  return {
    id,
    time,
    device,
    game,
    target,
    photo,
    operations: [withNewerFields(operationOf(stored))],
  };
}

/** @param {Stored} upload Of version 1. */
async function fromUpload({ id, time, path, player, role, version, file }) {
  const target = `${path}/hands/${player}/photos/${id}`;
  const request = { kind: "photo", path: target, target, player, query: { role, version } };
  return upgraded({ ...request, id, time, device: id, photo: await file.arrayBuffer() });
}

/** Oldest first. A photo of version 1 goes only once its successor is kept. */
export async function waitingChanges() {
  const [uploads, changes] = [recordsIn("uploads"), recordsIn("changes")];
  const found = new Map((await changes.all()).map((stored) => [stored.id, upgraded(stored)]));
  for (const upload of await uploads.all()) {
    const change = await fromUpload(upload).catch(() => null);
    if (change) found.set(change.id, change);
    if (change && (await changes.put(change))) await uploads.remove(upload.id);
  }
  return [...found.values()].sort((first, second) => first.time - second.time);
}
