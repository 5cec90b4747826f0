// The first screen: the games, and the quickest ways to a score.

/** @import { Change, GameBrief } from "../shapes.js" */

import { busy, button, icon, iconButton, iconLink } from "../controls.js";
import { confirmed } from "../dialog.js";
import { h } from "../dom.js";
import { frame, ICON } from "../frame.js";
import { useAnswers, useState } from "../hooks.js";
import { dateText, gameTitle, signed, t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { waitingText } from "../sheet/sheet.js";
import {
  askWhenShown,
  FIRST_GAMES,
  forget,
  GAMES_A_PAGE,
  outdateLists,
  refresh,
} from "../sync/answers.js";
import { objections } from "../sync/objections.js";
import { changesTo, drop, outbox } from "../sync/outbox.js";
import { request } from "../transport.js";
import { countCards, countExample } from "./count.js";
import { extras } from "./extras.js";

/** @param {string} id */
async function remove(id) {
  if (!(await confirmed(t("game.delete.ask"), t("delete"), t("game.delete.taught")))) return;
  await drop(changesTo(`/games/${id}`));
  await request("DELETE", `/games/${id}?keep_examples=true`);
  forget(`/games/${id}`);
  outdateLists();
  await refresh();
}

/** @param {GameBrief} game */
function gameRow(game) {
  const title = game.name || gameTitle({ ...game, name: game.rules });
  const date = dateText(game.created);
  const state = game.finished
    ? game.winners.length > 0 && t("won_by", { names: game.winners.join(", ") })
    : t("round", { number: game.rounds + 1 });
  /** @param {string} name @param {number} place */
  const player = (name, place) =>
    h("li", null, seatMark(place), `${name} `, h("b", null, signed(game.totals[name])));
  return h(
    "section.panel.row",
    { key: game.id },
    h(
      "a.link.stack.tight",
      { href: `#/game/${game.id}` },
      h("h2", null, title),
      h("p.soft", null, [date, state].filter(Boolean).join(" · ")),
      h("ul.totals", null, game.players.map(player)),
      game.waiting.slice(0, 1).map((round) => h("p.doubt.names", null, waitingText(round))),
      game.remarks.map((remark) => h("p.doubt.names", null, remark)),
    ),
    iconButton("trash", `${t("delete")}: ${title}, ${date}`, () => remove(game.id)),
  );
}

/** A game whose start still waits. @param {Change} change @returns {GameBrief[]} */
function startedBy({ operations: [first], time }) {
  if (first.kind !== "start") return [];
  const { rules, score, ...game } = first.expected;
  const named = { rules: rules.name, title: rules.title, saved_as: rules.saved_as };
  return [{ ...game, ...score, ...named, rounds: 0, created: new Date(time).toISOString() }];
}

const welcome = () =>
  h(
    "section.panel.hero",
    null,
    h("img", { src: ICON, alt: "" }),
    h("h2", null, t("welcome")),
    h("p.soft", null, t("welcome.more")),
    button(".tinted", countExample, t("count.example")),
  );

function Home() {
  const [paths, setPaths] = useState([FIRST_GAMES]);
  /** @type {(GameBrief[] | undefined)[]} */
  const pages = useAnswers(...paths);
  const older = () =>
    setPaths([...paths, `/games?limit=${GAMES_A_PAGE}&skip=${paths.length * GAMES_A_PAGE}`]);
  const stored = pages.flatMap((page) => page ?? []);
  const unlisted = outbox.filter(({ game }) => stored.every(({ id }) => id !== game));
  const games = [...unlisted.flatMap(startedBy), ...stored];
  const footer = [
    button(".tinted.grow", countCards, icon("camera"), t("count")),
    h("a.button.primary", { href: "#/new" }, t("new_game")),
  ];
  const action = [
    games.length > 0 && iconLink("cup", t("standings"), "/standings", t("standings")),
    iconLink("more", t("home.more"), "/more", t("home.more")),
  ];
  return frame(
    { title: "cardtally", action, footer },
    extras.update(),
    objections(unlisted),
    games.map(gameRow),
    pages.includes(undefined) ? busy(t("loading")) : !games.length && welcome(),
    stored.length === paths.length * GAMES_A_PAGE && button("", older, t("older")),
    h("a.button", { href: "#/open" }, t("link.open")),
    games.length > 0 && extras.risk(),
    extras.offline(),
  );
}

export function openHome() {
  askWhenShown();
  return h(Home);
}
