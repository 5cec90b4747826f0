// Taught decks: the list, and teaching one from photos.

import { API, photoForm, request, send } from "./api.js";
import { card, choices } from "./cards.js";
import { button, chooseFiles, h, icon, iconButton, select, toast } from "./dom.js";
import { confirmed, frame, go, sheet } from "./frame.js";
import { busy } from "./hand.js";
import { cardName, cardText, t } from "./i18n.js";

const face = (src, label, onclick) =>
  h(
    "button.button",
    { type: "button", "aria-label": cardName(label), onclick },
    h("img", { src, alt: "", loading: "lazy" }),
    cardText(label),
  );

function deckPanel(deck, refresh) {
  const path = `/decks/${deck.id}`;
  const ask = (question, url) => async () =>
    (await confirmed(question, t("delete"))) && send("DELETE", url).then(refresh);
  const faces = (corrected) =>
    h(
      "div.faces",
      null,
      deck.examples
        .filter((example) => example.corrected === corrected)
        .map(({ id, label }) => {
          const url = `${path}/examples/${encodeURIComponent(id)}`;
          return face(
            API + url,
            label,
            ask(t("example.forget.ask", { card: cardText(label) }), url),
          );
        }),
    );
  const name =
    deck.name === `${deck.deck} corrections`
      ? t("decks.corrections", { deck: t(`deck.${deck.deck}`) })
      : deck.name;
  return h(
    "details.panel",
    null,
    h("summary", null, `${name} (${deck.examples.length})`),
    h(
      "div.stack",
      null,
      faces(false),
      deck.examples.some((example) => example.corrected) && [
        h("h3", null, t("decks.learnt")),
        faces(true),
      ],
      h("p.soft", null, t("example.hint")),
      h(
        "div.wrap",
        null,
        h("a.button", { href: `${API}${path}/export.zip`, download: true }, t("decks.export")),
        button(".danger", ask(t("decks.delete.ask", { name }), path), t("delete")),
      ),
    ),
  );
}

async function importDeck(file, name) {
  try {
    await send("POST", `/decks/import${name ? `?name=${encodeURIComponent(name)}` : ""}`, file);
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
      button(".primary", () => close(input.value.trim()), t("save")),
    ]);
    if (renamed) await importDeck(file, renamed);
  }
}

export async function decksView(view) {
  async function refresh() {
    const decks = await request("GET", "/decks");
    const bringIn = () =>
      chooseFiles({ accept: ".zip" }, ([file]) => importDeck(file).then(refresh));
    view.draw(
      frame(
        {
          title: t("decks"),
          back: "/",
          footer: h("a.button.primary", { href: "#/teach" }, t("teach")),
        },
        h("p.soft", null, t("decks.about")),
        decks.map((deck) => deckPanel(deck, refresh)),
        button("", bringIn, t("decks.import")),
      ),
    );
  }
  await refresh();
}

export async function teachView(view) {
  const presets = await request("GET", "/rules");
  const labelsOf = (deck) => [
    ...new Set(presets.filter((preset) => preset.deck === deck).flatMap((preset) => preset.labels)),
  ];
  const lesson = { name: "", deck: "cabo", faces: [] };
  const source = ({ jpeg }) => `data:image/jpeg;base64,${jpeg}`;
  let reading = 0;

  const add = (gallery) =>
    chooseFiles(
      { accept: "image/*", capture: !gallery && "environment", multiple: gallery },
      async (files) => {
        for (const file of files) {
          draw((reading += 1));
          try {
            const found = await send("POST", `/decks/faces?deck=${lesson.deck}`, photoForm(file));
            if (!found.length) toast(t("note.no_cards"));
            lesson.faces.push(...found);
          } finally {
            draw((reading -= 1));
          }
        }
      },
    );
  const relabel = async (one) => {
    const label = await sheet(t("fix"), (close) => [
      h("img.closeup", { src: source(one), alt: "" }),
      choices({ deck: lesson.deck, labels: [...labelsOf(lesson.deck), "BACK"] }, close, one.label),
      button(".danger", () => close(null), t("fix.remove")),
    ]);
    if (label === null) lesson.faces.splice(lesson.faces.indexOf(one), 1);
    else if (label) one.label = label;
    draw();
  };
  const save = async () => {
    const unread = lesson.faces.find(({ label }) => label === "?");
    if (!lesson.faces.length) return add(false);
    if (unread) return relabel(unread);
    if (!lesson.name.trim()) return document.querySelector("input[type=text]").reportValidity();
    await send("POST", "/decks", lesson);
    return go("/decks");
  };

  const changeDeck = (deck) => {
    lesson.deck = deck;
    for (const one of lesson.faces)
      if (![...labelsOf(deck), "BACK"].includes(one.label)) one.label = "?";
    draw();
  };

  function draw() {
    const { deck, faces } = lesson;
    const counts = labelsOf(deck).map((label) => [
      label,
      faces.filter((one) => one.label === label).length,
    ]);
    const list = (text, wanted) => {
      const labels = counts.filter(([, count]) => wanted(count));
      return (
        faces.length > 0 &&
        labels.length > 0 && [
          h("h3", null, text),
          h(
            "div.mini",
            null,
            h(
              "span",
              null,
              labels.map(([label]) => card(label, deck)),
            ),
          ),
        ]
      );
    };
    const kinds = ["cabo", "skyjo", "standard"].map((kind) => [kind, t(`deck.${kind}`)]);
    view.draw(
      frame(
        {
          title: t("teach"),
          back: "/decks",
          footer: button(".primary", save, t(faces.length ? "teach.save" : "photo")),
        },
        h(
          "section.panel",
          null,
          h("input", {
            type: "text",
            required: true,
            maxlength: 60,
            value: lesson.name,
            placeholder: t("teach.name"),
            "aria-label": t("teach.name"),
            oninput: ({ target }) => (lesson.name = target.value),
          }),
          select(t("deck"), kinds, deck, changeDeck),
        ),
        h(
          "section.panel",
          null,
          h("p", null, t(faces.length ? "teach.confirm" : "teach.how")),
          h(
            "div.faces",
            null,
            faces.map((one) => face(source(one), one.label, () => relabel(one))),
          ),
          reading > 0 && busy(t("reading")),
          list(t("teach.twice"), (count) => count > 1),
          list(t("teach.missing"), (count) => count === 0),
          h(
            "div.row",
            null,
            button(".tinted.grow", () => add(false), icon("camera"), t("photo")),
            iconButton("gallery", t("gallery"), () => add(true)),
          ),
        ),
      ),
    );
  }
  draw();
}
