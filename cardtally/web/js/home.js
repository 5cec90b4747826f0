// The list of games.

import { answerTo, forget, refresh, watch } from "./answers.js";
import { button, chooseFiles, h, iconButton } from "./dom.js";
import { ICON, confirmed, frame, go } from "./frame.js";
import { dateText, t } from "./i18n.js";
import { objections } from "./objections.js";
import { newId, outbox } from "./outbox.js";
import { waitingText } from "./sheet.js";
import { request } from "./transport.js";

/** The phone app adds its own. */
export const homePanels = [];
const PAGE = 30;

function gameRow(game) {
  const title = game.name || t(`preset.${game.rules}`);
  const date = dateText(game.created);
  const state = game.finished
    ? game.winners.length > 0 && t("won_by", { names: game.winners.join(", ") })
    : t("round", { number: game.rounds + 1 });
  const remove = async () => {
    if (!(await confirmed(t("game.delete.ask"), t("delete")))) return;
    await request("DELETE", `/games/${game.id}`);
    forget(`/games/${game.id}`);
    await refresh();
  };
  return h(
    "section.panel",
    null,
    h(
      "div.row",
      null,
      h(
        "a.link",
        { href: `#/game/${game.id}` },
        h("h2", null, title),
        h("p", null, game.players.join(", ")),
        h("p.soft", null, [date, state].filter(Boolean).join(" · ")),
        game.waiting.slice(0, 1).map((round) => h("p.doubt.names", null, waitingText(round))),
        game.remarks.map((remark) => h("p.doubt.names", null, remark)),
      ),
      iconButton("trash", `${t("delete")}: ${title}, ${date}`, remove),
    ),
  );
}

export function homeView(view) {
  const paths = [];
  const importGame = () =>
    chooseFiles({ accept: ".json,application/json" }, async ([file]) =>
      go(`/game/${(await request("POST", `/games/import?id=${newId()}`, file)).id}`),
    );
  const more = () => {
    paths.push(`/games?limit=${PAGE}&skip=${paths.length * PAGE}`);
    return watch(view, [...paths], draw);
  };
  function draw() {
    const games = paths.flatMap((path) => answerTo(path) ?? []);
    const starting = outbox.filter(({ game }) => game && !games.some(({ id }) => id === game.id));
    view.draw(
      frame(
        { title: "cardtally", footer: h("a.button.primary", { href: "#/new" }, t("new_game")) },
        !games.length &&
          h(
            "section.panel.hero",
            null,
            h("img", { src: ICON, alt: "" }),
            h("h2", null, t("welcome")),
            h("p.soft", null, t("welcome.more")),
          ),
        h(
          "div.wrap.even",
          null,
          games.length > 0 && h("a.button", { href: "#/standings" }, t("standings")),
          h("a.button", { href: "#/decks" }, t("decks")),
          button("", importGame, t("game.import")),
        ),
        homePanels.map((panel) => panel()),
        objections(starting),
        starting.map(({ game, time }) =>
          gameRow({ ...game, created: time, rules: game.rules.name, rounds: 0, remarks: [] }),
        ),
        games.map(gameRow),
        games.length === paths.length * PAGE && button("", more, t("older")),
      ),
    );
  }
  return more();
}
