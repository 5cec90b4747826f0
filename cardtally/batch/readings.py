"""The readings of a batch's photos, each as the deck that it turns out to show."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from cardtally import __version__
from cardtally.batch.cache import Cache, Job, Result
from cardtally.batch.workers import Pool, read_all
from cardtally.checking.rounds import check_camera
from cardtally.decks.archive import TaughtDeck, pack
from cardtally.decks.store import DeckStore
from cardtally.models.network import fingerprint
from cardtally.public import shared_networks
from cardtally.scoring.presets import PRESETS
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading

Progress = Callable[[int, int], AbstractContextManager[Callable[[], None]]]
"""Given the photos to read and those already read, yields what to call after each."""


def _is_read_well(reading: Reading | None) -> bool:
    """Unknown art can look like another deck of ours, but is not read well as that."""
    if reading is None or any(n.code in ("unfamiliar", "wrong_deck") for n in reading.own.warnings):
        return False
    return sum(card.confidence >= SURE for card in reading.cards) > len(reading.cards) / 2


class Readings:
    def __init__(
        self,
        cache: Cache,
        rules: Sequence[Rules],
        decks: DeckStore,
        taught: TaughtDeck | None,
        pool: Callable[[int], Pool],
        progress: Progress,
    ) -> None:
        """The first of `rules` is tried first. `pool` is told how many photos there are to read."""
        self._cache, self._rules, self._pool, self._progress = cache, rules, pool, progress
        self._store, self._taught, self.models = decks, taught, fingerprint()
        self._jobs: dict[tuple[str, bool | None], Job] = {}
        self._done: dict[tuple[Path, str, bool | None], bool | None] = {}
        """How each photo was read, by how it is wanted."""
        self._decks: dict[Path, tuple[str | None, bool | None]] = {}

    def _taught_as(self, deck: str) -> TaughtDeck | None:
        if self._taught and self._taught.deck == deck:
            return self._taught
        return self._store.resolve(deck, None)[1]

    def _fit(self, taught: TaughtDeck) -> bytes:
        """The store's, which is completed and kept there first if need be."""
        gallery = self._store.gallery(taught, shared_networks().embedder)
        gallery.prepare()
        return gallery.fit.to_bytes()

    def _job(self, deck: str, table: bool | None) -> Job:
        if (deck, table) not in self._jobs:
            taught = self._taught_as(deck)
            archive = pack(taught) if taught else None
            context = hashlib.sha256(repr((__version__, self.models, archive)).encode()).hexdigest()
            self._jobs[deck, table] = Job(deck, self.models, archive, table, context)
        return self._jobs[deck, table]

    def read(self, paths: Iterable[Path], deck: str, table: bool | None) -> None:
        if not (wanted := [p for p in dict.fromkeys(paths) if (p, deck, table) not in self._done]):
            return
        job = self._job(deck, table)
        new = [path for path in wanted if not self._cache.has(path, job)]
        with self._progress(len(new), len(wanted) - len(new)) as done:
            if new and (taught := self._taught_as(deck)):
                job = replace(job, fit=self._fit(taught))
            read_all(new, self._pool(len(new)), job, self._cache, done)
        for path in wanted:
            self._done[path, deck, table] = table
            if table is None:  # it then serves as whichever it turned out to be
                reading = self.get(path, deck, None).reading
                self._done.setdefault((path, deck, bool(reading and reading.hands)), None)

    def get(self, path: Path, deck: str, table: bool | None) -> Result:
        return self._cache.get(path, self._job(deck, self._done.get((path, deck, table), table)))

    def find_decks(self, paths: Sequence[Path], table: bool | None) -> None:
        """A photo that shows another deck than the first rules' is read again as that."""
        if paths:
            check_camera(self._rules[0])
        first = self._rules[0].deck.name
        found: dict[Path, str | None] = {}
        self.read(paths, first, table)
        for path in paths:
            reading = self.get(path, first, table).reading
            notes = reading.own.warnings if reading else ()
            other = next((str(n.values["deck"]) for n in notes if n.code == "wrong_deck"), None)
            known = reading and reading.cards and all(n.code != "unfamiliar" for n in notes)
            found[path] = other or (first if known else None)
        for deck in dict.fromkeys(filter(None, found.values())):
            own = [path for path in paths if found[path] == deck]
            self.read(own, deck, table)
            for path in own:
                if deck != first and not _is_read_well(self.get(path, deck, table).reading):
                    found[path] = None
        self._decks |= {path: (deck, table) for path, deck in found.items()}

    def deck_found(self, path: Path) -> str | None:
        return self._decks[path][0] if path in self._decks else None

    def as_found(self, path: Path) -> Reading | None:
        deck, table = self._decks[path]
        return self.get(path, deck or self._rules[0].deck.name, table).reading

    def rules_for(self, paths: Sequence[Path]) -> tuple[Rules, str | None]:
        """Those for the deck that most of the photos show, and a remark if they are a guess."""
        first = self._rules[0].deck.name
        votes = Counter(self.deck_found(path) or first for path in paths)
        deck = next((deck for deck, count in votes.items() if count > len(paths) / 2), first)
        if given := next((rules for rules in self._rules if rules.deck.name == deck), None):
            return given, None
        guess = next(preset for preset in PRESETS.values() if preset.deck.name == deck)
        return guess, (
            f"these are {deck} cards, so the game was scored as {guess.name}; "
            "name its rules in --rules or games.csv"
        )
