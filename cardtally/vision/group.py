"""Group: find fans, melds and Skyjo's columns among the cards of one hand."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.deck import Deck
from cardtally.vision import geometry
from cardtally.vision.geometry import connected, overlaps

MOST_COLUMNS = 4
_HEAPED = 0.45
"""Cards that share more than this lie on a pile."""
_SAME_GROUP = 0.27
"""Neighbours in a meld share at least this much of a card; neighbouring melds share less."""
_LAID_ON = 0.06
"""A card that is in no meld joins one that it shares this much with, as in a dealer's stairs."""
_NEW_ROW = 0.6
"""Card heights by which a group lies lower than the last, if it starts a row."""

# Offsets between cards of a grid, in card widths across and card heights down.
_IN_LINE = 0.55
_LEVEL = 0.45
_ABOVE = (0.7, 2.0)
_BESIDE = (0.8, 3.2)
_NEXT_COLUMN = 1.6
_MOST_PILES = 2


@dataclass(frozen=True)
class Arrangement:
    groups: list[list[int]]
    ignored: list[int]
    broken: bool = False
    full: bool = False


def _in_reading_order(groups: list[list[int]], quads: Sequence[Points]) -> list[list[int]]:
    """Cards along their group's longer extent; groups in rows from the top, each from the left."""
    if not groups:
        return []
    centres = np.array([quad.mean(axis=0) for quad in quads])
    groups = [
        sorted(g, key=lambda card: centres[card, np.ptp(centres[g], axis=0).argmax()])
        for g in groups
    ]
    step = _NEW_ROW * float(np.median([np.ptp(quad[:, 1]) for quad in quads]))
    rows: list[list[list[int]]] = []
    for group in sorted(groups, key=lambda g: centres[g, 1].min()):
        if not rows or centres[group, 1].min() - centres[rows[-1][-1], 1].min() > step:
            rows.append([])
        rows[-1].append(group)
    return [group for row in rows for group in sorted(row, key=lambda g: centres[g, 0].min())]


def _heaps(quads: Sequence[Points]) -> list[list[int]]:
    return connected(len(quads), np.argwhere(overlaps(quads) > _HEAPED).tolist())


def spreads(quads: Sequence[Points]) -> Arrangement:
    """Cards that overlap form a group."""
    shares = overlaps(quads)
    shares = np.minimum(shares, shares.T)
    alone = shares.max(axis=1, initial=0) <= _SAME_GROUP
    links = np.argwhere((shares > _SAME_GROUP) | ((shares > _LAID_ON) & np.outer(alone, alone)))
    laid_on = [
        (card, int(shares[card].argmax()))
        for card in np.flatnonzero(alone).tolist()
        if shares[card].max() > _LAID_ON
    ]
    groups = connected(len(quads), [*links.tolist(), *laid_on])
    return Arrangement(_in_reading_order(groups, quads), [])


def _columns(loose: list[int], offsets: Floats) -> list[list[int]]:
    """Three cards end to end, the straightest and most evenly spaced first."""
    apart = np.abs(offsets[np.ix_(loose, loose)])
    across, down = np.moveaxis((apart + apart.transpose(1, 0, 2)) / 2, 2, 0)
    above = (across < _IN_LINE) & (down > _ABOVE[0]) & (down < _ABOVE[1])
    # A true column has its three cards level with those of the other columns.
    level = ((down < _LEVEL) & (across > _BESIDE[0]) & (across < _BESIDE[1])).any(axis=1)
    options = []
    for middle, neighbours in enumerate(above):
        for first, last in itertools.combinations(np.flatnonzero(neighbours).tolist(), 2):
            up, on = (offsets[loose[middle], loose[end]] for end in (first, last))
            if up[1] * on[1] < 0:
                column = [first, middle, last]
                crooked = float(np.abs(up + on).sum() + abs(up[0] - on[0]) / 2)
                options.append((crooked - int(level[column].sum()), [loose[c] for c in column]))
    columns: list[list[int]] = []
    for _, column in sorted(options):
        if not set(column) & set(itertools.chain(*columns)):
            columns.append(column)
    return columns


def grid(quads: Sequence[Points]) -> Arrangement:
    """A Skyjo hand: up to four columns of three. Piles and strays beside it are left out."""
    if not quads:
        return Arrangement([], [])
    offsets, piles = geometry.offsets(quads), _heaps(quads)
    columns = _columns([pile[0] for pile in piles if len(pile) == 1], offsets)
    members = list(itertools.chain(*columns))
    others = [card for card in range(len(quads)) if card not in members]
    if not columns:
        return Arrangement(_in_reading_order([[card] for card in others], quads), [], broken=True)
    if len(columns) > MOST_COLUMNS:  # part of a neighbour's hand shows: keep those in the middle
        middle = np.mean(quads, axis=(0, 1))
        columns.sort(key=lambda cards: float(np.linalg.norm(quads[cards[1]].mean(axis=0) - middle)))
        others += itertools.chain(*columns[MOST_COLUMNS:])
        return Arrangement(_in_reading_order(columns[:MOST_COLUMNS], quads), others, broken=True)
    # With room for more columns, cards level with the grid and close to it may be part of it.
    room = len(columns) < MOST_COLUMNS
    near = [
        card
        for card in others
        if room
        and any(abs(y) < _LEVEL and abs(x) < _NEXT_COLUMN for x, y in offsets[members, card])
    ]
    lines = np.argwhere(np.abs(offsets[np.ix_(near, near)][..., 0]) < _IN_LINE).tolist()
    columns += ([near[place] for place in line] for line in connected(len(near), lines))
    ignored = [card for card in others if card not in near]
    strays = sum(pile[0] in ignored for pile in piles) > _MOST_PILES
    broken = bool(near) or (room and strays)
    return Arrangement(_in_reading_order(columns, quads), ignored, broken, full=not room)


def _short_columns(quads: Sequence[Points]) -> Arrangement | None:
    """Up to four equal columns of one card or two, if the cards lie so and in no other way."""
    apart = np.abs(geometry.offsets(quads))
    across, down = np.moveaxis((apart + apart.transpose(1, 0, 2)) / 2, 2, 0)
    columns = connected(len(quads), np.argwhere(across < _IN_LINE).tolist())
    rows = connected(len(quads), np.argwhere(down < _LEVEL).tolist())
    places = {
        (c, r)
        for c, column in enumerate(columns)
        for r, row in enumerate(rows)
        if set(column) & set(row)
    }
    regular = len(places) == len(quads) == len(columns) * len(rows)
    if regular and len(columns) <= MOST_COLUMNS and len(rows) < 3:
        return Arrangement(_in_reading_order(columns, quads), [])
    return None


def _from_one_end(columns: list[list[int]], quads: Sequence[Points]) -> list[list[int]]:
    """So that the first cards of all columns form a row, however the photo is turned."""
    along = quads[columns[0][-1]].mean(axis=0) - quads[columns[0][0]].mean(axis=0)
    return [sorted(column, key=lambda card: quads[card].mean(axis=0) @ along) for column in columns]


def arrange(quads: Sequence[Points], deck: Deck) -> Arrangement:
    if deck.layout != "grid":
        return spreads(quads)
    if not (deck.rows_leave and quads):
        return grid(quads)
    laid = _short_columns(quads) or grid(quads)
    return replace(laid, groups=_from_one_end(laid.groups, quads))
