// The score sheet, and a blank one to print.

import { answerTo, ask, learn, watch } from "./answers.js";
import { chart, lineKey } from "./chart.js";
import { button, h, icon } from "./dom.js";
import { download } from "./files.js";
import { confirmed, frame, go, iconLink } from "./frame.js";
import { busy } from "./hand.js";
import { described, deviations } from "./house-rules.js";
import { dateText, language, noteText, placedNote, reasonText, signed, t } from "./i18n.js";
import { LiveRound } from "./live.js";
import { objections } from "./objections.js";
import { changesTo } from "./outbox.js";
import { callerButtons } from "./round.js";
import { howScored, valuesOf } from "./rules.js";
import { changeGame } from "./settings.js";
import { request } from "./transport.js";
import { undoOffer } from "./undo.js";

export const waitingText = ({ number, cause }) =>
  t("round.waits", { number, cause: cause ? placedNote(cause) : t("round.unconfirmed") });

const heading = (players) =>
  h(
    "thead",
    null,
    h(
      "tr",
      null,
      h("th", { scope: "col" }, h("span.unseen", null, t("rounds"))),
      players.map((name) => h("th", { scope: "col", title: name }, h("span", null, name))),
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
    const away = round.reasons[name].some((reason) => reason.code === "absent");
    return h(
      "td",
      null,
      h("b", null, away ? "–" : round.points[name] === null ? "?" : signed(round.points[name])),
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
        round.reasons[name].some(
          (reason) => !["hand", "typed", "absent", "from_paper"].includes(reason.code),
        ),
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
      h("tr", null, h("td"), h("td.why", { colspan: game.players.length }, h("div", null, lines))),
  ];
}

const table = (game) =>
  h(
    "section.panel",
    null,
    h("p.soft.screen.sideways", { hidden: true }, t("sheet.sideways")),
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": t("sheet") },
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

function tools(game) {
  const end = async () => {
    const lost = game.waiting.map(({ number }) => t("game.end.drops", { number })).join(" ");
    if (await confirmed(t("game.end.ask"), t("game.end"), lost))
      changeGame(game, { ended: true }, t("undo.end"));
  };
  const file = (kind, query = "") =>
    button("", () => download(`/games/${game.id}/export.${kind}${query}`), t(`export.${kind}`));
  return h(
    "details.panel.screen",
    null,
    h("summary", null, t("more")),
    h(
      "div.wrap",
      null,
      button("", () => print(), t("print")),
      h("a.button", { href: `#/game/${game.id}/blank` }, t("print.blank")),
      file("json"),
      file("csv", `?language=${language}`),
      !game.score.finished && button(".danger", end, t("game.end")),
    ),
  );
}

async function playAgain(game) {
  const next = await request("POST", `/games/${game.id}/again`);
  learn(`/games/${next.id}`, next);
  go(`/game/${next.id}${next.open_round ? `/round/${next.open_round}` : ""}`);
}

/** Once the seats are known, naming the caller also opens the camera on the table. */
function nextStep(game) {
  if (game.score.finished) {
    const playOn = () =>
      changeGame(game, game.ended ? { ended: false } : { play_on: true }, t("undo.play_on"));
    return [
      button("", playOn, t("play_on")),
      button(".primary", () => playAgain(game), t("rematch")),
    ];
  }
  const live = new LiveRound(game.id, game.open_round);
  const number = game.rounds.findIndex(({ id }) => id === game.open_round) + 1;
  const enter = (kind) =>
    h(`a.button${kind}`, { href: `#${live.here}` }, icon("camera"), t("round.enter", { number }));
  const begun = game.waiting.some(({ id }) => id === game.open_round) || live.waiting.length > 0;
  if (!game.seated || begun || !answerTo(live.path)) return enter(".primary");
  const begin = () => {
    go(live.here);
    live.shootTable();
  };
  return h("div.stack.grow", null, callerButtons(live, begin), enter(""));
}

function result(game) {
  const { winners, tie } = game.score;
  const key =
    winners.length > 1 ? "winners" : /[&+/]| e /.test(winners[0]) ? "winner.side" : "winner";
  const starter = (name) =>
    button("", () => changeGame(game, { starter: name }, t("undo.settings")), name);
  if (tie?.code === "tie_no_starter")
    return h(
      "section.panel",
      null,
      h("p.doubt", null, noteText(tie)),
      h("h2", null, t("starter.was")),
      h("div.wrap", null, game.players.map(starter)),
    );
  return (
    winners.length > 0 &&
    h(
      "section.panel.winner",
      null,
      icon("cup"),
      h("h2", null, t(key, { names: winners.join(", ") })),
      tie && h("p", null, noteText(tie)),
    )
  );
}

/** Whatever this phone or any other has entered that does not count yet. */
function uncounted(game) {
  const link = (id, text) => h("a.doubt.names", { href: `#/game/${game.id}/round/${id}` }, text);
  const changes = changesTo(`/games/${game.id}`);
  const roundOf = ({ target }) => target.match(/\/rounds\/([\w-]+)/)?.[1];
  const refused = changes.find((change) => change.refusal && roundOf(change));
  const rounds = game.rounds.map(({ id }) => id);
  return [
    objections(changes.filter((change) => !rounds.includes(roundOf(change)))),
    refused
      ? link(roundOf(refused), t("outbox.settle"))
      : changes.some((change) => !change.refusal) && busy(t("saving")),
    game.waiting.map((round) => link(round.id, waitingText(round))),
    game.remarks.map((remark) => h("p.doubt.names", null, remark)),
    game.deck_gone && h("p.doubt.names", null, t("deck.gone", { name: game.taught })),
  ];
}

function houseRules(game) {
  const preset = answerTo("/rules").find(({ name }) => name === game.rules.name) ?? game.rules;
  const lines = described(deviations(valuesOf(game.rules), preset));
  return lines.length > 0 && h("p.soft", null, `${t("house_rules")}: ${lines.join("; ")}`);
}

export function sheetView(view, gameId) {
  const path = `/games/${gameId}`;
  return watch(view, [path, "/rules"], () => {
    const game = answerTo(path);
    const { score, rules } = game;
    const subtitle = [game.name, t(`preset.${rules.name}`), game.created && dateText(game.created)];
    view.draw(
      frame(
        {
          title: t("sheet"),
          subtitle: subtitle.filter(Boolean).join(" · "),
          back: "/",
          action: iconLink(
            "settings",
            t("settings"),
            `/game/${gameId}/settings`,
            t("settings.short"),
          ),
          footer: nextStep(game),
        },
        undoOffer(path),
        uncounted(game),
        result(game),
        h(
          "section.panel",
          null,
          standings(game),
          score.rounds.filter((round) => round.counted).length > 1 && chart(game),
        ),
        score.rounds.length > 0 && table(game),
        score.notes
          .filter((note) => note.code !== "tie_no_starter")
          .filter((note) => note.code !== "unread" || note.player === game.players[0])
          .map((note) =>
            h(
              "p.doubt.names",
              null,
              note.code === "unread" ? t("round.open", { number: note.round }) : placedNote(note),
            ),
          ),
        houseRules(game),
        howScored(rules, valuesOf(rules), game.play_on),
        tools(game),
      ),
    );
    const scroll = document.querySelector(".scroll");
    if (scroll) scroll.previousSibling.hidden = scroll.scrollWidth <= scroll.clientWidth + 1;
  });
}

export async function blankView(view, gameId) {
  const [{ players, rules }] = await ask(`/games/${gameId}`);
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
          { class: [players.length > 4 && "many"] },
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
