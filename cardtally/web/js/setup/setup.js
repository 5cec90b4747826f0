// Starting a game.

/** @import { NewGame } from "../api.js" */
/** @import { Deck, Game, GameBrief, Rules, Settings, View } from "../shapes.js" */

import { button, h, select, toast, toggle } from "../dom.js";
import { confirmed, frame } from "../frame.js";
import { counted } from "../home/counted.js";
import { causeText, gameTitle, said, t } from "../i18n.js";
import { pause } from "../refusal.js";
import { valuesOf } from "../rules.js";
import { ask, FIRST_GAMES } from "../sync/answers.js";
import { blankGame } from "../sync/foresight.js";
import { changesTo, drop, newId, post } from "../sync/outbox.js";
import { LiveRound } from "../sync/round.js";
import { prompt } from "../transport.js";
import { nameField, namesProblem, printingChoice, printingsOf } from "./fields.js";
import { HouseRules } from "./house-rules.js";
import { cardsByDeck, deviations, laidOver } from "./options.js";
import { Players } from "./players.js";

/** Where no answer comes at once, the game begins all the same. @param {NewGame & {id: string, round: string}} setup @param {Rules} preset */
async function started(setup, preset) {
  const target = `/games/${setup.id}`;
  const expected = blankGame(setup, preset);
  const { taken } = post({
    game: setup.id,
    target,
    operations: [{ kind: "start", setup, expected }],
  });
  if ((await Promise.race([taken, pause(prompt() ? 1500 : 50)])) !== false) return true;
  const [{ refusal }] = changesTo(target);
  drop(changesTo(target));
  toast(causeText({ message: refusal?.error, note: refusal?.note }));
  return false;
}

/** @param {string} first @param {string} second */
const sameName = (first, second) => first.trim().toLowerCase() === second.trim().toLowerCase();

/** A game's tile, or that of a saved set. @param {Rules} rules */
const tileOf = ({ game, saved_as }) => (saved_as ? `saved ${saved_as}` : game);

class Setup {
  ids = { id: newId(), round: newId() };
  title = "";
  #starting = false;
  /** What was typed under each tile. @type {Map<string, {form: HouseRules, name: string, taught: string | null}>} */
  #tiles = new Map();
  #tile = "";

  /**
   * @param {View} view
   * @param {{presets: Rules[], saved: Rules[], decks: Deck[], known: string[], last?: Game}} given
   * @param {boolean} fromCount The counted hands become the first round.
   */
  constructor(view, given, fromCount) {
    const { presets, last } = given;
    this.view = view;
    this.given = given;
    this.fromCount = fromCount;
    const names = last?.players.slice(
      0,
      fromCount && counted.count > 1 ? counted.count : undefined,
    );
    this.players = new Players(names ?? [], fromCount ? counted.values : [], () => this.draw());
    const rules =
      (fromCount ? counted.rules : last?.rules) ?? presets.find(({ name }) => name === "skyjo");
    this.choose(rules ?? presets[0], last?.taught ?? null);
  }

  get chosen() {
    return /** @type {{form: HouseRules, name: string, taught: string | null}} */ (
      this.#tiles.get(this.#tile)
    );
  }

