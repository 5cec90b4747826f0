"""Scout the whole photo, then look at each patch of cards at a standard card size."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardtally.arrays import Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.geometry import connected
from cardtally.vision.imaging import View
from cardtally.vision.locate.corners import (
    FIRM_HEAT,
    Corner,
    Survey,
    clarity,
    detect,
    distances,
    suppress_duplicates,
    tips_of,
    typical_width,
)

_HAND_ZOOM, _TABLE_ZOOM, _CLOSE_UP_ZOOM, _DISTANT_ZOOM = 416, 608, 192, 960
_HAND_DECODE, _TABLE_DECODE = 960, 1900
"""What most photos end up needing. Decoding twice costs more."""
_CLOSE_UP_CLARITY, _PLAIN_CLARITY = 0.5, 0.25
_MIN_SCOUT_PIXELS, _MIN_TABLE_PIXELS, _MIN_HAND_PIXELS = 20, 30, 36
"""Across a card. Below the last, a faint or partly covered card goes unseen."""
_CARD_PIXELS = {0.3: (90, 104), 0.45: (60, 72), math.inf: (44, 56)}
"""By the distance between neighbouring corners in card widths: the least pixels across a card
that will do, and those of a closer look."""
_MAX_CARD_PIXELS = 130
_QUICK_DETAIL = 0.615
"""The share of those pixels that a video frame gets."""
_MAX_LOOK_PIXELS = 1280 * 1024
_MAX_REGIONS = 24
_MIN_COVER = 0.35
_BLOCK, _MARGIN, _ONE_MORE_CARD = 0.45, 0.45, 1.3
"""In card widths."""


def _bounds(points: Points, margin: float) -> Points:
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _inside(corners: Sequence[Corner], region: Points) -> list[bool]:
    tips = tips_of(corners)
    return list(((region[0] <= tips) & (tips <= region[1])).all(axis=1))


def _look(locator: Network, view: View, region: Points, zoom: float) -> list[Corner]:
    region = np.clip(region, 0, view.extent)
    most = math.sqrt(_MAX_LOOK_PIXELS / (np.prod(region[1] - region[0]) + 1e-9))
    return detect(locator, view, min(zoom, most), region).corners


def scout(locator: Network, view: View, table: bool | None, detail: float) -> Survey:
    """Where the cards are and how large. Very large or small ones need another scale."""
    view.photo.picture(_TABLE_DECODE if table else _HAND_DECODE)
    seen = detect(locator, view, _TABLE_ZOOM if table else _HAND_ZOOM * detail)
    if clarity(seen.corners) < _CLOSE_UP_CLARITY * detail**2 and not table:
        seen = max(seen, detect(locator, view, _CLOSE_UP_ZOOM), key=lambda s: clarity(s.corners))
    pixels = (seen.card_width or 0) * spec.STRIDE / seen.cell / detail
    if pixels < (_MIN_TABLE_PIXELS if table else _MIN_SCOUT_PIXELS):
        return detect(locator, view, _DISTANT_ZOOM * detail)
    if pixels < _MIN_HAND_PIXELS and not table:
        return detect(locator, view, _TABLE_ZOOM * detail)
    return seen


def _patches(seen: Survey, width: float) -> list[Points]:
    """The bounds of each patch of cards that a strip of bare table sets apart."""
    covered = (np.argwhere(seen.cover > _MIN_COVER)[:, ::-1] + 0.5) * seen.cell
    inward = [
        c.tip + (c.ahead + c.behind) * depth * width for c in seen.corners for depth in (0, 0.3)
    ]
    points = np.vstack([covered, np.reshape([(p.real, p.imag) for p in inward], (-1, 2))])
    size = max(width * _BLOCK, seen.cell)
    blocks, owners = np.unique(np.floor(points / size) @ (1, 1j), return_inverse=True)
    numbers = {block: number for number, block in enumerate(blocks.tolist())}
    links = (
        (number, numbers[block + step])
        for block, number in numbers.items()
        for step in (1, 1j, 1 + 1j, 1 - 1j)
        if block + step in numbers
    )
    patches = sorted(connected(len(blocks), links), key=len, reverse=True)[:_MAX_REGIONS]
    return [_bounds(points[np.isin(owners, patch)], 0) for patch in patches if len(patch) > 1]


def _card_pixels(corners: Sequence[Corner]) -> tuple[int, int]:
    """Corners that lie close together, as in a fan, need more pixels."""
    firm = [corner for corner in corners if corner.heat > FIRM_HEAT]
    spacing = (distances(firm, firm) + np.diag([np.inf] * len(firm))).min(initial=np.inf)
    return next(pixels for most, pixels in _CARD_PIXELS.items() if spacing <= most)


def locate(locator: Network, view: View, table: bool | None, quick: bool = False) -> Survey:
    """The corners of all cards. The cover is the scout's."""
    detail = _QUICK_DETAIL if quick else 1
    seen = scout(locator, view, table, detail)
    if seen.card_width is None:
        return seen
    corners = []
    for patch in _patches(seen, seen.card_width):
        own = [c for c, inside in zip(seen.corners, _inside(seen.corners, patch)) if inside]  # noqa: B905
        plain = clarity(own) > _PLAIN_CLARITY
        width = (plain and typical_width(own)) or seen.card_width
        least, best = np.multiply(_card_pixels(own), detail)
        if not least <= (pixels := width * spec.STRIDE / seen.cell) <= _MAX_CARD_PIXELS:
            margin = _MARGIN if pixels > _MIN_HAND_PIXELS * detail else _ONE_MORE_CARD
            own = _look(locator, view, _bounds(patch, width * margin), best / width)
        corners += own
    return replace(seen, corners=suppress_duplicates(corners))
