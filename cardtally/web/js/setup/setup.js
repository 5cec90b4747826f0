// Starting a game.

/** @import { NewGame } from "../api.js" */
/** @import { Deck, Game, Rules } from "../shapes.js" */
/** @import { RulesForm } from "./rules-form.js" */

import { button, select, toggle } from "../controls.js";
import { confirmed } from "../dialog.js";
import { h, keyed, toast } from "../dom.js";
import { frame } from "../frame.js";
import { hasMelds, membersOf } from "../hand-kind.js";
import { counted } from "../home/counted.js";
import { useAnswers, useOneAtATime, useState } from "../hooks.js";
import { gameTitle, said, t } from "../i18n.js";
import { valuesOf } from "../rules.js";
import { ask, latestGame } from "../sync/answers.js";
import { blankGame } from "../sync/foresight.js";
import { newId, post } from "../sync/outbox.js";
import { LiveRound } from "../sync/round.js";
import { nameField, namesProblem, printingChoice, printingsOf } from "./fields.js";
import { basicRules, houseRules, showInvalidField } from "./house-rules.js";
import { cardsByDeck, deviations, laidOver } from "./options.js";
import { lineUp, roundTheTable, teamName } from "./pairs.js";
import { PlayersPanel } from "./players.js";
import { deckOf, isOwnGame, rulesForm } from "./rules-form.js";
import { formSaved } from "./saving.js";
import { fittedTo, playing, seated } from "./seats.js";

/** @typedef {{form: RulesForm, saveAs: string}} Draft What was typed under one tile. */

const PATHS = ["/rules", "/rule-sets", "/decks", "/players"];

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

/** What was typed for a saved set is dropped when that set changes. @param {Rules} rules */
const draftKey = (rules) => (rules.saved_as ? JSON.stringify(rules) : rules.game);

/** Saved rules are taken as they are saved now, whatever a game made of them. @param {Rules | undefined} rules @param {Rules[]} presets @param {Rules[]} saved */
function asKnownNow(rules, presets, saved) {
  if (rules && !rules.saved_as) return rules;
  return (
    saved.find(({ saved_as }) => sameName(saved_as, rules?.saved_as ?? "")) ??
    presets.find(({ name }) => name === (rules?.name ?? "skyjo")) ??
    presets[0]
  );
}

/** Asks before other rules of this name are replaced. @param {string} name @param {RulesForm} form @param {Rules[]} saved */
async function maySave(name, form, saved) {
  const other = saved.find(({ saved_as }) => sameName(saved_as, name));
  if (!other) return true;
  const same =
    other.name === form.preset.name && !Object.keys(deviations(form.settings, other)).length;
  return same || confirmed(t("rules.replace.ask", { name }), t("rules.replace"));
}

/** The saved sets, then one edition of each game. @param {Rules[]} presets @param {Rules[]} saved */
function offeredRules(presets, saved) {
  const games = presets.filter(
    ({ game }, at) => presets.findIndex((each) => each.game === game) === at,
  );
  return [...saved, ...games.filter(({ deck }) => deck), ...games.filter(({ deck }) => !deck)];
}

/** Those of the last game. @param {Game | undefined} last @param {boolean} fromCount @param {Rules} rules */
function firstPlayers(last, fromCount, rules) {
  const sides = (last?.players ?? []).map((player) => {
    const members = membersOf(last ?? {}, player);
    return members.length ? members : [player];
  });
  const names = roundTheTable(sides);
  if (!fromCount && names.length > sides.length) return seated(names, [], true);
  if (!fromCount) return fittedTo(seated(names, [], false), rules);
  const onePerHand = counted.count > 1 && !hasMelds(rules);
  const present = onePerHand ? names.slice(0, counted.count) : names;
  return fittedTo(seated(present, counted.values, false), rules);
}

