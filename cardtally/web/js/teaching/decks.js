// The taught decks and their examples.

/** @import { Deck, Note } from "../shapes.js" */

import { button } from "../controls.js";
import { confirmed, dialog } from "../dialog.js";
import { h, keyed, toast } from "../dom.js";
import { chooseFiles, download } from "../files.js";
import { frame } from "../frame.js";
import { useAnswers, useLayoutEffect, useState } from "../hooks.js";
import { deckName, gameTitle, noteText, t } from "../i18n.js";
import { withQuery } from "../query.js";
import { Refusal } from "../refusal.js";
import { nameField } from "../setup/fields.js";
import { answerTo, ask, refresh } from "../sync/answers.js";
import { pictureAt, request } from "../transport.js";
import { faceButton, labelChoice } from "./labels.js";
import { offerPath } from "./offer.js";
import { asTyped } from "./own-labels.js";
import { Fitting, wholeness } from "./readiness.js";

/** @typedef {Deck["examples"][number]} Example */

/** @param {{path: string, large?: boolean}} props */
function ExamplePicture({ path, large }) {
  const [src, setSrc] = useState("");
  useLayoutEffect(() => {
    pictureAt(path).then(setSrc, () => {});
  }, [path]);
  return h("img", { class: [large && "face"], loading: "lazy", alt: "", ...(src ? { src } : {}) });
}

/** @param {Deck} deck @param {Example} example @param {Note | undefined} doubt @param {() => Promise<void>} changed */
function face(deck, { id, label: stored }, doubt, changed) {
  const label = deck.deck ? stored : (asTyped(deck, stored) ?? stored);
  const path = `/decks/${deck.id}/examples/${encodeURIComponent(id)}`;
  async function mend() {
    /** @type {string | null | undefined} */
    const chosen = await dialog(t("fix"), (close) => [
      h(
        "div.row",
        null,
        h(ExamplePicture, { path, large: true }),
        button(".danger.grow", () => close(null), t("example.forget")),
      ),
      doubt && [
        h("p.doubt", null, noteText(doubt)),
        button("", () => close(label), t("example.right")),
      ],
      labelChoice(answerTo("/rules"), deck.deck, label, close),
    ]);
    if (chosen === undefined) return;
    await (chosen ? request("PATCH", path, { label: chosen }) : request("DELETE", path));
    await refresh();
    await changed();
  }
  const look = { own: !deck.deck, doubted: Boolean(doubt) };
  return keyed(id, faceButton(h(ExamplePicture, { path }), label, mend, look));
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

/** @param {{deck: Deck}} props */
function DeckPanel({ deck }) {
  // Its pictures and its doubts are fetched only once it has been opened.
  const [opened, setOpened] = useState(false);
  const [doubts, setDoubts] = useState(/** @type {Record<string, Note>} */ ({}));
  const findDoubts = async () =>
    setDoubts(await request("GET", `/decks/${deck.id}/doubts`).catch(() => ({})));
  const ontoggle = () => setOpened(true);
  /** @param {import("../shapes.js").Children} heading @param {(example: Example) => boolean} wanted */
  const faces = (heading, wanted) => {
    const examples = deck.examples.filter(wanted);
    return (
      examples.length > 0 && [
        heading,
        h(
          "div.faces",
          null,
          examples.map((each) => face(deck, each, doubts[each.id], findDoubts)),
        ),
      ]
    );
  };
  const learnt = deck.name === `${deck.deck} corrections`;
  const name = learnt ? t("decks.corrections", { deck: deckName(deck.deck) }) : deck.name;
  const kind = deck.deck ? deckName(deck.deck) : t("teach.own");
  return h(
    "details.panel",
    { ontoggle },
    h(
      "summary",
      null,
      `${name} (${deck.examples.length})`,
      !learnt && h("span.soft", null, ` · ${kind}`),
    ),
    opened &&
      h(
        "div.stack",
        null,
        h(Fitting, { id: deck.id, fitted: findDoubts }),
        faces(h("p.doubt", null, t("decks.doubts")), ({ id }) => id in doubts),
        faces(null, ({ id, corrected }) => !corrected && !(id in doubts)),
        faces(
          h("h3", null, t("decks.learnt")),
          ({ id, corrected }) => corrected && !(id in doubts),
        ),
        wholeness(deck),
        h("p.soft", null, t("example.hint")),
        h(
          "div.wrap",
          null,
          !learnt && h("a.button.tinted", { href: `#${offerPath(deck.id)}` }, t("teach.play")),
          !learnt && h("a.button.tinted", { href: `#/teach/${deck.id}` }, t("add")),
          button("", () => download(`/decks/${deck.id}/export.zip`), t("decks.export")),
          button(".danger", () => remove(deck, name), t("delete")),
        ),
      ),
  );
}

/** @param {{close: (name: string) => void}} props */
function NewName({ close }) {
  const [name, setName] = useState("");
  const save = () => (name.trim() ? close(name.trim()) : toast(t("teach.unnamed")));
  return [
    nameField(t("teach.name"), name, setName, { autofocus: true }),
    button(".primary", save, t("save")),
  ];
}

/** @param {File} file @param {string} [name] */
async function importDeck(file, name) {
  try {
    toast(t("decks.saved", await request("POST", withQuery("/decks/import", { name }), file)));
    await refresh();
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
    /** @type {string | undefined} */
    const renamed = await dialog(t("decks.rename"), (close) => h(NewName, { close }));
    if (renamed) await importDeck(file, renamed);
  }
}

function Decks() {
  const [decks] = /** @type {Deck[][]} */ (useAnswers("/decks", "/rules"));
  const bringIn = () => chooseFiles({ accept: ".zip" }, ([file]) => importDeck(file));
  return frame(
    {
      title: t("decks"),
      back: "/more",
      footer: h("a.button.primary", { href: "#/teach" }, t("teach")),
    },
    h("p.soft", null, t("decks.about")),
    decks.map((deck) => h(DeckPanel, { key: deck.id, deck })),
    button("", bringIn, t("decks.import")),
  );
}

export async function openDecks() {
  await ask("/decks", "/rules");
  return h(Decks);
}
