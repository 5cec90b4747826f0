"""Ways of laying cards on a table. Lengths are in card widths; later cards lie on top."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Printing
from cardtally.labels import JOKER
from cardtally.models.spec import RANKS, SUITS, Kind


@dataclass(frozen=True)
class Placement:
    label: str
    x: float
    y: float
    angle: float = 0.0
    """Radians, clockwise."""
    group: int | None = None
    """None for a card that is no part of the hand."""
    hand: int | None = None
    """On a whole table, whose it is."""
    size: float = 1.0
    """A card that is held above the table looks larger."""


def _deal(deck: Printing, count: int, chance: Chance, laid: Sequence[Placement] = ()) -> list[str]:
    """Random labels, with equal neighbours and court cards more often than a real deal has them.

    No label comes a third time while the deck has others, so that the hand is a possible one.
    """
    labels = [place.label for place in laid]
    for _ in range(count):
        left = [label for label in deck.labels if labels.count(label) < 2] or list(deck.labels)
        courts = [label for label in left if label[:-1] in ("J", "Q", "K")]
        hard = courts if courts and chance.hit(0.12) else left
        again = labels and labels[-1] in left and chance.hit(0.1)
        labels.append(labels[-1] if again else chance.choice(hard))
    return labels[len(laid) :]


def moved(places: list[Placement], x: float, y: float, angle: float = 0.0) -> list[Placement]:
    cos, sin = math.cos(angle), math.sin(angle)
    return [
        replace(p, x=x + p.x * cos - p.y * sin, y=y + p.x * sin + p.y * cos, angle=p.angle + angle)
        for p in places
    ]


def lattice(deck: Printing, columns: int, rows: int, chance: Chance) -> list[Placement]:
    gap = chance.choice((0.0, 0.03, 0.08, 0.15, 0.25, 0.4))
    untidy = chance.uniform(0.15, 1) * (0.015 + gap / 5)
    if chance.hit(0.3):  # laid carelessly, so that neighbours' corners overlap
        gap, untidy = chance.uniform(0.05, 0.3), chance.uniform(0.04, 0.085)
    labels = iter(_deal(deck, columns * rows, chance))
    return [
        Placement(
            next(labels),
            column * (1 + gap) + chance.gauss(0, untidy),
            row * (1 / deck.aspect + gap) + chance.gauss(0, untidy),
            chance.gauss(0, untidy * 1.2),
            column * rows + row,
        )
        for column in range(columns)
        for row in range(rows)
    ]


def single(deck: Printing, chance: Chance) -> list[Placement]:
    return [Placement(chance.choice(deck.labels), 0, 0, group=0)]


def row(deck: Printing, chance: Chance) -> list[Placement]:
    columns, rows = chance.choice(
        ((2, 1), (3, 1), (4, 1), (4, 1), (5, 1), (6, 1), (2, 2), (3, 2), (4, 3))
    )
    return lattice(deck, columns, rows, chance)


def _pile(deck: Printing, chance: Chance) -> list[Placement]:
    untidy = chance.choice((0.01, 0.03, 0.08))
    count = chance.randint(2, 6)
    labels = ["BACK"] * count if chance.hit(0.4) else _deal(deck, count, chance)
    lean = np.outer([*chance.noise(2) * 0.025, 0], range(count))  # a tall pile's side shows
    x, y, angle = (chance.noise(3, count) * untidy + lean).tolist()
    return list(map(Placement, labels, x, y, angle))


def grid(deck: Printing, chance: Chance) -> list[Placement]:
    """A Skyjo hand: columns of three, at times with an equal column or a pile beside it."""
    columns = chance.choice((4, 4, 4, 4, 3, 3, 2, 1))
    places = [replace(p, group=i // 3) for i, p in enumerate(lattice(deck, columns, 3, chance))]
    if chance.hit(0.25):
        equal, label = chance.randrange(columns), chance.choice(deck.labels)
        places = [replace(p, label=label) if p.group == equal else p for p in places]
    if chance.hit(0.3):
        right, away = max(p.x for p in places), chance.uniform(1.8, 2.6)
        x = right + away if chance.hit(0.5) else -away
        places += moved(_pile(deck, chance), x, chance.uniform(0, 3), chance.gauss(0, 0.5))
    return places


def _tossed(labels: list[str], apart: float, chance: Chance) -> list[Placement]:
    reach, places = apart * math.sqrt(len(labels)) * 0.75, list[Placement]()
    for label in labels:
        for _ in range(20):
            x, y = chance.uniform(-reach, reach), chance.uniform(-reach, reach)
            if all(math.hypot(x - p.x, y - p.y) > apart for p in places):
                places.append(Placement(label, x, y, chance.uniform(0, math.tau), len(places)))
                break
    return places


def scatter(deck: Printing, chance: Chance) -> list[Placement]:
    """Cards at any angle, some of them overlapping."""
    apart = chance.choice((0.6, 1.1, 1.5, 1.8, 1.8))
    return _tossed(_deal(deck, chance.randint(2, 8), chance), apart, chance)


def heap(deck: Printing, chance: Chance) -> list[Placement]:
    """Cards tossed so close together that some show no corner."""
    return _tossed(_deal(deck, chance.randint(4, 8), chance), chance.uniform(0.5, 0.8), chance)


def buried(deck: Printing, chance: Chance) -> list[Placement]:
    """A card whose two ends lie under others, so that only its middle shows."""
    under, *others = _deal(deck, 3, chance)
    places = [Placement(under, 0, 0, group=0)]
    for way, label in zip((-1, 1), others, strict=True):
        x, y = chance.gauss(0, 0.12), way * (0.5 / deck.aspect + chance.uniform(-0.1, 0.3))
        angle = math.pi / 2 + chance.gauss(0, chance.choice((0.1, 0.5)))
        places.append(Placement(label, x, y, angle, 0))
    return places


def fanned(labels: list[str], deck: Printing, group: int, chance: Chance) -> list[Placement]:
    height = 1 / deck.aspect
    pivot_x, pivot_y = chance.uniform(-0.45, 0.1), height * chance.uniform(0.3, 1.1)
    step = (1.45 * deck.index.x + chance.scale(0.015, 0.25)) / (pivot_y + height * 0.3)
    angle, places = -step * len(labels) / 2, []
    for label in labels:
        card = Placement(label, -pivot_x, -pivot_y + chance.gauss(0, 0.02), group=group)
        places += moved([card], 0, 0, angle)
        angle += step * chance.uniform(0.85, 1.3)
    return places


def fan(deck: Printing, chance: Chance) -> list[Placement]:
    places: list[Placement] = []
    for group in range(chance.choice((1, 1, 2))):
        cards = fanned(_deal(deck, chance.randint(3, 13), chance, places), deck, group, chance)
        places += moved(cards, group * 4.6, chance.gauss(0, 0.5), chance.gauss(0, 0.3))
    return places


def _run(deck: Printing, chance: Chance) -> list[str]:
    length = chance.choice((3, 3, 4, 4, 5, 6, 7, 7, 8, 9, 11))
    if deck.kind is not Kind.STANDARD:
        return _deal(deck, length, chance)
    suit, start = chance.choice(SUITS), chance.randint(0, 14 - length)
    labels = [RANKS[place % 13] + suit for place in range(start, start + length)]
    if chance.hit(0.35):
        labels[chance.randrange(length)] = "2" + chance.choice(SUITS)
    labels = [label if label in deck.labels else chance.choice(deck.labels) for label in labels]
    return labels[::-1] if chance.hit(0.5) else labels


def equal_ranks(deck: Printing, chance: Chance) -> list[str]:
    """A Canasta meld, with up to three wilds."""
    rank, length = chance.choice((*RANKS[3:13], "A")), chance.choice((3, 3, 4, 4, 5, 6, 7, 7, 8))
    wilds = min(chance.choice((0, 0, 1, 1, 2, 3)), length - 2)
    wild_cards = [label for label in deck.labels if label == JOKER or label[0] == "2"]
    naturals = chance.sample([rank + suit for suit in SUITS] * 2, length - wilds)
    return [*naturals, *(chance.choice(wild_cards) for _ in range(wilds if wild_cards else 0))]


Meld = Callable[[Printing, Chance], list[str]]


def _from_two_decks(meld: Meld, deck: Printing, laid: list[Placement], chance: Chance) -> list[str]:
    """A meld that the cards already laid leave possible; none if it is not soon found."""
    used = Counter(place.label for place in laid)
    for _ in range(40):
        labels = meld(deck, chance)
        possible = deck.kind is not Kind.STANDARD or max((used + Counter(labels)).values()) <= 2
        new_rank = meld is _run or labels[0][:-1] not in {label[:-1] for label in used}
        if possible and new_rank:
            return labels
    return []


def _spread(
    labels: list[str], step: tuple[float, float], group: int, chance: Chance
) -> list[Placement]:
    untidy, along, places = chance.scale(0.004, 0.03), 0.0, []
    for label in labels:
        x, y = (along * side + chance.gauss(0, untidy * (0.3 if side else 1)) for side in step)
        places.append(Placement(label, x, y, chance.gauss(0, untidy), group))
        along += chance.uniform(0.92, 1.2)
    return places


def melds(deck: Printing, chance: Chance, most: int = 40, meld_of: Meld = _run) -> list[Placement]:
    """A side's melds, spread downwards or sideways; a canasta's last card may lie across."""
    height, down = 1 / deck.aspect, chance.hit(0.6)
    x, y = deck.index[:2]
    step = (
        (0.0, height * (2 * y + chance.uniform(0.04, 0.2)))
        if down
        else (2 * x + chance.scale(0.01, 0.25), 0.0)
    )
    wanted, places = chance.randint(most // 2, most), list[Placement]()
    left = top = bottom = 0.0
    for group in range(most):
        labels = _from_two_decks(meld_of, deck, places, chance)
        if places and not 0 < len(labels) <= wanted - len(places):
            break
        meld = _spread(labels, step, group, chance)
        if len(meld) >= 7 and chance.hit(0.4):
            last = meld[-1]
            meld[-1] = replace(
                last, x=last.x + (0 if down else 0.25), angle=last.angle + math.pi / 2
            )
        margin = 0.25 if abs(meld[-1].angle) > 1 else 0.0
        if left > math.sqrt(wanted) * 1.25:
            left, top = 0.0, bottom + height + chance.uniform(0.3, 0.6)
        meld = moved(meld, left + margin, top + chance.gauss(0, 0.06), chance.gauss(0, 0.015))
        left = max(p.x for p in meld) + 1 + margin + chance.uniform(0.2, 0.5)
        bottom = max(bottom, *(p.y for p in meld))
        places += meld
    return places


def table(deck: Printing, chance: Chance) -> list[Placement]:
    """A full Buraco side of up to 70 cards."""
    return melds(deck, chance, 70)


def columns(deck: Printing, chance: Chance) -> list[Placement]:
    """Tight columns of any cards, as in patience, with face-down ones beneath."""
    places: list[Placement] = []
    for group in range(chance.randint(2, 5)):
        hidden, step = chance.choice((0, 0, 1, 3, 5)), chance.uniform(0.08, 0.35)
        shown = _deal(deck, chance.randint(1, 6), chance, places)
        reveal = (2 * deck.index.y + chance.uniform(0.0, 0.16)) / deck.aspect
        column = _spread(["BACK"] * hidden, (0, step), group, chance)
        column += moved(_spread(shown, (0, reveal), group, chance), 0, hidden * step * 1.1)
        places += moved(column, group * 1.22 + chance.gauss(0, 0.06), chance.gauss(0, 0.1))
    return places


def crossed(deck: Printing, chance: Chance) -> list[Placement]:
    """Two cards, often equal, one over the other: sideways, or shifted by a little."""
    below = chance.choice(deck.labels)
    above = below if chance.hit(0.5) else chance.choice(deck.labels)
    if chance.hit(0.4):
        top = Placement(
            above,
            chance.gauss(0, 0.1),
            chance.gauss(0, 0.08),
            math.pi / 2 + chance.gauss(0, 0.1),
            0,
        )
    else:
        x, y = chance.uniform(0.25, 0.7), chance.uniform(-0.1, 0.6)
        top = Placement(above, x, y, chance.gauss(0, 0.12), 0)
    return [Placement(below, 0, 0, group=0), top]


def pair(deck: Printing, chance: Chance) -> list[Placement]:
    """Two cards as they land when tossed down together."""
    below, above = _deal(deck, 2, chance)
    x, y = chance.uniform(0.22, 0.75), chance.gauss(0.05, 0.15)
    return [Placement(below, 0, 0, group=0), Placement(above, x, y, chance.gauss(0.25, 0.25), 0)]


def stairs(deck: Printing, chance: Chance) -> list[Placement]:
    """Each card on a corner of the last, as a dealer lays them."""
    across = chance.uniform(0.3, 0.75) * chance.choice((1, 1, -1))
    down = chance.uniform(0.35, 0.9) * (chance.choice((1, -1)) if across > 0 else 1)
    labels = _deal(deck, chance.randint(2, 7), chance)
    return [
        Placement(
            label,
            across * step + chance.gauss(0, 0.06),
            down * step + chance.gauss(0, 0.06),
            chance.gauss(0, 0.09),
            0,
        )
        for step, label in enumerate(labels)
    ]


def splay(deck: Printing, chance: Chance) -> list[Placement]:
    """A few cards fanned by an unpractised hand: wide, and at uneven steps."""
    angle, x, places = chance.uniform(-0.7, 0), 0.0, []
    for label in _deal(deck, chance.randint(3, 7), chance):
        places += moved(
            [Placement(label, 0.1, -0.55 + chance.gauss(0, 0.06), group=0)], x, 0, angle
        )
        angle += chance.uniform(0.04, 0.45)
        x += deck.index.x * chance.uniform(1.2, 3.5)
    return places


def ribbon(deck: Printing, chance: Chance) -> list[Placement]:
    """A row spread so tightly that little more than the indices shows."""
    step = deck.index.x * chance.uniform(1.7, 2.3)
    return _spread(_deal(deck, chance.randint(5, 14), chance), (step, 0), 0, chance)


def backs(deck: Printing, chance: Chance) -> list[Placement]:
    """A pair that lies face down, beside a card that does not."""
    hidden = [replace(place, label="BACK") for place in pair(deck, chance)]
    return [*hidden, Placement(chance.choice(deck.labels), -2, 0, chance.gauss(0, 0.2), 1)]


def piles(deck: Printing, chance: Chance) -> list[Placement]:
    """The draw pile and the discard pile."""
    draw = [replace(place, label="BACK") for place in _pile(deck, chance)]
    discard = [replace(p, label=chance.choice(deck.labels)) for p in _pile(deck, chance)]
    apart = chance.uniform(0.65, 0.9) * chance.choice((1, -1))
    return moved(draw, -apart, 0, chance.gauss(0, 0.1)) + moved(
        discard, apart, 0, chance.gauss(0, 0.1)
    )


LAYOUTS: dict[str, Callable[[Printing, Chance], list[Placement]]] = {
    layout.__name__: layout
    for layout in (
        *(single, row, grid, scatter, fan, melds, table, columns, crossed),
        *(pair, stairs, splay, ribbon, heap, buried, backs, piles),
    )
}
