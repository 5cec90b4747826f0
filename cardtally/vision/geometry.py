"""Quads and homographies. A quad's corners run clockwise."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import compress

import numpy as np

from cardtally.arrays import Floats, Points

UNIT = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_NEXT = [1, 2, 3, 0]
_TINY = 1e-12


def box(left: float, top: float, right: float, bottom: float) -> Points:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def homography(quad: Points) -> Floats:
    """The matrix that leads from the unit square to a quad."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = quad.tolist()
    skew_x, skew_y = x0 - x1 + x2 - x3, y0 - y1 + y2 - y3
    scale = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) or _TINY
    across = (skew_x * (y3 - y2) - (x3 - x2) * skew_y) / scale
    down = ((x1 - x2) * skew_y - skew_x * (y1 - y2)) / scale
    return np.array(
        [
            [x1 - x0 + across * x1, x3 - x0 + down * x3, x0],
            [y1 - y0 + across * y1, y3 - y0 + down * y3, y0],
            [across, down, 1],
        ]
    )


def mapping(source: Points, target: Points) -> Floats:
    """The homography that leads from one quad to another."""
    return np.asarray(homography(target) @ np.linalg.inv(homography(source)))


def project(points: Points, matrix: Floats) -> Points:
    lifted = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:])


def on_card(quad: Points, fractions: Points) -> Points:
    """Where places on a card, given as fractions of its size, lie in the photo."""
    return project(fractions, homography(quad))


def turned(quad: Points, quarters: int) -> Points:
    """The same quad, starting so many corners earlier."""
    return quad[[(corner - quarters) % 4 for corner in range(4)]]


def as_complex(points: Points) -> Points:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def edge_lengths(quads: Points) -> Floats:
    """Top, right, bottom and left."""
    edges = quads[..., _NEXT, :] - quads
    return np.asarray(np.hypot(edges[..., 0], edges[..., 1]))


def card_width(quads: Sequence[Points]) -> float:
    return float(np.median(edge_lengths(np.array(quads))[:, ::2].mean(axis=1)))


def _area(points: Sequence[complex]) -> float:
    pairs = zip(points, [*points[1:], *points[:1]], strict=True)
    return sum((first.conjugate() * second).imag for first, second in pairs) / 2


def area(quad: Points) -> float:
    return max(abs(_area(as_complex(quad).tolist())), _TINY)


def _clipped(polygon: list[complex], start: complex, edge: complex) -> list[complex]:
    """The part of a polygon to the right of a line."""
    kept, turn = [], edge.conjugate()
    before, was = polygon[-1], ((polygon[-1] - start) * turn).imag
    for point in polygon:
        side = ((point - start) * turn).imag
        if (side >= 0) != (was >= 0):
            kept.append(before + (point - before) * was / (was - side))
        if side >= 0:
            kept.append(point)
        before, was = point, side
    return kept


def overlap(first: Points, second: Points) -> float:
    """The share of the first quad that lies within the second."""
    own, other = ([complex(x, y) for x, y in quad.tolist()] for quad in (first, second))
    other, shared = other if _area(other) > 0 else other[::-1], own
    for corner in range(4):
        if not (shared := _clipped(shared, other[corner - 1], other[corner] - other[corner - 1])):
            return 0.0
    return abs(_area(shared)) / max(abs(_area(own)), _TINY)


def overlaps(quads: Sequence[Points]) -> Floats:
    """`overlap` of each quad with each other one; 0 with itself."""
    stack, shares = np.reshape(quads, (-1, 4, 2)), np.zeros((len(quads),) * 2)
    low, high = stack.min(axis=1), stack.max(axis=1)
    near = ((low[:, None] < high) & (high[:, None] > low)).all(axis=2)
    areas = [area(quad) for quad in quads]
    for first, second in np.argwhere(np.triu(near, 1)).tolist():
        shares[first, second] = overlap(quads[first], quads[second])
        shares[second, first] = shares[first, second] * areas[first] / areas[second]
    return shares


def depths(points: Points, quads: Points) -> Floats:
    """How deep points (..., P) lie in quads (..., 4), all complex; negative outside."""
    edges = quads[..., _NEXT] - quads
    turns = np.conj(edges) / (np.abs(edges) + _TINY)
    levels = (quads * turns).imag
    across = [(points * turns[..., [at]]).imag - levels[..., [at]] for at in range(4)]
    return np.asarray(reduce(np.minimum, across))


def outside(points: Sequence[Points], quads: Sequence[Points]) -> list[Points]:
    """Those of the points that lie in none of the quads."""
    inside = depths(
        as_complex(np.reshape(points, (-1, 2))), as_complex(np.reshape(quads, (-1, 4, 2)))
    )
    return list(compress(points, inside.max(axis=0, initial=-1) < 0))


def offsets(quads: Sequence[Points]) -> Floats:
    """Where each card's centre lies from each other card, in the latter's width and height.

    Perspective changes these little. The first axis is the card that is measured from.
    """
    a, b, c, d = np.moveaxis(np.array(quads), 1, 0)
    centres, axes = (a + b + c + d) / 4, np.stack([b - a + c - d, d - a + c - b], axis=1) / 2
    return np.asarray((centres[None] - centres[:, None]) @ np.linalg.pinv(axes))


def connected(count: int, links: Iterable[Sequence[int]]) -> list[list[int]]:
    """The sets that links join, each in order, and in the order of their first members."""
    sets = [{member} for member in range(count)]
    for first, second in links:
        if sets[first] is not sets[second]:
            smaller, larger = sorted((sets[first], sets[second]), key=len)
            larger |= smaller
            for member in smaller:
                sets[member] = larger
    return [sorted(members) for members in {id(each): each for each in sets}.values()]
