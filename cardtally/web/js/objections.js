// Changes that were refused, and what can be done about them.

/** @import { Change, Content, Game, Hand, Round } from "./shapes.js" */

import { answerTo, refresh } from "./answers.js";
import { button, h } from "./dom.js";
import { cardText, causeText, signed, t } from "./i18n.js";
import { drop, outbox, retry } from "./outbox.js";

const RIVALRIES = ["hand_changed", "caller_changed", "game_changed"];

/** @param {Change} change @param {number} parts Of its path: 3 for the game, 5 for the round. */
const answerAbout = (change, parts) => answerTo(change.target.split("/").slice(0, parts).join("/"));

/** Cards of a photo that has been replaced stay, as if typed. @param {Content} content @param {Hand} hand */
function onto(content, hand) {
  /** @param {string | null | undefined} id */
  const there = (id) => hand.photos.some((photo) => photo.id === id && photo.reading);
  const read = hand.photos.filter((photo) => photo.reading).map((photo) => photo.id);
  const entries = content.entries.map((entry) =>
    there(entry.photo) ? entry : { ...entry, photo: null, place: null },
  );
  return { ...content, entries, applied: read, checked: read };
}

/** Make a change apply to what is there now. @param {Change} change */
function rebase(change) {
  /** @type {[Game, Round]} */
  const [game, round] = [answerAbout(change, 3), answerAbout(change, 5)];
  const { kind, body = {}, query = {} } = change;
  if (kind === "game") body.stamp = game.stamp;
  if (kind === "round") body.version = round.version;
  if (kind === "table") query.version = round.hands.map(({ version }) => version);
  if (change.player === undefined) return;
  const hand = round.hands[change.player];
  if (kind === "photo") query.version = hand.version;
  if (kind === "hand")
    Object.assign(body, { version: hand.version, content: onto(body.content, hand), photos: null });
}

/** What this phone had entered, in a few words. @param {Change} change */
function summary(change) {
  const { kind, body = {} } = change;
  if (change.photo) return t("photo");
  if (kind === "round") return answerAbout(change, 3).players[body.caller] ?? t("nobody");
  if (kind !== "hand") return "";
  /** @type {Content} */
  const { absent, sum, points, entries } = body.content;
  const cards = entries.filter(({ ignored }) => !ignored).map(({ label }) => cardText(label));
  return absent ? t("sit_out") : signed(sum ?? points ?? cards.join(" "));
}

/** @param {Change} change */
function objection(change) {
  const refusal = /** @type {NonNullable<Change["refusal"]>} */ (change.refusal);
  const all = outbox.filter(({ target, time }) => target === change.target && time >= change.time);
  const cause = causeText({ message: refusal.error, note: refusal.note });
  const rivalry = RIVALRIES.includes(refusal.note?.code ?? "");
  const mine = rivalry && summary(all.at(-1) ?? change);
  const insist = async () => {
    await refresh();
    all.forEach(rebase);
    await retry(all);
  };
  const answers = rivalry
    ? [button("", () => drop(all), t("keep_theirs")), button("", insist, t("use_mine"))]
    : [
        ![409, 413, 422].includes(refusal.status) && button("", () => retry(all), t("retry")),
        button("", () => drop(all), t(change.photo ? "discard.photo" : "discard")),
      ];
  return h(
    "div.stack",
    { role: "alert" },
    h("p.doubt", null, rivalry ? cause : t(change.photo ? "photo.refused" : "unsaved", { cause })),
    mine && h("p", null, t("yours", { entry: mine })),
    h("div.wrap", null, answers),
  );
}

/** @param {Change[]} changes */
export const objections = (changes) => changes.filter(({ refusal }) => refusal).map(objection);
