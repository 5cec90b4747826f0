// Name the callers of all the rounds that wait for one, as a batch leaves them.

/** @import { Game } from "../shapes.js" */

import { h } from "../dom.js";
import { frame } from "../frame.js";
import { useAnswers } from "../hooks.js";
import { signed, t } from "../i18n.js";
import { callerButtons, callerQuestion } from "../round/callers.js";
import { ask } from "../sync/answers.js";
import { objections } from "../sync/objections.js";
import { post } from "../sync/outbox.js";
import { LiveRound } from "../sync/round.js";

/** @param {Game} game */
export const uncalledRounds = ({ waiting }) =>
  waiting.filter(({ cause }) => cause?.code === "who_called");

/** @param {LiveRound} live */
function roundPanel(live) {
  const { id: round, version, hands } = live.round;
  /** @param {number | null} player */
  const choose = (player) =>
    post({
      game: live.gameId,
      target: `${live.path}/caller`,
      operations: [
        { kind: "set_caller", round, player, version },
        { kind: "confirm", round },
      ],
    });
  const values = hands.map(({ player, value }) => `${player} ${signed(value ?? "–")}`);
  return h(
    "section.panel",
    { key: round, "aria-label": t("round", live.round) },
    h(
      "a.link",
      { href: `#${live.here}` },
      h("h2", null, t("round", live.round)),
      h("p.soft.names", null, values.join(" · ")),
    ),
    callerButtons(live, choose),
    objections(live.waiting),
  );
}

/** @param {{id: string, rounds: LiveRound[]}} props */
function Callers({ id, rounds }) {
  const [game] = useAnswers(`/games/${id}`, ...rounds.map(({ path }) => path));
  const footer = h("a.button.primary", { href: `#/game/${id}` }, t("done"));
  return frame(
    { title: callerQuestion(game.rules), back: `/game/${id}`, footer },
    rounds.map(roundPanel),
  );
}

/** @param {string} id */
export async function openCallers(id) {
  const [game] = await ask(`/games/${id}`);
  const rounds = uncalledRounds(game).map((round) => new LiveRound(id, round.id));
  await ask(...rounds.map(({ path }) => path));
  return h(Callers, { id, rounds });
}
