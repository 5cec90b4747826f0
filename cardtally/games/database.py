"""The SQLite file: its version and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from cardtally.errors import InputError, StorageError
from cardtally.files.saving import make_folder
from cardtally.games.migrations import MIGRATIONS
from cardtally.games.recording import begin_histories, record_changes
from cardtally.games.records import Images, Records
from cardtally.notes import note

FILE_NAME = "games.sqlite"

VERSION = len(MIGRATIONS)
_TABLES_OF_GAMES = ("games", "rounds", "photos", "changes", "revision", "rule_sets", "histories")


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
        self._path, self._journal = home / FILE_NAME, journal
        self._lock, self._images = lock or nullcontext(), images
        self.open()

    def open(self) -> None:
        """Also after `close`, when the file has been replaced."""
        path, journal = self._path, self._journal
        try:
            self._db = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            found = self._db.execute("PRAGMA user_version").fetchone()[0]
            if found > VERSION:
                raise InputError(
                    f"{path} has version {found}, from a newer cardtally; this one reads {VERSION}",
                    note("newer_store"),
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
            for number, (script, rewrite) in enumerate(MIGRATIONS[found:], found + 1):
                with self._db:
                    self._db.executescript(f"BEGIN IMMEDIATE; {script}")
                    if rewrite:
                        rewrite(self._db)
                    self._db.execute(f"PRAGMA user_version = {number}")
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                begin_histories(Records(self._db, self._images))
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from None

    def _damaged(self, error: sqlite3.Error) -> InputError:
        return StorageError(f"{self._path} cannot be opened ({error})", note("store_damaged"))

    def check(self) -> None:
        """Read the tables that games are in, so that damage shows now and not in a game."""
        with self.transaction() as records:
            for table in _TABLES_OF_GAMES:
                (verdict,) = records.db.execute(f"PRAGMA quick_check({table})").fetchone()
                if verdict != "ok":
                    raise sqlite3.DatabaseError("it is damaged")

    @contextmanager
    def transaction(self) -> Iterator[Records]:
        try:
            with self._lock, self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield (records := Records(self._db, self._images))
                for key in sorted(records.touched):
                    record_changes(records, key)
        except sqlite3.OperationalError as error:
            cause = f"the store cannot be written ({error}); nothing was changed"
            raise StorageError(cause, note("storage_full")) from None
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from None

    def purge(self) -> None:
        """Leave no trace of deleted photos in the write-ahead log."""
        with self._lock:
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._db.close()
