// What a change of the rules would do to a game's scores.

/** @import { Game, Operation } from "../shapes.js" */

import { button } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { signed, t } from "../i18n.js";
import { pause, Refusal } from "../refusal.js";
import { changesTo } from "../sync/outbox.js";
import { request } from "../transport.js";

/** @param {Game} game */
function outcome({ score }) {
  return score.finished ? t("won_by", { names: score.winners.join(", ") }) : t("preview.goes_on");
}

/** Players are compared by their places, since names may change too. @param {Game} before @param {Game} after */
function differences(before, after) {
  /** @param {Game} game @param {number} round */
  const points = (game, round) =>
    before.players.map((_, place) => game.score.rounds[round]?.points[game.players[place]]).join();
  const rescored = after.score.rounds.flatMap((_, round) =>
    points(before, round) === points(after, round) ? [] : [round + 1],
  );
  const late = after.score.rounds.flatMap(({ counted }, round) =>
    !counted && before.score.rounds[round]?.counted ? [round + 1] : [],
  );
  /** @param {string} name @param {number} place */
  const row = (name, place) => {
    const [old, now] = [before.score.totals[before.players[place]], after.score.totals[name]];
    const from = old !== undefined && old !== now && `${signed(old)} → `;
    return h("li.row", null, h("b.grow", null, name), h("span", null, from, signed(now)));
  };
  return [
    h("ol.standings", null, after.players.map(row)),
    h(
      "p",
      null,
      t(rescored.length ? "preview.rounds" : "preview.same", { rounds: rescored.join(", ") }),
    ),
    late.length > 0 && h("p.doubt", null, t("preview.late", { rounds: late.join(", ") })),
    h(outcome(before) === outcome(after) ? "p" : "p.doubt", null, outcome(after)),
  ];
}

/** Just after a game was begun, its start may still be on its way. @param {string} path @param {object} body @returns {Promise<Game>} */
async function preview(path, body) {
  const starting = changesTo(path).some(
    ({ operations, refusal }) => operations[0].kind === "start" && !refusal,
  );
  try {
    return await request("POST", `${path}/preview`, body);
  } catch (error) {
    if (!(starting && error instanceof Refusal && error.status === 404)) throw error;
    await pause(200);
    return preview(path, body);
  }
}

/** Resolves to whether the user agrees. @param {Game} game @param {Operation[]} operations @returns {Promise<boolean | undefined>} */
export async function previewed(game, operations) {
  // A clash with another phone's change is asked about when this one is saved.
  const body = { operations: operations.map((each) => ({ ...each, was: undefined })) };
  const after = await preview(`/games/${game.id}`, body);
  return dialog(t("preview"), (close) => [
    differences(game, after),
    button(".primary", () => close(true), t("preview.apply")),
    button("", () => close(false), t("cancel")),
  ]);
}
