"""Readings of earlier runs, so that a run resumes and reads only what changed."""

import hashlib
import json
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from cardtally.errors import InputError
from cardtally.files.saving import make_folder
from cardtally.vision.reading import Reading

CACHE_NAME = ".readings-1.sqlite"
"""The number is the format's version. A cache of another version is simply not used."""


@dataclass(frozen=True)
class Result:
    """A reading and a small annotated picture, or why there is none."""

    reading: Reading | None = None
    picture: bytes = b""
    error: str = ""


class Cache:
    def __init__(self, folder: Path, context: str) -> None:
        """`context` stands for all that a reading depends on besides its photo."""
        make_folder(folder)
        self._context = context
        self.failures: dict[Path, str] = {}
        """Kept for this run only: the next one tries again."""
        try:
            self._db = self._open(folder / CACHE_NAME)
        except sqlite3.OperationalError as error:
            raise InputError(f"{folder / CACHE_NAME} cannot be written ({error})") from None
        except sqlite3.DatabaseError:
            (folder / CACHE_NAME).unlink()
            self._db = self._open(folder / CACHE_NAME)

    @staticmethod
    def _open(path: Path) -> sqlite3.Connection:
        db = sqlite3.connect(path, timeout=30, isolation_level=None)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(
            "CREATE TABLE IF NOT EXISTS readings (path BLOB PRIMARY KEY, stamp, reading, picture)"
        )
        return db

    def close(self) -> None:
        self._db.close()

    def stamp(self, path: Path) -> str:
        try:
            status = path.stat()
        except (OSError, ValueError):
            return ""
        state = (self._context, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return hashlib.sha256(repr(state).encode()).hexdigest()

    def has(self, path: Path) -> bool:
        query = "SELECT 1 FROM readings WHERE path = ? AND stamp = ?"
        return self._db.execute(query, (os.fsencode(path), self.stamp(path))).fetchone() is not None

    def put(self, path: Path, stamp: str, result: Result) -> None:
        if result.reading is None:
            self.failures[path] = result.error
            return
        row = (os.fsencode(path), stamp, json.dumps(result.reading.to_json()), result.picture)
        self._db.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", row)

    def get(self, path: Path) -> Result:
        if path in self.failures:
            return Result(error=self.failures[path])
        query = "SELECT reading, picture FROM readings WHERE path = ? AND stamp = ?"
        row = self._db.execute(query, (os.fsencode(path), self.stamp(path))).fetchone()
        if row is None:
            return Result(error="the file changed while it was being read; run the batch again")
        return Result(Reading.from_json(json.loads(row[0])), row[1])
