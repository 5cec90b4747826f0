"""The queries for games, rounds and photos, within one transaction."""

import hashlib
import json
import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Protocol

from cardtally.errors import ConflictError, InputError, NotFoundError
from cardtally.games import ids
from cardtally.games.histories import Histories
from cardtally.games.ids import derived_id as derived_id
from cardtally.games.ids import new_id as new_id
from cardtally.games.inverse import Inverse
from cardtally.games.saved_rules import SavedSets
from cardtally.games.state import Draft, Extras, StoredGame, StoredPhoto, StoredRound
from cardtally.labels import shown
from cardtally.notes import note
from cardtally.schemas.parsing import ID_PATTERN
from cardtally.scoring.gamefile import game_to_json, parse_setup
from cardtally.scoring.games import Game
from cardtally.scoring.hands import Role
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import Reading

UNDO_SECONDS = 600
"""For so long a change can be undone, and what it removed is kept."""


class Images(Protocol):
    """Where the photos' files are. One whose row is gone may be deleted."""

    def add(self, key: str, jpeg: bytes) -> None: ...

    def get(self, key: str) -> bytes | None: ...


@dataclass(frozen=True)
class _ImageTable:
    db: sqlite3.Connection

    def add(self, key: str, jpeg: bytes) -> None:
        self.db.execute("INSERT OR REPLACE INTO images VALUES (?, ?)", (key, jpeg))

    def get(self, key: str) -> bytes | None:
        row = self.db.execute("SELECT jpeg FROM images WHERE photo = ?", (key,)).fetchone()
        return bytes(row[0]) if row else None


def check_id(key: object) -> str:
    if not (isinstance(key, str) and re.fullmatch(ID_PATTERN, key)):
        raise InputError(f"an id is 8 to 64 letters, digits, - and _, not {shown(key)}")
    return key


