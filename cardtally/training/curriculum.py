"""Which scenes the networks learn from, and how often."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardtally.datasets import chairs
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Printing, with_back, with_margin
from cardtally.datasets.layouts import LAYOUTS, Placement, moved
from cardtally.datasets.library import Library
from cardtally.datasets.patterns import card_back
from cardtally.datasets.scenes import Scene, Shot, compose
from cardtally.labels import BACK, JOKER
from cardtally.models.spec import Kind
from cardtally.training.real_photos import seen_anew, turned

_KINDS = (Kind.STANDARD, Kind.SKYJO, Kind.CABO, Kind.UNO, Kind.OTHER)
_LAYOUTS: dict[Kind, dict[str, float]] = {
    Kind.STANDARD: {
        "single": 0.6,
        "row": 2.2,
        "scatter": 2.5,
        "fan": 2.6,
        "melds": 3.5,
        "columns": 1.5,
        "crossed": 1.2,
        "heap": 0.8,
        "buried": 1,
        "pair": 1.2,
        "stairs": 0.8,
        "splay": 1.4,
        "ribbon": 1.3,
        "piles": 0.5,
        "backs": 0.5,
    },
    Kind.SKYJO: {"single": 0.3, "grid": 6, "scatter": 1.5, "pair": 0.5, "piles": 0.8},
    Kind.CABO: {
        "single": 0.5,
        "row": 6,
        "scatter": 1.5,
        "fan": 0.4,
        "pair": 0.7,
        "piles": 0.9,
        "heap": 0.4,
        "buried": 0.4,
    },
    Kind.UNO: {
        "single": 0.3,
        "row": 3,
        "scatter": 3,
        "fan": 2.5,
        "splay": 1.5,
        "piles": 0.5,
        "heap": 2,
        "buried": 1.5,
    },
    Kind.OTHER: {
        "single": 0.7,
        "row": 5,
        "scatter": 3,
        "grid": 1,
        "splay": 0.8,
        "pair": 0.8,
        "heap": 1,
        "buried": 0.6,
    },
}
_CHAIR_LAYOUTS: dict[Kind, dict[str, float]] = {
    Kind.STANDARD: {"seat_fan": 5, "seat_row": 2, "seat_melds": 1, "seat_sets": 1},
    Kind.UNO: {"seat_fan": 2, "seat_row": 1},
}
"""Other decks are laid in a row or a grid."""
_CHAIR_PHOTO = (1200, 1600)
_JOKER_SHARE, _PASTED_SHARE, _SLIPPED_SHARE = 0.045, 0.12, 0.25
_FILLS_AND_THINGS = ((0.94, None), (0.94, None), (0.7, None), (0.7, 4), (0.5, 4))
"""How much of the frame a whole hand takes up, and how many things lie round it."""


def _with_one_slipped(places: list[Placement], chance: Chance) -> list[Placement]:
    """One card has slid towards the next of its group, which hides a part of its index."""
    at = chance.randrange(len(places))
    card, above = places[at], places[min(at + 1, len(places) - 1)]
    share = chance.uniform(0.2, 0.6) * (card.group == above.group)
    slipped = replace(
        card,
        x=card.x + (above.x - card.x) * share,
        y=card.y + (above.y - card.y) * share,
        angle=card.angle + math.remainder(above.angle - card.angle, math.pi / 2) * share,
    )
    return [*places[:at], slipped, *places[at + 1 :]]


@dataclass(frozen=True)
class Curriculum:
    library: Library
    real: Sequence[Scene]
    shares: tuple[int, ...]
    chance: Chance
    real_share: float = 0.13

    def _layout(self, deck: Printing, kind: Kind) -> list[Placement]:
        chance = self.chance
        layout = chance.among(_LAYOUTS[kind])
        places = LAYOUTS[layout](deck, chance)
        if layout in ("fan", "melds", "columns", "ribbon") and chance.hit(_SLIPPED_SHARE):
            places = _with_one_slipped(places, chance)
        if JOKER in deck.labels:
            places = [replace(p, label=JOKER) if chance.hit(_JOKER_SHARE) else p for p in places]
        hidden = 0.35 * chance.hit(0.15) or float(chance.hit(0.5 if layout == "pair" else 0.02))
        return [replace(p, label=BACK) if chance.hit(hidden) else p for p in places]

    def _kind(self) -> Kind:
        return self.chance.choices(_KINDS, self.shares)[0]

    def printing(self) -> Printing:
        return self.library.printing(self._kind(), self.chance)

    def deal(self, least: int = 1) -> tuple[Printing, list[Placement]]:
        """Layouts are laid one beside another until they have `least` cards."""
        chance, kind = self.chance, self._kind()
        deck = self.library.printing(kind, chance)
        if kind is Kind.STANDARD and deck.index.y < 0.11 and chance.hit(0.3):
            deck = with_margin(deck, chance)
        places = self._layout(deck, kind)
        while len(places) < least:
            more = self._layout(deck, kind)
            x = max(p.x for p in places) - min(p.x for p in more) + chance.uniform(1.4, 2.2)
            places = moved(places + moved(more, x, 0), 0, 0, math.pi / 2)
        return self._with_any_back(deck, kind, places), places

    def _with_any_back(self, deck: Printing, kind: Kind, places: list[Placement]) -> Printing:
        """Printed decks have few backs between them, and other printings have other backs."""
        backs = any(place.label == BACK for place in places)
        if backs and self.chance.hit(0.7 if kind in (Kind.STANDARD, Kind.OTHER) else 0.15):
            return with_back(deck, card_back(self.library.scenery, self.chance))
        return deck

    def _composed(self, deck: Printing, places: list[Placement], shot: Shot) -> Scene:
        if self.chance.hit(0.2):  # under even light, the edge of one card hardly shows on another
            shot = replace(shot, shadow=(0.03, 0.15))
        if self.chance.hit(_PASTED_SHARE):
            shot = replace(shot, pasted=True)
        return compose(deck, places, shot, self.library.scenery, self.chance)

    def scene(self, shot: Shot, least: int = 1) -> Scene:
        if self.real and self.chance.hit(self.real_share):
            return seen_anew(self.chance.choice(self.real), shot, self.chance)
        return self._composed(*self.deal(least), shot)

    def whole_hand(self, card_width: float, tilt: float, harshness: float) -> Scene:
        """In a frame large enough that the cards are about this many pixels wide."""
        if self.real and self.chance.hit(self.real_share):
            return turned(self.chance.choice(self.real), self.chance.randrange(4))
        deck, places = self.deal()
        reach = max(math.hypot(a.x - b.x, a.y - b.y) for a in places for b in places) + 1.8
        fill, things = self.chance.choice(_FILLS_AND_THINGS)
        side = min(int(reach * card_width * 1.2 / fill), 2000)
        size, fills = (side, side * 4 // 5), (fill * 0.75, fill)
        shot = Shot(size, None, tilt, harshness, things=things, covered=0.2, fill=fills)
        return self._composed(deck, places, shot)

    def from_a_chair(self, harshness: float) -> Scene:
        """One hand as its player photographs it, with the piles and the neighbours' cards."""
        chance, kind = self.chance, self._kind()
        deck = self.library.printing(kind, chance)
        layout = chance.among(_CHAIR_LAYOUTS.get(kind, {"seat_row": 1}))
        places = chairs.LAYOUTS[layout](deck, chance)
        least_fill = 0.7 if layout in ("seat_melds", "seat_sets") else 0.3
        shot = Shot(
            _CHAIR_PHOTO, harshness=harshness, covered=0.1, fill=(least_fill, 0.9), chair=True
        )
        return self._composed(self._with_any_back(deck, kind, places), places, shot)
