"""Aim: choose the hand that a photo is of, among piles and other players' cards.

Cards that lie together form parts, and parts are joined, the nearest first. Every set that arises
is a candidate, and the one with the least against it is the hand.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Points
from cardtally.deck import Deck
from cardtally.vision.geometry import card_width, overlap
from cardtally.vision.group import MOST_COLUMNS
from cardtally.vision.seat import GRID_CARDS, MOST_CLUSTERS, Table, find_clusters, one_hand

COSTS = {
    "off to one side": 3.7,
    "off the middle": 1.8,
    "high in the picture": 1.9,
    "loosely laid": 1.7,
    "leaves cards out": 0.6,
    "leaves out close cards": 5.4,
    "could be just the piles": 3.1,
    "another hand lies below it": 1.8,
    "another hand is nearer to the camera": 1.3,
    "its parts differ in size": 1.5,
    "a neat hand and something more": 2.0,
    "has a face-down pile": 3.2,
    "has a stack": 3.1,
    "has cards at the frame's edge": 1.9,
    "is no grid": 2.5,
    "leaves out cards below it": 2.3,
    "is one card": 1.5,
    "could be a hand and the discard pile": 2.1,
}
"""What speaks against a candidate, in log odds that somebody photographed it as one hand.
`training/aim_costs.py` fits them."""
_CLEAR_LEAD = 2.0
"""The choice is asked about unless every other candidate costs this much more."""
_NEAT, _APART = 0.5, 1.4
"""Gaps in card widths: within a neat hand, and from which a hand plainly ends."""
_TWO_COLUMNS, _ONE_ROW = 3.2, 2.9
"""The most card widths that they leave free in a grid, as it looks from a chair."""
_MIN_IN_FRAME, _MAX_STACK_SHIFT, _MIN_PARALLEL = 0.9, 0.2, 0.7

_Part = tuple[int, ...]


@dataclass(frozen=True)
class Aim:
    hand: list[int]
    others: list[list[int]]
    """The remaining cards, as the hands and piles that they seem to be."""
    clear: bool = True
    pointed_at: bool = True
    """It lies apart from other cards, where a camera that is pointed at one hand has it."""


@dataclass(frozen=True)
class _Candidate:
    parts: tuple[_Part, ...]
    looseness: float = 0.0
    """The widest gap across which its parts were joined."""

    @property
    def cards(self) -> list[int]:
        return [card for part in self.parts for card in part]


class _Picture:
    def __init__(
        self, quads: Sequence[Points], backs: Sequence[bool], frame: Points, deck: Deck
    ) -> None:
        self._table, self._backs, self._deck = Table(quads, deck), backs, deck
        self._corners = np.array(quads) / frame[2]
        self._cut = [overlap(quad, frame) < _MIN_IN_FRAME for quad in quads]
        self.parts = list(map(tuple, find_clusters(self._table, range(len(quads)), _NEAT, deck)))
        self._widths = {part: card_width([quads[card] for card in part]) for part in self.parts}
        self._fans = set(filter(self._fan, self.parts))
        self._small = {p for p in self.parts if len(self._table.heaps(p)) <= 2} - self._fans

    def _fan(self, part: _Part) -> bool:
        """Or a meld."""
        return len(part) >= 3 and self._table.spread[list(part)].all() and not self._stack(part)

    def _stack(self, part: _Part) -> bool:
        middles = self._table.middles[list(part)]
        shift = np.abs(middles - middles.mean()).max() / self._widths[part]
        return len(part) > 1 and bool(shift < _MAX_STACK_SHIFT / 2)

    def _gap(self, first: _Candidate, second: _Candidate) -> float:
        table, pairs = self._table, np.ix_(first.cards, second.cards)
        gap = table.gap(first.cards, second.cards)
        if one_hand(table, first.cards, second.cards, self._deck):  # a card or a column has left
            return min(gap, _NEAT + (gap - _NEAT) / 4)
        if (
            self._fans.issuperset(first.parts + second.parts)
            and table.parallel[pairs].mean() > _MIN_PARALLEL
        ):
            # A new row of melds starts below the longest one, however short the one above it is.
            # A card that lies crosswise has another idea of below, so it has no say.
            parallel = table.parallel[pairs]
            upright = np.ix_(parallel.mean(axis=1) > 0.5, parallel.mean(axis=0) > 0.5)
            across, down = table.gaps_across[pairs][upright], table.gaps_down[pairs][upright]
            return min(gap, math.hypot(across.min(), down.min()))
        return gap

    def candidates(self) -> list[tuple[_Candidate, float]]:
        """Each with its gap to the nearest other card."""
        left, found = [_Candidate((part,)) for part in self.parts], []
        gaps = {two: self._gap(*two) for two in itertools.combinations(left, 2)}
        while gaps:
            two = min(gaps, key=gaps.__getitem__)
            found += [(each, gaps[two]) for each in two]
            looseness = max(gaps[two], *(each.looseness for each in two))
            joined = _Candidate(two[0].parts + two[1].parts, looseness)
            left = [each for each in left if each not in two]
            gaps = {pair: gap for pair, gap in gaps.items() if set(pair).isdisjoint(two)}
            gaps |= {(each, joined): self._gap(each, joined) for each in left}
            left.append(joined)
        return [*found, (left[0], math.inf)]

    def _top(self, part: _Part) -> float:
        return float(self._corners[list(part), :, 1].min())

    def _level(self, part: _Part) -> float:
        return float(self._corners[list(part), :, 1].mean())

    def ends_in_a_pile(self, parts: Sequence[_Part]) -> bool:
        """A small part lies wholly beyond one other. Loose cards would not also overlap."""
        if len(parts) != 2:
            return False
        far, near = sorted(parts, key=self._level)
        beyond = self._corners[list(far), :, 1].max() < self._top(near)
        heaped = any(len(self._table.heaps(part)) < len(part) for part in (far, near))
        return bool(far in self._small and beyond and heaped)

    def against(self, candidate: _Candidate, clearance: float) -> dict[str, float]:
        cards, parts = candidate.cards, candidate.parts
        corners = self._corners[cards].reshape(-1, 2)
        x, y = (corners.min(axis=0) + corners.max(axis=0)) / 2 - 0.5
        widths = [self._widths[part] for part in parts]
        small = [part for part in parts if part in self._small]
        hands = [part for part in self.parts if part not in parts and part not in self._small]
        loose, grid = candidate.looseness > _NEAT, self._deck.layout == "grid"
        heights = (1, 2, 3) if self._deck.rows_leave else (3,)
        sizes = {height * width for height in heights for width in range(1, MOST_COLUMNS + 1)}
        against = {
            "off to one side": math.log1p((x / 0.2) ** 2),
            "off the middle": math.log1p((y / 0.2) ** 2),
            "high in the picture": max(0, -0.05 - y) * 10,
            "is no grid": grid and len(cards) not in sizes,
        }
        if len(parts) < len(self.parts) and not (grid and len(cards) == GRID_CARDS):
            nearest = max((self._widths[part] for part in hands), default=widths[0])
            rest = [part for part in self.parts if part not in parts]
            foot = corners[:, 1].max()
            against |= {
                "leaves cards out": 1,
                "leaves out close cards": max(0, _APART - clearance),
                "could be just the piles": len(small) == len(parts),
                "another hand lies below it": any(self._top(part) > foot for part in hands),
                "leaves out cards below it": any(self._level(part) > foot for part in rest),
                "is one card": len(cards) == 1,
                "another hand is nearer to the camera": max(0, math.log(nearest / max(widths))),
            }
        if loose:
            against |= {
                "loosely laid": candidate.looseness - _NEAT,
                "its parts differ in size": math.log(max(widths) / min(widths)),
                "a neat hand and something more": len(small) < len(parts),
                "could be a hand and the discard pile": self.ends_in_a_pile(parts),
            }
        if loose or len(parts) == 1:
            against |= {
                "has a face-down pile": any(self._backs[card] for part in small for card in part),
                "has a stack": any(map(self._stack, small)),
                "has cards at the frame's edge": any(self._cut[card] for card in cards),
            }
        return against

    def choices(self) -> list[tuple[list[int], dict[str, float]]]:
        return [(each.cards, self.against(each, gap)) for each, gap in self.candidates()]

    def might_belong(self, part: _Part, hand: Sequence[int]) -> bool:
        """To a grid, across the gap of columns or of a row that have left."""
        if self._deck.layout != "grid" or len(hand) + len(part) > GRID_CARDS:
            return False
        corners, middle = self._corners[list(hand)], self._corners[list(part)].mean(axis=(0, 1))
        above_or_below, beside = (corners.min(axis=(0, 1)) < middle) & (
            middle < corners.max(axis=(0, 1))
        )
        gap = self._table.gap(part, hand)
        if not self._deck.rows_leave:
            return bool(beside and gap < _TWO_COLUMNS and part not in self._small)
        if any(self._backs[card] for card in part):
            return False
        one_row = self._table.down[np.ix_(hand, hand)].max() < 1
        return bool(
            (beside and gap < _TWO_COLUMNS) or (above_or_below and one_row and gap < _ONE_ROW)
        )

    def nearest_the_middle(self) -> int:
        return int(np.linalg.norm(self._corners.mean(axis=1) - 0.5, axis=1).argmin())


def _cost(against: dict[str, float]) -> float:
    return sum(COSTS[name] * amount for name, amount in against.items())


def choices(
    quads: Sequence[Points], backs: Sequence[bool], frame: Points, deck: Deck
) -> list[tuple[list[int], dict[str, float]]]:
    """The cards of each candidate, and what speaks against it. `COSTS` are fitted to these."""
    return _Picture(quads, backs, frame, deck).choices()


def aim(quads: Sequence[Points], backs: Sequence[bool], frame: Points, deck: Deck) -> Aim:
    """`backs` tells of each card whether it is face down."""
    if len(quads) < 2 or len((picture := _Picture(quads, backs, frame, deck)).parts) == 1:
        return Aim(list(range(len(quads))), [])
    if len(picture.parts) > MOST_CLUSTERS:
        return Aim(list(range(len(quads))), [], clear=False, pointed_at=False)
    ranked = sorted((_cost(against), cards) for cards, against in picture.choices())
    (best, hand), (second, _) = ranked[:2]
    others = [list(part) for part in picture.parts if part[0] not in hand]
    pointed_at = bool(others) and picture.nearest_the_middle() in hand
    may_go_on = any(picture.might_belong(tuple(other), hand) for other in others)
    may_end_sooner = picture.ends_in_a_pile([part for part in picture.parts if part[0] in hand])
    clear = second - best >= _CLEAR_LEAD and not may_go_on and not may_end_sooner
    return Aim(sorted(hand), others, clear, pointed_at)
