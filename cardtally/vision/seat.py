"""Seat: divide the cards of a whole table into hands, clockwise, and set the piles aside."""

import cmath
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.deck import Deck
from cardtally.vision import geometry
from cardtally.vision.geometry import as_complex, connected, overlaps
from cardtally.vision.group import MOST_COLUMNS

_HEIGHT = 1.45
"""Of a card, in card widths, which is the unit of all gaps here."""
_LAID_ON = 0.03
"""Cards that share more than this were put down together."""
_SPREAD = 0.12
"""Cards that share more than this were spread, and did not merely slip in a row."""
_HEAPED = 0.25
_PARALLEL = 0.45
"""The sine of the angle up to which two cards lie the same way."""
_LEVEL, _IN_LINE = 0.5, 0.42
"""How far neighbours may be from lying in one row, and in one column."""
_NEIGHBOUR, _ACROSS_A_HOLE = 0.75, 1.9
"""The gap between neighbours in a hand, and across the place of a card or column that left."""
_TOUCHING = 0.45
"""Piles are sought among cards this close, since they may lie as near to a hand as its cards do."""
_LOOSE = 0.55
"""The gap across which a lone card joins a hand, however it lies."""
_CLOSE = 0.6
"""Hands with a smaller gap may be one."""
_BESIDE_THE_PILE = 1.6
_CENTRAL = 0.62
"""The piles are nearer to the middle than this share of the hands' usual distance from it."""
_STACK = 3
"""So many face-down cards on one another are a pile wherever they lie."""
_PLAYERS_APART = (1.3, 1.0)
"""The usual and the least gap between the hands of different players, where no piles show."""
_GRID_WIDTH = 6.2
GRID_CARDS = 3 * MOST_COLUMNS
MOST_CLUSTERS = 120
"""No table has more, and comparing hundreds takes minutes. Then all cards are one unclear hand."""


@dataclass(frozen=True)
class Seating:
    hands: list[list[int]]
    """Clockwise from the one that lies lowest in the picture."""
    piles: list[int]
    unclear: list[int]
    """The places in `hands` of those that may be only parts of a hand, or may be a pile."""
    apart: bool = False
    """The hands lie as those of several players do, not as one player's rows or melds."""


class Table:
    """How each card lies to each other one."""

    def __init__(self, quads: Sequence[Points], deck: Deck) -> None:
        stack = as_complex(np.array(quads))
        self.middles, self.shares = stack.mean(axis=1), overlaps(quads)
        # The cards of other decks are laid out singly, so there what overlaps is a pile.
        self.spread = (self.shares.max(axis=1) > _SPREAD) & (deck.layout == "spreads")
        offsets = np.abs(geometry.offsets(quads)) * (1, _HEIGHT)
        self.across, self.down = np.moveaxis((offsets + offsets.transpose(1, 0, 2)) / 2, 2, 0)
        axes = stack[:, 3] - stack[:, 0] + stack[:, 2] - stack[:, 1]
        sines = np.abs(np.sin(np.angle(axes[:, None] / axes)))
        self.parallel = sines < _PARALLEL
        turned = (_HEIGHT - 1) * sines / 2
        self.gaps_across = np.maximum(0, self.across - 1 - turned)
        self.gaps_down = np.maximum(0, self.down - _HEIGHT + turned)
        # What is across for one card is down for one that lies crosswise, so each measures alone.
        beyond = offsets - np.stack([1 + turned, _HEIGHT - turned], axis=2)
        from_each = np.linalg.norm(np.maximum(0, beyond), axis=2)
        self.gaps = (from_each + from_each.T) / 2

    def gap(self, first: Sequence[int], second: Sequence[int]) -> float:
        return float(self.gaps[np.ix_(first, second)].min())

    def heaps(self, cards: Sequence[int]) -> list[list[int]]:
        links = np.argwhere(self.shares[np.ix_(cards, cards)] > _HEAPED).tolist()
        return [[cards[place] for place in heap] for heap in connected(len(cards), links)]

    def aligned(self, gap: float) -> Floats:
        """Two spreads stay two hands, however close, and a card above a spread is not of it."""
        loose = ~self.spread
        in_a_row = (self.down < _LEVEL) & (loose[:, None] | loose)
        lined_up = in_a_row | ((self.across < _IN_LINE) & np.outer(loose, loose))
        return np.asarray(self.parallel & lined_up & (self.gaps < gap))

    def across_a_hole(self, first: Sequence[int], second: Sequence[int]) -> bool:
        """Each card of either lies in line with one of the other, where a row or column left."""
        pairs = np.ix_(first, second)
        in_a_column = (self.across[pairs] < _IN_LINE) & (self.gaps[pairs] < 2 * _ACROSS_A_HOLE)
        in_a_row = self.down[pairs] < _LEVEL
        return any(
            lined_up.any(axis=0).all() and lined_up.any(axis=1).all()
            for lined_up in (in_a_column & self.parallel[pairs], in_a_row & self.parallel[pairs])
        )

    def off_centre(self, cluster: list[int], others: Sequence[list[int]]) -> float:
        """0 in the middle of the others, and about 1 among them."""
        if len(others) < 2:
            return math.inf
        places = np.array([self.middles[other].mean() for other in others])
        reach = np.abs(places - places.mean()).mean()
        return float(abs(self.middles[cluster].mean() - places.mean()) / reach)


