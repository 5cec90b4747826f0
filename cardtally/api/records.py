"""Games, rounds and photos as they are stored, and the queries for them."""

import json
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from cardtally.api.schemas import HandContent, Role
from cardtally.errors import NotFoundError
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import Game
from cardtally.vision.reading import Reading


class Seat(BaseModel):
    version: int = 0
    content: HandContent = HandContent()
    photos: list[str] = []


class Draft(BaseModel):
    seats: list[Seat]
    caller: int | None = None
    called: bool = False
    dead_pile_gone: bool = False

    def essence(self) -> str:
        """All that bears on the score."""
        return self.model_dump_json(exclude={"seats": {"__all__": {"version"}}})


@dataclass(frozen=True)
class StoredPhoto:
    id: str
    role: Role
    status: Literal["waiting", "read", "failed"]
    reading: Reading | None


@dataclass
class StoredRound:
    id: str
    draft: Draft
    confirmed: Draft | None

    @property
    def edited(self) -> bool:
        return self.confirmed is not None and self.confirmed.essence() != self.draft.essence()


@dataclass
class StoredGame:
    id: str
    name: str
    created: str
    setup: Game
    """Without rounds."""
    taught: str | None
    rounds: list[StoredRound]

    def round(self, key: str) -> StoredRound:
        for stored in self.rounds:
            if stored.id == key:
                return stored
        raise NotFoundError("there is no such round; it may have been deleted")


def new_id() -> str:
    return secrets.token_hex(8)


class Records:
    """The queries, within one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def game_ids(self) -> list[str]:
        return [key for (key,) in self._db.execute("SELECT id FROM games ORDER BY rowid DESC")]

    def game(self, key: str) -> StoredGame:
        row = self._db.execute(
            "SELECT name, created, setup, taught FROM games WHERE id = ?", (key,)
        ).fetchone()
        if row is None:
            raise NotFoundError("there is no such game; it may have been deleted")
        name, created, setup, taught = row
        rows = self._db.execute(
            "SELECT id, draft, confirmed FROM rounds WHERE game = ? ORDER BY position", (key,)
        )
        rounds = [
            StoredRound(
                own,
                Draft.model_validate_json(draft),
                Draft.model_validate_json(confirmed) if confirmed else None,
            )
            for own, draft, confirmed in rows
        ]
        return StoredGame(key, name, created, parse_game(json.loads(setup)), taught, rounds)

    def add_game(self, key: str, setup: Game, taught: str | None, name: str = "") -> StoredGame:
        created = datetime.now(UTC).isoformat(timespec="seconds")
        self._db.execute("INSERT INTO games VALUES (?, ?, ?, '', NULL)", (key, name, created))
        game = StoredGame(key, name, created, replace(setup, rounds=()), taught, [])
        self.save_game(game)
        return game

    def save_game(self, game: StoredGame) -> None:
        setup = json.dumps(game_to_json(game.setup, 0))
        self._db.execute(
            "UPDATE games SET setup = ?, taught = ? WHERE id = ?", (setup, game.taught, game.id)
        )

    def delete_game(self, key: str) -> None:
        self._db.execute("DELETE FROM games WHERE id = ?", (key,))

    def add_round(self, game: StoredGame) -> StoredRound:
        stored = StoredRound(new_id(), Draft(seats=[Seat() for _ in game.setup.players]), None)
        row = (stored.id, game.id, stored.draft.model_dump_json())
        self._db.execute("INSERT INTO rounds (id, game, draft) VALUES (?, ?, ?)", row)
        game.rounds.append(stored)
        return stored

    def keep_a_round_open(self, game: StoredGame) -> None:
        """The next round exists before anyone asks, so that two phones cannot both start it."""
        if not game.rounds or game.rounds[-1].confirmed:
            self.add_round(game)

    def save_round(self, stored: StoredRound) -> None:
        """Photos that neither the draft nor the confirmed state names are deleted."""
        confirmed = stored.confirmed.model_dump_json() if stored.confirmed else None
        row = (stored.draft.model_dump_json(), confirmed, stored.id)
        self._db.execute("UPDATE rounds SET draft = ?, confirmed = ? WHERE id = ?", row)
        kept = [
            key
            for state in filter(None, (stored.draft, stored.confirmed))
            for seat in state.seats
            for key in seat.photos
        ]
        query = "DELETE FROM photos WHERE round = ? AND id NOT IN (SELECT value FROM json_each(?))"
        self._db.execute(query, (stored.id, json.dumps(kept)))

    def delete_round(self, game: StoredGame, stored: StoredRound) -> None:
        self._db.execute("DELETE FROM rounds WHERE id = ?", (stored.id,))
        game.rounds.remove(stored)

    def photos(self, keys: Iterable[str]) -> list[StoredPhoto]:
        query = "SELECT id, role, status, reading FROM photos WHERE id = ?"
        return [
            StoredPhoto(
                key, role, status, Reading.from_json(json.loads(reading)) if reading else None
            )
            for wanted in keys
            for key, role, status, reading in self._db.execute(query, (wanted,))
        ]

    def add_photo(self, key: str, stored: StoredRound, role: Role, jpeg: bytes) -> None:
        self._db.execute(
            "INSERT INTO photos VALUES (?, ?, ?, 'waiting', NULL, NULL)", (key, stored.id, role)
        )
        self._db.execute("INSERT INTO images VALUES (?, ?)", (key, jpeg))

    def set_reading(self, key: str, reading: Reading | None, models: str) -> None:
        row = (
            "read" if reading else "failed",
            json.dumps(reading.to_json()) if reading else None,
            models,
            key,
        )
        self._db.execute(
            "UPDATE photos SET status = ?, reading = ?, models = ? "
            "WHERE id = ? AND status = 'waiting'",
            row,
        )

    def image(self, key: str) -> bytes:
        row = self._db.execute("SELECT jpeg FROM images WHERE photo = ?", (key,)).fetchone()
        if row is None:
            raise NotFoundError("there is no such photo")
        return bytes(row[0])

    def waiting(self) -> list[tuple[str, str]]:
        """Each photo that is not read yet and its game, oldest first."""
        query = (
            "SELECT photos.id, game FROM photos JOIN rounds ON round = rounds.id "
            "WHERE status = 'waiting' ORDER BY photos.rowid"
        )
        return self._db.execute(query).fetchall()
