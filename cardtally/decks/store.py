"""The taught decks in a folder, one archive each."""

import hashlib
import itertools
import logging
import os
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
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
    fit_in,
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
    from cardtally.vision.taught.fit import Fit
    from cardtally.vision.taught.gallery import Gallery

_MOST_PIXELS = 250_000
"""Of one example."""
_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"


@dataclass
class _Loaded:
    """Only the newest state of a deck is kept. What was fitted outlives a change to it."""

    stamp: tuple[int, ...]
    taught: TaughtDeck
    saved_fit: bytes = b""
    fit: "Fit | None" = None
    gallery: "Gallery | None" = None


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ino, status.st_size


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
        stamp = _stamp(status)
        if known is None or known.stamp != stamp:
            with within(path):
                # An earlier release could store a deck that its own limit then hid.
                data = read_bytes(path, 2 * MOST_BYTES)
                taught = unpack(data, 2 * MOST_BYTES)
            fit = known.fit if known else None
            known = self._loaded[path] = _Loaded(stamp, taught, fit_in(data), fit)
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
        from cardtally.vision.taught.fit import Fit

        path = self._path(taught.name)
        loaded = self._loaded.get(path) or _Loaded((), taught)
        if loaded.taught is not taught:  # it has just been changed
            loaded = replace(loaded, stamp=(), taught=taught, gallery=None)
        if loaded.gallery is None or loaded.gallery.fit.embedder is not embedder:
            fit = Fit.from_bytes(embedder, loaded.saved_fit)
            if loaded.fit and loaded.fit.embedder is embedder:
                fit.adopt(loaded.fit)
            keep = partial(self._keep_fit, path, loaded)
            loaded.fit = fit
            loaded.gallery = gallery_of(taught, self._codec, embedder, fit, keep)
        return loaded.gallery

    def _keep_fit(self, path: Path, loaded: _Loaded, fit: "Fit") -> None:
        """It is only a cache, so a deck that has changed meanwhile or a full disk is no error."""
        with suppress(InputError), self._writing():
            if self._at(path) is loaded:
                loaded.saved_fit = fit.to_bytes()
                write_atomically(path, [pack(loaded.taught, loaded.saved_fit)])
                loaded.stamp = _stamp(path.stat())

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
                # Decoders fill in what is missing from a picture that was cut short.
                scan = example.jpeg.rpartition(_JPEG_SCAN)[2]
                if example.jpeg.startswith(_JPEG_START) and _JPEG_END not in scan:
                    raise InputError(note("photo_damaged"))

    def _save(self, taught: TaughtDeck) -> TaughtDeck:
        """The fit stays, since most of it still holds."""
        known = self._loaded.get(path := self._path(taught.name))
        fit = known.saved_fit if known and taught.examples else b""
        write_atomically(path, [pack(taught, fit)])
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
        """Put each example through `change`. A deck that loses a card is whole no more."""
        if not self._path(name).exists():
            return
        with self._writing():
            taught = self._at(self._path(name)).taught  # type: ignore[union-attr]
            kept = tuple(filter(None, map(change, taught.examples)))
            gone = sorted({e.id for e in taught.examples} - {e.id for e in kept})
            if kept != taught.examples:
                lost = {e.label for e in taught.examples} - {e.label for e in kept}
                whole = taught.called_whole and not (gone and lost)
                forgotten = (*taught.forgotten, *gone)
                self._save(replace(taught, examples=kept, forgotten=forgotten, called_whole=whole))

    def call_whole(self, name: str, whole: bool) -> TaughtDeck:
        with self._writing():
            return self._save(replace(self.get(name), called_whole=whole))

    def forget(self, name: str, ids: Container[str]) -> None:
        self.alter(name, lambda example: None if example.id in ids else example)

    def bring_in(self, data: bytes, name: str | None = None) -> TaughtDeck:
        taught = unpack(data)
        taught = replace(taught, name=name or taught.name)
        if not taught.examples or len({e.id for e in taught.examples}) < len(taught.examples):
            raise InputError(note("not_a_deck"))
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
            if here is None and taught.called_whole:
                self.call_whole(name, True)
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
    fit: "Fit | None" = None,
    keep: Callable[["Fit"], None] | None = None,
) -> "Gallery":
    from cardtally.vision.taught.choice import Picture
    from cardtally.vision.taught.fit import Fit
    from cardtally.vision.taught.gallery import Gallery

    pictures = [
        Picture(
            each.id,
            hashlib.sha256(each.jpeg).hexdigest()[:16],
            each.label,
            each.corrected,
            each.whole,
            each.checked,
            partial(codec.decode, each.jpeg),
        )
        for each in taught.examples
    ]
    return Gallery(pictures, taught.as_deck, taught.lacks, fit or Fit(embedder), keep)
