// What the home page says about this phone: offline use, updates, storage and backups.

import { redrawView, refresh } from "../../web/js/answers.js";
import { button, chooseFiles, h, toast } from "../../web/js/dom.js";
import { busy } from "../../web/js/hand.js";
import { homePanels } from "../../web/js/home.js";
import { t } from "../../web/js/i18n.js";
import { restoreBackup, saveBackup } from "./backup.js";
import { settled } from "./transport.js";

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

/** After the engine, so that the two do not fetch the same files side by side. */
async function install() {
  await settled;
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const look = () => show({ update: registration.active && registration.waiting });
  const follow = () => registration.installing?.addEventListener("statechange", look);
  registration.addEventListener("updatefound", follow);
  follow();
  look();
}

/** @param {() => Promise<unknown>} work */
async function alone(work) {
  if (state.working) return;
  show({ working: true });
  await work().finally(() => show({ working: false }));
}

const restore = () =>
  chooseFiles({ accept: ".zip,application/zip" }, (/** @type {File[]} */ [file]) =>
    alone(async () => {
      toast(t("backup.restored", await restoreBackup(file)));
      await refresh();
    }),
  );

homePanels.push(() => [
  state.update &&
    button(".tinted", () => state.update?.postMessage("take over"), t("phone.update")),
  h(
    "details.panel",
    null,
    h("summary", null, t("backup")),
    h(
      "div.stack",
      null,
      h("p.soft", null, t("backup.about")),
      state.working
        ? busy(t("loading"))
        : h(
            "div.wrap.even",
            null,
            button("", () => alone(saveBackup), t("backup.save")),
            button("", restore, t("backup.restore")),
          ),
      h(
        "div.wrap",
        null,
        h("a", { href: "source.zip" }, t("phone.source")),
        h("a", { href: "licences.txt" }, t("phone.licences")),
      ),
    ),
  ),
  state.offline && h("p.soft", null, t("phone.offline")),
  !state.persistent && h("p.soft", null, t("phone.not_persistent")),
]);

// A tab of the old edition must not meet files of the new one. All that it holds is stored.
navigator.serviceWorker?.addEventListener("controllerchange", () =>
  state.offline ? location.reload() : show({ offline: true }),
);
install().catch((error) => console.warn(error));
Promise.resolve(navigator.storage?.persist?.()).then((persistent = false) => show({ persistent }));
