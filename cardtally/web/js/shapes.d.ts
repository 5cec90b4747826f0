// What the routes give, as far as the page uses it. /openapi.json describes each field.

export type Point = [number, number];
export type Role = "table" | "hand";

export interface Note {
  code: string;
  values: Record<string, string | number>;
  round?: number | null;
  player?: string | null;
}

export interface Card {
  label: string;
  corners: Point[];
}

export interface Photo {
  id: string;
  image: string;
  role: Role;
  status: "waiting" | "read" | "failed";
  reading: { cards: Card[]; ignored: Card[]; places: { at: Point }[] } | null;
}

export interface Entry {
  label: string;
  group: number | null;
  ignored?: boolean;
  photo?: string | null;
  place?: number | null;
}

export interface Content {
  entries: Entry[];
  applied: string[];
  checked: string[];
  accepted: string[] | null;
  dirty: number[];
  sum: number | null;
  points: number | null;
  absent: boolean;
}

export interface Hand {
  player: string;
  version: number;
  content: Content;
  photos: Photo[];
  status: string;
  problem: Note | null;
  doubts: Note[];
  warnings: Note[];
  reasons: Note[];
  unsure: number[];
  struck: number[];
  value: number | null;
  points: number | null;
  melds: { group: number; kind: string }[];
}

export interface SeatedHand {
  cards: number[];
  player: number | null;
}

export interface Table {
  photo: Photo;
  hands: SeatedHand[];
  settled: boolean;
}

export interface Round {
  id: string;
  number: number;
  version: number;
  caller: number | null;
  called: boolean;
  needs_caller: boolean;
  confirmed: boolean;
  edited: boolean;
  ready: boolean;
  stamp: string;
  table: Table | null;
  hands: Hand[];
  notes: Note[];
}

export type Value = number | string | boolean | null | Record<string, number>;
export type Settings = Record<string, Value>;

export interface Setting {
  value: Value;
  kind: "number" | "limit" | "switch" | "choice" | "values";
  choices: string[];
  least: number;
}

export interface Rules {
  name: string;
  game: string;
  deck: string;
  labels: string[];
  hand: { groups: string | null; side: boolean };
  settings: Record<string, Setting>;
}

export interface Score {
  rounds: { points: Record<string, number | null>; counted: boolean }[];
  totals: Record<string, number>;
  finished: boolean;
  winners: string[];
}

export interface Game {
  id: string;
  name: string;
  stamp: string;
  rules: Rules;
  players: string[];
  start: Record<string, number>;
  starter: string | null;
  taught: string | null;
  rounds: { id: string; confirmed: boolean }[];
  waiting: { id: string }[];
  open_round: string | null;
  score: Score;
}

export interface Deck {
  id: string;
  name: string;
  deck: string;
  missing: string[];
}

/** A body that is JSON, a file as it was saved, or a photo. */
export type Body = object | Blob | { photo: File };

/** A change that waits in the outbox. */
export interface Change {
  id: string;
  time: number;
  device: string;
  kind: "start" | "game" | "hand" | "photo" | "unphoto" | "round" | "table" | "seats" | "other";
  method: string;
  path: string;
  /** What it changes, as a path. Changes to one target wait for each other. */
  target: string;
  player?: number;
  query?: Record<string, string | number | number[]>;
  // biome-ignore lint/suspicious/noExplicitAny: each route has a body of its own
  body?: Record<string, any>;
  /** Bytes, since Safari sends a Blob from IndexedDB as an empty body. */
  photo?: ArrayBuffer;
  /** A new game as it will look. */
  game?: Game;
  refusal?: { status: number; error: string; note?: Note };
}

/** What main.js hands to a view. */
export interface View {
  signal: AbortSignal;
  draw(children: unknown): void;
  fail(error: unknown): void;
}
