// Short names for the routes' types, which `make lint` generates into api.d.ts, and the page's own.

import type * as Api from "./api.js";
import type { ShownHand } from "./sync/foresight.js";

export type { ComponentChildren as Children } from "preact";

export type {
  CardOut as Card,
  DeckOut as Deck,
  FrameOut as Frame,
  GameBrief,
  GameOut as Game,
  HandContent as Content,
  HandOut as Hand,
  Note,
  PhotoOut as Photo,
  ReadingOut as Reading,
  RoundOut as Round,
  RulesOut as Rules,
  ScoreOut as Score,
  SeatedHand,
  SettingOut as Setting,
  TableOut as Table,
} from "./api.js";

export type Entry = Api.HandContent["entries"][number];
export type Point = [number, number];
export type Role = Api.PhotoOut["role"];
export type Settings = Record<string, unknown>;

/** A body that is JSON, a file as it was saved, or a photo. */
export type Body = object | Blob | { photo: Blob | ImageBitmap };

/** These have routes of their own, so each is alone in its change. */
type Routed =
  | { kind: "start"; setup: Api.NewGame; expected: Api.GameOut }
  | { kind: "set_fields"; fields: Api.GameChange }
  | {
      kind: "add_photo";
      round: string;
      photo: string;
      hand: string | number;
      role: Role;
      version: number;
      frames?: string[];
    }
  | {
      kind: "add_table_photo";
      round: string;
      photo: string;
      versions: number[];
      frames?: string[];
    };

export type Operation =
  | Exclude<Api.Operations["operations"][number], Api.SetHand>
  | (Omit<Api.SetHand, "content"> & { content: Api.HandContent })
  | Routed;

/** A change that waits in the outbox. */
export interface Change {
  id: string;
  time: number;
  device: string;
  game: string;
  /** What it changes, as a path. A refused change holds up later ones within its target. */
  target: string;
  operations: Operation[];
  /** Whose hand it changes, for when that hand is gone. */
  player?: string;
  /** Bytes, since Safari sends a Blob from IndexedDB as an empty body. */
  photo?: ArrayBuffer;
  refusal?: { status: number; error: string; note?: Api.Note };
}

export interface EditOptions {
  /** The hand that a dialog showed. Without it, the latest one is edited. */
  seen?: ShownHand;
  /** Offer to take it back. */
  undoable?: boolean;
}

/** All that the editor needs of a hand, wherever that hand is kept. */
export interface EditableHand {
  /** The latest, whenever it is read. */
  readonly hand: ShownHand;
  rules: Api.RulesOut;
  /** If it is a team's: who holds its cards. */
  people: string[];
  /** Its player went out, so it is plain that no cards are left in it. */
  wentOut: boolean;
  /** `alter` changes a copy of the content. `taken` is false if the change was refused. */
  edit(
    alter: (content: Api.HandContent & { accepted: string[] }) => unknown,
    options?: EditOptions,
  ): { content: Api.HandContent; stored: Promise<void>; taken: Promise<boolean> };
  shoot(how: { role?: Role; gallery?: boolean }): unknown;
  removePhoto(id: string): unknown;
  /** Of a photo's `image`. An object URL is revoked once it is no longer needed. */
  photoAddress(image: string): Promise<string>;
}
