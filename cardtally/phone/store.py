"""Games and decks as files in memory, kept in step with the browser's storage.

The storage maps names to bytes: `decks/ID.zip`, `photos/ID.jpg`, and the SQLite file in blocks,
`games.sqlite#000000`, so that a tap writes only what it changed. Several workers and tabs share it
without a lock: a write is refused if another came first, and its work is then done again.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from pyodide.ffi import to_js

from cardtally.decks.library import DeckLibrary
from cardtally.decks.store import DeckStore
from cardtally.decks.teaching import Teacher
from cardtally.errors import StorageError
from cardtally.games.database import FILE_NAME, Database
from cardtally.games.keeper import Keeper
from cardtally.notes import note
from cardtally.phone.adapters import Js

Result = TypeVar("Result")
_BLOCK = 65_536


def photo_name(key: str) -> str:
    return f"photos/{key}.jpg"


class _OvertakenError(Exception):
    """Somebody else has written since the files were loaded."""


def _checked(outcome: Js) -> Js:
    """`js/storage.js` gives a failure as a string."""
    if outcome == "overtaken":
        raise _OvertakenError
    if isinstance(outcome, str):
        raise StorageError(note(outcome))
    return outcome


class _Images:
    """Those that the request in hand has brought or fetched."""

    def __init__(self) -> None:
        self.new: dict[str, bytes] = {}
        self.fetched: dict[str, bytes] = {}

    def add(self, key: str, jpeg: bytes) -> None:
        self.new[key] = jpeg

    def get(self, key: str) -> bytes | None:
        return self.new.get(key) or self.fetched.get(key)


class Store:
    def __init__(self, storage: Js, teacher: Teacher, home: Path = Path("/home/cardtally")) -> None:
        self._storage, self._home, self._images = storage, home, _Images()
        (home / "decks").mkdir(parents=True)
        self.library = DeckLibrary(DeckStore(home / "decks", teacher.codec, nullcontext()), teacher)
        self._keeper: Keeper | None = None
        self._stored: dict[str, bytes] = {}
        """The decks and blocks as the storage has them."""
        self._photos: set[str] = set()

    @property
    def keeper(self) -> Keeper:
        assert self._keeper is not None
        return self._keeper

    def _decks(self) -> dict[str, bytes]:
        return {f"decks/{p.name}": p.read_bytes() for p in (self._home / "decks").glob("*.zip")}

    def _photo_ids(self) -> set[str]:
        with self.keeper.database.transaction() as records:
            return records.image_ids()

    async def load(self) -> None:
        self._images.new.clear()
        self._images.fetched.clear()
        if (files := _checked(await self._storage.changes())) is not None:
            self._stored = {
                name: self._stored[name] if data is None else data.to_bytes()
                for name, data in files
            }
        elif self._keeper:
            return
        keeper, self._keeper, decks = self._keeper, None, self._decks()
        names = await self.photo_names()
        if keeper:
            keeper.database.close()
        for name in decks.keys() - self._stored.keys():
            (self._home / name).unlink()
        with (self._home / FILE_NAME).open("wb") as database:
            for name, data in sorted(self._stored.items()):
                if name.startswith(FILE_NAME):
                    database.write(data)
                elif data != decks.get(name):
                    (self._home / name).write_bytes(data)
        if keeper:  # it remembers the scores of games that have not changed
            keeper.database.open()
        self._keeper = keeper or Keeper(
            Database(self._home, images=self._images, journal="MEMORY"), self.library
        )
        # Pictures can be deleted where the database has no room to record it.
        if gone := {key for key in self._photo_ids() if photo_name(key) not in names}:
            with self.keeper.database.transaction() as records:
                records.mark_freed(gone, True)
        self._photos = self._photo_ids()

    async def fetch(self, photos: Iterable[str]) -> None:
        """The keeper cannot wait for the storage, so what it will ask for is fetched before."""
        for key in photos:
            if (jpeg := _checked(await self._storage.read(photo_name(key)))) is not None:
                self._images.fetched[key] = jpeg.to_bytes()

    async def photo_names(self) -> set[str]:
        return set(_checked(await self._storage.names("photos/")))

    async def write_photos(self, files: Mapping[str, bytes | None]) -> None:
        """None deletes."""
        _checked(await self._storage.write(to_js(list(files.items())), False))

    async def _save(self) -> None:
        data, files, photos = (
            (self._home / FILE_NAME).read_bytes(),
            self._decks(),
            self._photo_ids(),
        )
        for start in range(0, len(data), _BLOCK):
            files[f"{FILE_NAME}#{start // _BLOCK:06}"] = data[start : start + _BLOCK]
        deleted = dict.fromkeys(map(photo_name, self._photos - photos))
        changes: dict[str, bytes | None] = dict.fromkeys(self._stored.keys() - files.keys())
        changes |= {name: now for name, now in files.items() if now != self._stored.get(name)}
        changes |= {photo_name(key): self._images.new[key] for key in photos & {*self._images.new}}
        if not changes:
            return
        written = to_js(list((deleted | changes).items()))
        if (outcome := await self._storage.write(written, True)) == "storage_full" and deleted:
            await self.write_photos(deleted)  # deleting must work on a full storage
            outcome = await self._storage.write(written, True)
        _checked(outcome)
        self._stored, self._photos = files, photos

    async def free(self, work: Callable[[], Awaitable[Result]]) -> Result:
        """For `work` that only frees pictures. It needs no room, since the database is not written:
        `load` sees which of them are gone.
        """
        await self.load()
        try:
            result = await work()
            freed = self._photos - self._photo_ids()
            await self.write_photos(dict.fromkeys(map(photo_name, freed)))
            await self._storage.write(to_js([]), True)  # tells the other workers, if there is room
        finally:
            self.keeper.database.close()
            self._keeper = None
        return result

    async def change(self, work: Callable[[], Awaitable[Result]]) -> Result:
        """All that `work` does to games and decks is stored, or none of it."""
        while True:
            await self.load()
            try:
                result = await work()
                await self._save()
            except Exception as error:
                self.keeper.database.close()
                self._keeper = None  # the next load goes back to what is stored
                if not isinstance(error, _OvertakenError):
                    raise
            else:
                return result
