"""Which scenes the networks learn from, and how often."""

import math
from dataclasses import dataclass, replace

from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Deck, with_margin
from cardtally.datasets.layouts import LAYOUTS, Place
from cardtally.datasets.library import Library
from cardtally.datasets.scenes import Scene, View, compose
from cardtally.models.training.real_photos import RealPhotos, seen_anew

DECK_SHARES = {
    "locator": {"standard": 62.0, "skyjo": 6, "cabo": 10, "other": 22},
    "reader": {"standard": 73.0, "skyjo": 7, "cabo": 9, "other": 11},
    "judge": {"standard": 68.0, "skyjo": 9, "cabo": 11, "other": 12},
}
"""Finding a card of unknown art takes more learning than telling that it is unknown."""
_LAYOUTS: dict[str, dict[str, float]] = {
    "standard": {
        "single": 1,
        "row": 3,
        "scatter": 3.5,
        "fan": 3,
        "melds": 2,
        "columns": 2,
        "crossed": 0.7,
    },
    "skyjo": {"single": 0.5, "grid": 6, "scatter": 2},
    "cabo": {"single": 0.7, "row": 6, "scatter": 2, "fan": 0.4},
    "other": {"single": 0.7, "row": 5, "scatter": 3, "grid": 1, "fan": 0.3},
}


_REAL_SHARE = 0.12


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
        places = LAYOUTS[chance.among(_LAYOUTS[name])](deck, chance)
        if chance.hit(0.14):
            places = [replace(p, label="BACK") if chance.hit(0.35) else p for p in places]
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
