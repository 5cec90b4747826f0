// One hand: its photos, its cards as they lie, and mending them.

import { card } from "./cards.js";
import { button, checkbox, h, iconButton } from "./dom.js";
import { addCards, fixCard } from "./fixing.js";
import { confirmed, frame, go } from "./frame.js";
import { busy, deadPile, isUnsure, layout, nextGroup, shootButtons, uploadStates } from "./hand.js";
import { noteText, reasonText, signed, t } from "./i18n.js";
import { LiveRound } from "./live.js";
import { outlinedPhoto } from "./photo.js";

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
    const remove = async (photo) =>
      (await confirmed(t("photo.remove.ask"), t("delete"))) &&
      live.change("DELETE", `/hands/${this.player}/photos/${photo.id}`);
    return hand.photos
      .filter((photo) => photo.role === role)
      .map((photo) => [
        photo.status === "waiting"
          ? busy(t("reading"))
          : outlinedPhoto(hand, photo, this.#fix, () => live.changed()),
        (live.rules.game === "buraco" || photo.status === "failed") &&
          button(".danger", () => remove(photo), t("photo.remove")),
      ]);
  }

  #doubts() {
    const { hand } = this;
    const notes = hand.photos
      .filter((photo) => !hand.content.checked.includes(photo.id))
      .flatMap((photo) => photo.reading?.notes ?? []);
    const problem =
      hand.status !== "missing" &&
      !(hand.problem?.code === "unsettled_card" && notes.length) &&
      hand.problem;
    const texts = new Set([problem, ...notes].filter(Boolean).map(noteText));
    const unsure = this.#places((entry) => isUnsure(hand, entry));
    return (
      hand.status !== "ready" &&
      texts.size > 0 &&
      h(
        "section.panel",
        { "aria-label": t("check") },
        h("p.doubt", null, [...texts].join("; ")),
        unsure.length > 0 && h("div.cards", null, unsure.map(this.#card)),
      )
    );
  }

  #meld([group, places]) {
    const { content, melds } = this.hand;
    const meld = melds.find((one) => one.group === group);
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
          meld.kind === "illegal" ? "h3.grow.doubt" : "h3.grow",
          null,
          t(`meld.${meld.canasta ?? meld.kind}`),
        ),
        meld.kind !== "illegal" && h("b", null, meld.points),
      ),
      h("div.cards", null, places.map(this.#card), this.#add(group)),
      meld.canasta &&
        (dirty || meld.canasta !== "dirty") &&
        checkbox(t("meld.mark_dirty"), dirty, mark),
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
        !groups.length && this.#none(t("no_melds"), "no_melds"),
        h(
          "div.row",
          null,
          shootButtons(live, player, "table", t("photo")),
          button(
            "",
            () => addCards(live, player, nextGroup(this.hand.content)),
            t("new_group.buraco"),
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
    const grid = live.rules.game === "skyjo";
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
    const clear = () =>
      this.#edit((content) => Object.assign(content, { sum: null, kamikaze: false }));
    return h(
      "section.panel",
      null,
      h(
        "p",
        null,
        t(this.hand.content.kamikaze ? "sum.kamikaze" : "note.typed", {
          value: this.hand.content.sum,
        }),
      ),
      button("", clear, t("sum.clear")),
    );
  }

  #finish = async () => {
    const { hand } = this;
    const unread = this.#places((entry) => !entry.ignored && ["?", "BACK"].includes(entry.label));
    if (hand.content.sum === null && unread.length) return this.#fix(unread[0]);
    const unchecked = hand.photos.filter(
      (photo) => photo.reading && !hand.content.checked.includes(photo.id),
    );
    const check = (content) => content.checked.push(...unchecked.map((photo) => photo.id));
    const needed = hand.status !== "ready" && unchecked.length > 0;
    if (!needed || (await this.#edit(check))) go(this.live.here);
  };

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
          hand.value !== null &&
          h("output.number", { "aria-label": t("points") }, signed(hand.points ?? hand.value)),
        footer: [
          iconButton(
            "sum",
            t("sum.type"),
            async () => (await live.typeSum(player)) && go(live.here),
          ),
          button(".primary", this.#finish, t(hand.status === "doubtful" ? "looks_right" : "done")),
        ],
      },
      uploadStates(live, player),
      hand.content.sum !== null
        ? this.#typed()
        : [
            this.#doubts(),
            live.rules.game === "buraco" ? this.#side(cards) : this.#single(cards),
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

export async function reviewView(view, gameId, roundId, player) {
  const live = await LiveRound.open(view, gameId, roundId);
  const review = new Review(live, Number(player));
  live.changed = () => view.draw(review.draw());
  live.changed();
  if (
    review.hand.status === "missing" &&
    live.rules.game !== "buraco" &&
    !live.uploadsOf(review.player).length
  ) {
    addCards(live, review.player, live.rules.game === "skyjo" ? undefined : null);
  }
}
