"""The taught decks under CARDTALLY_HOME."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from cardtally.errors import ConflictError, InputError, NotFoundError, within
from cardtally.files.saving import write_atomically
from cardtally.files.text import read_bytes
from cardtally.labels import shown
from cardtally.taught.archive import (
    MOST_BYTES,
    MOST_EXAMPLES,
    Example,
    TaughtDeck,
    deck_id,
    pack,
    unpack,
)


@lru_cache(maxsize=32)
def _load(path: Path, stamp: tuple[int, int]) -> TaughtDeck:
    with within(path):
        return unpack(read_bytes(path, MOST_BYTES))


def corrections_name(deck: str) -> str:
    """Where corrections go in a game that uses a built-in deck."""
    return f"{deck} corrections"


class Shelf:
    def __init__(self, home: Path) -> None:
        self._folder = home / "decks"
        self._lock = threading.Lock()

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.zip"

    def _at(self, path: Path) -> TaughtDeck | None:
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        return _load(path, (status.st_mtime_ns, status.st_ino))

    def decks(self) -> list[TaughtDeck]:
        """A damaged file is reported and left alone; it does not hide the other decks."""
        decks: list[TaughtDeck] = []
        for path in self._folder.glob("*.zip"):
            try:
                decks += filter(None, [self._at(path)])
            except InputError as error:
                logging.getLogger(__name__).warning("%s", error)
        return sorted(decks, key=lambda taught: taught.name)

    def find(self, name: str) -> TaughtDeck | None:
        return self._at(self._path(deck_id(name)))

    def by_id(self, key: str) -> TaughtDeck:
        for taught in self.decks():
            if taught.id == key:
                return taught
        raise NotFoundError("there is no such taught deck")

    def get(self, name: str, deck: str | None = None) -> TaughtDeck:
        taught = self.find(name)
        if taught is None:
            known = ", ".join(other.name for other in self.decks()) or "none"
            raise NotFoundError(f"there is no taught deck {shown(name)}; taught so far: {known}")
        if deck not in (None, taught.deck):
            raise InputError(f"{taught.name} was taught as a {taught.deck} deck, not as {deck}")
        return taught

    def _save(self, taught: TaughtDeck) -> TaughtDeck:
        write_atomically(self._path(taught.id), [pack(taught)])
        return taught

    def add(self, name: str, deck: str, examples: Sequence[Example]) -> TaughtDeck:
        """An example with a known id replaces that one. The oldest corrections make room."""
        with self._lock:
            taught = self.get(name, deck) if self.find(name) else TaughtDeck(name.strip(), deck)
            merged = list(
                {example.id: example for example in (*taught.examples, *examples)}.values()
            )
            spare = [example for example in merged if example.corrected][
                : max(0, len(merged) - MOST_EXAMPLES)
            ]
            return self._save(replace(taught, examples=tuple(e for e in merged if e not in spare)))

    def forget(self, name: str, unwanted: Callable[[Example], bool]) -> None:
        with self._lock:
            if (taught := self.find(name)) is None:
                return
            kept = tuple(example for example in taught.examples if not unwanted(example))
            if len(kept) < len(taught.examples):
                self._save(replace(taught, examples=kept))

    def bring_in(self, data: bytes, name: str | None = None) -> TaughtDeck:
        taught = unpack(data)
        taught = replace(taught, name=name or taught.name)
        taught.check()
        with self._lock:
            if self.find(taught.name) not in (None, taught):
                raise ConflictError(
                    f"another deck is called {taught.name}; delete it or give a new name"
                )
            return self._save(taught)

    def delete(self, name: str) -> None:
        with self._lock:
            self._path(self.get(name).id).unlink()
