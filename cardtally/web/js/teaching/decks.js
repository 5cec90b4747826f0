// The taught decks and their examples.

/** @import { Deck, Note, View } from "../shapes.js" */

import { smallCards } from "../cards.js";
import { button, chooseFiles, h, toast } from "../dom.js";
import { download, image } from "../files.js";
import { confirmed, frame, sheet } from "../frame.js";
import { deckName, gameTitle, noteText, t } from "../i18n.js";
import { withQuery } from "../query.js";
import { Refusal } from "../refusal.js";
import { nameField } from "../setup/fields.js";
import { answerTo, ask, redrawView, refresh, watch } from "../sync/answers.js";
import { request } from "../transport.js";
import { faceButton, labelChoice } from "./labels.js";

/** @typedef {Map<string, Record<string, Note>>} Opened The decks that were opened, with their doubts once those are known. */

/** @param {Deck} deck @param {Opened} opened */
async function audit({ id }, opened) {
  opened.set(id, opened.get(id) ?? {});
  redrawView();
  opened.set(id, await request("GET", `/decks/${id}/doubts`).catch(() => ({})));
  redrawView();
}

/** @param {Deck} deck @param {Opened} opened @param {Deck["examples"][number]} example */
function face(deck, opened, { id, label }) {
  const path = `/decks/${deck.id}/examples/${encodeURIComponent(id)}`;
  const doubt = opened.get(deck.id)?.[id];
  const mend = async () => {
    const chosen = await sheet(t("fix"), (/** @type {(label: string | null) => void} */ close) => [
      h(
        "div.row",
        null,
        image("img.face", path),
        button(".danger.grow", () => close(null), t("example.forget")),
      ),
      doubt && h("p.doubt", null, noteText(doubt)),
      labelChoice(answerTo("/rules"), deck.deck, label, close),
    ]);
    if (chosen === undefined) return;
    await (chosen ? request("PATCH", path, { label: chosen }) : request("DELETE", path));
    await refresh();
    await audit(deck, opened);
  };
  return faceButton(image("img", path), label, mend, Boolean(doubt));
}

/** @param {Deck} deck @param {string} name As it is shown. */
async function remove(deck, name) {
  const [games, sets] =
    /** @type {[import("../shapes.js").GameBrief[], import("../shapes.js").Rules[]]} */ (
      await ask("/games?limit=200", "/rule-sets")
    );
  const uses = (/** @type {string} */ saved) =>
    sets.some((set) => set.saved_as === saved && set.deck === deck.name);
  const users = games.filter(
    (game) => !game.finished && (game.taught === deck.name || uses(game.saved_as)),
  );
  const named = users
    .map((game) => game.name || gameTitle({ ...game, name: game.rules }))
    .join(", ");
  const warning = named && t("decks.in_use", { games: named });
  if (!(await confirmed(t("decks.delete.ask", { name }), t("delete"), warning))) return;
  await request("DELETE", `/decks/${deck.id}`);
  await refresh();
}

/** @param {Deck} deck @param {Opened} opened */
function deckPanel(deck, opened) {
  const doubts = opened.get(deck.id);
  /** @param {Element | null} heading @param {(example: Deck["examples"][number]) => boolean} wanted */
  const faces = (heading, wanted) => {
    const examples = deck.examples.filter(wanted);
    return (
      examples.length > 0 && [
        heading,
        h(
          "div.faces",
          null,
          examples.map((each) => face(deck, opened, each)),
        ),
      ]
    );
  };
  const learnt = deck.name === `${deck.deck} corrections`;
  const name = learnt ? t("decks.corrections", { deck: deckName(deck.deck) }) : deck.name;
  const kind = deck.deck ? deckName(deck.deck) : t("teach.own");
  return h(
    "details.panel",
    { "data-name": deck.id, ontoggle: () => opened.has(deck.id) || audit(deck, opened) },
    h(
      "summary",
      null,
      `${name} (${deck.examples.length})`,
      !learnt && h("span.soft", null, ` · ${kind}`),
    ),
    doubts &&
      h(
        "div.stack",
        null,
        faces(h("p.doubt", null, t("decks.doubts")), ({ id }) => id in doubts),
        faces(null, ({ id, corrected }) => !corrected && !(id in doubts)),
        faces(
          h("h3", null, t("decks.learnt")),
          ({ id, corrected }) => corrected && !(id in doubts),
        ),
        !learnt &&
          deck.missing.length > 0 && [
            h("h3", null, t("teach.missing")),
            smallCards(deck.missing, deck.deck),
          ],
        h("p.soft", null, t("example.hint")),
        h(
          "div.wrap",
          null,
          !learnt && h("a.button.tinted", { href: `#/teach/${deck.id}` }, t("add")),
          button("", () => download(`/decks/${deck.id}/export.zip`), t("decks.export")),
          button(".danger", () => remove(deck, name), t("delete")),
        ),
      ),
  );
}

/** @param {File} file @param {string} [name] */
async function importDeck(file, name) {
  try {
    toast(t("decks.saved", await request("POST", withQuery("/decks/import", { name }), file)));
    await refresh();
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
    const typed = { name: "" };
    const renamed = await sheet(
      t("decks.rename"),
      (/** @type {(name: string) => void} */ close) => [
        nameField(t("teach.name"), "", (name) => Object.assign(typed, { name: name.trim() }), {
          autofocus: true,
        }),
        button(
          ".primary",
          () => (typed.name ? close(typed.name) : toast(t("teach.unnamed"))),
          t("save"),
        ),
      ],
    );
    if (renamed) await importDeck(file, renamed);
  }
}

/** @param {View} view */
export function decksView(view) {
  /** @type {Opened} */
  const opened = new Map();
  const bringIn = () =>
    chooseFiles({ accept: ".zip" }, (/** @type {File[]} */ [file]) => importDeck(file));
  return watch(view, ["/decks", "/rules"], () =>
    view.draw(
      frame(
        {
          title: t("decks"),
          back: "/more",
          footer: h("a.button.primary", { href: "#/teach" }, t("teach")),
        },
        h("p.soft", null, t("decks.about")),
        answerTo("/decks").map((/** @type {Deck} */ deck) => deckPanel(deck, opened)),
        button("", bringIn, t("decks.import")),
      ),
    ),
  );
}
