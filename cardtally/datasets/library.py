"""The printings and pictures that scenes are composed from."""

from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from cardtally.arrays import Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_numbers import draw_number_deck, number_style, random_labels
from cardtally.datasets.drawn_standard import Borrowed, court_art, draw_standard_deck, typeface
from cardtally.datasets.faces import (
    Printing,
    is_photographed,
    load_printing,
    open_picture,
    pictures_in,
)
from cardtally.datasets.glyphs import system_fonts
from cardtally.datasets.patterns import card_back
from cardtally.datasets.reprints import reprint
from cardtally.datasets.scenery import NO_SCENERY, Scenery
from cardtally.errors import InputError
from cardtally.models.spec import KIND_LABELS, Kind

HELD_OUT_STYLES = range(10**6)
TRAINING_STYLES = range(10**6, 10**9)
HELD_OUT_ART = ("flip7", "napoletane")
"""Folders of `other-decks` that no network trains on, so that teaching can be measured on them."""
_DRAWN_SHARE = 0.7
_PHOTOGRAPHED_WEIGHT = 3
_RECENT_DECKS = 40
_PRINTINGS = {
    Kind.STANDARD: ("faces/standard/*", "photographed-faces/*", "more-faces/*"),
    Kind.SKYJO: ("faces/skyjo/*",),
    Kind.CABO: ("faces/cabo/*",),
    Kind.UNO: ("faces/uno/*", "other-decks/uno"),
    Kind.OTHER: ("other-decks/*",),
}


def _printings(folders: Sequence[Path], kind: Kind) -> list[Path]:
    found = (path for each in folders for at in _PRINTINGS[kind] for path in sorted(each.glob(at)))
    left_out = ("uno", *HELD_OUT_ART) if kind is Kind.OTHER else ()
    return [p for p in found if p.is_dir() and p.name not in left_out and p.name[0] != "."]


def _share(photos: Sequence[Pixels], held_out: bool) -> list[Pixels]:
    """A quarter is kept from training. Neighbours are alike, so they stay together in threes."""
    return [photo for place, photo in enumerate(photos) if (place // 3 % 4 == 0) == held_out]


class Library:
    """Art from data folders, laid out as docs/training.md says, and decks drawn on demand.

    With no folder, everything is drawn. Drawn decks take their seeds from `styles`, so that two
    libraries with separate ranges share no drawn deck.
    """

    def __init__(
        self,
        folders: Sequence[Path] = (),
        styles: range = TRAINING_STYLES,
        fonts: Sequence[str] | None = None,
        reuse: int = 1,
    ) -> None:
        """Painting a deck takes longer than composing with it, so one may serve `reuse` times."""
        for folder in folders:
            if not folder.is_dir():
                raise InputError(f"{folder} is not a folder")

        def pictures(*names: str, longest: int, mode: str = "RGB") -> list[Pixels]:
            paths = (p for folder in folders for name in names for p in pictures_in(folder / name))
            return [open_picture(path, longest, mode) for path in paths]

        self.fonts = fonts or system_fonts()
        self._styles, self._reuse = styles, reuse
        self._recent: dict[Kind, deque[Printing]] = defaultdict(lambda: deque(maxlen=_RECENT_DECKS))
        self.scenery = Scenery(
            pictures("backgrounds", "home/no-cards", longest=900),
            pictures("home/cloths", longest=640),
            pictures("cutouts", "more-things", longest=256, mode="RGBA"),
            _share(pictures("home/more-no-cards", longest=1200), styles is HELD_OUT_STYLES),
        )
        self._printed = {kind: _printings(folders, kind) for kind in _PRINTINGS}

    def _load(self, kind: Kind, folder: Path, seed: int) -> Printing:
        return load_printing(folder, kind, card_back(NO_SCENERY, Chance(seed % 8)), seed)

    @cached_property
    def _standard(self) -> list[Printing]:
        folders = enumerate(self._printed[Kind.STANDARD])
        return [self._load(Kind.STANDARD, folder, seed) for seed, folder in folders]

    @cached_property
    def _photographed(self) -> list[Printing]:
        decks = zip(self._printed[Kind.STANDARD], self._standard, strict=True)
        return [deck for folder, deck in decks if is_photographed(folder)]

    @cached_property
    def _borrowed(self) -> Borrowed:
        return Borrowed(court_art(self._standard), list(map(typeface, self._photographed)))

    def _new(self, kind: Kind, chance: Chance) -> Printing:
        seed, printed = chance.choice(self._styles), self._printed[kind]
        if kind is Kind.STANDARD:
            return draw_standard_deck(seed, self.fonts, self._borrowed, self.scenery)
        if printed and not (kind is Kind.OTHER and chance.hit(_DRAWN_SHARE)):
            return reprint(self._load(kind, printed[seed % len(printed)], seed), seed, self.fonts)
        style = number_style(seed, self.fonts, numbered=kind is not Kind.OTHER)
        labels = KIND_LABELS.get(kind) or random_labels(style)
        return draw_number_deck(style, labels, self.scenery)

    def printing(self, kind: Kind, chance: Chance) -> Printing:
        """Where there are no pictures of a kind's art, a drawn deck with its labels stands in."""
        if kind is Kind.STANDARD and self._standard and not chance.hit(_DRAWN_SHARE):
            return chance.choice(self._standard + self._photographed * _PHOTOGRAPHED_WEIGHT)
        recent = self._recent[kind]
        if len(recent) == _RECENT_DECKS and not chance.hit(1 / self._reuse):
            return chance.choice(recent)
        printing = self._new(kind, chance)
        if self._reuse > 1:
            recent.append(printing)
        return printing
