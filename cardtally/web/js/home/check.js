// Try this phone's camera, storage and reader, and give a report to copy. Nothing is sent.

/** @import { Reading } from "../shapes.js" */

import { hasTorch, lenses, openLens } from "../camera/lens.js";
import { busy, button } from "../controls.js";
import { h } from "../dom.js";
import { copy } from "../files.js";
import { frame } from "../frame.js";
import { useRef, useState } from "../hooks.js";
import { t } from "../i18n.js";
import { pause } from "../refusal.js";
import { recordsIn } from "../sync/database.js";
import { edition, request } from "../transport.js";
import { EXAMPLE } from "./count.js";

const EXAMPLE_CARDS = "2D 4H 7S 9C";
const PATIENCE_MILLISECONDS = 120_000;

/**
 * Each resolves to what it found, in English, since the report is for a bug tracker.
 * The phone app adds `offline`.
 * @type {Record<string, () => Promise<string>>}
 */
export const CHECKS = {
  async storage() {
    const [kept, id] = [recordsIn("answers"), "check"];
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

/** @typedef {{name: string, works: boolean, text: string}} Result */

/** @param {string} name @param {() => Promise<string>} check @returns {Promise<Result>} */
function resultOf(name, check) {
  const late = pause(PATIENCE_MILLISECONDS).then(() => Promise.reject(new Error("no answer")));
  return Promise.race([check(), late]).then(
    (text) => ({ name, works: true, text }),
    (error) => ({ name, works: false, text: String(error) }),
  );
}

/** @param {Result[]} results */
const reportOf = (results) =>
  [
    `cardtally ${edition ?? "server"}`,
    navigator.userAgent,
    `screen: ${screen.width}x${screen.height}, installed: ${matchMedia("(display-mode: standalone)").matches}`,
    ...results.map(({ name, works, text }) => `${name}: ${works ? "ok" : "FAILED"}, ${text}`),
  ].join("\n");

/** @param {string} name @param {string} failure */
function advice(name, failure) {
  if (name === "offline") return h("p.soft", null, t("check_phone.offline.advice"));
  const denied = name === "camera" && failure.startsWith("NotAllowedError");
  return denied && h("p.soft", null, t("check_phone.camera.advice"));
}

/** @param {Result} result */
function resultLine({ name, works, text }) {
  const verdict = t(works ? "check_phone.works" : "check_phone.fails");
  return [
    h(works ? "p.works" : "p.doubt", null, `${t(`check_phone.${name}`)}: ${verdict}`),
    !works && advice(name, text),
  ];
}

function Check() {
  const [results, setResults] = useState(/** @type {Result[]} */ ([]));
  const [running, setRunning] = useState(false);
  const report = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  async function run() {
    setRunning(true);
    setResults([]);
    for (const [name, check] of Object.entries(CHECKS)) {
      const result = await resultOf(name, check);
      setResults((earlier) => [...earlier, result]);
    }
    setRunning(false);
  }
  const done = results.length > 0 && !running;
  const footer = !running && [
    button(done ? "" : ".primary", run, t(done ? "retry" : "check_phone")),
    done && button(".primary", () => copy(report.current), t("check_phone.copy")),
  ];
  const field = { ref: report, readonly: true, rows: 10, "aria-label": t("check_phone.report") };
  return frame(
    { title: t("check_phone"), back: "/more", footer },
    h(
      "section.panel",
      null,
      h("p", null, t("check_phone.about")),
      results.map(resultLine),
      running && busy(t("loading")),
      done && h("textarea", field, reportOf(results)),
    ),
  );
}

export const openCheck = () => h(Check);
