// Showing a game to others: as a picture, as text, or as a link that carries it.

/** @import { LinkOut } from "../api.js" */
/** @import { Game } from "../shapes.js" */

import { busy, button } from "../controls.js";
import { dialog } from "../dialog.js";
import { h } from "../dom.js";
import { copy, save } from "../files.js";
import { useLayoutEffect, useRef, useState } from "../hooks.js";
import { causeText, t } from "../i18n.js";
import { withQuery } from "../query.js";
import { request } from "../transport.js";
import { resultPicture, resultText } from "./picture.js";

/** Through the phone's share sheet if it has one. @param {ShareData} data @param {() => unknown} otherwise */
const send = (data, otherwise) =>
  navigator.canShare?.(data) ? navigator.share(data).catch(() => {}) : otherwise();

/** @param {{game: Game}} props */
function Link({ game }) {
  const [answer, setAnswer] = useState(/** @type {LinkOut | null} */ (null));
  const [failure, setFailure] = useState("");
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    const base = `${location.origin}${location.pathname}#/shared/`;
    request("GET", withQuery(`/games/${game.id}/link`, { base })).then(setAnswer, (error) =>
      setFailure(causeText(error)),
    );
  }, [game.id]);
  if (failure) return h("p.doubt", null, failure);
  if (!answer) return busy(t("loading"));
  const { qr } = answer;
  const hasAddress = answer.link.startsWith("http");
  const hasKey = answer.link.includes("/?key=");
  // By `/shared/` a link is found among the words of a message.
  const link = hasAddress ? answer.link : `cardtally/shared/${answer.link}`;
  const data = hasAddress ? { url: link } : { text: link };
  return [
    qr && h("img.qr", { src: qr, alt: t("share.qr") }),
    hasKey ? h("p.doubt", null, t("share.key")) : h("p.soft", null, t("share.about")),
    !hasAddress && h("p.doubt", null, t("share.no_address")),
    h(
      "div.row",
      null,
      h("input", { ref: field, readonly: true, value: link, "aria-label": t("share.link") }),
      button(".whole", () => send(data, () => copy(field.current)), t("share.link")),
    ),
  ];
}

/** @param {{game: Game, file: File}} props */
function Share({ game, file }) {
  const text = resultText(game);
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  return [
    h(
      "div.wrap.even",
      null,
      button(".tinted", () => send({ files: [file] }, () => save(file)), t("share.picture")),
      button(".tinted", () => send({ text }, () => copy(field.current)), t("share.text")),
    ),
    h("textarea.unseen", { ref: field, readonly: true, tabindex: -1, "aria-hidden": "true" }, text),
    h(Link, { game }),
  ];
}

/** @param {Game} game */
export async function share(game) {
  const file = await resultPicture(game);
  await dialog(t("share"), () => h(Share, { game, file }));
}
