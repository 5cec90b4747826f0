// The list of games.

import { newId, request, send } from "./api.js";
import { button, chooseFiles, h, iconButton } from "./dom.js";
import { confirmed, frame, go } from "./frame.js";
import { language, t } from "./i18n.js";

const PAGE = 30;

function gameRow(game, deleted) {
  const title = game.name || t(`preset.${game.rules}`);
  const date = new Date(game.created).toLocaleDateString(language, { dateStyle: "medium" });
  const state = game.finished
    ? game.winners.length > 0 && t("won_by", { names: game.winners.join(", ") })
    : t("round", { number: game.rounds + 1 });
  const remove = async () => {
    if (await confirmed(t("game.delete.ask"), t("delete")))
      await send("DELETE", `/games/${game.id}`).then(deleted);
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
      ),
      iconButton("trash", `${t("delete")}: ${title}, ${date}`, remove),
    ),
  );
}

export async function homeView(view) {
  let pages = 1;
  let shown;
  const importGame = () =>
    chooseFiles({ accept: ".json,application/json" }, async ([file]) =>
      go(`/game/${(await send("POST", `/games/import?id=${newId()}`, file)).id}`),
    );
  async function refresh() {
    const games = (
      await Promise.all(
        Array.from({ length: pages }, (_, page) =>
          request("GET", `/games?limit=${PAGE}&skip=${page * PAGE}`),
        ),
      )
    ).flat();
    if (shown === (shown = JSON.stringify(games))) return;
    view.draw(
      frame(
        { title: "cardtally", footer: h("a.button.primary", { href: "#/new" }, t("new_game")) },
        !games.length &&
          h(
            "section.panel.hero",
            null,
            h("img", { src: "icon.svg", alt: "" }),
            h("h2", null, t("welcome")),
            h("p.soft", null, t("welcome.more")),
          ),
        games.map((game) => gameRow(game, refresh)),
        games.length === pages * PAGE && button("", () => refresh((pages += 1)), t("older")),
        h(
          "div.wrap",
          null,
          h("a.button.grow", { href: "#/decks" }, t("decks")),
          button(".grow", importGame, t("game.import")),
        ),
      ),
    );
  }
  await refresh();
  view.every(() => 3000, refresh);
}