def stored_time(time: datetime | None) -> str:
    return (time or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds")


@lru_cache(maxsize=64)
def _setup(text: str) -> Game:
    return parse_setup(json.loads(text))


@lru_cache(maxsize=64)
def _reading(text: str) -> Reading:
    return Reading.from_json(json.loads(text))


def _round(key: str, draft: str, confirmed: str | None, deleted: float | None) -> StoredRound:
    counted = Draft.from_json(json.loads(confirmed)) if confirmed else None
    return StoredRound(key, Draft.from_json(json.loads(draft)), counted, deleted is not None)


class Records:
    def __init__(self, db: sqlite3.Connection, images: Images | None = None) -> None:
        self.db, self._images = db, images or _ImageTable(db)
        self.histories, self.saved_rules = Histories(db), SavedSets(db)
        self.undoable = False
        """If the change in hand can be undone, it removes nothing for good."""
        self.touched: set[str] = set()
        """The games that this transaction has changed."""

    def revision(self) -> int:
        """Grows with every change to any game."""
        return int(self.db.execute("SELECT number FROM revision").fetchone()[0])

    def touch(self, game: str) -> None:
        self.touched.add(game)
        self.db.execute("UPDATE revision SET number = number + 1")
        self.db.execute("UPDATE games SET revision = ? WHERE id = ?", (self.revision(), game))

    def revision_of(self, game: str) -> int:
        return int(
            self.db.execute("SELECT revision FROM games WHERE id = ?", (game,)).fetchone()[0]
        )

    def revisions(self) -> dict[str, int]:
        """Of each game, the newest first."""
        return dict(
            self.db.execute("SELECT id, revision FROM games ORDER BY created DESC, rowid DESC")
        )

    def has_game(self, key: str) -> bool:
        return self.db.execute("SELECT 1 FROM games WHERE id = ?", (key,)).fetchone() is not None

    def game(self, key: str) -> StoredGame:
        query = "SELECT name, created, setup, taught, extras, player_ids FROM games WHERE id = ?"
        if (row := self.db.execute(query, (key,)).fetchone()) is None:
            raise NotFoundError(note("no_such_game"))
        name, created, text, taught, extras, players = row
        setup = _setup(text)
        known = tuple(players.split()) or ids.first_player_ids(setup.players)
        return StoredGame(key, name, created, setup, taught, Extras(**json.loads(extras)), known)

    def add_game(
        self,
        key: str,
        setup: Game,
        taught: str | None,
        name: str = "",
        created: datetime | None = None,
    ) -> StoredGame:
        time = stored_time(created)
        self.db.execute(
            "INSERT INTO games (id, name, created, setup) VALUES (?, '', ?, '')", (key, time)
        )
        game = StoredGame(key, name, time, replace(setup, rounds=()), taught)
        game.player_ids = ids.first_player_ids(setup.players)
        self.save_game(game)
        return game

    def save_game(self, game: StoredGame) -> None:
        row = [game.name, json.dumps(game_to_json(game.setup, 0)), game.taught]
        row += [json.dumps(asdict(game.extras)), " ".join(game.player_ids), game.id]
        columns = "name = ?, setup = ?, taught = ?, extras = ?, player_ids = ?"
        self.db.execute(f"UPDATE games SET {columns} WHERE id = ?", row)
        self.touch(game.id)

    def delete_game(self, key: str) -> None:
        self.db.execute("DELETE FROM games WHERE id = ?", (key,))
        self.touch(key)

    def games_after(self, key: str) -> list[str]:
        """Those that were started from a game by playing again."""
        query = "SELECT id FROM games WHERE json_extract(extras, '$.after') = ? ORDER BY rowid"
        return [each for (each,) in self.db.execute(query, (key,))]

    @staticmethod
    def seat_players(game: StoredGame, stored: StoredRound) -> StoredRound:
        """A player who joins sits out the rounds that were confirmed by then."""
        for state in filter(None, (stored.draft, stored.confirmed)):
            state.seat_players(len(game.setup.players), absent=stored.confirmed is not None)
        return stored

    def _rounds(self, game: StoredGame, condition: str, *values: object) -> list[StoredRound]:
        query = f"SELECT id, draft, confirmed, deleted FROM rounds WHERE game = ? AND {condition}"
        return [
            self.seat_players(game, _round(*row))
            for row in self.db.execute(query, (game.id, *values))
        ]

    def rounds(self, game: StoredGame) -> list[StoredRound]:
        return self._rounds(game, "deleted IS NULL ORDER BY position")

    def has_round(self, key: str) -> bool:
        return self.db.execute("SELECT 1 FROM rounds WHERE id = ?", (key,)).fetchone() is not None

    def round(self, game: StoredGame, key: str, deleted_too: bool = False) -> StoredRound:
        for stored in self._rounds(game, "id = ? AND (? OR deleted IS NULL)", key, deleted_too):
            return stored
        raise NotFoundError(note("no_such_round"))

    def number_of(self, game: str, key: str) -> int:
        query = (
            "SELECT count(*) FROM rounds WHERE game = ? AND deleted IS NULL "
            "AND position <= (SELECT position FROM rounds WHERE id = ?)"
        )
        return int(self.db.execute(query, (game, key)).fetchone()[0])

    def add_round(self, game: StoredGame, key: str | None = None) -> StoredRound:
        stored = self.seat_players(game, StoredRound(key or new_id(), Draft(), None))
        query = "INSERT OR REPLACE INTO rounds (game, draft, id) VALUES (?, ?, ?)"
        self.db.execute(query, (game.id, stored.draft.dumps(), stored.id))
        self.touch(game.id)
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
        self.db.execute(query, (game, key))
        self.touch(game)

    def order_rounds(self, game: str, wanted: Sequence[str]) -> None:
        """Those that are not named come last."""
        query = "SELECT id FROM rounds WHERE game = ? AND deleted IS NULL ORDER BY position"
        now = [key for (key,) in self.db.execute(query, (game,))]
        order = [key for key in wanted if key in now] + [key for key in now if key not in wanted]
        in_place = 0
        for key in now:
            if key == order[in_place]:
                in_place += 1
        for key in order[in_place:]:
            self.move_round(key, game)

    def keep_a_round_open(self, game: StoredGame) -> None:
        """The next round exists before anyone asks, so that two phones cannot both start it."""
        query = "SELECT confirmed FROM rounds WHERE game = ? AND deleted IS NULL"
        last = self.db.execute(f"{query} ORDER BY position DESC LIMIT 1", (game.id,)).fetchone()
        if last is None or last[0]:
            self.add_round(game)

    def save_round(self, game: str, stored: StoredRound) -> None:
        """Photos that neither the draft nor the confirmed state names are dropped."""
        confirmed = stored.confirmed.dumps() if stored.confirmed else None
        deleted = self._removed_at() if stored.deleted else None
        query = "UPDATE rounds SET draft = ?, confirmed = ?, deleted = ? WHERE id = ?"
        self.db.execute(query, (stored.draft.dumps(), confirmed, deleted, stored.id))
        self.touch(game)
        kept = json.dumps(stored.photos)
        named = "SELECT value FROM json_each(:kept)"
        self.db.execute(
            f"UPDATE photos SET dropped = CASE WHEN id IN ({named}) "
            f"OR id IN (SELECT part_of FROM photos WHERE round = :round AND id IN ({named})) "
            "THEN NULL ELSE coalesce(dropped, :now) END WHERE round = :round",
            {"kept": kept, "round": stored.id, "now": self._removed_at()},
        )
        self.sweep()

    def _removed_at(self) -> float:
        return time.time() if self.undoable else 0

    def knows(self, change: str | None) -> bool:
        return bool(self.db.execute("SELECT 1 FROM changes WHERE id = ?", (change,)).fetchone())

    def remember(self, change: str, game: str, inverse: Inverse) -> None:
        row = (change, game, time.time(), json.dumps(inverse))
        self.db.execute("INSERT INTO changes VALUES (?, ?, ?, ?)", row)

    def take_inverse(self, game: str, change: str) -> Inverse:
        query = "SELECT undo FROM changes WHERE id = ? AND game = ? AND undo IS NOT NULL"
        if (row := self.db.execute(query, (change, game)).fetchone()) is None:
            raise ConflictError(note("cannot_undo"))
        self.db.execute("UPDATE changes SET undo = NULL WHERE id = ?", (change,))
        return dict(json.loads(row[0]))

    def rule_sets(self) -> list[Rules]:
        return [saved.rules for saved in self.saved_rules.all() if saved.rules]

    def sweep(self) -> None:
        """Delete for good what no undo can ask for any more."""
        expired = (time.time() - UNDO_SECONDS,)
        self.db.execute("DELETE FROM rounds WHERE deleted < ?", expired)
        self.db.execute("DELETE FROM photos WHERE dropped < ?", expired)
        self.db.execute(
            "UPDATE changes SET undo = NULL WHERE undo IS NOT NULL AND time < ?", expired
        )

    def photos(self, keys: Iterable[str]) -> list[StoredPhoto]:
        columns = "id, role, status, reading, coalesce(part_of, id), freed"
        query = f"SELECT {columns} FROM photos WHERE id = ?"
        return [
            StoredPhoto(key, role, status, reading and _reading(reading), image, bool(freed))
            for wanted in keys
            for key, role, status, reading, image, freed in self.db.execute(query, (wanted,))
        ]

    def add_photo(
        self, key: str, round_id: str, role: Role, jpeg: bytes, frames: Sequence[str] = ()
    ) -> None:
        self.db.execute(
            "INSERT INTO photos (id, round, role, status, digest, frames) "
            "VALUES (?, ?, ?, 'waiting', ?, ?)",
            (key, round_id, role, hashlib.sha256(jpeg).hexdigest(), json.dumps(list(frames))),
        )
        self._images.add(key, jpeg)

    def copy_photos(self, source: "Records", stored: StoredRound) -> None:
        """Those of a round that another store has, without their pictures."""
        columns = "id, role, status, reading, models, digest, part_of, frames, freed"
        named = "SELECT value FROM json_each(:keys)"
        rows = source.db.execute(
            f"SELECT {columns} FROM photos WHERE id IN ({named}) "
            f"OR id IN (SELECT part_of FROM photos WHERE id IN ({named})) ORDER BY rowid",
            {"keys": json.dumps(stored.photos)},
        )
        self.db.executemany(
            f"INSERT INTO photos ({columns}, round) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET round = excluded.round, dropped = NULL, "
            "status = iif(excluded.reading IS NULL, status, excluded.status), "
            "reading = coalesce(excluded.reading, reading)",
            [(*row, stored.id) for row in rows],
        )

    def frames(self, key: str) -> list[str] | None:
        (text,) = self.db.execute("SELECT frames FROM photos WHERE id = ?", (key,)).fetchone()
        return None if text is None else list(json.loads(text))

    def earlier_round_with(self, image: str, game: str, round_id: str) -> int | None:
        """The number of an earlier round of the game that has the very same picture."""
        query = (
            "SELECT rounds.id FROM photos JOIN rounds ON round = rounds.id "
            "WHERE digest = (SELECT digest FROM photos WHERE id = ?) AND game = ? "
            "AND position < (SELECT position FROM rounds WHERE id = ?) "
            "AND dropped IS NULL AND deleted IS NULL"
        )
        found = self.db.execute(query, (image, game, round_id)).fetchone()
        return self.number_of(game, found[0]) if found else None

    def photo_like(self, jpeg: bytes, among: Iterable[str]) -> StoredPhoto | None:
        query, digest = "SELECT 1 FROM photos WHERE id = ? AND digest = ?", hashlib.sha256(jpeg)
        same = (
            key for key in among if self.db.execute(query, (key, digest.hexdigest())).fetchone()
        )
        return next(iter(self.photos(same)), None)

    def add_part(self, table: str, reading: Reading) -> str:
        self.db.execute(
            "INSERT INTO photos (id, round, role, status, reading, models, part_of, freed) "
            "SELECT ?, round, role, status, ?, models, id, freed FROM photos WHERE id = ?",
            (key := new_id(), json.dumps(reading.to_json()), table),
        )
        return key

    def set_reading(
        self, key: str, reading: Reading | None, models: str, jpeg: bytes | None = None
    ) -> None:
        status, text = ("read", json.dumps(reading.to_json())) if reading else ("failed", None)
        query = "UPDATE photos SET status = ?, reading = ?, models = ?, frames = NULL WHERE id = ?"
        self.db.execute(query, (status, text, models, key))
        if jpeg:
            self._images.add(key, jpeg)

    def read_again(self, key: str) -> None:
        query = "UPDATE photos SET status = 'waiting', reading = NULL WHERE id = ? AND NOT freed"
        self.db.execute(query, (key,))
        self.db.execute("UPDATE revision SET number = number + 1")

    def free_images(self, rounds: Iterable[str]) -> int:
        """Their readings stay."""
        return self.mark_freed(self.image_ids(rounds), True)

    def mark_freed(self, images: Iterable[str], freed: bool) -> int:
        keys = [(key,) for key in images]
        query = "UPDATE photos SET freed = ? WHERE coalesce(part_of, id) = ?"
        self.db.executemany(query, ((freed, key) for (key,) in keys))
        if freed:
            self.db.executemany("DELETE FROM images WHERE photo = ?", keys)
        return len(keys)

    def image(self, key: str) -> bytes:
        jpeg = next((self._images.get(photo.image) for photo in self.photos([key])), None)
        if jpeg is None:
            raise NotFoundError("there is no such photo")
        return jpeg

    def image_ids(self, rounds: Iterable[str] | None = None, freed: bool = False) -> set[str]:
        """Of the photos that have a picture of their own; with `freed`, also of those that had."""
        query = "SELECT id FROM photos WHERE part_of IS NULL" + ("" if freed else " AND NOT freed")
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
