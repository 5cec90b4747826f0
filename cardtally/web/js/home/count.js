// Counting cards with no game set up.

/** @import { Aim } from "../camera/shooting.js" */
/** @import { EditableHand, Role, Rules } from "../shapes.js" */
/** @import { CountedHand } from "./counted.js" */

import { choosePhotos, shoot } from "../camera/shooting.js";
import { busy, button, icon, iconButton, select } from "../controls.js";
import { h, toast } from "../dom.js";
import { handEditor } from "../editor/editor.js";
import { frame, go } from "../frame.js";
import { hasMelds } from "../hand-kind.js";
import { useAnswers, useLayoutEffect, useRef } from "../hooks.js";
import { causeText, gameTitle, signed, t } from "../i18n.js";
import { passing, pause, Refusal } from "../refusal.js";
import { redrawView } from "../sync/answers.js";
import { newId } from "../sync/outbox.js";
import { counted } from "./counted.js";

export const EXAMPLE = new URL("../../example.jpg", import.meta.url);
const RETRY_MILLISECONDS = 1000;
let beingRead = 0;

/** @param {Blob} photo @param {{table?: boolean, frames?: string[]}} seen @param {string} hand @param {Role} role */
async function add(photo, seen, hand, role) {
  beingRead += 1;
  redrawView();
  try {
    if (!(await counted.add(photo, seen, hand, role))) toast(t("note.no_cards"));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (passing(error)) await pause(RETRY_MILLISECONDS).then(() => add(photo, seen, hand, role));
    else toast(causeText(error));
  } finally {
    beingRead -= 1;
    redrawView();
  }
}

/** @param {string[]} others The hands that are counted already. @param {string} [known] One that is taken again. @param {Role} [role] @returns {Aim} */
function aim(others, known, role = "table") {
  const hand = known ?? newId();
  const melds = others.length > 0 && counted.rules && hasMelds(counted.rules);
  return {
    title: t("count"),
    reads: true,
    byItself: !melds,
    table: known || melds ? false : undefined,
    hand,
    others: others.filter((other) => other !== hand),
    take: (photo, seen) => void add(photo, seen, hand, role),
  };
}

const handIds = () => counted.now.hands.map(({ id }) => id);

/** From the home screen it begins anew. Call it from a tap. */
export function countCards() {
  counted.remove();
  shoot(aim([]), "/count");
}

export async function countExample() {
  counted.remove();
  add(await (await fetch(EXAMPLE)).blob(), {}, newId(), "table");
  go("/count");
}

/** @param {string} id @param {Rules} rules @param {string} player @returns {EditableHand} */
function editableHand(id, rules, player) {
  const latest = () => /** @type {CountedHand} */ (counted.now.hands.find((h) => h.id === id));
  const shown = () => ({ ...latest().checked, id, player, version: 0, photos: latest().photos });
  return {
    get hand() {
      return shown();
    },
    rules,
    people: [],
    wentOut: hasMelds(rules),
    edit(alter, { seen = shown() } = {}) {
      const content = structuredClone({ ...seen.content, accepted: seen.content.accepted ?? [] });
      alter(content);
      const stored = counted.change(id, content);
      const taken = stored.then(
        () => true,
        () => false,
      );
      stored.catch((error) => toast(causeText(error)));
      return { content, stored: taken.then(() => {}), taken };
    },
    shoot: ({ role, gallery }) => (gallery ? choosePhotos : shoot)(aim(handIds(), id, role)),
    removePhoto: (photo) => counted.change(id, shown().content, photo),
    photoAddress: async (image) => URL.createObjectURL(counted.fileOf(image)),
  };
}

/** @param {{hand: CountedHand, rules: Rules, number: number}} props */
function Hand({ hand: { id, checked }, rules, number }) {
  const name = t("count.hand", { number });
  const { panels, mainButton } = handEditor(editableHand(id, rules, name), () => {});
  const doubted = checked.status !== "ready";
  const value = h(
    "output.number.large",
    { class: [doubted && "unsure"], "aria-label": t("points") },
    signed(checked.value ?? "?"),
  );
  const remove = iconButton("trash", `${t("delete")}: ${name}`, () => counted.remove(id));
  return h(
    "div.stack.count",
    { role: "group", "aria-label": name },
    h("div.row", null, h("h2.grow", null, name), value, remove),
    panels,
    checked.doubts.length > 0 && mainButton,
  );
}

/** A new hand comes into view, unless it is the only one or a whole table came at once. @param {number} count */
function useNewestInView(count) {
  const earlier = useRef(count);
  useLayoutEffect(() => {
    if (count > 1 && count === earlier.current + 1)
      [...document.querySelectorAll(".count")].at(-1)?.scrollIntoView();
    earlier.current = count;
  }, [count]);
}

function CountScreen() {
  useAnswers();
  const { hands, rules, choices } = counted.now;
  useNewestInView(hands.length);
  const some = rules && hands.length > 0;
  const footer = [
    iconButton("gallery", t("gallery"), () => choosePhotos(aim(handIds())), t("gallery.short")),
    button(
      some ? ".tinted.grow" : ".primary",
      () => shoot(aim(handIds())),
      icon("camera"),
      t(some ? "count.next" : "count"),
    ),
    some && !beingRead && h("a.button.primary", { href: "#/new/counted" }, t("count.game")),
  ];
  const options = choices.map((value) => ({ value, text: gameTitle(value) }));
  const undo = h(
    "div.row",
    null,
    h("p.soft.grow", null, t("undo.counted")),
    button("", () => counted.undo(), t("undo")),
  );
  const welcome = h(
    "section.panel.hero",
    null,
    h("p", null, t("count.about")),
    button(".tinted", countExample, t("count.example")),
  );
  return frame(
    { title: t("count"), back: "/", footer },
    counted.before && undo,
    !some && !beingRead && welcome,
    some && [
      h(
        "section.panel",
        null,
        select(t("count.rules"), options, rules, (chosen) => counted.countAs(chosen)),
      ),
      hands.map((hand, place) => h(Hand, { key: hand.id, hand, rules, number: place + 1 })),
    ],
    beingRead > 0 && h("section.panel", null, busy(t("reading"))),
  );
}

export async function openCount() {
  await counted.settled;
  return h(CountScreen, {});
}
