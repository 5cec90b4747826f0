"""The store's schema, as the steps that lead to it. A later format appends one."""

import json
import sqlite3
from collections.abc import Callable

from cardtally.games.ids import derived_id
from cardtally.games.state import Json

_FIRST = """
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created TEXT NOT NULL,
    setup TEXT NOT NULL,  -- a game file without rounds, with every setting spelt out
    taught TEXT
);
CREATE TABLE rounds (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    draft TEXT NOT NULL,
    confirmed TEXT  -- the draft as it was confirmed; only this counts
);
CREATE INDEX rounds_of_game ON rounds (game);
CREATE TABLE photos (
    id TEXT PRIMARY KEY,
    round TEXT NOT NULL REFERENCES rounds (id) ON DELETE CASCADE,
    role TEXT NOT NULL,
    status TEXT NOT NULL,
    reading TEXT,
    models TEXT
);
CREATE INDEX photos_of_round ON photos (round);
CREATE INDEX photos_by_status ON photos (status);
CREATE TABLE images (
    photo TEXT PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);
"""
_SECOND = """
ALTER TABLE games ADD COLUMN extras TEXT NOT NULL DEFAULT '{}';
ALTER TABLE games ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rounds ADD COLUMN deleted REAL;  -- when; it is kept while that can be undone
ALTER TABLE photos ADD COLUMN dropped REAL;  -- likewise
ALTER TABLE photos ADD COLUMN digest TEXT;
ALTER TABLE photos ADD COLUMN part_of TEXT;  -- the table photo that it is one hand of
DROP INDEX rounds_of_game;
CREATE INDEX rounds_of_game ON rounds (game, deleted, position);
CREATE INDEX deleted_rounds ON rounds (deleted) WHERE deleted IS NOT NULL;
CREATE INDEX dropped_photos ON photos (dropped) WHERE dropped IS NOT NULL;
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
CREATE TABLE changes (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    time REAL NOT NULL,
    undo TEXT
);
CREATE INDEX changes_of_game ON changes (game);
CREATE INDEX changes_to_undo ON changes (time) WHERE undo IS NOT NULL;
"""
_THIRD = """
ALTER TABLE photos ADD COLUMN frames TEXT;  -- from the viewfinder; null once it has been read
ALTER TABLE photos ADD COLUMN freed INTEGER NOT NULL DEFAULT 0;  -- its picture was deleted
CREATE INDEX photos_by_digest ON photos (digest);
CREATE TABLE rule_sets (name TEXT PRIMARY KEY, file TEXT NOT NULL);
UPDATE changes SET undo = NULL;
"""
_FOURTH = """
ALTER TABLE games ADD COLUMN player_ids TEXT NOT NULL DEFAULT '';  -- if empty, their places
CREATE TABLE histories (
    id TEXT PRIMARY KEY,  -- of a game, which may have been deleted
    created TEXT NOT NULL,
    rules TEXT NOT NULL,
    history TEXT NOT NULL
);
CREATE INDEX histories_by_time ON histories (created);
UPDATE changes SET undo = NULL;
ALTER TABLE rule_sets RENAME TO named_rules;
CREATE TABLE rule_sets (
    id TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    name TEXT UNIQUE,  -- null once it is deleted
    file TEXT
);
"""


def _with_hand_ids(draft: Json) -> Json:
    """Before version 3 a hand was its player's place, and listed its part of a table photo."""
    seats, table = draft.pop("seats"), draft.setdefault("table", None)
    parts = (table and table["parts"]) or []
    for seat in seats:
        content = seat["content"]
        if content.get("accepted") is None:  # checking every photo then dismissed these doubts
            checked = seat["photos"] and set(seat["photos"]) <= set(content.get("checked", ()))
            content["accepted"] = ["repeated", "same_hand"] if checked else []
    for number, part in enumerate(parts):
        player = part.pop("player")
        held = player is not None and (
            seats[player]["photos"] or not seats[player]["content"]["entries"]
        )
        part["hand"] = f"p{player}" if held else f"t{number}"
        if held and seats[player]["photos"] == [part["photo"]]:
            seats[player]["photos"] = []
    hands = {f"p{place}": seat for place, seat in enumerate(seats)}
    return draft | {"owners": list(hands), "hands": hands}


def _rewrite_rounds(db: sqlite3.Connection) -> None:
    for key, *states in db.execute("SELECT id, draft, confirmed FROM rounds").fetchall():
        new = [text and json.dumps(_with_hand_ids(json.loads(text))) for text in states]
        db.execute("UPDATE rounds SET draft = ?, confirmed = ? WHERE id = ?", (*new, key))


def _identify_rule_sets(db: sqlite3.Connection) -> None:
    for name, file in db.execute("SELECT name, file FROM named_rules").fetchall():
        db.execute("INSERT INTO rule_sets VALUES (?, '{}', ?, ?)", (derived_id(file), name, file))
    db.execute("DROP TABLE named_rules")


MIGRATIONS: tuple[tuple[str, Callable[[sqlite3.Connection], None] | None], ...] = (
    (_FIRST, None),
    (_SECOND, None),
    (_THIRD, _rewrite_rounds),
    (_FOURTH, _identify_rule_sets),
)
"""A script, and what rewrites the rows after it. The file's user_version counts those applied."""
