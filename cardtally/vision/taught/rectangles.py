"""Outlines to try where the locator's own match no example.

On unknown art the locator may take a printed band for the seam between two cards, or miss the seam
between two that touch. It then misjudges the lengths of the edges, but still finds some corners.
"""

from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Points
from cardtally.vision.geometry import UNIT, edge_lengths, on_card, turned
from cardtally.vision.locate.corners import Corner, tips_of

_MAX_CORNERS, _MAX_ANGLE = 60, 0.22
_ASPECTS = (0.4, 0.95)


def standing(quad: Points) -> Points:
    """With a short edge on top."""
    lengths = edge_lengths(quad)
    return turned(quad, int(lengths[::2].sum() > lengths[1::2].sum()))


def rectangles(corners: Sequence[Corner]) -> list[Points]:
    """Each four corners that enclose a card's shape, the plainest first."""
    corners = sorted(corners, key=lambda corner: -corner.heat)[:_MAX_CORNERS]
    tip, ahead, behind = np.array([(c.tip, c.ahead, c.behind) for c in corners]).reshape(-1, 3).T
    steps = tip - tip[:, None] + 1e-9
    errors = np.maximum(np.abs(np.angle(steps / ahead[:, None])), np.abs(np.angle(-steps / behind)))
    after = [np.flatnonzero(row < _MAX_ANGLE).tolist() for row in errors]
    rings = [
        [a, b, c, d]
        for a in range(len(corners))
        for b in after[a]
        for c in after[b]
        for d in after[c]
        if a in after[d] and a < min(b, c, d)
    ]
    rings.sort(key=lambda ring: -sum(corners[at].heat for at in ring))
    quads = (standing(tips_of([corners[at] for at in ring])) for ring in rings)
    return [quad for quad in quads if _ASPECTS[0] < _aspect(quad) < _ASPECTS[1]]


def _aspect(quad: Points) -> float:
    lengths = edge_lengths(quad)
    return float(lengths[::2].sum() / lengths[1::2].sum())


def from_corner(corner: Corner, model: Points | None) -> list[Points]:
    """A card standing and one lying at this corner, of the size of `model` if there is one."""
    sides = (corner.short, corner.long)
    if model is not None:
        sides = tuple(edge_lengths(model).reshape(2, 2).mean(axis=0).tolist())
    quads = []
    for quarters, (first, second) in enumerate((sides, sides[::-1])):
        ahead, behind = corner.ahead * first, corner.behind * second
        tips = corner.tip + np.array([0, ahead, ahead + behind, behind])
        quads.append(turned(np.column_stack([tips.real, tips.imag]), quarters))
    return quads


def beside(card: Points) -> list[Points]:
    """The four places where a card would touch this one."""
    return [on_card(card, UNIT + step) for step in ((1, 0), (-1, 0), (0, 1), (0, -1))]
