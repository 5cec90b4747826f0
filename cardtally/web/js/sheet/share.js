// Showing a game to others: as a picture, as text, or as a link that carries it.

/** @import { LinkOut } from "../api.js" */
/** @import { Game } from "../shapes.js" */

import { button, h, redraw } from "../dom.js";
import { copy, save } from "../files.js";
import { sheet } from "../frame.js";
import { busy } from "../hand.js";
import { causeText, t } from "../i18n.js";
import { withQuery } from "../query.js";
import { request } from "../transport.js";
import { resultPicture, resultText } from "./picture.js";

/** Through the phone's share sheet if it has one. @param {ShareData} data @param {() => unknown} otherwise */
const hand = (data, otherwise) =>
  navigator.canShare?.(data) ? navigator.share(data).catch(() => {}) : otherwise();

/** @param {LinkOut} answer */
function linkPart({ link, qr }) {
  const attributes = { readonly: true, value: link, "aria-label": t("share.link") };
  const field = /** @type {HTMLInputElement} */ (h("input", attributes));
  return [
    qr && h("img.qr", { src: qr, alt: t("share.qr") }),
    h("p.soft", null, t("share.about")),
    h(
      "div.row",
      null,
      field,
      button(".whole", () => hand({ url: link }, () => copy(field)), t("share.link")),
    ),
  ];
}

/** @param {Game} game */
export async function share(game) {
  const [file, text] = [await resultPicture(game), resultText(game)];
  const field = /** @type {HTMLTextAreaElement} */ (
    h("textarea.unseen", { readonly: true, tabindex: -1, "aria-hidden": "true" }, text)
  );
  const linked = h("div.stack", null, busy(t("loading")));
  const base = `${location.origin}${location.pathname}#/shared/`;
  request("GET", withQuery(`/games/${game.id}/link`, { base })).then(
    (answer) => redraw(linked, linkPart(answer)),
    (error) => redraw(linked, h("p.doubt", null, causeText(error))),
  );
  await sheet(t("share"), () => [
    h(
      "div.wrap.even",
      null,
      button(".tinted", () => hand({ files: [file] }, () => save(file)), t("share.picture")),
      button(".tinted", () => hand({ text }, () => copy(field)), t("share.text")),
    ),
    field,
    linked,
  ]);
}