def find_clusters(table: Table, cards: Sequence[int], gap: float, deck: Deck) -> list[list[int]]:
    """Cards that overlap, or lie side by side."""
    links = np.argwhere(table.aligned(gap) | (table.shares > _LAID_ON))
    links = links[np.isin(links, cards).all(axis=1)]
    owners = {card: [card] for card in cards}
    for first, second in links[np.argsort(table.gaps[*links.T], kind="stable")].tolist():
        own, other = owners[first], owners[second]
        crowded = deck.layout == "grid" and len(own) + len(other) > GRID_CARDS
        if own is not other and not (crowded and table.shares[first, second] <= _LAID_ON):
            own += other
            owners.update(dict.fromkeys(other, own))
    return list({id(cluster): cluster for cluster in owners.values()}.values())


def _piles(table: Table, clusters: list[list[int]], backs: Sequence[bool]) -> list[list[int]]:
    """The draw pile and the discard pile, which are one cluster or two."""

    def off_centre(cluster: list[int]) -> float:
        others = [
            other
            for other in clusters
            if other is not cluster
            and (table.gap(cluster, other) > _BESIDE_THE_PILE or len(table.heaps(other)) > 1)
        ]
        return table.off_centre(cluster, others)

    def draw_pile(cluster: list[int]) -> bool:
        heaps = table.heaps(cluster)
        hidden = max(sum(backs[card] for card in heap) for heap in heaps)
        return len(heaps) <= 2 and hidden >= (1 if off_centre(cluster) < _CENTRAL else _STACK)

    draw = min(filter(draw_pile, clusters), key=off_centre, default=None)
    if draw is None or len(table.heaps(draw)) == 2:
        return [draw] if draw else []
    single = (c for c in clusters if c is not draw and len(table.heaps(c)) == 1)
    discard = min(single, key=lambda cluster: table.gap(draw, cluster), default=None)
    return [draw, discard] if discard and table.gap(draw, discard) < _BESIDE_THE_PILE else [draw]


def _too_few_for_a_grid(
    table: Table, hands: list[list[int]], backs: Sequence[bool]
) -> list[list[int]]:
    """Skyjo's piles where they are not in the middle, as among three players."""
    return [
        hand
        for hand in hands
        if len(table.heaps(hand)) <= 2
        and any(backs[card] for card in hand)
        and all(table.gap(hand, other) >= _CLOSE for other in hands if other is not hand)
    ]


