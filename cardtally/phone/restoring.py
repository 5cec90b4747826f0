"""Merge a backup's games, rules and decks into those of this phone."""

from cardtally.decks.archive import MOST_BYTES, unpack
from cardtally.errors import InputError
from cardtally.games.backup_files import check_index, opened_store
from cardtally.games.database import FILE_NAME
from cardtally.games.merging import backups
from cardtally.games.merging.questions import Answers
from cardtally.games.state import Json
from cardtally.notes import note
from cardtally.phone.adapters import Js
from cardtally.phone.store import Store, photo_name


async def _member(backup: Js, name: str) -> bytes:
    if (data := await backup.bytes(name)) is None:
        raise InputError(note("not_a_backup"))
    return bytes(data.to_bytes())


async def _merge(store: Store, backup: Js, answers: Answers) -> Json:
    check_index(await _member(backup, "backup.json"))
    names = [name for name in backup.names if name.startswith("decks/")]
    decks = [unpack(await _member(backup, name), 2 * MOST_BYTES) for name in names]
    with opened_store(await _member(backup, FILE_NAME)) as source:
        return backups.restore(store.keeper, source, decks, answers)


async def restore(store: Store, backup: Js, answers: Answers) -> Json:
    """Returns what `backups.restore` does. The backup's waiting changes are left to the page."""
    written: set[str] = set()

    async def work() -> Json:
        report = await _merge(store, backup, answers)
        here, offered = await store.photo_names(), set(backup.names)
        with store.keeper.database.transaction() as records:
            lacking = {key for key in records.image_ids(freed=True) if photo_name(key) not in here}
            coming = {key for key in lacking if photo_name(key) in offered}
            records.mark_freed(coming | written, False)
            records.mark_freed(lacking - coming, True)
        for key in coming:  # one at a time, so that memory stays level
            await store.write_photos({photo_name(key): await _member(backup, photo_name(key))})
            written.add(key)
        return report

    try:
        return await store.change(work)
    except InputError:
        await store.write_photos(dict.fromkeys(map(photo_name, written)))
        raise
