"""The readings of a batch's photos, each as the deck that it turns out to show."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from cardtally import __version__
from cardtally.batch.cache import Cache, Job, Result
from cardtally.batch.workers import Pool, read_all
from cardtally.decks.archive import TaughtDeck, pack
from cardtally.labels import DECKS
from cardtally.models.network import fingerprint
from cardtally.scoring.presets import PRESETS
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading

Progress = Callable[[int, int], AbstractContextManager[Callable[[], None]]]
"""Given the photos to read and those already read, yields what to call after each."""


def _is_at_home(reading: Reading | None) -> bool:
    """Unknown art can look like another deck of ours, but is not read well as that."""
    if reading is None or any(n.code in ("unfamiliar", "wrong_deck") for n in reading.warnings):
        return False
    return sum(card.confidence >= SURE for card in reading.cards) > len(reading.cards) / 2


class Readings:
    def __init__(
        self,
        cache: Cache,
        rules: Sequence[Rules],
        taught: TaughtDeck | None,
        pool: Callable[[int], Pool],
        progress: Progress,
    ) -> None:
        """The first of `rules` is tried first. `pool` is told how many photos there are to read."""
        self._cache, self._rules, self._pool, self._progress = cache, rules, pool, progress
        self.models, archive = fingerprint(), pack(taught) if taught else None
        self._jobs = {}
        for deck in DECKS:
            own = archive if taught and taught.deck == deck else None
            context = hashlib.sha256(repr((__version__, self.models, own)).encode()).hexdigest()
            for table in (False, True):
                self._jobs[deck, table] = Job(deck, self.models, own, table, context)
        self._done: set[tuple[Path, str, bool]] = set()
        self._decks: dict[tuple[Path, bool], str | None] = {}

    def read(self, paths: Iterable[Path], deck: str, table: bool) -> None:
        job = self._jobs[deck, table]
        if not (wanted := [p for p in dict.fromkeys(paths) if (p, deck, table) not in self._done]):
            return
        new = [path for path in wanted if not self._cache.has(path, job)]
        with self._progress(len(new), len(wanted) - len(new)) as done:
            read_all(new, self._pool(len(new)), job, self._cache, done)
        self._done.update((path, deck, table) for path in wanted)

    def get(self, path: Path, deck: str, table: bool) -> Result:
        return self._cache.get(path, self._jobs[deck, table])

    def find_decks(self, paths: Sequence[Path], table: bool) -> None:
        """A photo that shows another deck than the first rules' is read again as that."""
        first = self._rules[0].deck
        self.read(paths, first, table)
        for path in paths:
            reading = self.get(path, first, table).reading
            notes = reading.warnings if reading else ()
            other = next((str(n.values["deck"]) for n in notes if n.code == "wrong_deck"), None)
            known = reading and reading.cards and all(n.code != "unfamiliar" for n in notes)
            self._decks[path, table] = other or (first if known else None)
        for deck in DECKS:
            own = [path for path in paths if self._decks[path, table] == deck]
            self.read(own, deck, table)
            for path in own if deck != first else ():
                if not _is_at_home(self.get(path, deck, table).reading):
                    self._decks[path, table] = None

    def deck_found(self, path: Path, table: bool) -> str | None:
        return self._decks.get((path, table))

    def as_found(self, path: Path, table: bool) -> Result:
        return self.get(path, self.deck_found(path, table) or self._rules[0].deck, table)

    def rules_for(self, paths: Sequence[Path], table: bool) -> tuple[Rules, str | None]:
        """Those for the deck that most of the photos show, and a remark if they are a guess."""
        votes = Counter(self.deck_found(path, table) or self._rules[0].deck for path in paths)
        deck = next(
            (deck for deck, count in votes.items() if count > len(paths) / 2), self._rules[0].deck
        )
        if given := next((rules for rules in self._rules if rules.deck == deck), None):
            return given, None
        guess = next(preset for preset in PRESETS.values() if preset.deck == deck)
        return guess, (
            f"these are {deck} cards, so the game was scored as {guess.name}; "
            "name its rules in --rules or games.csv"
        )
