// What the page says about this phone: offline use, updates, storage and backups.

import { busy, button } from "../../web/js/controls.js";
import { h } from "../../web/js/dom.js";
import { chooseFiles } from "../../web/js/files.js";
import { CHECKS } from "../../web/js/home/check.js";
import { extras } from "../../web/js/home/extras.js";
import { t } from "../../web/js/i18n.js";
import { inSafari } from "../../web/js/sharing/browsers.js";
import { offerScanner } from "../../web/js/sharing/paste.js";
import { redrawView } from "../../web/js/sync/answers.js";
import { restoreBackup, saveBackup } from "./backup.js";
import { install, keepSite } from "./offline.js";
import { scanCode } from "./scan.js";
import { removeOldSpool } from "./spool.js";

const state = {
  offline: Boolean(navigator.serviceWorker?.controller),
  persistent: true,
  working: false,
  /** @type {ServiceWorker | null} */
  update: null,
};

/** @param {Partial<typeof state>} news */
function show(news) {
  Object.assign(state, news);
  redrawView();
}

/** @param {() => Promise<unknown>} work */
async function alone(work) {
  if (state.working) return;
  show({ working: true });
  await work().finally(() => show({ working: false }));
}

const chooseBackup = () =>
  chooseFiles({ accept: ".zip,application/zip" }, (/** @type {File[]} */ [file]) =>
    alone(() => restoreBackup(file)),
  );

offerScanner(scanCode);

extras.update = () =>
  state.update &&
  button(".tinted", () => state.update?.postMessage("take over"), t("phone.update"));

extras.offline = () => state.offline && h("p.soft.centred", null, t("phone.offline"));

extras.risk = () =>
  (inSafari || !state.persistent) &&
  h("p.soft", null, t(inSafari ? "phone.safari" : "phone.not_persistent"));

extras.backup = () => [
  h(
    "section.panel",
    { "aria-label": t("backup") },
    h("h2", null, t("backup")),
    h("p.soft", null, t("backup.about")),
    extras.risk(),
    state.working
      ? busy(t("loading"))
      : [
          button("", () => alone(() => saveBackup(true)), t("backup.save")),
          button("", () => alone(() => saveBackup(false)), t("backup.save.scores")),
          button("", chooseBackup, t("backup.restore")),
        ],
  ),
  h(
    "div.wrap.centred",
    null,
    h("a", { href: "source.zip" }, t("phone.source")),
    h("a", { href: "licences.txt" }, t("phone.licences")),
  ),
];

CHECKS.offline = () => keepSite().then(() => "every file is kept");

install(show);
removeOldSpool().catch(() => {}); // mostly there is none
Promise.resolve(navigator.storage?.persist?.()).then((persistent = false) => show({ persistent }));
