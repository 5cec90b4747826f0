"""Join: put corners that agree on a pose into cards.

This is what tells one card with two indices from two equal cards.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.vision.locate.corners import Corner

_PAIR_ODDS = 5.5
"""The log odds that two corners belong to one card, when they agree perfectly."""
_DIRECTION_ERROR, _PERSPECTIVE_ERROR, _LENGTH_ERROR = 0.09, 0.25, 0.15
"""Typical errors: of an edge's direction and between opposite edges, in radians, and of the log
of an edge's length."""
_PARTNERS = 3
_MIN_PARTNER_ODDS, _MAX_ODDS_BEHIND, _MIN_LINK_ODDS = -3, 7, -12
_MAX_PAIR_DISTANCE = 2.0
"""In long edges."""
_MAX_SLOT_COST = 4
"""Of taking a top left corner for a top right one."""
_NEUTRAL_HEAT = 0.6
"""A fainter corner counts against an outline."""
_HIDDEN = -1


@dataclass(frozen=True)
class Outline:
    """One card's corners, clockwise from the top left or the bottom right. None is a hidden one."""

    slots: tuple[Corner | None, ...]

    @classmethod
    def lone(cls, corner: Corner, slot: int) -> "Outline":
        return cls(tuple(corner if place == slot else None for place in range(4)))

    def sideways(self) -> "Outline":
        """The same corners, with the short and the long edges exchanged."""
        return Outline((self.slots[-1], *self.slots[:-1]))

    @cached_property
    def found(self) -> list[tuple[int, Corner]]:
        return [(slot, corner) for slot, corner in enumerate(self.slots) if corner]

    @cached_property
    def quad(self) -> Points:
        """The corners that were found, and where those expect the others."""
        guesses = {slot: _expected(corner, slot) for slot, corner in self.found}
        quad = []
        for slot in range(4):
            beside = [own for own in guesses if (own - slot) % 2]
            owners = [slot] if slot in guesses else beside or list(guesses)
            place = sum(guesses[own][slot] for own in owners) / len(owners)
            quad.append((place.real, place.imag))
        return np.array(quad)


def _expected(corner: Corner, slot: int) -> list[complex]:
    lengths = (corner.long, corner.short) if slot % 2 else (corner.short, corner.long)
    tip, ahead, behind = corner.tip, corner.ahead * lengths[0], corner.behind * lengths[1]
    quad = [tip, tip + ahead, tip + ahead + behind, tip + behind]
    return quad[-slot:] + quad[:-slot]


def _misfit(error: Floats, typical: float) -> Floats:
    """Grows as a square for small errors and more slowly for large ones, which bent cards cause."""
    return np.asarray(2.5 * np.log1p(np.square(error / typical) / 4))


def _pair_gains(corners: Sequence[Corner]) -> Floats:
    """For corner j after corner i: along a short edge, along a long one, and across from it,
    if i is a top left corner and if it is a top right one."""
    tip, ahead, behind = np.array([(c.tip, c.ahead, c.behind) for c in corners]).T
    short, long = np.array([(corner.short, corner.long) for corner in corners]).T
    steps = tip[None] - tip[:, None] + 1e-9
    within = (steps * np.conj(ahead + behind)[:, None]).real > 0
    i, j = np.nonzero(within & within.T & (np.abs(steps) < _MAX_PAIR_DISTANCE * long[:, None]))
    step, size = steps[i, j], np.log(short * long) / 2
    base = _PAIR_ODDS - _misfit(size[i] - size[j], 2 * _LENGTH_ERROR)
    aim = _misfit(np.angle(step / ahead[i]), _DIRECTION_ERROR) + _misfit(
        np.angle(-step / behind[j]), _DIRECTION_ERROR
    )
    aim += _misfit(np.angle(behind[i] / ahead[j]), _PERSPECTIVE_ERROR)
    turns = sum(
        _misfit(np.angle(-edge[i] / edge[j]), _PERSPECTIVE_ERROR) for edge in (ahead, behind)
    )
    gains = np.full((4, *steps.shape), 2.0 * _MIN_LINK_ODDS)
    for kind, (length, other) in enumerate(((short, long), (long, short))):
        stretch = np.log(np.abs(step) / np.sqrt(length[i] * length[j]))
        gains[kind, i, j] = base - aim - 1.5 * _misfit(stretch, _LENGTH_ERROR * 0.75)
        reach = ahead * length + behind * other
        miss = np.log(step * 2 / (reach[i] - reach[j] + 1e-9))
        astray = _misfit(miss.real, _LENGTH_ERROR) + _misfit(miss.imag, _DIRECTION_ERROR)
        gains[2 + kind, i, j] = base - turns - astray
    return gains


def _best(gains: Floats) -> list[list[int]]:
    """For each corner, none and its few likeliest partners."""
    count = min(_PARTNERS, len(gains))
    likeliest = np.argpartition(-gains, count - 1, axis=1)[:, :count]
    own = np.take_along_axis(gains, likeliest, axis=1)
    worthy = own > np.maximum(_MIN_PARTNER_ODDS, own.max(axis=1, keepdims=True) - _MAX_ODDS_BEHIND)
    return [[_HIDDEN, *best[keep].tolist()] for best, keep in zip(likeliest, worthy, strict=True)]


def join(corners: Sequence[Corner], leads: Floats, agreement: Floats) -> list[Outline]:
    """Give every corner to one outline, the best-supported outlines first.

    `leads` holds each corner's log odds of being a top left or bottom right one, and `agreement`
    the log odds, from what was read there, that two corners belong to one card.
    """
    if not corners:
        return []
    short, long, *across = _pair_gains(corners) + agreement
    pair = {
        (0, 1): short,
        (1, 2): long,
        (2, 3): short,
        (0, 3): long.T,
        (0, 2): across[0],
        (1, 3): across[1],
    }
    second, third, fourth, opposite = map(_best, (short, across[0], long.T, across[1]))
    options = (
        slots
        for i in range(len(corners))
        for slots in (
            *itertools.product([i], second[i], third[i], fourth[i]),
            *itertools.product([_HIDDEN], [i], [_HIDDEN], opposite[i]),
        )
    )
    choices = np.array(list(options))
    filled = choices != _HIDDEN
    wrong_slot = np.minimum(np.logaddexp(0, [-leads, leads]), _MAX_SLOT_COST)[[0, 1, 0, 1], choices]
    faint = np.minimum(0.5, [8 * (corner.heat - _NEUTRAL_HEAT) for corner in corners])[choices]
    scores = ((faint * (filled.sum(axis=1, keepdims=True) > 1) - wrong_slot) * filled).sum(axis=1)
    for (a, b), gains in pair.items():
        first, other = choices[:, a], choices[:, b]
        link = np.where(first == other, -np.inf, np.maximum(gains[first, other], _MIN_LINK_ODDS))
        scores += np.where(filled[:, a] & filled[:, b], link, 0)
    outlines, taken = [], set[int]()
    # Every corner is also a choice by itself, so those that repeat a corner never get their turn.
    for choice in choices[np.argsort(-scores, kind="stable")].tolist():
        if taken.isdisjoint(choice):
            taken.update(j for j in choice if j != _HIDDEN)
            outlines.append(Outline(tuple(None if j == _HIDDEN else corners[j] for j in choice)))
    return outlines
