// Try this phone's camera, storage and reader, and give a report to copy. Nothing is sent.

/** @import { Reading, View } from "../shapes.js" */

import { hasTorch, lenses, openLens } from "../camera/lens.js";
import { button, h } from "../dom.js";
import { copy } from "../files.js";
import { frame } from "../frame.js";
import { busy } from "../hand.js";
import { t } from "../i18n.js";
import { pause } from "../refusal.js";
import { shelf } from "../sync/database.js";
import { edition, request } from "../transport.js";
import { EXAMPLE } from "./count.js";

const EXAMPLE_CARDS = "2D 4H 7S 9C";
const PATIENCE_MILLISECONDS = 120_000;

/** Each resolves to what it found, in English, since the report is for a bug tracker. */
const CHECKS = {
  async storage() {
    const [kept, id] = [shelf("answers"), "check"];
    if (!(await kept.put({ id, time: 0 })) || !(await kept.get(id)))
      throw new Error("nothing can be kept");
    await kept.remove(id);
    const { usage = 0, quota = 0 } = (await navigator.storage?.estimate?.()) ?? {};
    const persistent = await navigator.storage?.persisted?.();
    return `${Math.round(usage / 1e6)} of ${Math.round(quota / 1e6)} MB used, persistent: ${Boolean(persistent)}`;
  },
  async reading() {
    const photo = new File([await (await fetch(EXAMPLE)).blob()], "example.jpg");
    const times = [];
    for (const _ of ["first", "second"]) {
      const start = performance.now();
      /** @type {Reading} */
      const { cards } = await request("POST", "/read", { photo });
      times.push(Math.round(performance.now() - start));
      const read = cards
        .map(({ label }) => label)
        .toSorted()
        .join(" ");
      if (read !== EXAMPLE_CARDS) throw new Error(`read ${read} for ${EXAMPLE_CARDS}`);
    }
    return `${EXAMPLE_CARDS} in ${times[0]} ms, then ${times[1]} ms`;
  },
  async camera() {
    if (!navigator.mediaDevices) throw new Error("no viewfinder without HTTPS");
    const track = await openLens();
    const [{ width, height }, torch] = [track.getSettings(), hasTorch(track)];
    track.stop();
    return `${track.label}, ${width}x${height}, lenses: ${(await lenses()).length}, torch: ${torch}`;
  },
};

/** @param {View} view */
export function checkView(view) {
  /** @type {Map<string, {works: boolean, text: string}>} */
  const results = new Map();
  let running = false;

  async function run() {
    running = true;
    results.clear();
    for (const [name, check] of Object.entries(CHECKS)) {
      draw();
      const late = pause(PATIENCE_MILLISECONDS).then(() => Promise.reject(new Error("no answer")));
      const result = await Promise.race([check(), late]).then(
        (text) => ({ works: true, text }),
        (error) => ({ works: false, text: String(error) }),
      );
      results.set(name, result);
    }
    running = false;
    draw();
  }

  function draw() {
    const lines = [
      `cardtally ${edition ?? "server"}`,
      navigator.userAgent,
      `screen: ${screen.width}x${screen.height}, installed: ${matchMedia("(display-mode: standalone)").matches}`,
      ...[...results].map(
        ([name, { works, text }]) => `${name}: ${works ? "ok" : "FAILED"}, ${text}`,
      ),
    ];
    const attributes = { readonly: true, rows: 10, "aria-label": t("check_phone.report") };
    const report = /** @type {HTMLTextAreaElement} */ (h("textarea", attributes, lines.join("\n")));
    const done = results.size > 0 && !running;
    const footer = !running && [
      button(done ? "" : ".primary", run, t(done ? "retry" : "check_phone")),
      done && button(".primary", () => copy(report), t("check_phone.copy")),
    ];
    view.draw(
      frame(
        { title: t("check_phone"), back: "/more", footer },
        h(
          "section.panel",
          null,
          h("p", null, t("check_phone.about")),
          [...results].map(([name, { works }]) =>
            h(
              works ? "p.works" : "p.doubt",
              null,
              `${t(`check_phone.${name}`)}: ${t(works ? "check_phone.works" : "check_phone.fails")}`,
            ),
          ),
          running && busy(t("loading")),
          done && report,
        ),
      ),
    );
  }
  draw();
}
