"""Move an outline until the card in it lines up with an example (Lucas and Kanade's method)."""

from functools import cache, lru_cache

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.vision.filters import blurred
from cardtally.vision.geometry import UNIT, card_width, on_card
from cardtally.vision.imaging import View
from cardtally.vision.taught.choice import Picture

_SIZE = (36, 48)
_BLURS = (1.5, 0.8)
"""In pixels. The first finds a card that lies far off, and the last places it exactly."""
_STEPS = 3
_SHADING_BLUR = 3.0
_STIFFNESS = 3.0
"""Keeps a corner in place where the picture does not say where it belongs."""
_MARGIN = 0.05
"""The rim of an example may show the table."""
_X, _Y = np.meshgrid(*((np.arange(side, dtype=np.float32) + 0.5) / side for side in _SIZE))
_INNER = np.maximum(np.abs(_X - 0.5), np.abs(_Y - 0.5)) < 0.5 - _MARGIN


@cache
def _flow() -> Floats:
    """How far each pixel moves, across and down, with each of the corners' eight coordinates.

    A card is cut in perspective, so a corner that moves sideways also moves the print up or down.
    """
    pixels, step = np.stack([_X, _Y], axis=-1), 1e-2
    nudged = UNIT + np.eye(8).reshape(8, 4, 2) * step
    return np.array([(on_card(quad, pixels) - pixels) / step for quad in nudged])


def _detail(view: View, quad: Points, blur: float) -> Floats:
    """The card's print, without its lighting."""
    (face,) = view.cut([quad], _SIZE, _SIZE[0] / card_width([quad]))
    logs = np.log(face.mean(axis=2, dtype=np.float32) + 20)
    detail = blurred(logs, blur) - blurred(logs, _SHADING_BLUR)
    return np.asarray(detail / (detail[_INNER].std() + 1e-3))


@lru_cache(maxsize=128)
def _patterns(example: Picture) -> list[tuple[float, Floats, Floats]]:
    """For each blur: the example's print, and what turns a difference from it into moves."""
    view, patterns = View(example.open()), []
    for blur in _BLURS:
        wanted = _detail(view, view.frame, blur)
        down, across = np.gradient(wanted)
        slopes = np.stack([across, down], axis=-1) * _SIZE
        effects = (_flow() * slopes).sum(axis=-1)[:, _INNER]
        stiffness = _STIFFNESS * effects.shape[1] * np.eye(8)
        to_moves = np.linalg.inv(effects @ effects.T + stiffness) @ effects
        patterns.append((blur, wanted, to_moves.astype(np.float32)))
    return patterns


def aligned(view: View, quad: Points, example: Picture) -> Points:
    """`quad` starts at the corner that is the example's top left."""
    for blur, wanted, to_moves in _patterns(example):
        for _ in range(_STEPS):
            moves = to_moves @ (_detail(view, quad, blur) - wanted)[_INNER]
            quad = on_card(quad, UNIT - moves.reshape(4, 2))
    return quad
