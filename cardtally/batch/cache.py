"""Readings of earlier runs, so that a run resumes and reads only what changed."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cardtally.errors import StorageError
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


@dataclass(frozen=True)
class Job:
    """What a worker needs besides a photo. It shares no files with the caller."""

    deck: str
    models: str
    taught: bytes | None
    table: bool | None
    """None tells a table from a hand by the photo."""
    context: str
    """Stands for all that a reading depends on besides its photo, its deck and `table`."""
    fit: bytes = b""
    """What was fitted to `taught`, so that no worker has to fit it again."""


def _key(path: Path, job: Job) -> bytes:
    kind = {False: b"", True: b"\0", None: b"\0\0"}[job.table]
    return b"\0".join((os.fsencode(path), job.deck.encode(), kind))


def stamp(path: Path, job: Job) -> str:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ""
    state = (job.context, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(repr(state).encode()).hexdigest()


class Cache:
    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        self._path = folder / CACHE_NAME
        self._failures: dict[bytes, str] = {}
        """Kept for this run only: the next one tries again."""
        with self._writing():
            try:
                self._open()
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                self._db.close()
                for suffix in ("", "-wal", "-shm"):
                    self._path.with_name(CACHE_NAME + suffix).unlink(missing_ok=True)
                self._open()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise StorageError(f"{self._path} cannot be written ({error})") from None

    def _open(self) -> None:
        self._db = sqlite3.connect(self._path, timeout=30, isolation_level=None)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS readings (path BLOB PRIMARY KEY, stamp, reading, picture)"
        )
        if self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it is damaged")

    def close(self) -> None:
        self._db.close()

    def _stored(self, path: Path, job: Job) -> Result | None:
        query = "SELECT CAST(reading AS BLOB), picture FROM readings WHERE path = ? AND stamp = ?"
        with self._writing():
            row = self._db.execute(query, (_key(path, job), stamp(path, job))).fetchone()
        try:
            return Result(Reading.from_json(json.loads(row[0])), row[1]) if row else None
        except ValueError:  # damage within a row, which SQLite does not notice
            return None

    def has(self, path: Path, job: Job) -> bool:
        return self._stored(path, job) is not None

    def put(self, path: Path, job: Job, as_read: str, result: Result) -> None:
        """`as_read` is the photo's stamp from before it was read."""
        if result.reading is None:
            self._failures[_key(path, job)] = result.error
            return
        row = (_key(path, job), as_read, json.dumps(result.reading.to_json()), result.picture)
        with self._writing():
            self._db.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", row)

    def get(self, path: Path, job: Job) -> Result:
        if _key(path, job) in self._failures:
            return Result(error=self._failures[_key(path, job)])
        changed = Result(error="the file changed while it was being read; run the batch again")
        return self._stored(path, job) or changed
