// The first screen: the games, and the quickest ways to a score.

/** @import { Change, GameBrief, View } from "../shapes.js" */

import { button, h, icon, iconButton } from "../dom.js";
import { confirmed, frame, ICON, iconLink } from "../frame.js";
import { busy } from "../hand.js";
import { dateText, gameTitle, signed, t } from "../i18n.js";
import { seatMark } from "../seats.js";
import { waitingText } from "../sheet/sheet.js";
import {
  answerTo,
  FIRST_GAMES,
  forget,
  GAMES_A_PAGE,
  outdateLists,
  refresh,
  watchAtOnce,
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
    null,
    h(
      "a.link.stack.tight",
      { href: `#/game/${game.id}` },
      h("h2", null, title),
      h("p.soft", null, [date, state].filter(Boolean).join(" · ")),
      h("ul.totals", null, game.players.map(player)),
      game.waiting.slice(0, 1).map((round) => h("p.doubt.names", null, waitingText(round))),
      game.remarks.map((remark) => h("p.doubt.names", null, remark)),
    ),
    iconButton("trash", `${t("delete")}: ${title}, ${date}`, () => remove(game.id), null),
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

/** @param {View} view */
export function homeView(view) {
  const paths = [FIRST_GAMES];
  const older = () => {
    paths.push(`/games?limit=${GAMES_A_PAGE}&skip=${paths.length * GAMES_A_PAGE}`);
    return watchAtOnce(view, [...paths], draw);
  };
  function draw() {
    /** @type {GameBrief[]} */
    const stored = paths.flatMap((path) => answerTo(path) ?? []);
    const isNew = (/** @type {string} */ game) => stored.every(({ id }) => id !== game);
    const unlisted = outbox.filter(({ game }) => isNew(game));
    const games = [...unlisted.flatMap(startedBy), ...stored];
    const loading = paths.some((path) => !answerTo(path));
    const footer = [
      button(".tinted.grow", countCards, icon("camera"), t("count")),
      h("a.button.primary", { href: "#/new" }, t("new_game")),
    ];
    const action = [
      games.length > 0 && iconLink("cup", t("standings"), "/standings", t("standings")),
      iconLink("more", t("home.more"), "/more", t("home.more")),
    ];
    view.draw(
      frame(
        { title: "cardtally", back: null, action, footer },
        objections(unlisted),
        games.map(gameRow),
        loading ? busy(t("loading")) : !games.length && welcome(),
        stored.length === paths.length * GAMES_A_PAGE && button("", older, t("older")),
        games.length > 0 && extras.risk(),
        extras.home(),
      ),
    );
  }
  return watchAtOnce(view, [...paths], draw);
}
