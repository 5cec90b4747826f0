// The types of cardtally.js. Each function rejects with an error that names the cause.

import type {
  DeckOut,
  GameFile,
  GameFileHand,
  HandScoreOut,
  ReadOut,
  ScoreOut,
} from "../../web/js/api.js";

export type Reading = ReadOut;
export type Hand = Omit<GameFileHand, "reading"> & { reading?: Reading };
export type Round = Omit<NonNullable<GameFile["rounds"]>[number], "hands"> & {
  hands: Record<string, Hand>;
};
export type Game = Omit<GameFile, "rounds"> & { rounds?: Round[] };

/** A built-in deck, or the name of one of your own that `addDeck` has added. */
export type Deck = "standard" | "skyjo" | "skyjo-action" | "cabo" | "uno" | (string & {});

/** Fetch and start the engine now, so that the first reading is quick. Progress goes from 0 to 1. */
export function preload(options?: { onProgress?: (share: number) => void }): Promise<void>;

/** Free the engine's memory, and forget added decks. Waiting calls reject; a later one starts anew. */
export function dispose(): void;

/** Use a taught deck until `dispose`. The file is one that the app or the command exports. */
export function addDeck(file: Blob, options?: { name?: string }): Promise<DeckOut>;

/**
 * The JSON of `cardtally read`. With no deck, the deck and `table` are told from the photo.
 * `taught` names an added printing of a built-in deck.
 */
export function readPhoto(
  photo: ImageBitmapSource,
  deck?: Deck | null,
  options?: { table?: boolean; taught?: string },
): Promise<Reading>;

/**
 * Each hand that the viewfinder would take from these frames, once. `frame` counts from 0.
 * With `rules`, each also has its `score`, as from `scoreHand`.
 */
export function scan(
  frames: Iterable<ImageBitmapSource> | AsyncIterable<ImageBitmapSource>,
  deck?: Deck | null,
  options?: { rules?: string; options?: Record<string, unknown>; taught?: string },
): AsyncGenerator<Reading & { frame: number; score?: HandScoreOut }, void>;

/** A JPEG of the photo with each card's outline and label. */
export function annotate(photo: ImageBitmapSource, reading: Reading): Promise<Blob>;

/** The JSON of `cardtally score`, for a game file without photos. */
export function scoreGame(game: Game): Promise<ScoreOut>;

/** One hand's value before any caller rule, and its reason. */
export function scoreHand(
  hand: Hand | Reading,
  rules: string,
  options?: Record<string, unknown>,
): Promise<HandScoreOut>;
