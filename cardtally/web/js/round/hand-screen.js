// The screen of one hand of a round.

/** @import { EditableHand } from "../shapes.js" */
/** @import { ShownHand } from "../sync/foresight.js" */

import { busy, iconButton } from "../controls.js";
import { h } from "../dom.js";
import { handEditor } from "../editor/editor.js";
import { addCards } from "../editor/fixing.js";
import { frame, go } from "../frame.js";
import { useAnswers, useLayoutEffect } from "../hooks.js";
import { signed, t } from "../i18n.js";
import { storedPhoto } from "../pictures.js";
import { objections } from "../sync/objections.js";
import { changesTo } from "../sync/outbox.js";
import { LiveRound } from "../sync/round.js";
import { undoOffer } from "../sync/undo.js";
import { typeSums } from "./keypad.js";
import { shootHand } from "./photos.js";

/** @param {LiveRound} live @param {number} player @returns {EditableHand} */
export const editableHand = (live, player) => ({
  get hand() {
    return live.round.hands[player];
  },
  rules: live.rules,
  people: live.peopleOf(player),
  wentOut: live.round.caller === player,
  edit: (alter, how) => live.edit(player, alter, how),
  shoot: (how) => shootHand(live, player, how),
  removePhoto: (photo) => live.removePhoto(player, photo),
  photoAddress: storedPhoto,
});

/** @param {ShownHand} hand */
function points({ status, points, value }) {
  if (status === "saving") return h("span.spinner", { role: "img", "aria-label": t("saving") });
  return (
    value !== null && h("output.number", { "aria-label": t("points") }, signed(points ?? value))
  );
}

/** @param {{live: LiveRound, player: number, adding: boolean}} props */
function Hand({ live, player, adding }) {
  const editable = editableHand(live, player);
  const { hand, rules } = editable;
  const leave = () => go(live.here);
  const { panels, mainButton } = handEditor(editable, leave);
  useLayoutEffect(() => {
    if (!adding) return;
    history.replaceState(null, "", `#${live.here}/hand/${player}`);
    if (!hand.content.entries.length)
      queueMicrotask(() => addCards(editable, rules.hand.group_size ? undefined : null));
  }, []);
  async function type() {
    if (await typeSums(live, player, false)) leave();
  }
  return frame(
    {
      title: hand.player,
      subtitle: t("round", live.round),
      back: live.here,
      action: points(hand),
      footer: [iconButton("keypad", t("sum.type"), type), mainButton],
    },
    hand.status === "sending" && busy(t("sending")),
    objections(changesTo(live.handPath(player))),
    undoOffer(live.handPath(player)),
    panels,
  );
}

/** @param {{live: LiveRound, player: number, adding: boolean}} props */
function HandScreen({ live, player, adding }) {
  useAnswers(...live.paths);
  const removed = player >= live.round.hands.length;
  useLayoutEffect(() => {
    if (removed) location.replace(`#${live.here}`);
  }, [removed]);
  return !removed && h(Hand, { live, player, adding });
}

/** @param {string} game @param {string} round @param {string} player @param {string} [adding] Begin by tapping cards in. */
export async function openHand(game, round, player, adding) {
  const live = await LiveRound.load(game, round);
  return h(HandScreen, { live, player: Number(player), adding: Boolean(adding) });
}
