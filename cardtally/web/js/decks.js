// The taught decks and their examples.

import { answerTo, ask, redrawView, refresh, watch } from "./answers.js";
import { choices, smallCards } from "./cards.js";
import { button, chooseFiles, h, toast } from "./dom.js";
import { download, image } from "./files.js";
import { confirmed, frame, sheet } from "./frame.js";
import { cardName, cardText, noteText, t } from "./i18n.js";
import { request } from "./transport.js";

export const labelsOf = (presets, deck) => [
  ...new Set(presets.filter((preset) => preset.deck === deck).flatMap((preset) => preset.labels)),
  "BACK",
];

export const faceButton = (picture, label, onclick, doubted = false) =>
  h(
    "button.button",
    { type: "button", class: [doubted && "unsure"], "aria-label": cardName(label), onclick },
    picture,
    label === "BACK" ? h("small", null, cardName(label)) : cardText(label),
  );

const change = (...asked) => request(...asked).then(refresh);

/** `shelf` holds the decks that are open, with their doubts once those are known. */
function deckPanel(deck, shelf) {
  const path = `/decks/${deck.id}`;
  const doubts = shelf.get(deck.id);
  const audit = async () => {
    shelf.set(deck.id, doubts ?? {});
    redrawView();
    shelf.set(deck.id, await request("GET", `${path}/doubts`).catch(() => ({})));
    redrawView();
  };
  const face = ({ id, label }) => {
    const url = `${path}/examples/${encodeURIComponent(id)}`;
    const mend = async () => {
      const chosen = await sheet(t("fix"), (close) => [
        h(
          "div.row",
          null,
          image("img.face", url),
          button(".danger.grow", () => close(null), t("example.forget")),
        ),
        doubts[id] && h("p.doubt", null, noteText(doubts[id])),
        choices({ deck: deck.deck, labels: labelsOf(answerTo("/rules"), deck.deck) }, close, label),
      ]);
      if (chosen === undefined) return;
      await (chosen ? change("PATCH", url, { label: chosen }) : change("DELETE", url));
      await audit();
    };
    return faceButton(image("img", url), label, mend, id in doubts);
  };
  const faces = (heading, wanted) => {
    const examples = deck.examples.filter(wanted);
    return examples.length > 0 && [heading, h("div.faces", null, examples.map(face))];
  };
  const learnt = deck.name === `${deck.deck} corrections`;
  const name = learnt ? t("decks.corrections", { deck: t(`deck.${deck.deck}`) }) : deck.name;
  const remove = async () => {
    const [games] = await ask("/games?limit=200");
    const users = games.filter((game) => game.taught === deck.name && !game.finished);
    const named = users.map((game) => game.name || t(`preset.${game.rules}`)).join(", ");
    if (
      await confirmed(
        t("decks.delete.ask", { name }),
        t("delete"),
        named && t("decks.in_use", { games: named }),
      )
    )
      await change("DELETE", path);
  };
  return h(
    "details.panel",
    { ontoggle: ({ target }) => target.open && !shelf.has(deck.id) && audit() },
    h(
      "summary",
      null,
      `${name} (${deck.examples.length})`,
      !learnt && h("span.soft", null, ` · ${t(`deck.${deck.deck}`)}`),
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
          button("", () => download(`${path}/export.zip`), t("decks.export")),
          button(".danger", remove, t("delete")),
        ),
      ),
  );
}

async function importDeck(file, name) {
  try {
    const query = name ? `?name=${encodeURIComponent(name)}` : "";
    toast(t("decks.saved", await request("POST", `/decks/import${query}`, file)));
  } catch (error) {
    if (error.status !== 409) throw error;
    const input = h("input", {
      type: "text",
      maxlength: 60,
      autofocus: true,
      "aria-label": t("teach.name"),
    });
    const renamed = await sheet(t("decks.rename"), (close) => [
      input,
      button(
        ".primary",
        () => (input.value.trim() ? close(input.value.trim()) : toast(t("teach.unnamed"))),
        t("save"),
      ),
    ]);
    if (renamed) await importDeck(file, renamed);
  }
}

export function decksView(view) {
  const shelf = new Map();
  const bringIn = () => chooseFiles({ accept: ".zip" }, ([file]) => importDeck(file).then(refresh));
  return watch(view, ["/decks", "/rules"], () =>
    view.draw(
      frame(
        {
          title: t("decks"),
          back: "/",
          footer: h("a.button.primary", { href: "#/teach" }, t("teach")),
        },
        h("p.soft", null, t("decks.about")),
        answerTo("/decks")
          .filter((deck) => deck.examples.length > 0)
          .map((deck) => deckPanel(deck, shelf)),
        button("", bringIn, t("decks.import")),
      ),
    ),
  );
}