def one_hand(table: Table, first: list[int], second: list[int], deck: Deck) -> bool:
    """Parts on either side of a hole, or a card that lies askew beside a hand."""
    both, pairs = [*first, *second], np.ix_(first, second)
    if deck.layout == "grid" and (
        len(both) > GRID_CARDS or table.across[np.ix_(both, both)].max() + 1 > _GRID_WIDTH
    ):
        return False
    if table.spread[both].any():
        return False
    if deck.rows_leave and table.across_a_hole(first, second):
        return True
    in_a_row = table.aligned(_ACROSS_A_HOLE)[pairs] & (table.down[pairs] < _LEVEL)
    fewer = min(len(first), len(second))
    rows = fewer >= 3 if deck.layout == "grid" else len(both) <= MOST_COLUMNS
    return bool(in_a_row.any() and rows) or (fewer == 1 and table.gap(first, second) < _LOOSE)


def seat(quads: Sequence[Points], backs: Sequence[bool], deck: Deck) -> Seating:
    """`backs` tells of each card whether it is face down."""
    if not quads:
        return Seating([], [], [])
    table = Table(quads, deck)
    clusters = find_clusters(table, range(len(quads)), _TOUCHING, deck)
    if len(clusters) > MOST_CLUSTERS:
        return Seating([list(range(len(quads)))], [], [0])
    piles = _piles(table, clusters, backs)
    held = [card for card in range(len(quads)) if all(card not in pile for pile in piles)]
    hands = find_clusters(table, held, _NEIGHBOUR, deck)
    # A pile in line with a hand may be its cards. A Skyjo grid would show that by itself.
    in_line = table.aligned(_CLOSE) & (deck.layout != "grid")
    unclear = {hand[0] for hand in hands for pile in piles if in_line[np.ix_(hand, pile)].any()}
    for first, second in sorted(itertools.combinations(hands, 2), key=lambda two: table.gap(*two)):
        own, other = (next(h for h in hands if part[0] in h) for part in (first, second))
        if own is not other and one_hand(table, own, other, deck):
            if deck.layout != "grid" and table.gap(own, other) > _NEIGHBOUR:
                unclear.add(own[0])
            hands = [h + other if h is own else h for h in hands if h is not other]
    if deck.layout == "grid":
        piles += _too_few_for_a_grid(table, hands, backs)
        hands = [hand for hand in hands if hand not in piles]
    for first, second in itertools.combinations(hands, 2):
        if table.gap(first, second) < _CLOSE:
            unclear |= {first[0], second[0]}
    for hand in hands:
        others = [other for other in hands if other is not hand]
        central = len(table.heaps(hand)) <= 2 and table.off_centre(hand, others) < _CENTRAL
        if central or (len(hand) == 1 and deck.layout != "spreads"):
            unclear.add(hand[0])
    middle = np.mean([table.middles[hand].mean() for hand in hands or piles])
    places = [table.middles[hand].mean() - middle for hand in hands]
    nearest = max(places, key=lambda place: place.imag, default=0)  # to the photographer
    turns = [(cmath.phase(place) - cmath.phase(nearest)) % math.tau for place in places]
    hands = [hand for _, hand in sorted(zip(turns, hands, strict=True))]
    several = [hand for hand in hands if len(hand) >= (3 if deck.layout == "grid" else 2)]
    gaps = [table.gap(*two) for two in itertools.combinations(several, 2)]
    if piles:
        usual, least = _NEIGHBOUR, 0.0
    elif deck.layout == "grid":
        usual, least = _NEIGHBOUR, _CLOSE
    else:
        usual, least = _PLAYERS_APART
    return Seating(
        hands,
        list(itertools.chain(*piles)),
        [place for place, hand in enumerate(hands) if unclear.intersection(hand)],
        bool(gaps)
        and 3 * len(several) >= 2 * len(hands)
        and float(np.median(gaps)) > usual
        and min(gaps) > least,
    )
