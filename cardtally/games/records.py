"""The queries for games, rounds and photos, within one transaction."""

import hashlib
import json
import secrets
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Protocol

from cardtally.errors import NotFoundError
from cardtally.games.state import Draft, Extras, Seat, StoredGame, StoredPhoto, StoredRound
from cardtally.notes import note
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import Game
from cardtally.scoring.hands import Role
from cardtally.vision.reading import Reading

UNDO_SECONDS = 600
"""For so long a change can be undone, and what it removed is kept."""
RoundRow = tuple[str, str | None, bool]
"""The draft, the confirmed state, and whether the round is deleted."""


class Images(Protocol):
    """Where the photos' files are. One whose row is gone may be deleted."""

    def add(self, key: str, jpeg: bytes) -> None: ...

    def get(self, key: str) -> bytes | None: ...


@dataclass(frozen=True)
class _ImageTable:
    db: sqlite3.Connection

    def add(self, key: str, jpeg: bytes) -> None:
        self.db.execute("INSERT INTO images VALUES (?, ?)", (key, jpeg))

    def get(self, key: str) -> bytes | None:
        row = self.db.execute("SELECT jpeg FROM images WHERE photo = ?", (key,)).fetchone()
        return bytes(row[0]) if row else None


@dataclass
class Journal:
    """The rows that a change wrote, as they were before and after it."""

    game: list[list[str | None]] = field(default_factory=list)
    rounds: dict[str, list[RoundRow | None]] = field(default_factory=dict)


def new_id() -> str:
    return secrets.token_hex(8)


def derived_id(*sources: object) -> str:
    """The same wherever and whenever it is worked out."""
    return hashlib.sha256(repr(sources).encode()).hexdigest()[:16]


@lru_cache(maxsize=64)
def _setup(text: str) -> Game:
    return parse_game(json.loads(text))


@lru_cache(maxsize=64)
def _reading(text: str) -> Reading:
    return Reading.from_json(json.loads(text))


def _round(key: str, draft: str, confirmed: str | None) -> StoredRound:
    return StoredRound(key, Draft.loads(draft), Draft.loads(confirmed) if confirmed else None)


