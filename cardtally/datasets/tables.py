"""Whole tables: every player's hand, facing its owner, round the two piles."""

import math
from dataclasses import replace

from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Printing
from cardtally.datasets.layouts import Placement, lattice, moved, piles
from cardtally.deck import DECKS
from cardtally.labels import BACK
from cardtally.models.spec import Kind

_PILES_REACH = 2.2
"""Card widths from the middle of the table that no hand enters."""


def laid_hand(deck: Printing, chance: Chance) -> list[Placement]:
    """Centred on its place."""
    if deck.kind is Kind.SKYJO:
        places = [replace(p, group=i // 3) for i, p in enumerate(lattice(deck, 4, 3, chance))]
        kept = sorted(chance.sample(range(4), chance.choice((4, 4, 4, 3, 3, 2))))
        hole = len(kept) == 3 and chance.hit(0.4)  # a cleared column's place is often left empty
        places = [p for p in places if p.group in (kept if hole else range(len(kept)))]
    else:
        columns, rows = chance.choice(((4, 1), (4, 1), (2, 2), (3, 1), (2, 1), (5, 1), (3, 2)))
        places = lattice(deck, columns, rows, chance)
    x, y = ((min(side) + max(side)) / 2 for side in zip(*((p.x, p.y) for p in places), strict=True))
    return moved(places, -x, -y)


def _seats(players: int, width: float, depth: float, chance: Chance) -> list[complex]:
    """Clockwise, each as a place and then the way that its owner's cards are turned."""
    apart = width + chance.uniform(0.9, 2)
    if chance.hit(0.65):
        inner = max(_PILES_REACH, apart / 2 / math.tan(math.pi / max(players, 3)))
        radius = inner + depth / 2 + chance.uniform(0.3, 1.2)
        ways = [1j ** (4 * seat / players) for seat in range(players)]
        return [part for way in ways for part in (radius * 1j * way, way)]
    across, seats = _PILES_REACH + depth / 2 + chance.uniform(0, 0.8), []
    for way, count in ((1, (players + 1) // 2), (-1, players // 2)):
        for seat in range(count):
            seats += [complex(((count - 1) / 2 - seat) * apart, across) * way, complex(way)]
    return seats


def redealt(places: list[Placement], deck: Printing, chance: Chance) -> list[Placement]:
    """The face-up cards from one shuffled box, or from more if that has too few."""
    known = DECKS.get(deck.kind.name.lower())
    copies = known.copies if known and not known.suited else {}
    pack = [label for label in deck.labels for _ in range(copies.get(label, 1))]
    dealt = chance.sample(pack * (1 + len(places) // len(pack)), len(places))
    return [
        place if place.label == BACK else replace(place, label=label)
        for place, label in zip(places, dealt, strict=True)
    ]


def whole_table(deck: Printing, chance: Chance, players: int | None = None) -> list[Placement]:
    """Two to eight players, at a round table or a long one."""
    hands = [laid_hand(deck, chance) for _ in range(players or chance.randint(2, 8))]
    width = 1 + 2 * max(p.x for hand in hands for p in hand)
    depth = 1 / deck.aspect + 2 * max(p.y for hand in hands for p in hand)
    seats, places = _seats(len(hands), width, depth, chance), list[Placement]()
    for number, (hand, at, way) in enumerate(zip(hands, seats[::2], seats[1::2], strict=True)):
        angle = math.atan2(way.imag, way.real) + chance.gauss(0, 0.06)
        laid = moved(hand, at.real + chance.gauss(0, 0.1), at.imag + chance.gauss(0, 0.1), angle)
        places += (replace(p, hand=number, group=number * 12 + (p.group or 0)) for p in laid)
    places = redealt(places, deck, chance)
    return places + moved(piles(deck, chance), 0, 0, chance.uniform(0, math.tau))
