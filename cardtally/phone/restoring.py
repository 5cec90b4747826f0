"""Add a backup's games and decks to those of this phone. Nothing that is here is lost."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from cardtally.decks.archive import MOST_BYTES, unpack
from cardtally.errors import InputError
from cardtally.games.database import FILE_NAME, Database
from cardtally.games.merging import merge
from cardtally.notes import note
from cardtally.phone.adapters import Js
from cardtally.phone.store import Store, photo_name


async def _member(backup: Js, name: str) -> bytes:
    if (data := await backup.bytes(name)) is None:
        raise InputError(note("not_a_backup"))
    return bytes(data.to_bytes())


async def _merge(store: Store, backup: Js, keep_both: bool) -> dict[str, int]:
    decks = {}
    for name in (each for each in backup.names if each.startswith("decks/")):
        taught = unpack(await _member(backup, name), 2 * MOST_BYTES)
        decks[taught.name] = store.library.store.merge(taught)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / FILE_NAME).write_bytes(await _member(backup, FILE_NAME))
        try:
            with (
                closing(Database(Path(folder), journal="MEMORY")) as theirs,
                theirs.transaction() as source,
                store.keeper.database.transaction() as records,
            ):
                return {**merge(source, records, decks, keep_both), "decks": len(decks)}
        except (sqlite3.DatabaseError, InputError, LookupError, TypeError, ValueError) as error:
            newer = getattr(error, "note", None) == note("newer_store")
            raise InputError(note("newer_store" if newer else "not_a_backup")) from None


async def restore(store: Store, backup: Js, keep_both: bool) -> dict[str, int]:
    """Returns how many games were added, extended, skipped and differing, and how many decks."""
    written: set[str] = set()

    async def work() -> dict[str, int]:
        counts = await _merge(store, backup, keep_both)
        here, offered = await store.photo_names(), set(backup.names)
        with store.keeper.database.transaction() as records:
            lacking = {key for key in records.image_ids(freed=True) if photo_name(key) not in here}
            coming = {key for key in lacking if photo_name(key) in offered}
            records.mark_freed(coming | written, False)
            records.mark_freed(lacking - coming, True)
        for key in coming:  # one at a time, so that memory stays level
            await store.write_photos({photo_name(key): await _member(backup, photo_name(key))})
            written.add(key)
        return counts

    try:
        return await store.change(work)
    except InputError:
        await store.write_photos(dict.fromkeys(map(photo_name, written)))
        raise