/** @param {{last?: Game, fromCount: boolean}} props With `fromCount`, the counted hands become the first round. */
function Setup({ last, fromCount }) {
  const [presets, saved, decks, known] = /** @type {[Rules[], Rules[], Deck[], string[]]} */ (
    useAnswers(...PATHS)
  );
  const [ids] = useState(() => ({ id: newId(), round: newId() }));
  const [title, setTitle] = useState("");
  const [picked, setPicked] = useState(fromCount ? counted.rules : last?.rules);
  const rules = asKnownNow(picked, presets, saved);
  const [players, setPlayers] = useState(() => firstPlayers(last, fromCount, rules));
  const [drafts, setDrafts] = useState(/** @type {Record<string, Draft>} */ ({}));
  const [printingByDeck, setPrintingByDeck] = useState({
    [String(last?.rules.deck)]: last?.taught ?? null,
  });

  const preset = presets.find(({ name }) => name === rules.name) ?? rules;
  const draft = drafts[draftKey(rules)] ?? {
    form: rulesForm(preset, valuesOf(rules)),
    saveAs: rules.saved_as,
  };
  const { form } = draft;
  const deck = String(deckOf(form));
  const printings = printingsOf(decks, deck);
  const taught = printings.find(({ name }) => name === printingByDeck[deck])?.name;

  /** @param {Partial<Draft>} typed */
  const keepDraft = (typed) => setDrafts({ ...drafts, [draftKey(rules)]: { ...draft, ...typed } });
  /** @param {Rules} other */
  function choose(other) {
    keepDraft({});
    setPicked(other);
    if (tileOf(other) !== tileOf(rules)) setPlayers(fittedTo(players, other));
  }
  /** @param {Rules} edition */
  function chooseEdition(edition) {
    keepDraft({
      form: rulesForm(edition, laidOver(edition, deviations(form.settings, form.preset))),
    });
  }

  const start = useOneAtATime(async () => {
    const seats = playing(players);
    const names = seats.flatMap(({ people }) => people);
    const saveAs = draft.saveAs.trim();
    const problem =
      isOwnGame(form) && !saveAs ? t("rules.unnamed") : (namesProblem(names) ?? showInvalidField());
    if (problem) return toast(problem);
    if (!(await maySave(saveAs, form, saved))) return;
    const starter = seats.find(({ id }) => id === players.starter);
    const setup = {
      ...ids,
      name: title,
      ...lineUp(seats.map(({ people }) => people)),
      rules: form.preset.name,
      rules_name: saveAs,
      options: form.settings,
      taught,
      starter: "starter_wins_tie" in form.settings && starter ? teamName(starter.people) : null,
    };
    if (!(await started(setup, form.preset))) return;
    const live = new LiveRound(setup.id, setup.round);
    if (fromCount) counted.enter(live);
    location.replace(`#${live.here}`);
  });

  const tiles = offeredRules(presets, saved)
    .filter((each) => !fromCount || each.deck === counted.rules?.deck)
    .map((each) => {
      const text = each.saved_as || (said(`game.${each.game}`) ?? gameTitle(each));
      return keyed(
        tileOf(each),
        toggle(tileOf(each) === tileOf(rules), () => choose(each), text),
      );
    });
  const editions = presets.filter(({ game }) => game === form.preset.game);
  const editionOptions = editions.map((value) => ({ value, text: gameTitle(value) }));
  const edition = editions.find(({ name }) => name === form.preset.name);
  const own = isOwnGame(form);
  const rulesName = nameField(t(own ? "rules.name" : "rules.save_as"), draft.saveAs, (saveAs) =>
    keepDraft({ saveAs }),
  );
  /** @type {import("./house-rules.js").Editing} */
  const editing = {
    form,
    change: (form) => keepDraft({ form }),
    decks: cardsByDeck(presets, decks),
  };
  return frame(
    {
      title: t("new_game"),
      back: fromCount ? "/count" : "/",
      footer: button(".primary", start, t("start")),
    },
    h(
      "section.panel",
      { "aria-label": t("game") },
      h("div.tiles", null, tiles),
      own && [rulesName, basicRules(editing)],
      editions.length > 1 && select(t("edition"), editionOptions, edition, chooseEdition),
      printingChoice(printings, taught ?? null, (name) =>
        setPrintingByDeck({ ...printingByDeck, [deck]: name }),
      ),
    ),
    h(PlayersPanel, { players, change: setPlayers, rules: form.preset, known }),
    houseRules(editing),
    h(
      "details.panel",
      null,
      h("summary", null, t("game.names")),
      h("div.stack", null, nameField(t("game.name"), title, setTitle), !own && rulesName),
    ),
  );
}

/** While the app starts, the lists are those of the last visit. Fresh ones follow. @param {string} [fromCount] */
export async function openSetup(fromCount) {
  const last = await latestGame();
  await Promise.all([ask(...PATHS), counted.settled]);
  return h(Setup, { last, fromCount: Boolean(fromCount && counted.count) });
}
