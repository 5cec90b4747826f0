// Changes that were refused, and what can be done about them.

/** @import { Change, Content, Hand, Operation, Round } from "../shapes.js" */

import { button } from "../controls.js";
import { h } from "../dom.js";
import { cardText, causeText, signed, t } from "../i18n.js";
import { clashes } from "../setup/clashes.js";
import { answerTo, refresh } from "./answers.js";
import { placeOf } from "./foresight.js";
import { drop, outbox, retry } from "./outbox.js";

/** The refusals that mean that another phone was first. */
const CONFLICTS = ["hand_changed", "caller_changed", "game_changed"];

/** Cards of a photo that has been replaced stay, as if typed. @param {Content} content @param {Hand} hand */
function onto(content, hand) {
  const read = hand.photos.filter((photo) => photo.reading).map((photo) => photo.id);
  const entries = content.entries.map((entry) =>
    read.includes(entry.photo ?? "") ? entry : { ...entry, photo: null, place: null },
  );
  return { ...content, entries, applied: read, checked: read };
}

/** Make an operation apply to what is there now. @param {Operation} change @param {string} game */
function rebase(change, game) {
  if ("was" in change) delete change.was;
  if (change.kind === "set_fields") delete change.fields.stamp;
  if (change.kind === "set_caller") delete change.version;
  /** @type {Round | undefined} */
  const round = "round" in change && answerTo(`/games/${game}/rounds/${change.round}`);
  if (!round) return;
  if (change.kind === "add_table_photo") change.versions = round.hands.map((hand) => hand.version);
  const hand = "hand" in change && round.hands[placeOf(round.hands, change.hand)];
  if (hand && "version" in change) change.version = hand.version;
  if (hand && change.kind === "set_hand")
    Object.assign(change, { content: onto(change.content, hand), photos: null });
}

/** What this phone had entered, in a few words. @param {Change} change */
function summary({ operations, photo, game }) {
  const last = operations[operations.length - 1];
  if (photo) return t("photo");
  if (last.kind === "set_caller")
    return answerTo(`/games/${game}`)?.players[last.player ?? -1] ?? t("nobody");
  if (last.kind !== "set_hand") return "";
  const { absent, sum, points, entries } = last.content;
  const cards = entries.filter(({ ignored }) => !ignored).map(({ label }) => cardText(label));
  return absent ? t("sit_out") : signed(sum ?? points ?? cards.join(" "));
}

/** @param {Change} change */
function objection(change) {
  const refusal = /** @type {NonNullable<Change["refusal"]>} */ (change.refusal);
  const all = outbox.filter(({ target, time }) => target === change.target && time >= change.time);
  const cause = causeText({ message: refusal.error, note: refusal.note });
  const conflict = CONFLICTS.includes(refusal.note?.code ?? "");
  const gone = refusal.status === 404;
  const mine = (conflict || gone) && summary(all.at(-1) ?? change);
  const insist = async () => {
    await refresh();
    for (const { operations, game } of all) for (const each of operations) rebase(each, game);
    await retry(all);
  };
  const game = answerTo(`/games/${change.game}`);
  const contested = conflict && game ? clashes(change.operations, game) : [];
  /** Settings that were saved together with the contested ones are still saved. */
  const giveWay = () => {
    const lost = contested.flatMap(({ operations }) => operations);
    const rest = change.operations.filter((each) => !lost.includes(each));
    if (!lost.length || !rest.length) return drop(all);
    change.operations = rest;
    return retry(all);
  };
  const answers = conflict
    ? [button("", giveWay, t("keep_theirs")), button("", insist, t("use_mine"))]
    : [
        refusal.status >= 500 && button("", () => retry(all), t("retry")),
        button("", () => drop(all), t(change.photo ? "discard.photo" : "discard")),
      ];
  const entry = gone && change.player ? `${change.player}: ${mine}` : mine;
  const key = change.photo && !gone ? "photo.refused" : "unsaved";
  return h(
    "div.stack",
    { key: change.id, role: "alert" },
    h("p.doubt", null, conflict ? cause : t(key, { cause })),
    mine && h("p", null, t("yours", { entry })),
    contested.map((clash) => [
      h("p", null, t("theirs", { entry: clash.theirs })),
      h("p", null, t("yours", { entry: clash.mine })),
    ]),
    h("div.wrap", null, answers),
  );
}

/** @param {Change[]} changes */
export const objections = (changes) => changes.filter(({ refusal }) => refusal).map(objection);
