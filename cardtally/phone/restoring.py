"""Add a backup's games and decks to those of this phone. Nothing that is here is replaced."""

import sqlite3
import tempfile
from pathlib import Path

from cardtally.decks.archive import MOST_BYTES, unpack
from cardtally.errors import InputError
from cardtally.games.database import FILE_NAME, Database
from cardtally.games.merging import copy_games
from cardtally.notes import note
from cardtally.phone.adapters import Js
from cardtally.phone.store import Store, photo_name


async def _bytes(file: Js) -> bytes:
    return bytes((await file.arrayBuffer()).to_bytes())


async def restore(store: Store, files: dict[str, Js]) -> dict[str, int]:
    """`files` are those of the backup's archive. Returns how many games were added and skipped."""
    decks = [
        unpack(await _bytes(file), 2 * MOST_BYTES)
        for name, file in files.items()
        if name.startswith("decks/")
    ]
    with tempfile.TemporaryDirectory() as folder:
        if FILE_NAME in files:
            (Path(folder) / FILE_NAME).write_bytes(await _bytes(files[FILE_NAME]))
        backup = Database(Path(folder), journal="MEMORY")
        try:
            with backup.transaction() as source, store.keeper.database.transaction() as records:
                before, offered = records.image_ids(), len(source.revisions())
                added = copy_games(source, records)
                photos = {photo_name(key) for key in records.image_ids() - before} & files.keys()
        except (sqlite3.DatabaseError, LookupError, TypeError, ValueError):
            raise InputError(note("not_a_backup")) from None
        finally:
            backup.close()
    try:
        for taught in decks:
            store.library.store.merge(taught)
        for name in photos:
            await store.write({name: await _bytes(files[name])})
        await store.save()
    except InputError:
        store.discard()
        await store.write(dict.fromkeys(photos))
        raise
    return {"added": added, "skipped": offered - added, "decks": len(decks)}
