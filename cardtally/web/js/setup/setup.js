// Starting a game.

/** @import { NewGame } from "../api.js" */
/** @import { Deck, Game, GameBrief, Rules, Settings, View } from "../shapes.js" */

import { button, h, select, toast, toggle } from "../dom.js";
import { confirmed, frame } from "../frame.js";
import { counted } from "../home/counted.js";
import { gameTitle, said, t } from "../i18n.js";
import { valuesOf } from "../rules.js";
import { answerTo, ask, FIRST_GAMES, watch } from "../sync/answers.js";
import { blankGame } from "../sync/foresight.js";
import { newId, post } from "../sync/outbox.js";
import { LiveRound } from "../sync/round.js";
import { nameField, namesProblem, printingChoice, printingsOf } from "./fields.js";
import { HouseRules } from "./house-rules.js";
import { cardsByDeck, deviations, laidOver } from "./options.js";
import { Players } from "./players.js";
import { formSaved, oneAtATime } from "./saving.js";

/** @typedef {{presets: Rules[], saved: Rules[], decks: Deck[], known: string[], last?: Game}} Given */

/** Where no answer comes at once, the game begins all the same. @param {NewGame & {id: string, round: string}} setup @param {Rules} preset */
async function started(setup, preset) {
  const target = `/games/${setup.id}`;
  const expected = blankGame(setup, preset);
  const { taken } = post({
    game: setup.id,
    target,
    operations: [{ kind: "start", setup, expected }],
  });
  if (setup.rules_name) taken.then(() => ask("/rule-sets")); // for the next visit's first tiles
  return formSaved(target, taken);
}

/** @param {string} first @param {string} second */
const sameName = (first, second) => first.trim().toLowerCase() === second.trim().toLowerCase();

/** A game's tile, or that of a saved set. @param {Rules} rules */
const tileOf = ({ game, saved_as }) => (saved_as ? `saved ${saved_as}` : game);

class Setup {
  ids = { id: newId(), round: newId() };
  title = "";
  /** What was typed under each tile. @type {Map<string, {form: HouseRules, name: string, taught: string | null}>} */
  #tiles = new Map();
  #tile = "";

  /**
   * @param {View} view
   * @param {Given} given
   * @param {boolean} fromCount The counted hands become the first round.
   */
  constructor(view, given, fromCount) {
    const { last } = given;
    this.view = view;
    this.given = given;
    this.fromCount = fromCount;
    const names = last?.players.slice(
      0,
      fromCount && counted.count > 1 ? counted.count : undefined,
    );
    this.players = new Players(names ?? [], fromCount ? counted.values : [], () => this.draw());
    this.choose(this.#firstChoice(), last?.taught ?? null);
  }

  /** The last game's rules. Saved ones are taken as they are saved, whatever that game made of them. */
  #firstChoice() {
    const { presets, saved, last } = this.given;
    const rules = this.fromCount ? counted.rules : last?.rules;
    if (rules && !rules.saved_as) return rules;
    return (
      saved.find(({ saved_as }) => sameName(saved_as, rules?.saved_as ?? "")) ??
      presets.find(({ name }) => name === (rules?.name ?? "skyjo")) ??
      presets[0]
    );
  }

  /** What was typed stays, but for the form of a saved set that has changed or is gone. @param {Given} given */
  update(given) {
    if (JSON.stringify(given) === JSON.stringify(this.given)) return;
    const { taught } = this.chosen;
    const fresh = given.saved.map((rules) => JSON.stringify(rules));
    for (const rules of this.given.saved)
      if (!fresh.includes(JSON.stringify(rules))) this.#tiles.delete(tileOf(rules));
    this.given = given;
    for (const { form } of this.#tiles.values())
      form.offerDecks(cardsByDeck(given.presets, given.decks));
    if (this.#tiles.has(this.#tile)) return this.draw();
    const renewed = given.saved.find((rules) => tileOf(rules) === this.#tile);
    this.choose(renewed ?? this.#firstChoice(), taught);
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

  #startOnce = oneAtATime(() => this.#start());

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

/** While the app starts, the lists are those of the last visit. Fresh ones follow. @param {View} view @param {string} [fromCount] */
export async function setupView(view, fromCount) {
  const [[latest]] = /** @type {[GameBrief[]]} */ (await ask(FIRST_GAMES));
  const [last] = latest ? await ask(`/games/${latest.id}`) : [];
  const paths = ["/rules", "/rule-sets", "/decks", "/players"];
  /** @type {Setup | undefined} */
  let setup;
  await watch(view, paths, () => {
    const [presets, saved, decks, known] = paths.map(answerTo);
    const given = { presets, saved, decks, known, last };
    if (setup) setup.update(given);
    else setup = new Setup(view, given, Boolean(fromCount && counted.count));
  });
}
