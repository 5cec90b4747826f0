"""The SQLite file: its schema, its version and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from cardtally.errors import InputError, StorageError
from cardtally.files.saving import make_folder
from cardtally.games.records import Images, Records
from cardtally.notes import note

FILE_NAME = "games.sqlite"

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
    """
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
    """,
)
VERSION = len(_MIGRATIONS)


class Database:
    """One connection. A finished transaction is on the disk."""

    def __init__(
        self,
        home: Path,
        lock: AbstractContextManager[object] | None = None,
        images: Images | None = None,
        journal: str = "WAL",
    ) -> None:
        """Whoever uses it from several threads gives a `lock`."""
        make_folder(home, 0o700)
        path = home / FILE_NAME
        self._lock, self._images = lock or nullcontext(), images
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
                f"journal_mode = {journal}",
                "temp_store = MEMORY",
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
    def transaction(self) -> Iterator[Records]:
        try:
            with self._lock, self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield Records(self._db, self._images)
        except sqlite3.OperationalError as error:
            cause = f"the store cannot be written ({error}); nothing was changed"
            raise StorageError(cause, note("storage_full")) from None

    def purge(self) -> None:
        """Leave no trace of deleted photos in the write-ahead log."""
        with self._lock:
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._db.close()
