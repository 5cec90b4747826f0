"""Games and decks as files in memory, kept in step with the browser's storage.

The storage maps names to bytes: `decks/ID.zip`, `photos/ID.jpg`, and the SQLite file in blocks,
`games.sqlite#000000`, so that a tap writes only what it changed. Callers hold the tabs' lock.
"""

import secrets
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path

from pyodide.ffi import to_js

from cardtally.decks.library import DeckLibrary
from cardtally.decks.store import DeckStore
from cardtally.decks.teaching import Teacher
from cardtally.errors import StorageError
from cardtally.games.database import FILE_NAME, Database
from cardtally.games.keeper import Keeper
from cardtally.notes import note
from cardtally.phone.adapters import Js

_BLOCK = 65_536
_GENERATION = "generation"
"""Changes with every write, which tells another tab to load the files again."""


def photo_name(key: str) -> str:
    return f"photos/{key}.jpg"


class _Images:
    """Those that the request in hand has brought or fetched."""

    def __init__(self) -> None:
        self.at_hand: dict[str, bytes] = {}

    def add(self, key: str, jpeg: bytes) -> None:
        self.at_hand[key] = jpeg

    def get(self, key: str) -> bytes | None:
        return self.at_hand.get(key)


class Store:
    keeper: Keeper

    def __init__(self, storage: Js, teacher: Teacher, home: Path = Path("/home/cardtally")) -> None:
        self._storage, self._home, self._images = storage, home, _Images()
        (home / "decks").mkdir(parents=True)
        self.library = DeckLibrary(DeckStore(home / "decks", teacher.codec, nullcontext()), teacher)
        self._generation: bytes | None = None
        self._blocks: dict[str, bytes] = {}
        self._decks: dict[str, tuple[int, int]] = {}
        self._photos: set[str] = set()

    async def read(self, name: str) -> bytes | None:
        found = await self._storage.read(name)
        return None if found is None else bytes(found.to_bytes())

    async def write(self, files: Mapping[str, bytes | None]) -> None:
        """All or nothing. None deletes."""
        if not await self._storage.write(to_js(list(files.items()))):
            raise StorageError(note("storage_full"))

    async def _all(self, prefix: str) -> dict[str, bytes]:
        return {name: await self.read(name) or b"" for name in await self._storage.names(prefix)}

    def _deck_stamps(self) -> dict[str, tuple[int, int]]:
        found = {path.name: path.stat() for path in (self._home / "decks").glob("*.zip")}
        return {f"decks/{name}": (each.st_ino, each.st_mtime_ns) for name, each in found.items()}

    def _stored_photos(self) -> set[str]:
        with self.keeper.database.transaction() as records:
            return records.image_ids()

    async def load(self) -> None:
        self._images.at_hand.clear()
        if (generation := await self.read(_GENERATION) or b"") == self._generation:
            return
        if hasattr(self, "keeper"):
            self.keeper.database.close()
        for name in self._deck_stamps():
            (self._home / name).unlink()
        for name, data in (await self._all("decks/")).items():
            (self._home / name).write_bytes(data)
        self._blocks = await self._all(FILE_NAME)
        (self._home / FILE_NAME).write_bytes(b"".join(self._blocks.values()))
        database = Database(self._home, images=self._images, journal="MEMORY")
        self.keeper = Keeper(database, self.library)
        self._decks, self._photos = self._deck_stamps(), self._stored_photos()
        self._generation = generation

    def discard(self) -> None:
        """The next `load` goes back to what is stored."""
        self._generation = None

    async def fetch(self, photos: Iterable[str]) -> None:
        """The keeper cannot wait for the storage, so what it will ask for is fetched before."""
        for key in photos:
            if jpeg := await self.read(photo_name(key)):
                self._images.add(key, jpeg)

    async def save(self) -> None:
        """After a failure, the next `load` goes back."""
        data = (self._home / FILE_NAME).read_bytes()
        blocks = {
            f"{FILE_NAME}#{start // _BLOCK:06}": data[start : start + _BLOCK]
            for start in range(0, len(data), _BLOCK)
        }
        decks, photos = self._deck_stamps(), self._stored_photos()
        gone = [photo_name(key) for key in self._photos - photos]
        gone += (self._blocks.keys() - blocks.keys()) | (self._decks.keys() - decks.keys())
        new = {name: block for name, block in blocks.items() if block != self._blocks.get(name)}
        for name, _ in decks.items() - self._decks.items():
            new[name] = (self._home / name).read_bytes()
        for key in (photos - self._photos) & self._images.at_hand.keys():
            new[photo_name(key)] = self._images.at_hand[key]
        if not gone and not new:
            return
        self._generation, generation = None, secrets.token_bytes(8)
        files = dict.fromkeys(gone) | new | {_GENERATION: generation}
        try:
            await self.write(files)
        except StorageError:  # deleting must work on a full storage, so its photos go first
            await self.write({photo_name(key): None for key in self._photos - photos})
            await self.write(files)
        self._generation, self._blocks = generation, blocks
        self._decks, self._photos = decks, photos
