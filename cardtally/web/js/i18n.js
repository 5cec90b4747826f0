// The page's words, in the browser's language.

const LANGUAGES = ["en", "de", "fr", "da", "it", "pt"];
const SUITS = { C: "♣\uFE0E", D: "♦\uFE0E", H: "♥\uFE0E", S: "♠\uFE0E" };

export const language =
  navigator.languages
    .map((tag) => tag.slice(0, 2).toLowerCase())
    .find((code) => LANGUAGES.includes(code)) ?? "en";
const [words, sentences] = await Promise.all(
  ["../locales", "../../sentences"].map(async (folder) =>
    (await fetch(new URL(`${folder}/${language}.json`, import.meta.url))).json(),
  ),
);
for (const [code, text] of Object.entries(sentences)) words[`note.${code}`] = text;
document.documentElement.lang = language;

export const signed = (number) => String(number).replace(/^-/, "−");

export const t = (key, values = {}) =>
  (words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) =>
    typeof values[name] === "number" ? signed(values[name]) : values[name],
  );

/** Nothing if there are no such words. */
export const said = (key) => words[key];

const SUITED = /^([2-9AJQK]|10)([CDHS])$/;
const SIGNS = { JOKER: "★", STAR: "★", BACK: "▒", SKIP: "⊘", REVERSE: "⇄", DRAW2: "+2", WILD: "✦", DRAW4: "+4" };

let typedAs = () => undefined;

/** `lookUp` is given a label and whether a built-in deck has it, and may say how it was typed. */
export function showOwnLabels(lookUp) {
  typedAs = lookUp;
}

const ownText = (label) =>
  typedAs(label, label in SIGNS || SUITED.test(label) || /^(-?\d+|[AJQK?]|STAR)$/.test(label));

export const cardText = (label) =>
  ownText(label) ??
  SIGNS[label] ?? signed(label).replace(SUITED, (_, rank, suit) => rank + SUITS[suit]);

/** For a screen reader. */
export function cardName(label) {
  const own = ownText(label);
  if (own) return own;
  if (label in SIGNS || label === "?") return t(`card.${label}`);
  const [, rank, suit] = label.match(SUITED) ?? [];
  return suit ? t(`card.${suit}`, { rank: words[`card.${rank}`] ?? rank }) : signed(label);
}

export const deckName = (deck) => words[`deck_name.${deck}`] ?? deck;

/** Rules with no translation show their title. */
export const gameTitle = ({ name, title, saved_as }) => saved_as || (words[`preset.${name}`] ?? title);

/** A reason or a warning that the service sent as a code and values. */
export function noteText({ code, values }) {
  const shown = { ...values };
  for (const name of ["card", "cards"])
    if (name in shown) shown[name] = shown[name].split(" ").map(cardText).join(" ");
  for (const name of ["deck", "wanted"]) if (name in shown) shown[name] = deckName(shown[name]);
  if (shown.option) shown.option = `“${words[`option.${shown.option}`] ?? shown.option}”`;
  return t(`note.${code}`, shown);
}

/** Only a fault in a file or in a program has no note, and is said in English. */
export function causeText({ message, note }) {
  if (note) return placedNote(note);
  return message === t("offline") || language === "en" ? message : t("refused", { cause: message });
}

export const dateText = (time) =>
  new Date(time).toLocaleDateString(language, { dateStyle: "medium" });

export const placedNote = (note) =>
  [note.round && t("round", { number: note.round }), note.player, noteText(note)]
    .filter(Boolean)
    .join(": ");

export const reasonText = (notes) => notes.map(noteText).join("; ");
