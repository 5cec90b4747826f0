"""The taught decks in a folder, one archive each."""

import itertools
import logging
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cardtally.deck import DECKS, Deck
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
from cardtally.labels import name_key, shown
from cardtally.notes import note

if TYPE_CHECKING:
    from cardtally.models.network import Network
    from cardtally.vision.imaging import Codec
    from cardtally.vision.taught.gallery import Gallery, Picture

_MOST_PIXELS = 250_000
"""Of one example."""


@dataclass
class _Loaded:
    """Only the newest state of a deck is kept. Its pictures outlive a change to it."""

    stamp: tuple[int, ...]
    taught: TaughtDeck
    pictures: dict[Example, "Picture"] = field(default_factory=dict)
    gallery: "Gallery | None" = None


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
            known = self._loaded[path] = _Loaded(stamp, taught, known.pictures if known else {})
        return known

    def decks(self) -> list[TaughtDeck]:
        """A damaged file is reported and left alone; it does not hide the other decks."""
        loaded: list[_Loaded] = []
        for path in self._folder.glob("*.zip"):
            try:
                loaded += filter(None, [self._at(path)])
            except InputError as error:
                logging.getLogger(__name__).warning("%s", error)
        return sorted(
            (each.taught for each in loaded if each.taught.examples), key=lambda taught: taught.name
        )

    def find(self, name: str) -> TaughtDeck | None:
        """The file of a deck that has lost its last example only remembers what was forgotten."""
        loaded = self._at(self._path(name))
        return loaded.taught if loaded and loaded.taught.examples else None

    def _forgotten(self, name: str) -> tuple[str, ...]:
        return loaded.taught.forgotten if (loaded := self._at(self._path(name))) else ()

    def by_id(self, key: str) -> TaughtDeck:
        for taught in self.decks():
            if taught.id == key:
                return taught
        raise NotFoundError(note("no_such_deck"))

    def get(self, name: str) -> TaughtDeck:
        taught = self.find(name)
        if taught is None:
            known = ", ".join(other.name for other in self.decks()) or "none"
            raise NotFoundError(
                f"there is no taught deck {shown(name)}; taught so far: {known}",
                note("no_such_deck"),
            )
        return taught

    def printing_of(self, deck: str | None, name: str) -> TaughtDeck:
        """Refuses one that was taught as another deck. None is a deck with its own labels."""
        if (taught := self.get(name)).deck != deck:
            facts = {"deck": taught.deck or taught.name, "wanted": deck or name}
            raise InputError(note("other_deck", name=taught.name, **facts))
        return taught

    def resolve(
        self, deck: str | None, taught: str | None
    ) -> tuple[Deck | None, TaughtDeck | None]:
        """`deck` names a built-in or a taught deck, and `taught` a printing of a built-in one."""
        if deck and (known := DECKS.get(name_key(deck))):
            return known, self.printing_of(known.name, taught) if taught else None
        if deck and not self.find(deck):
            names = ", ".join([*DECKS, *(each.name for each in self.decks() if not each.deck)])
            raise InputError(
                f"there is no deck {shown(deck)}; choose {names}", note("no_such_deck")
            )
        found = self.get(name) if (name := deck or taught) else None
        return found.as_deck if found else None, found

    def gallery(self, taught: TaughtDeck, embedder: "Network") -> "Gallery":
        loaded = self._loaded.get(self._path(taught.name))
        if loaded is None or loaded.taught is not taught:  # it has just been changed
            loaded = _Loaded((), taught, loaded.pictures if loaded else {})
        if loaded.gallery is None:
            loaded.gallery = gallery_of(taught, self._codec, embedder, loaded.pictures)
            loaded.pictures = dict(zip(taught.examples, loaded.gallery.pictures, strict=True))
        return loaded.gallery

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

    def add(self, name: str, deck: str | None, examples: Sequence[Example]) -> TaughtDeck:
        """An example with a known id replaces that one. The oldest corrections make room."""
        self._check(examples)
        with self._writing():
            taught = (
                self.printing_of(deck, name)
                if self.find(name)
                else TaughtDeck(name.strip(), deck, (), self._forgotten(name))
            )
            merged = list({each.id: each for each in (*taught.examples, *examples)}.values())
            surplus = max(0, len(merged) - MOST_EXAMPLES)
            spare = {each.id for each in [each for each in merged if each.corrected][:surplus]}
            return self._save(
                replace(taught, examples=tuple(e for e in merged if e.id not in spare))
            )

    def alter(self, name: str, change: Callable[[Example], Example | None]) -> None:
        """Put each example through `change`."""
        if not self._path(name).exists():
            return
        with self._writing():
            taught = self._at(self._path(name)).taught  # type: ignore[union-attr]
            kept = tuple(filter(None, map(change, taught.examples)))
            gone = sorted({e.id for e in taught.examples} - {e.id for e in kept})
            if kept != taught.examples:
                self._save(replace(taught, examples=kept, forgotten=(*taught.forgotten, *gone)))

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

    def merge(self, taught: TaughtDeck) -> str:
        """Add a backup's deck, and return the name that it has here.

        Examples that are here keep their labels. Another deck of the same name stays apart.
        """
        for number in itertools.count(1):
            name = taught.name if number == 1 else f"{taught.name[:52]} ({number})"
            if (here := self.find(name)) is None or _same_deck(here, taught):
                break
        known = {*self._forgotten(name), *(each.id for each in (here.examples if here else ()))}
        if new := [each for each in taught.examples if each.id not in known]:
            self.add(name, taught.deck, new)
        return here.name if here else name

    def delete(self, name: str) -> None:
        """Also one whose file is damaged."""
        if not self._path(name).exists():
            self.get(name)
        with self._writing():
            self._path(name).unlink(missing_ok=True)


def _same_deck(first: TaughtDeck, second: TaughtDeck) -> bool:
    """They share a taught picture, or one holds nothing but corrections."""
    own, other = ({e.jpeg for e in each.examples if not e.corrected} for each in (first, second))
    return first.deck == second.deck and (bool(own & other) or not (own and other))


def gallery_of(
    taught: TaughtDeck,
    codec: "Codec",
    embedder: "Network",
    known: dict[Example, "Picture"] | None = None,
) -> "Gallery":
    from cardtally.vision.taught.gallery import Gallery, Picture

    pictures = [
        (known or {}).get(each)
        or Picture(
            each.id, each.label, each.corrected, each.whole, partial(codec.decode, each.jpeg)
        )
        for each in taught.examples
    ]
    return Gallery(pictures, taught.as_deck, embedder)
