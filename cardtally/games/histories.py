"""The queries for games' histories, by which a copy finds its game here."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime

from cardtally.games.ids import derived_id
from cardtally.games.state import StoredGame
from cardtally.games.versions import History


@dataclass(frozen=True)
class Identity:
    """Two games may have one id, since a caller or a batch may choose it."""

    id: str
    created: str
    rules: str

    @classmethod
    def of(cls, game: StoredGame) -> "Identity":
        time = datetime.fromisoformat(game.created).astimezone(UTC)
        return cls(game.id, time.isoformat(timespec="seconds"), game.setup.rules.name)

    def other_id(self, key: str) -> str:
        """For where `key` belongs to another game."""
        return derived_id(key, self.created, self.rules)


class Histories:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, key: str) -> History | None:
        row = self._db.execute("SELECT history FROM histories WHERE id = ?", (key,)).fetchone()
        return History(**json.loads(row[0])) if row else None

    def put(self, game: Identity, history: History) -> None:
        row = (game.id, game.created, game.rules, json.dumps(vars(history)))
        self._db.execute("INSERT OR REPLACE INTO histories VALUES (?, ?, ?, ?)", row)

    def update(self, key: str, history: History) -> None:
        query = "UPDATE histories SET history = ? WHERE id = ?"
        self._db.execute(query, (json.dumps(vars(history)), key))

    def own_id(self, game: Identity) -> str:
        """The id that a game has here, or had, or would get."""
        query = "SELECT id FROM histories WHERE created = ? AND rules = ?"
        for (own,) in self._db.execute(query, (game.created, game.rules)).fetchall():
            if game.id in (own, game.other_id(own)) or own == game.other_id(game.id):
                return str(own)
        return game.other_id(game.id) if self.get(game.id) else game.id

    def deleted(self) -> list[tuple[Identity, History]]:
        query = "SELECT * FROM histories WHERE id NOT IN (SELECT id FROM games)"
        return [
            (Identity(key, created, rules), History(**json.loads(history)))
            for key, created, rules, history in self._db.execute(query)
        ]

    def lacking(self) -> list[str]:
        """The games that have none yet."""
        query = "SELECT id FROM games WHERE id NOT IN (SELECT id FROM histories)"
        return [key for (key,) in self._db.execute(query)]
