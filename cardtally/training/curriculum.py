"""Which scenes the networks learn from, and how often."""

import math
from dataclasses import dataclass, replace

from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Deck, with_back, with_margin
from cardtally.datasets.layouts import LAYOUTS, Place
from cardtally.datasets.library import Library
from cardtally.datasets.patterns import card_back
from cardtally.datasets.scenes import Scene, View, compose
from cardtally.labels import BACK, JOKER
from cardtally.training.real_photos import RealPhotos, seen_anew

DECK_SHARES = {
    "locator": {"standard": 62.0, "skyjo": 8, "cabo": 11, "other": 19},
    "reader": {"standard": 72.0, "skyjo": 7, "cabo": 10, "other": 11},
    "judge": {"standard": 68.0, "skyjo": 9, "cabo": 12, "other": 11},
}
"""Finding a card of unknown art takes more learning than telling that it is unknown."""
_LAYOUTS: dict[str, dict[str, float]] = {
    "standard": {
        "single": 0.6,
        "row": 2.2,
        "scatter": 2.5,
        "fan": 2.6,
        "melds": 3,
        "columns": 1.5,
        "crossed": 0.8,
        "pair": 1.2,
        "stairs": 0.8,
        "splay": 1.4,
        "ribbon": 0.7,
        "piles": 0.3,
    },
    "skyjo": {"single": 0.3, "grid": 6, "scatter": 1.5, "pair": 0.5, "piles": 0.8},
    "cabo": {"single": 0.5, "row": 6, "scatter": 1.5, "fan": 0.4, "pair": 0.7, "piles": 0.9},
    "other": {"single": 0.7, "row": 5, "scatter": 3, "grid": 1, "fan": 0.3, "pair": 0.8},
}
_REAL_SHARE = 0.09
_JOKER_SHARE = 0.03


@dataclass(frozen=True)
class Curriculum:
    library: Library
    real: RealPhotos
    shares: dict[str, float]
    chance: Chance

    def _deal(self) -> tuple[Deck, list[Place]]:
        chance = self.chance
        name = chance.among(self.shares)
        deck = self.library.deck(name, chance)
        if name == "standard" and deck.index_at[1] < 0.11 and chance.hit(0.3):
            deck = with_margin(deck, chance)
        layout = chance.among(_LAYOUTS[name])
        places = LAYOUTS[layout](deck, chance)
        if JOKER in deck.labels:
            places = [replace(p, label=JOKER) if chance.hit(_JOKER_SHARE) else p for p in places]
        hidden = 0.35 * chance.hit(0.12) or float(chance.hit(0.5 if layout == "pair" else 0.02))
        places = [replace(p, label=BACK) if chance.hit(hidden) else p for p in places]
        if (
            hidden and name == "standard" and chance.hit(0.6)
        ):  # printed decks have few backs between them
            deck = with_back(deck, card_back(self.library.backgrounds, chance))
        return deck, places

    def scene(self, view: View) -> Scene:
        if self.real.scenes and self.chance.hit(_REAL_SHARE):
            return seen_anew(self.chance.choice(self.real.scenes), view, self.chance)
        return compose(*self._deal(), view, self.library.backgrounds, self.chance)

    def whole_hand(self, card_width: float, tilt: float, harshness: float) -> Scene:
        """In a frame large enough that the cards are about this many pixels wide."""
        if self.real.scenes and self.chance.hit(_REAL_SHARE / 2):
            return self.chance.choice(self.real.scenes)
        deck, places = self._deal()
        reach = max(math.hypot(a.x - b.x, a.y - b.y) for a in places for b in places) + 1.8
        side = min(int(reach * card_width * 1.3), 2000)
        view = View((side, side * 4 // 5), tilt=tilt, harshness=harshness)
        return compose(deck, places, view, self.library.backgrounds, self.chance)
