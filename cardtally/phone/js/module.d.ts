// The types of cardtally.js. Each function rejects with an error that names the cause.

import type { GameFile, GameFileHand, HandScoreOut, ReadOut, ScoreOut } from "../../web/js/api.js";

export type Reading = ReadOut;
export type Hand = Omit<GameFileHand, "reading"> & { reading?: Reading };
export type Round = Omit<NonNullable<GameFile["rounds"]>[number], "hands"> & {
  hands: Record<string, Hand>;
};
export type Game = Omit<GameFile, "rounds"> & { rounds?: Round[] };

/** The JSON of `cardtally read`. With no deck, the deck and `table` are told from the photo. */
export function readPhoto(
  photo: ImageBitmapSource,
  deck?: "standard" | "skyjo" | "cabo" | "uno" | null,
  options?: { table?: boolean },
): Promise<Reading>;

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