  /** @param {Rules} rules @param {Settings} settings */
  #form(rules, settings) {
    const { presets, decks } = this.given;
    const preset = presets.find(({ name }) => name === rules.name) ?? rules;
    return new HouseRules(preset, settings, cardsByDeck(presets, decks), () => this.draw());
  }

  /** @param {Rules} rules @param {string | null} [taught] */
  choose(rules, taught = this.chosen.taught) {
    this.#tile = tileOf(rules);
    if (!this.#tiles.has(this.#tile))
      this.#tiles.set(this.#tile, {
        form: this.#form(rules, valuesOf(rules)),
        name: rules.saved_as,
        taught,
      });
    this.players.fitTo(rules);
    this.draw();
  }

  /** @param {Rules} preset */
  #chooseEdition = (preset) => {
    const { form } = this.chosen;
    this.chosen.form = this.#form(preset, laidOver(preset, deviations(form.settings, form.preset)));
    this.players.fitTo(preset);
    this.draw();
  };

  /** Whether these rules may be saved under this name. @param {string} name @param {HouseRules} form */
  async #maySave(name, form) {
    const other = this.given.saved.find(({ saved_as }) => sameName(saved_as, name));
    if (!other) return true;
    const same =
      other.name === form.preset.name && !Object.keys(deviations(form.settings, other)).length;
    return same || confirmed(t("rules.replace.ask", { name }), t("rules.replace"), "");
  }

  async #start() {
    const { form, taught, name: typed } = this.chosen;
    const { seated, starter } = this.players;
    const [players, name] = [seated.map((each) => each.name), typed.trim()];
    const problem =
      (form.isOwn && !name && t("rules.unnamed")) || namesProblem(players) || form.problem();
    if (problem) return toast(problem);
    if (!(await this.#maySave(name, form))) return;
    const setup = {
      ...{ ...this.ids, name: this.title, players },
      ...{ rules: form.preset.name, rules_name: name, options: form.settings },
      taught: printingsOf(this.given.decks, form.deck).find((each) => each.name === taught)?.name,
      starter: (form.preset.hand.side && seated.find(({ seat }) => seat === starter)?.name) || null,
    };
    if (!(await started(setup, form.preset))) return;
    const live = new LiveRound(setup.id, setup.round);
    if (this.fromCount) counted.enter(live);
    location.replace(`#${live.here}`);
  }

  #startOnce = async () => {
    if (this.#starting) return;
    this.#starting = true;
    await this.#start().finally(() => {
      this.#starting = false;
    });
  };

  #games() {
    const { presets, saved } = this.given;
    const first = presets.filter(
      ({ game }, at) => presets.findIndex((each) => each.game === game) === at,
    );
    const all = [
      ...saved,
      ...first.filter(({ deck }) => deck),
      ...first.filter(({ deck }) => !deck),
    ];
    /** @param {Rules} rules */
    const tile = (rules) => {
      const text = rules.saved_as || (said(`game.${rules.game}`) ?? gameTitle(rules));
      return toggle(tileOf(rules) === this.#tile, () => this.choose(rules), text);
    };
    const fits = (/** @type {Rules} */ { deck, hand }) =>
      deck === counted.rules?.deck && !hand.side;
    return h("div.tiles", null, all.filter((rules) => !this.fromCount || fits(rules)).map(tile));
  }

  draw() {
    const { chosen, given } = this;
    const { form } = chosen;
    const editions = given.presets.filter(({ game }) => game === form.preset.game);
    const options = editions.map((preset) => [preset, gameTitle(preset)]);
    const label = t(form.isOwn ? "rules.name" : "rules.save_as");
    const named = nameField(label, chosen.name, (name) => Object.assign(chosen, { name }));
    const printings = printingsOf(given.decks, form.deck);
    const action = button(".primary", this.#startOnce, t("start"));
    this.view.draw(
      frame(
        { title: t("new_game"), back: this.fromCount ? "/count" : "/", footer: action },
        h(
          "section.panel",
          { "aria-label": t("game") },
          this.#games(),
          form.isOwn && [named, form.basics],
          editions.length > 1 && select(t("edition"), options, form.preset, this.#chooseEdition),
          printingChoice(printings, chosen.taught, (taught) => Object.assign(chosen, { taught })),
        ),
        this.players.panel(form.preset, given.known),
        form.elements,
        h(
          "details.panel",
          null,
          h("summary", null, t("game.names")),
          h(
            "div.stack",
            null,
            nameField(t("game.name"), this.title, (title) => Object.assign(this, { title })),
            !form.isOwn && named,
          ),
        ),
      ),
    );
  }
}

/** @param {View} view @param {string} [fromCount] */
export async function setupView(view, fromCount) {
  const [presets, saved, decks, known, [latest]] =
    /** @type {[Rules[], Rules[], Deck[], string[], GameBrief[]]} */ (
      await ask("/rules", "/rule-sets", "/decks", "/players", FIRST_GAMES)
    );
  const [last] = latest ? await ask(`/games/${latest.id}`) : [];
  new Setup(view, { presets, saved, decks, known, last }, Boolean(fromCount && counted.count));
}
