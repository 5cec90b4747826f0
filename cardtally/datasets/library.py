"""The decks and backgrounds that scenes are composed from."""

from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from cardtally.arrays import Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_numbers import draw_number_deck, number_style, reprint
from cardtally.datasets.drawn_standard import court_art, draw_standard_deck
from cardtally.datasets.faces import Deck, load_deck, open_picture, pictures_in
from cardtally.datasets.glyphs import system_fonts
from cardtally.datasets.patterns import card_back
from cardtally.errors import InputError
from cardtally.labels import DECKS
from cardtally.models.spec import DECK_KINDS, NUMBERS

HELD_OUT_STYLES = range(10**6)
TRAINING_STYLES = range(10**6, 10**9)
_DRAWN_SHARE = 0.7
_RECENT_DECKS = 40


class Library:
    """Art from data folders, and decks drawn on demand.

    A data folder may hold `faces/DECK/PRINTING/LABEL.jpg` and `backgrounds/*.jpg`. With no folder,
    everything is drawn. Drawn decks take their seeds from `styles`, so that two libraries with
    separate ranges share no drawn deck.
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
        self.fonts = fonts or system_fonts()
        self._styles, self._reuse = styles, reuse
        self._recent: dict[str, deque[Deck]] = defaultdict(lambda: deque(maxlen=_RECENT_DECKS))
        self.backgrounds = [
            open_picture(path, 900)
            for folder in folders
            for path in pictures_in(folder / "backgrounds")
        ]
        self.printed = {
            name: [
                load_deck(printing, kind, card_back((), Chance(printing.name)))
                for folder in folders
                for printing in sorted((folder / "faces" / name).glob("[!.]*"))
                if printing.is_dir()
            ]
            for name, kind in DECK_KINDS.items()
        }

    @cached_property
    def _courts(self) -> dict[str, list[Pixels]]:
        return court_art(self.printed["standard"])

    def deck(self, name: str, chance: Chance) -> Deck:
        """Some printing of `standard`, `skyjo` or `cabo`, or for `other` a drawn number deck."""
        printed = self.printed.get(name, [])
        if printed and name == "standard" and not chance.hit(_DRAWN_SHARE):
            return chance.choice(printed)
        recent = self._recent[name]
        if len(recent) == _RECENT_DECKS and not chance.hit(1 / self._reuse):
            return chance.choice(recent)
        seed = chance.choice(self._styles)
        if name == "standard":
            deck = draw_standard_deck(seed, self.fonts, self._courts, self.backgrounds)
        elif printed:
            deck = reprint(printed[seed % len(printed)], seed, self.fonts)
        else:
            labels = DECKS.get(name, NUMBERS)
            deck = draw_number_deck(number_style(seed, self.fonts), labels, self.backgrounds)
        if self._reuse > 1:
            recent.append(deck)
        return deck