class Records:
    def __init__(self, db: sqlite3.Connection, images: Images | None = None) -> None:
        self.db, self._images = db, images or _ImageTable(db)
        self.journal: Journal | None = None
        """If there is one, the change can be undone, and so removes nothing for good."""

    def revision(self) -> int:
        """Grows with every change to any game."""
        return int(self.db.execute("SELECT number FROM revision").fetchone()[0])

    def touch(self, game: str) -> None:
        self.db.execute("UPDATE revision SET number = number + 1")
        self.db.execute("UPDATE games SET revision = ? WHERE id = ?", (self.revision(), game))

    def revisions(self) -> dict[str, int]:
        """Of each game, the newest first."""
        return dict(
            self.db.execute("SELECT id, revision FROM games ORDER BY created DESC, rowid DESC")
        )

    def has_game(self, key: str) -> bool:
        return self.db.execute("SELECT 1 FROM games WHERE id = ?", (key,)).fetchone() is not None

    def game_row(self, key: str) -> list[str | None]:
        row = self.db.execute("SELECT name, setup, taught FROM games WHERE id = ?", (key,))
        return list(row.fetchone())

    def game(self, key: str) -> StoredGame:
        query = "SELECT name, created, setup, taught, extras FROM games WHERE id = ?"
        if (row := self.db.execute(query, (key,)).fetchone()) is None:
            raise NotFoundError(note("no_such_game"))
        name, created, setup, taught, extras = row
        return StoredGame(key, name, created, _setup(setup), taught, Extras(**json.loads(extras)))

    def add_game(
        self,
        key: str,
        setup: Game,
        taught: str | None,
        name: str = "",
        created: datetime | None = None,
    ) -> StoredGame:
        time = (created or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds")
        self.db.execute(
            "INSERT INTO games (id, name, created, setup) VALUES (?, '', ?, '')", (key, time)
        )
        game = StoredGame(key, name, time, replace(setup, rounds=()), taught)
        self.save_game(game)
        return game

    def save_game(self, game: StoredGame) -> None:
        row = [game.name, json.dumps(game_to_json(game.setup, 0)), game.taught]
        if self.journal is not None:
            self.journal.game = [*(self.journal.game[:1] or [self.game_row(game.id)]), row]
        query = "UPDATE games SET name = ?, setup = ?, taught = ?, extras = ? WHERE id = ?"
        self.db.execute(query, (*row, json.dumps(asdict(game.extras)), game.id))
        self.touch(game.id)

    def delete_game(self, key: str) -> None:
        self.db.execute("DELETE FROM games WHERE id = ?", (key,))
        self.touch(key)

    def rounds(self, game: str) -> list[StoredRound]:
        query = "SELECT id, draft, confirmed FROM rounds WHERE game = ? AND deleted IS NULL"
        return [_round(*row) for row in self.db.execute(f"{query} ORDER BY position", (game,))]

    def round_row(self, key: str) -> RoundRow | None:
        query = "SELECT draft, confirmed, deleted FROM rounds WHERE id = ?"
        row = self.db.execute(query, (key,)).fetchone()
        return (row[0], row[1], row[2] is not None) if row else None

    def round(self, game: str, key: str) -> StoredRound:
        query = (
            "SELECT id, draft, confirmed FROM rounds WHERE id = ? AND game = ? AND deleted IS NULL"
        )
        if (row := self.db.execute(query, (key, game)).fetchone()) is None:
            raise NotFoundError(note("no_such_round"))
        return _round(*row)

    def number_of(self, game: str, key: str) -> int:
        query = (
            "SELECT count(*) FROM rounds WHERE game = ? AND deleted IS NULL "
            "AND position <= (SELECT position FROM rounds WHERE id = ?)"
        )
        return int(self.db.execute(query, (game, key)).fetchone()[0])

    def _write_round(self, game: str, key: str, query: str, *values: object) -> None:
        before = self.round_row(key)
        self.db.execute(query, (*values, key))
        if self.journal is not None:
            self.journal.rounds.setdefault(key, [before, None])[1] = self.round_row(key)
        self.touch(game)

    def add_round(self, game: StoredGame, key: str | None = None) -> StoredRound:
        stored = StoredRound(key or new_id(), Draft([Seat() for _ in game.setup.players]), None)
        query = "INSERT OR REPLACE INTO rounds (game, draft, id) VALUES (?, ?, ?)"
        self._write_round(game.id, stored.id, query, game.id, stored.draft.dumps())
        return stored

    def game_of(self, round_id: str) -> str | None:
        query = "SELECT game FROM rounds WHERE id = ? AND deleted IS NULL"
        return next((game for (game,) in self.db.execute(query, (round_id,))), None)

    def move_round(self, key: str, game: str) -> None:
        """To the end of a game."""
        self.touch(self.game_of(key) or game)
        query = (
            "UPDATE rounds SET game = ?, position = 1 + (SELECT max(position) FROM rounds) "
            "WHERE id = ?"
        )
        self._write_round(game, key, query, game)

    def keep_a_round_open(self, game: StoredGame) -> None:
        """The next round exists before anyone asks, so that two phones cannot both start it."""
        query = "SELECT confirmed FROM rounds WHERE game = ? AND deleted IS NULL"
        last = self.db.execute(f"{query} ORDER BY position DESC LIMIT 1", (game.id,)).fetchone()
        if last is None or last[0]:
            self.add_round(game)

    def save_round(self, game: str, stored: StoredRound) -> None:
        """Photos that neither the draft nor the confirmed state names are dropped."""
        confirmed = stored.confirmed.dumps() if stored.confirmed else None
        query = "UPDATE rounds SET draft = ?, confirmed = ?, deleted = NULL WHERE id = ?"
        self._write_round(game, stored.id, query, stored.draft.dumps(), confirmed)
        kept = json.dumps(
            [*stored.draft.photos, *(stored.confirmed.photos if stored.confirmed else ())]
        )
        named = "SELECT value FROM json_each(:kept)"
        self.db.execute(
            f"UPDATE photos SET dropped = CASE WHEN id IN ({named}) "
            f"OR id IN (SELECT part_of FROM photos WHERE round = :round AND id IN ({named})) "
            "THEN NULL ELSE coalesce(dropped, :now) END WHERE round = :round",
            {"kept": kept, "round": stored.id, "now": self._removed_at()},
        )
        self.sweep()

    def delete_round(self, game: str, key: str) -> None:
        self._write_round(
            game, key, "UPDATE rounds SET deleted = ? WHERE id = ?", self._removed_at()
        )
        self.sweep()

    def _removed_at(self) -> float:
        return 0 if self.journal is None else time.time()

    def sweep(self) -> None:
        """Delete for good what no undo can ask for any more."""
        expired = (time.time() - UNDO_SECONDS,)
        self.db.execute("DELETE FROM rounds WHERE deleted < ?", expired)
        self.db.execute("DELETE FROM photos WHERE dropped < ?", expired)
        self.db.execute(
            "UPDATE changes SET undo = NULL WHERE undo IS NOT NULL AND time < ?", expired
        )

    def photos(self, keys: Iterable[str]) -> list[StoredPhoto]:
        query = "SELECT id, role, status, reading, coalesce(part_of, id) FROM photos WHERE id = ?"
        return [
            StoredPhoto(key, role, status, _reading(reading) if reading else None, image)
            for wanted in keys
            for key, role, status, reading, image in self.db.execute(query, (wanted,))
        ]

    def add_photo(self, key: str, round_id: str, role: Role, jpeg: bytes) -> None:
        self.db.execute(
            "INSERT INTO photos (id, round, role, status, digest) VALUES (?, ?, ?, 'waiting', ?)",
            (key, round_id, role, hashlib.sha256(jpeg).hexdigest()),
        )
        self._images.add(key, jpeg)

    def photo_like(self, jpeg: bytes, among: Iterable[str]) -> StoredPhoto | None:
        query, digest = "SELECT 1 FROM photos WHERE id = ? AND digest = ?", hashlib.sha256(jpeg)
        same = (
            key for key in among if self.db.execute(query, (key, digest.hexdigest())).fetchone()
        )
        return next(iter(self.photos(same)), None)

    def add_part(self, table: str, reading: Reading) -> str:
        self.db.execute(
            "INSERT INTO photos (id, round, role, status, reading, models, part_of) "
            "SELECT ?, round, role, status, ?, models, id FROM photos WHERE id = ?",
            (key := new_id(), json.dumps(reading.to_json()), table),
        )
        return key

    def set_reading(self, key: str, reading: Reading | None, models: str) -> None:
        status, text = ("read", json.dumps(reading.to_json())) if reading else ("failed", None)
        query = "UPDATE photos SET status = ?, reading = ?, models = ? WHERE id = ?"
        self.db.execute(query, (status, text, models, key))

    def read_again(self, key: str) -> None:
        self.db.execute("UPDATE photos SET status = 'waiting', reading = NULL WHERE id = ?", (key,))

    def image(self, key: str) -> bytes:
        jpeg = next((self._images.get(photo.image) for photo in self.photos([key])), None)
        if jpeg is None:
            raise NotFoundError("there is no such photo")
        return jpeg

    def image_ids(self, rounds: Iterable[str] | None = None) -> set[str]:
        """Of the photos that have a picture of their own."""
        query = "SELECT id FROM photos WHERE part_of IS NULL"
        if rounds is None:
            return {key for (key,) in self.db.execute(query)}
        return {
            key for each in rounds for (key,) in self.db.execute(f"{query} AND round = ?", (each,))
        }

    def waiting(self) -> list[tuple[str, str, str]]:
        """Each photo that is not read yet, its round and its game, oldest first."""
        query = (
            "SELECT photos.id, round, game FROM photos JOIN rounds ON round = rounds.id "
            "WHERE status = 'waiting' AND dropped IS NULL AND deleted IS NULL ORDER BY photos.rowid"
        )
        return self.db.execute(query).fetchall()
