"""How cards lie to each other: fans and melds, and Skyjo's columns."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.vision.crops import edge_lengths

_SAME_GROUP = 0.27
"""Neighbours in a meld share at least this much of a card; neighbouring melds share less."""


@dataclass(frozen=True)
class Arrangement:
    groups: list[list[int]]
    ignored: list[int]
    broken: bool = False


def area(quad: Points) -> float:
    return max(float(cv2.contourArea(quad.astype(np.float32))), 1e-12)


def overlap(first: Points, second: Points) -> float:
    """The share of the first quad that lies within the second."""
    for own, other in zip(first.T.tolist(), second.T.tolist(), strict=True):
        if min(own) > max(other) or max(own) < min(other):
            return 0.0
    # OpenCV's tolerances are meant for pixels.
    shared, _ = cv2.intersectConvexConvex(
        (first * 1000).astype(np.float32), (second * 1000).astype(np.float32)
    )
    return max(0.0, float(shared)) / area(first * 1000)


def _connected(count: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    roots = list(range(count))
    for first, second in links:
        old, new = roots[first], roots[second]
        roots = [new if root == old else root for root in roots]
    return [
        [place for place in range(count) if roots[place] == root] for root in dict.fromkeys(roots)
    ]


def _in_reading_order(groups: list[list[int]], quads: Sequence[Points]) -> list[list[int]]:
    """Cards along their group's longer extent; groups in rows from the top, each from the left."""
    if not groups:
        return []
    centres = np.array([quad.mean(axis=0) for quad in quads])
    groups = [
        sorted(g, key=lambda card: centres[card, np.ptp(centres[g], axis=0).argmax()])
        for g in groups
    ]
    step = 0.6 * float(np.median([np.ptp(quad[:, 1]) for quad in quads]))
    rows: list[list[list[int]]] = []
    for group in sorted(groups, key=lambda g: centres[g, 1].min()):
        if not rows or centres[group, 1].min() - centres[rows[-1][-1], 1].min() > step:
            rows.append([])
        rows[-1].append(group)
    return [group for row in rows for group in sorted(row, key=lambda g: centres[g, 0].min())]


def _overlapping(quads: Sequence[Points], share: float) -> list[list[int]]:
    pairs = itertools.combinations(range(len(quads)), 2)
    return _connected(len(quads), ((i, j) for i, j in pairs if overlap(quads[i], quads[j]) > share))


def spreads(quads: Sequence[Points]) -> Arrangement:
    """Cards that overlap form a group."""
    return Arrangement(_in_reading_order(_overlapping(quads, _SAME_GROUP), quads), [])


def _offsets(quads: Sequence[Points]) -> Floats:
    """Where each card's centre lies from each other card, in that card's width and height."""
    centres = np.array([quad.mean(axis=0) for quad in quads])
    axes = np.array([(q[1] - q[0] + q[2] - q[3], q[3] - q[0] + q[2] - q[1]) for q in quads]) / 2
    return np.asarray((centres[None] - centres[:, None]) @ np.linalg.pinv(axes))


def _columns(quads: Sequence[Points], loose: Sequence[int], offsets: Floats) -> list[list[int]]:
    """Three cards end to end, the straightest and most evenly spaced first."""
    options = []
    for middle in loose:
        beside = [
            card
            for card in loose
            if all(
                abs(x) < 0.55 and 0.7 < abs(y) < 2
                for x, y in (offsets[middle, card], offsets[card, middle])
            )
        ]
        for first, last in itertools.combinations(beside, 2):
            above, below = offsets[middle, first], offsets[middle, last]
            if above[1] * below[1] < 0:
                # A true column has its three cards level with those of the other columns.
                level = sum(
                    any(abs(y) < 0.4 and 0.8 < abs(x) < 3.2 for x, y in offsets[card, loose])
                    for card in (first, middle, last)
                )
                options.append(
                    (
                        float(np.abs(above + below).sum() + abs(above[0] - below[0]) / 2) - level,
                        [first, middle, last],
                    )
                )
    columns: list[list[int]] = []
    for _, column in sorted(options):
        if not set(column) & set(itertools.chain(*columns)):
            columns.append(column)
    return columns


def grid(quads: Sequence[Points]) -> Arrangement:
    """A Skyjo hand: up to four columns of three. Piles and strays beside it are left out."""
    if not quads:
        return Arrangement([], [])
    offsets = _offsets(quads)
    heaps = _overlapping(quads, 0.45)
    columns = _columns(quads, [heap[0] for heap in heaps if len(heap) == 1], offsets)
    members = list(itertools.chain(*columns))
    others = [card for card in range(len(quads)) if card not in members]
    if not columns:
        return Arrangement(_in_reading_order([[card] for card in others], quads), [], broken=True)
    if len(columns) > 4:  # part of a neighbour's hand shows: keep the columns nearest the middle
        middle = np.mean(quads, axis=(0, 1))
        columns.sort(
            key=lambda column: float(np.linalg.norm(quads[column[1]].mean(axis=0) - middle))
        )
        return Arrangement(
            _in_reading_order(columns[:4], quads),
            others + list(itertools.chain(*columns[4:])),
            True,
        )
    # With fewer than four columns, cards level with the grid and close to it may be part of it.
    near = [
        card
        for card in others
        if len(columns) < 4
        and any(abs(y) < 0.45 and abs(x) < 1.6 for x, y in offsets[members, card])
    ]
    lines = (
        (i, j)
        for i, j in itertools.combinations(range(len(near)), 2)
        if abs(offsets[near[i], near[j], 0]) < 0.5
    )
    columns += ([near[place] for place in line] for line in _connected(len(near), lines))
    ignored = [card for card in others if card not in near]
    outside = sum(1 for heap in heaps if heap[0] in ignored)
    return Arrangement(
        _in_reading_order(columns, quads), ignored, bool(near) or (len(columns) < 4 and outside > 2)
    )


def card_width(quads: Sequence[Points]) -> float:
    return float(np.median([edge_lengths(quad)[::2].mean() for quad in quads]))
