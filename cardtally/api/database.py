"""The SQLite file: its schema, its version and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cardtally.errors import InputError
from cardtally.files.saving import make_folder

# A later format appends a script here. The file's user_version counts the scripts applied.
_MIGRATIONS = (
    """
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
    """,
)
VERSION = len(_MIGRATIONS)


class Database:
    """One connection, used by one thread at a time. A finished transaction is on the disk."""

    def __init__(self, home: Path) -> None:
        make_folder(home, 0o700)
        path = home / "games.sqlite"
        self._lock = threading.Lock()
        try:
            self._db = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            found = self._db.execute("PRAGMA user_version").fetchone()[0]
            if found > VERSION:
                raise InputError(
                    f"{path} has version {found}, from a newer cardtally; this one reads {VERSION}"
                )
            for pragma in (
                "auto_vacuum = FULL",
                "journal_mode = WAL",
                "synchronous = FULL",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                self._db.execute(f"PRAGMA {pragma}")
            for number, script in enumerate(_MIGRATIONS[found:], found + 1):
                self._db.executescript(
                    f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT"
                )
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path} cannot be opened ({error})") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def purge(self) -> None:
        """Leave no trace of deleted photos in the write-ahead log."""
        with self._lock:
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._db.close()
