// The score sheet, and a blank one to print.

import { API, newId, request, send } from "./api.js";
import { chart, lineKey } from "./chart.js";
import { button, h, icon } from "./dom.js";
import { confirmed, frame } from "./frame.js";
import { placedNote, reasonText, signed, t } from "./i18n.js";
import { howScored, valuesOf } from "./rules.js";
import { deckChoice, startGame } from "./setup.js";
import { uploads } from "./uploads.js";

const heading = (players) =>
  h(
    "thead",
    null,
    h(
      "tr",
      null,
      h("th", { scope: "col" }, h("span.unseen", null, t("rounds"))),
      players.map((name) => h("th", { scope: "col" }, name)),
    ),
  );

function standings({ players, score }) {
  const key = (name) => `${score.totals[name]} ${score.winners.includes(name)}`;
  return h(
    "ol.standings",
    { "aria-label": t("standings") },
    score.standings.map((name) =>
      h(
        "li.row",
        null,
        h("span.place", null, 1 + score.standings.findIndex((other) => key(other) === key(name))),
        h("b.grow", null, name),
        lineKey(players.indexOf(name)),
        h("span.number", null, signed(score.totals[name])),
      ),
    ),
  );
}

function roundRows(game, round, place) {
  const { id, edited, confirmed: counts } = game.rounds[place];
  const cell = (name) => {
    const drop = round.reasons[name].find((reason) => reason.code === "dropped");
    return h(
      "td",
      null,
      h("b", null, round.points[name] === null ? "?" : signed(round.points[name])),
      round.caller === name && h("span.called", { role: "img", "aria-label": t("caller") }, " ★"),
      round.counted &&
        h(
          drop ? "small.drop" : "small",
          null,
          drop && `${drop.values.total} → `,
          signed(round.totals[name]),
        ),
    );
  };
  const explained = counts
    ? game.players.filter((name) =>
        round.reasons[name].some((reason) => !["hand", "typed"].includes(reason.code)),
      )
    : [];
  const lines = [
    ...explained.map((name) =>
      h("p", null, h("b", null, `${name} `), reasonText(round.reasons[name])),
    ),
    edited && h("p.called", null, t("round.edited")),
  ].filter(Boolean);
  const link = h(
    "a.button.small",
    { href: `#/game/${game.id}/round/${id}`, "aria-label": t("round.edit", { number: place + 1 }) },
    place + 1,
  );
  return [
    h(
      "tr",
      { class: [lines.length > 0 && "explained", !round.counted && "late"] },
      h("th", { scope: "row" }, link),
      game.players.map(cell),
    ),
    lines.length > 0 &&
      h("tr", null, h("td"), h("td.why", { colspan: game.players.length }, lines)),
  ];
}

const table = (game) =>
  h(
    "section.panel",
    null,
    h(
      "div.scroll",
      null,
      h(
        "table",
        null,
        heading(game.players),
        h(
          "tbody",
          null,
          game.score.rounds.map((round, place) => roundRows(game, round, place)),
        ),
        h(
          "tfoot",
          null,
          h(
            "tr",
            null,
            h("th", { scope: "row", "aria-label": t("total") }, "Σ"),
            game.players.map((name) => h("td", null, signed(game.score.totals[name]))),
          ),
        ),
      ),
    ),
  );

function tools(game, decks, change) {
  const end = async () =>
    (await confirmed(t("game.end.ask"), t("game.end"))) && change({ ended: true });
  const file = (kind) =>
    h(
      "a.button",
      { href: `${API}/games/${game.id}/export.${kind}`, download: true },
      t(`export.${kind}`),
    );
  return h(
    "details.panel.screen",
    null,
    h("summary", null, t("more")),
    h(
      "div.stack",
      null,
      deckChoice(decks, game.rules, game.taught, (taught) => change({ taught })),
      h(
        "div.wrap",
        null,
        button("", () => print(), t("print")),
        h("a.button", { href: `#/game/${game.id}/blank` }, t("print.blank")),
        file("json"),
        file("csv"),
        !game.score.finished && button(".danger", end, t("game.end")),
      ),
    ),
  );
}

export async function sheetView(view, gameId) {
  const decks = await request("GET", "/decks");
  const rematchId = newId();
  let shown;
  const change = (body) => send("PATCH", `/games/${gameId}`, body).then(draw);

  function draw(game) {
    if (shown === (shown = JSON.stringify([game, uploads.length]))) return;
    const { score, rules } = game;
    const taught = decks.some(({ name }) => name === game.taught) ? game.taught : null;
    const rematch = () =>
      startGame({
        id: rematchId,
        rules: rules.name,
        options: valuesOf(rules),
        players: game.players,
        taught,
      });
    const next = game.rounds.findIndex(({ id }) => id === game.open_round) + 1;
    const footer = score.finished
      ? [
          button("", () => change(game.ended ? { ended: false } : { play_on: true }), t("play_on")),
          button(".primary", rematch, t("rematch")),
        ]
      : h(
          "a.button.primary",
          { href: `#/game/${gameId}/round/${game.open_round}` },
          icon("camera"),
          t("round.enter", { number: next }),
        );
    view.draw(
      frame(
        { title: t("sheet"), subtitle: game.name || t(`preset.${rules.name}`), back: "/", footer },
        uploads
          .filter(({ path }) => path.startsWith(`/games/${gameId}/`))
          .slice(0, 1)
          .map(({ path }) =>
            h(
              "a.doubt",
              { href: `#/game/${gameId}/round/${path.split("/").pop()}` },
              t("upload.pending"),
            ),
          ),
        score.winners.length > 0 &&
          h(
            "section.panel.winner",
            null,
            icon("cup"),
            h(
              "h2",
              null,
              t(score.winners.length > 1 ? "winners" : "winner", {
                names: score.winners.join(", "),
              }),
            ),
          ),
        h(
          "section.panel",
          null,
          standings(game),
          score.rounds.filter((round) => round.counted).length > 1 && chart(game),
        ),
        score.rounds.length > 0 && table(game),
        score.notes
          .filter((note) => note.code !== "unread" || note.player === game.players[0])
          .map((note) =>
            h(
              "p.doubt.names",
              null,
              note.code === "unread" ? t("round.open", { number: note.round }) : placedNote(note),
            ),
          ),
        howScored(rules),
        tools(game, decks, change),
      ),
    );
  }
  const refresh = async () => draw(await request("GET", `/games/${gameId}`));
  await refresh();
  view.every(() => 1500, refresh);
}

export async function blankView(view, gameId) {
  const { players, rules } = await request("GET", `/games/${gameId}`);
  const row = (label) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, label),
      players.map(() => h("td")),
    );
  view.draw(
    frame(
      {
        title: t(`preset.${rules.name}`),
        back: `/game/${gameId}`,
        footer: button(".primary", () => print(), t("print")),
      },
      h(
        "section.panel",
        null,
        h(
          "table.blank",
          null,
          heading(players),
          h(
            "tbody",
            null,
            Array.from({ length: 16 }, (_, place) => row(place + 1)),
            row("Σ"),
          ),
        ),
      ),
    ),
  );
}
