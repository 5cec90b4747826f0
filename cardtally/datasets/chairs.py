"""One hand as its player sees it, with the piles and the neighbours' cards behind."""

import math
from dataclasses import replace

from cardtally.datasets import layouts
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Printing
from cardtally.datasets.layouts import Placement, moved
from cardtally.datasets.tables import laid_hand, redealt
from cardtally.labels import BACK

_GAPS = (0.9, 4.0)
"""The least and the most card widths between the hand and what is not of it."""


def _bounds(places: list[Placement], deck: Printing) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    xs, ys = list[float](), list[float]()
    for place in places:
        cos, sin = abs(math.cos(place.angle)), abs(math.sin(place.angle))
        across = (cos + sin / deck.aspect) / 2 * place.size
        down = (sin + cos / deck.aspect) / 2 * place.size
        xs += (place.x - across, place.x + across)
        ys += (place.y - down, place.y + down)
    return min(xs), min(ys), max(xs), max(ys)


def _centred(places: list[Placement], deck: Printing) -> list[Placement]:
    left, top, right, bottom = _bounds(places, deck)
    return moved(places, -(left + right) / 2, -(top + bottom) / 2)


def _beyond(
    laid: list[Placement], more: list[Placement], deck: Printing, gap: float, x: float
) -> list[Placement]:
    more = _centred(more, deck)
    return moved(more, x, _bounds(laid, deck)[1] - gap - _bounds(more, deck)[3])


def _among_others(
    own: list[Placement], theirs: list[list[Placement]], deck: Printing, chance: Chance
) -> list[Placement]:
    """The piles lie beyond the hand, the first of `theirs` beyond those, and the rest beside."""
    own = _centred(own, deck)
    piles = layouts.piles(deck, chance)
    if chance.hit(0.4):  # the draw pile has run out, or has been put away
        piles = [place for place in piles if place.label != BACK]
    others = _beyond(own, piles, deck, chance.scale(*_GAPS), chance.gauss(0, 0.8))
    if chance.hit(0.15):
        others = []
    across, *beside = theirs
    across = moved(across, 0, 0, math.pi + chance.gauss(0, 0.1))
    others += _beyond(own + others, across, deck, chance.scale(*_GAPS), chance.gauss(0, 0.8))
    for way, hand in zip(chance.sample((-1, 1), 2), beside, strict=False):
        turn = chance.choice((0, math.pi / 3, math.pi / 2))
        hand = _centred(moved(hand, 0, 0, -way * turn), deck)
        ahead = [p for p in others if abs(p.x) < 3] if turn else []
        reach = max(map(abs, _bounds(own + ahead, deck)[::2])) + _bounds(hand, deck)[2]
        others += moved(hand, way * (reach + chance.scale(*_GAPS)), -turn * chance.uniform(1, 2.5))
    return [*(replace(place, group=None) for place in others), *own]


def seat_row(deck: Printing, chance: Chance) -> list[Placement]:
    """A row, a square or a Skyjo grid."""
    own, *theirs = (laid_hand(deck, chance) for _ in range(chance.randint(2, 4)))
    return redealt(_among_others(own, theirs, deck, chance), deck, chance)


def _fan(deck: Printing, chance: Chance) -> list[Placement]:
    return layouts.fanned([deck.labels[0]] * chance.randint(1, 11), deck, 0, chance)


def seat_fan(deck: Printing, chance: Chance) -> list[Placement]:
    """A fan on the table or held above it, with melds and other fans behind."""
    own = _fan(deck, chance)
    if len(own) > 1 and chance.hit(0.3):
        size = chance.uniform(1.2, 1.7)
        own = [replace(p, x=p.x * size, y=p.y * size, size=size) for p in own]
    theirs = [
        layouts.melds(deck, chance, 12) if chance.hit(0.5) else _fan(deck, chance)
        for _ in range(chance.randint(1, 3))
    ]
    return redealt(_among_others(own, theirs, deck, chance), deck, chance)


def seat_melds(deck: Printing, chance: Chance) -> list[Placement]:
    """A side's melds, with those of the other side across the table."""
    own, theirs = layouts.melds(deck, chance, 36), layouts.melds(deck, chance, 20)
    return _among_others(own, [theirs], deck, chance)


def seat_sets(deck: Printing, chance: Chance) -> list[Placement]:
    """As `seat_melds`, in Canasta."""
    own, theirs = (layouts.melds(deck, chance, most, layouts.equal_ranks) for most in (32, 20))
    return _among_others(own, [theirs], deck, chance)


def seat_ten(deck: Printing, chance: Chance) -> list[Placement]:
    """A fan of ten cards, with another across the table, as in Gin Rummy."""
    own, theirs = (layouts.fanned([deck.labels[0]] * 10, deck, 0, chance) for _ in range(2))
    return redealt(_among_others(own, [theirs], deck, chance), deck, chance)


def _grid_with_lines_gone(deck: Printing, chance: Chance) -> list[Placement]:
    columns = sorted(chance.sample(range(4), chance.choice((4, 4, 4, 3, 2))))
    rows = sorted(chance.sample(range(3), chance.choice((3, 3, 2, 2, 1))))
    if chance.hit(0.6):  # the cards that are left were pushed together
        columns, rows = list(range(len(columns))), list(range(len(rows)))
    whole = enumerate(layouts.lattice(deck, 4, 3, chance))
    return [replace(p, group=at // 3) for at, p in whole if at // 3 in columns and at % 3 in rows]


def seat_lines(deck: Printing, chance: Chance) -> list[Placement]:
    """A Skyjo Action grid, from which rows may have left as well as columns."""
    own, *theirs = (_grid_with_lines_gone(deck, chance) for _ in range(chance.randint(2, 4)))
    return redealt(_among_others(own, theirs, deck, chance), deck, chance)


LAYOUTS = {
    layout.__name__: layout
    for layout in (seat_row, seat_fan, seat_melds, seat_sets, seat_ten, seat_lines)
}
