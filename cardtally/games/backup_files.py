"""Check and open the files of a backup: `backup.json`, and the store."""

import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, get_args, get_type_hints

from cardtally.errors import InputError
from cardtally.files.text import check_nesting, parse_json
from cardtally.games.database import FILE_NAME, Database
from cardtally.games.operations import Operation
from cardtally.games.records import Records
from cardtally.labels import LONGEST_NAME
from cardtally.notes import note
from cardtally.schemas.parsing import ID_PATTERN

VERSION = 2
_DAMAGE = (sqlite3.DatabaseError, AttributeError, LookupError, TypeError, ValueError)
_OWN_CAUSES = ("newer_store", "deck_full", "file_large")
"""Refusals that do not mean damage."""

_CHANGE = {"id": str, "time": int | float, "device": str, "target": str}
_OWN_ROUTES: dict[str, dict[str, Any]] = {
    "start": {"setup": dict, "expected": dict},
    "set_fields": {"fields": dict},
    "add_photo": {"round": str, "photo": str, "hand": str | int},
    "add_table_photo": {"round": str, "photo": str},
}
"""The operations that only the page knows, since each has a route of its own."""
_SHOWN_OF_A_GAME = {"id": str, "players": list, "rounds": list, "rules": dict, "score": dict}


def _needed_fields(kind: str) -> dict[str, Any]:
    for operation in get_args(Operation):
        if kind in get_args(get_type_hints(operation)["kind"]):
            return dict.fromkeys(operation.__required_keys__, object)
    return _OWN_ROUTES[kind]


def _check_fields(given: Any, types: dict[str, Any]) -> None:
    if not all(isinstance(given[name], kind) for name, kind in types.items()):
        raise ValueError("a field has another type")


def _check_waiting(change: Any) -> None:
    """The page keeps it before it sends it, so it must be one that the page can show."""
    _check_fields(change, _CHANGE)
    if not re.fullmatch(ID_PATTERN, change["id"]):
        raise ValueError("this is not an id")
    if "operations" not in change:  # version 1 kept HTTP requests
        return _check_fields(change, {"kind": str, "path": str})
    _check_fields(change, {"game": str, "operations": list})
    for operation in change["operations"]:
        _check_fields(operation, _needed_fields(operation["kind"]))
    if (first := change["operations"][0])["kind"] == "start":
        _check_fields(first["expected"], _SHOWN_OF_A_GAME)
    return None


def check_index(data: bytes) -> None:
    """Of `backup.json`."""
    try:
        index = parse_json(data.decode())
        if (version := index["version"]) <= VERSION:
            _check_fields(index, {"version": int, "waiting": list})
            for change in index["waiting"]:
                _check_waiting(change)
    except _DAMAGE:
        raise InputError(note("not_a_backup")) from None
    if not 1 <= version <= VERSION:
        raise InputError(note("newer_backup" if version > VERSION else "not_a_backup"))


def _check_nesting(path: Path) -> None:
    """Much of a store is JSON. A name is not, and is too short to do harm."""
    with closing(sqlite3.connect(path)) as db:
        query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
        for (table,) in db.execute(query).fetchall():
            if table == "images" or not table.isidentifier():
                continue
            for value in (each for row in db.execute(f'SELECT * FROM "{table}"') for each in row):
                if isinstance(value, bytes):
                    raise ValueError("only pictures are stored as bytes")
                if isinstance(value, str) and len(value) > 4 * LONGEST_NAME:
                    check_nesting(value)


@contextmanager
def opened_store(data: bytes) -> Iterator[Records]:
    """Brought up to today's version. Damage that shows while it is read refuses the backup."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / FILE_NAME).write_bytes(data)
        try:
            _check_nesting(path)
            with (
                closing(Database(Path(folder), journal="MEMORY")) as database,
                database.transaction() as records,
            ):
                yield records
        except _DAMAGE as error:
            if isinstance(error, InputError) and error.note and error.note.code in _OWN_CAUSES:
                raise InputError(error.note) from None
            raise InputError(note("not_a_backup")) from None
