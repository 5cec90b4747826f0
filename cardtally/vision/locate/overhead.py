"""Look at cards photographed at a steep angle as if from above, going by their shapes."""

from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.models.network import Network
from cardtally.vision.geometry import card_width, project
from cardtally.vision.imaging import View
from cardtally.vision.locate.corners import FIRM, Survey, tips_of
from cardtally.vision.locate.search import bounds, look_at

_ASPECT = 0.68
_STEEP = 0.13
"""Cards that are further than this from equal rectangles were photographed at a slant."""
_WORTHWHILE = 0.75
"""Undoing the slant must leave less than this share of their faults."""
_LEAST_DEPTH = 0.3
"""Nearer the horizon than this, a view from above would be all blur."""
_BENT = 0.15
"""A larger fault than this counts for less and less."""
_LEAST_PIXELS = 72


def _matrix(slant: Floats) -> Floats:
    stretch, shear, across, down = slant
    return np.array([[np.exp(stretch), shear, 0], [shear, np.exp(-stretch), 0], [across, down, 1]])


def _faults(quads: Points, slant: Floats) -> Floats:
    """How far the cards are from equal rectangles of a card's shape, once the slant is undone."""
    flat = np.concatenate([quads, np.ones((*quads.shape[:2], 1))], axis=2) @ _matrix(slant).T
    points = (flat[..., 0] + 1j * flat[..., 1]) / flat[..., 2]
    edges = np.roll(points, -1, axis=1) - points
    turns = np.log(
        np.roll(edges, -1, axis=1) / edges / 1j * (_ASPECT, 1 / _ASPECT, _ASPECT, 1 / _ASPECT)
    )
    sizes = np.log(np.abs(edges)).mean(axis=1)
    return np.concatenate(
        [turns.real.ravel(), turns.imag.ravel(), 3 * (sizes - sizes.mean()), 0.05 * slant]
    )


def _fit(quads: Points) -> Floats:
    """Gauss-Newton, giving little weight to a bent card."""
    slant = np.zeros(4)
    for _ in range(8):
        faults = _faults(quads, slant)
        slopes = np.stack(
            [(_faults(quads, slant + step) - faults) / 1e-4 for step in np.eye(4) * 1e-4], axis=1
        )
        weights = 1 / np.sqrt(1 + (faults / _BENT) ** 2)
        slant -= np.clip(np.linalg.lstsq(slopes * weights[:, None], faults * weights)[0], -0.4, 0.4)
    return slant


def from_above(locator: Network, seen: Survey, whole: Sequence[Points]) -> Survey | None:
    """A new survey of the same cards, or None if the `whole` ones show no slant worth undoing."""
    firm = tips_of([corner for corner in seen.corners if corner.heat > FIRM])
    wanted, middle = np.vstack([firm, *whole]), np.mean(whole, axis=(0, 1))
    quads = np.array(whole, float) - middle
    slant = _fit(quads)
    before, after = (np.abs(_faults(quads, each)).mean() for each in (np.zeros(4), slant))
    depths = 1 + (wanted - middle) @ slant[2:]
    if not (before > _STEEP and after < _WORTHWHILE * before and depths.min() > _LEAST_DEPTH):
        return None
    flat = _matrix(slant) @ np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]])
    back, width = np.linalg.inv(flat), card_width(list(project(quads + middle, flat)))
    view = View(seen.view.photo, seen.view.to_photo @ back)
    side = max(seen.card_pixels, _LEAST_PIXELS) / width
    above = look_at(locator, view, bounds(project(wanted, flat), width), side)
    own = seen.territory
    return above.within((lambda points: own(project(points, back))) if own else None)
