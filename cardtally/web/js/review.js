// One hand: its photos, its cards as they lie, and mending them.

import { card } from "./cards.js";
import { button, checkbox, h, iconButton } from "./dom.js";
import { addCards, fixCard } from "./fixing.js";
import { frame, go } from "./frame.js";
import {
  busy,
  deadPile,
  hasCards,
  isUnsure,
  layout,
  needsRetake,
  nextGroup,
  progress,
  shootButtons,
} from "./hand.js";
import { noteText, reasonText, signed, t } from "./i18n.js";
import { outlinedPhoto } from "./photo.js";
import { typeSums } from "./round/keypad.js";
import { join, joinable, moveCards } from "./round/mending.js";
import { shootHand } from "./round/photos.js";
import { objections } from "./sync/objections.js";
import { changesTo } from "./sync/outbox.js";
import { LiveRound } from "./sync/round.js";
import { undoOffer } from "./sync/undo.js";

/** A look at the photos does not answer these: each needs a word of its own. */
const SEEN_TWICE = ["repeated", "same_hand", "same_photo", "maybe_column", "pile_in_hand"];

class Review {
  /** Doubtful cards that were already answered on this screen. */
  #looked = new Set();

  constructor(live, player) {
    this.live = live;
    this.player = player;
  }

  get hand() {
    return { ...this.live.round.hands[this.player], looked: this.#looked };
  }

  #edit(alter) {
    return this.live.edit(this.player, alter);
  }

