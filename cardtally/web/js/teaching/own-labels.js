// Tells `cardText` how the labels of a deck of one's own were typed.

/** @import { Deck, Game } from "../shapes.js" */

import { said, showOwnLabels } from "../i18n.js";
import { answerTo, ask, redrawView } from "../sync/answers.js";

let asked = false;

/** @returns {Deck[]} */
function ownDecks() {
  /** @type {Deck[] | undefined} */
  const decks = answerTo("/decks");
  if (!asked) ask("/decks").then(redrawView, () => {});
  asked = true;
  return (decks ?? []).filter(({ deck }) => !deck);
}

/** The one that the screen is about, if it has labels of its own. */
function deckInView() {
  const [, screen, id] = location.hash.match(/^#\/(game|teach)\/([^/]+)/) ?? [];
  if (screen === "teach") return ownDecks().find((deck) => id.startsWith(deck.id));
  /** @type {Game | undefined} */
  const game = screen && answerTo(`/games/${id}`);
  if (!game?.rules.deck || said(`deck_name.${game.rules.deck}`)) return undefined;
  return ownDecks().find(({ name }) => name.toLowerCase() === game.rules.deck?.toLowerCase());
}

/** @param {Deck} deck @param {string} label */
export const asTyped = ({ labels, typed }, label) =>
  labels.includes(label) ? (typed[label] ?? label) : undefined;

// Away from its deck, only a label that no built-in deck has is known to be one's own.
showOwnLabels((/** @type {string} */ label, /** @type {boolean} */ builtIn) => {
  const inView = deckInView();
  if (inView) return asTyped(inView, label);
  return builtIn ? undefined : ownDecks().find(({ typed }) => label in typed)?.typed[label];
});
