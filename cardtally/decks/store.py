"""The taught decks in a folder, one archive each."""

import logging
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cardtally.decks.archive import (
    MOST_BYTES,
    MOST_EXAMPLES,
    Example,
    TaughtDeck,
    deck_id,
    pack,
    unpack,
)
from cardtally.errors import ConflictError, InputError, NotFoundError, StorageError, within
from cardtally.files.saving import make_folder, remove_partial_files, write_atomically
from cardtally.files.text import read_bytes
from cardtally.labels import shown
from cardtally.notes import note

if TYPE_CHECKING:
    from cardtally.vision.imaging import Codec
    from cardtally.vision.taught.memory import Memory, Template

_MOST_PIXELS = 250_000
"""Of one example."""


@dataclass
class _Loaded:
    """Only the newest state of a deck is kept. Its templates outlive a change to it."""

    stamp: tuple[int, ...]
    taught: TaughtDeck
    templates: dict[Example, "Template"] = field(default_factory=dict)
    memory: "Memory | None" = None


def corrections_name(deck: str) -> str:
    """Where corrections go in a game that uses a built-in deck."""
    return f"{deck} corrections"


class DeckStore:
    def __init__(self, folder: Path, codec: "Codec", lock: AbstractContextManager[object]) -> None:
        """`lock` must keep out every other thread and process that writes to the folder."""
        self._folder, self._codec, self._lock = folder, codec, lock
        self._loaded: dict[Path, _Loaded] = {}

    def _path(self, name: str) -> Path:
        return self._folder / f"{deck_id(name)}.zip"

    def _at(self, path: Path) -> _Loaded | None:
        known = self._loaded.get(path)
        try:
            status = path.stat()
        except FileNotFoundError:
            self._loaded.pop(path, None)
            return None
        stamp = (status.st_mtime_ns, status.st_ino, status.st_size)
        if known is None or known.stamp != stamp:
            with within(path):
                # An earlier release could store a deck that its own limit then hid.
                taught = unpack(read_bytes(path, 2 * MOST_BYTES), 2 * MOST_BYTES)
            known = self._loaded[path] = _Loaded(stamp, taught, known.templates if known else {})
        return known

    def decks(self) -> list[TaughtDeck]:
        """A damaged file is reported and left alone; it does not hide the other decks."""
        loaded: list[_Loaded] = []
        for path in self._folder.glob("*.zip"):
            try:
                loaded += filter(None, [self._at(path)])
            except InputError as error:
                logging.getLogger(__name__).warning("%s", error)
        return sorted((each.taught for each in loaded), key=lambda taught: taught.name)

    def find(self, name: str) -> TaughtDeck | None:
        loaded = self._at(self._path(name))
        return loaded.taught if loaded else None

    def by_id(self, key: str) -> TaughtDeck:
        for taught in self.decks():
            if taught.id == key:
                return taught
        raise NotFoundError(note("no_such_deck"))

    def get(self, name: str, deck: str | None = None) -> TaughtDeck:
        taught = self.find(name)
        if taught is None:
            known = ", ".join(other.name for other in self.decks()) or "none"
            raise NotFoundError(
                f"there is no taught deck {shown(name)}; taught so far: {known}",
                note("no_such_deck"),
            )
        if deck not in (None, taught.deck):
            raise InputError(
                note("other_deck", name=taught.name, deck=taught.deck, wanted=str(deck))
            )
        return taught

    def memory(self, name: str, deck: str | None = None) -> "Memory":
        taught = self.get(name, deck)
        loaded = self._loaded[self._path(name)]
        if loaded.memory is None:
            loaded.memory = memory_of(taught, self._codec, loaded.templates)
            loaded.templates = dict(zip(taught.examples, loaded.memory.templates, strict=True))
        return loaded.memory

    @contextmanager
    def _writing(self) -> Iterator[None]:
        make_folder(self._folder.parent, 0o700)
        try:
            with self._lock:
                remove_partial_files(self._folder)
                yield
        except OSError as error:
            raise StorageError(
                f"{self._folder} cannot be written ({error.strerror})", note("storage_full")
            ) from None

    def _check(self, examples: Sequence[Example]) -> None:
        """Refuse a damaged picture now, not at the table."""
        for example in examples:
            with within(f"the example of {example.label}"):
                self._codec.decode(example.jpeg, _MOST_PIXELS).picture(1)

    def _save(self, taught: TaughtDeck) -> TaughtDeck:
        write_atomically(self._path(taught.name), [pack(taught)])
        return taught

    def add(self, name: str, deck: str, examples: Sequence[Example]) -> TaughtDeck:
        """An example with a known id replaces that one. The oldest corrections make room."""
        self._check(examples)
        with self._writing():
            taught = self.get(name, deck) if self.find(name) else TaughtDeck(name.strip(), deck)
            merged = list({each.id: each for each in (*taught.examples, *examples)}.values())
            surplus = max(0, len(merged) - MOST_EXAMPLES)
            spare = {each.id for each in [each for each in merged if each.corrected][:surplus]}
            return self._save(
                replace(taught, examples=tuple(e for e in merged if e.id not in spare))
            )

    def alter(self, name: str, change: Callable[[Example], Example | None]) -> None:
        """Put each example through `change`. A deck that is left with none is deleted."""
        if self.find(name) is None:
            return
        with self._writing():
            taught = self.get(name)
            kept = tuple(filter(None, map(change, taught.examples)))
            if not kept:
                self._path(name).unlink()
            elif kept != taught.examples:
                self._save(replace(taught, examples=kept))

    def forget(self, name: str, ids: Container[str]) -> None:
        self.alter(name, lambda example: None if example.id in ids else example)

    def bring_in(self, data: bytes, name: str | None = None) -> TaughtDeck:
        taught = unpack(data)
        taught = replace(taught, name=name or taught.name)
        self._check(taught.examples)
        with self._writing():
            if self.find(taught.name) not in (None, taught):
                raise ConflictError(note("deck_name_taken", name=taught.name))
            return self._save(taught)

    def merge(self, taught: TaughtDeck) -> None:
        """Examples that are here already keep their labels."""
        here = self.find(taught.name)
        if here and here.deck != taught.deck:
            return self.merge(replace(taught, name=f"{taught.name[:48]} ({taught.deck})"))
        known = {example.id for example in here.examples} if here else set()
        self.add(taught.name, taught.deck, [e for e in taught.examples if e.id not in known])
        return None

    def delete(self, name: str) -> None:
        """Also one whose file is damaged."""
        if not self._path(name).exists():
            self.get(name)
        with self._writing():
            self._path(name).unlink(missing_ok=True)


def memory_of(
    taught: TaughtDeck, codec: "Codec", known: dict[Example, "Template"] | None = None
) -> "Memory":
    from cardtally.vision.taught.memory import Memory, Template

    templates = [
        (known or {}).get(each)
        or Template(
            each.id, each.label, each.corrected, each.whole, partial(codec.decode, each.jpeg)
        )
        for each in taught.examples
    ]
    return Memory(templates, taught.wanted)