  #fix = async (place) => {
    const entry = this.hand.content.entries[place];
    if (await fixCard(this.live, this.player, place)) this.#looked.add(entry.place + entry.photo);
    this.live.changed();
  };

  #card = (place) => {
    const { hand } = this;
    const entry = hand.content.entries[place];
    return card(entry.label, this.live.rules.deck, {
      unsure: isUnsure(hand, entry),
      struck: hand.struck.includes(place),
      onclick: () => this.#fix(place),
    });
  };

  #add(group, label = t("add")) {
    return h(
      "button.card.add",
      {
        type: "button",
        "aria-label": label,
        onclick: () => addCards(this.live, this.player, group),
      },
      "+",
    );
  }

  #places(wanted) {
    return this.hand.content.entries.flatMap((entry, place) => (wanted(entry) ? [place] : []));
  }

  #photos(role) {
    const { hand, live } = this;
    const remove = (photo) => live.removePhoto(this.player, photo.id);
    return hand.photos
      .filter((photo) => photo.role === role)
      .map((photo) => [
        photo.status === "waiting"
          ? busy(t("reading"))
          : outlinedPhoto(hand, photo, this.#fix, () => live.changed()),
        (live.rules.hand.side || photo.status === "failed") &&
          button(".danger", () => remove(photo), t("photo.remove")),
      ]);
  }

  #doubts() {
    const { hand } = this;
    const twice = hand.doubts.filter(({ code }) => SEEN_TWICE.includes(code));
    const notes = hand.doubts.filter((doubt) => !twice.includes(doubt));
    const accept = (code) => () => this.#edit((content) => content.accepted.push(code));
    const problem =
      hand.status !== "missing" &&
      !SEEN_TWICE.includes(hand.problem?.code) &&
      !(hand.problem?.code === "unsettled_card" && notes.length) &&
      hand.problem;
    const texts = new Set([problem, ...notes, ...hand.warnings].filter(Boolean).map(noteText));
    const unsure = this.#places((entry) => isUnsure(hand, entry));
    return (
      texts.size + twice.length > 0 &&
      h(
        "section.panel",
        { "aria-label": t("check") },
        texts.size > 0 && h("p.doubt", null, [...texts].join("; ")),
        twice.map((doubt) => [
          h("p.doubt", null, noteText(doubt)),
          button("", accept(doubt.code), t(["repeated", "same_hand"].includes(doubt.code) ? "twice.accept" : "doubt.accept")),
        ]),
        unsure.length > 0 && h("div.cards", null, unsure.map(this.#card)),
      )
    );
  }

  #meld([group, places]) {
    const { content, melds } = this.hand;
    const meld = melds.find((one) => one.group === group) ?? { kind: "illegal", unknown: true };
    const neighbours = joinable(this.hand, group);
    const dirty = content.dirty.includes(group);
    const mark = (on) =>
      this.#edit(
        (edited) =>
          (edited.dirty = [
            ...edited.dirty.filter((other) => other !== group),
            ...(on ? [group] : []),
          ]),
      );
    return h(
      "div.stack",
      null,
      h(
        "div.row",
        null,
        h(
          meld.kind === "illegal" && !meld.unknown ? "h3.grow.doubt" : "h3.grow",
          null,
          meld.unknown ? "…" : t(`meld.${meld.canasta ?? meld.kind}`),
        ),
        meld.kind !== "illegal" && h("b", null, meld.points),
      ),
      h("div.cards", null, places.map(this.#card), this.#add(group)),
      meld.canasta &&
        (dirty || meld.canasta !== "dirty") &&
        checkbox(t("meld.mark_dirty"), dirty, mark),
      neighbours.length > 1 &&
        button(
          neighbours.length > 2 ? ".tinted" : ".slim",
          () => this.live.edit(this.player, (edited) => join(edited, neighbours), undefined, true),
          neighbours.length > 2 ? t("meld.join_all", { count: neighbours.length }) : t("meld.join"),
        ),
    );
  }

  #none(label, field = "empty") {
    return checkbox(label, this.hand.content[field], (meant) =>
      this.#edit((content) => (content[field] = meant)),
    );
  }

  #side({ groups, loose }) {
    const { live, player } = this;
    return [
      h(
        "section.panel",
        { "aria-label": t("melds") },
        h("h2", null, t("melds")),
        this.#photos("table"),
        groups.map((group) => this.#meld(group)),
        groups.length > 0 && button("", () => moveCards(live, player), t("move")),
        !groups.length && this.#none(t("no_melds"), "no_melds"),
        h(
          "div.row",
          null,
          shootButtons(live, player, "table", t("photo")),
          button(
            "",
            () => addCards(live, player, nextGroup(this.hand.content)),
            t("new_group.melds"),
          ),
        ),
      ),
      h(
        "section.panel",
        { "aria-label": t("left_in_hand") },
        h("h2", null, t("left_in_hand")),
        this.#photos("hand"),
        h("div.cards", null, loose.map(this.#card), this.#add(null)),
        !loose.length && live.round.caller !== player && this.#none(t("no_cards_left")),
        h("div.row", null, shootButtons(live, player, "hand", t("photo"))),
      ),
      h("section.panel", null, deadPile(live, player)),
    ];
  }

  #single({ groups, loose }) {
    const { live, player, hand } = this;
    const grid = live.rules.hand.groups === "columns";
    return [
      this.#photos("table"),
      h(
        "section.panel",
        { "aria-label": t("cards") },
        h(
          "div.columns",
          null,
          groups.map(([, places], number) =>
            h(
              "div.cards",
              { role: "group", "aria-label": t("column", { number: number + 1 }) },
              places.map(this.#card),
            ),
          ),
          grid && this.#add(),
        ),
        (!grid || loose.length > 0) &&
          h("div.cards", null, loose.map(this.#card), !grid && this.#add(null)),
        hand.reasons.length > 0 && h("p.soft.names", null, reasonText(hand.reasons)),
        !groups.length && !loose.length && this.#none(t("no_cards_left")),
      ),
      h(
        "div.row",
        null,
        shootButtons(live, player, "table", t(hand.photos.length ? "retake" : "photo")),
      ),
    ];
  }

  #typed() {
    const { sum, points, absent, kamikaze } = this.hand.content;
    const blank = { sum: null, points: null, absent: false, kamikaze: false };
    const clear = () => this.#edit((content) => Object.assign(content, blank));
    const key = absent
      ? "sit_out"
      : kamikaze
        ? "sum.kamikaze"
        : sum === null
          ? "note.from_paper"
          : "note.typed";
    return h(
      "section.panel",
      null,
      h("p", null, t(key, { value: sum ?? points })),
      this.hand.warnings.map((warning) => h("p.doubt", null, noteText(warning))),
      button("", clear, t("sum.clear")),
    );
  }

  #finish = () => {
    const { hand } = this;
    const unread = this.#places((entry) => !entry.ignored && ["?", "BACK"].includes(entry.label));
    if (hasCards(hand.content) && unread.length) return this.#fix(unread[0]);
    const unchecked = hand.photos.filter(
      (photo) => photo.reading && !hand.content.checked.includes(photo.id),
    );
    const check = (content) => {
      content.checked.push(...unchecked.map((photo) => photo.id));
      content.entering = false;
    };
    if (this.#asks || hand.content.entering) this.#edit(check);
    go(this.live.here);
  };

  /** A doubt about a photo is on the screen. */
  get #asks() {
    return this.hand.doubts.some(({ code }) => !SEEN_TWICE.includes(code));
  }

  #nextStep() {
    const { live, player, hand } = this;
    if (needsRetake(hand) && !live.rules.hand.side)
      return button(".primary", () => shootHand(live, player), t("retake"));
    const unread = hand.content.entries.some(
      (entry) => !entry.ignored && ["?", "BACK"].includes(entry.label),
    );
    return button(".primary", this.#finish, t(this.#asks && !unread ? "looks_right" : "done"));
  }

  draw() {
    const { live, player, hand } = this;
    const ignored = this.#places((entry) => entry.ignored);
    const cards = layout(hand.content);
    return frame(
      {
        title: hand.player,
        subtitle: t("round", { number: live.round.number }),
        back: live.here,
        action:
          hand.status === "saving"
            ? h("span.spinner", { role: "img", "aria-label": t("saving") })
            : hand.value !== null &&
              h("output.number", { "aria-label": t("points") }, signed(hand.points ?? hand.value)),
        footer: [
          iconButton(
            "sum",
            t("sum.type"),
            async () => (await typeSums(live, player, false)) && go(live.here),
          ),
          this.#nextStep(),
        ],
      },
      hand.status === "sending" && progress(hand),
      objections(changesTo(live.handPath(player))),
      undoOffer(live.handPath(player)),
      !hasCards(hand.content)
        ? this.#typed()
        : [
            this.#doubts(),
            live.rules.hand.side ? this.#side(cards) : this.#single(cards),
            ignored.length > 0 &&
              h(
                "section.panel",
                { "aria-label": t("ignored") },
                h("h2", null, t("ignored")),
                h("div.cards", null, ignored.map(this.#card)),
              ),
          ],
    );
  }
}

export async function reviewView(view, gameId, roundId, player, adding) {
  let review;
  const live = await LiveRound.open(view, gameId, roundId, (opened) => {
    review ??= new Review(opened, Number(player));
    if (!opened.round.hands[review.player]) return location.replace(`#${opened.here}`);
    view.draw(review.draw());
  });
  if (!adding || !review || view.signal.aborted) return;
  history.replaceState(null, "", `#${live.here}/hand/${player}`);
  if (!review.hand.content.entries.length)
    addCards(live, review.player, live.rules.hand.group_size ? undefined : null);
}
