"""Choose the scales and regions at which the locator looks at a photo."""

import math

import numpy as np

from cardtally.arrays import Points
from cardtally.models.loader import Network
from cardtally.vision.corners import FIRM, Survey, merged, survey
from cardtally.vision.overhead import Overhead
from cardtally.vision.photos import Photo

FIRST_DECODE = 960
_FAR_SIDE, _FIRST_SIDE, _NEAR_SIDE = 208, 480, 1120
_MOST_PIXELS = 1280 * 1024


def _spacing(seen: Survey) -> float:
    """The distance between neighbouring corners that face the same way, as in a fan."""
    firm = [corner for corner in seen.corners if corner.heat > FIRM]
    tips, aheads = np.array([c.tip for c in firm]), np.array([c.ahead for c in firm])
    gaps = np.linalg.norm(tips[:, None] - tips, axis=2)
    gaps[(aheads @ aheads.T < 0.8) | (gaps == 0)] = np.inf
    return float(gaps.min())


def _suitable_widths(seen: Survey) -> tuple[int, int, int]:
    """The least, best and greatest card width for the locator. Close corners need more pixels."""
    spacing = _spacing(seen) / (seen.card_width or 1)
    return (95, 110, 130) if spacing < 0.2 else (62, 78, 110) if spacing < 0.45 else (40, 64, 100)


def _region(seen: Survey, margin: float) -> Points:
    rows, columns = np.nonzero(seen.cover)
    covered = seen.origin + np.stack([columns, rows], axis=1) * seen.cell
    points = np.vstack([covered, *(corner.tip for corner in seen.corners)])
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _closer(locator: Network, photo: Photo | Overhead, seen: Survey, card_pixels: float) -> Survey:
    """Look again at where the cards are, with a card this many pixels wide."""
    width = seen.card_width or 0.15
    region = np.clip(_region(seen, width * 0.6), 0, 1)
    side = min(card_pixels / width, math.sqrt(_MOST_PIXELS / np.prod(region[1] - region[0])))
    return survey(locator, photo.image(int(side)), side, region)


def first_look(locator: Network, photo: Photo | Overhead) -> Survey:
    seen = survey(locator, photo.image(FIRST_DECODE), _FIRST_SIDE)
    if seen.clarity < 0.5:  # perhaps cards so large that they were taken for smaller things
        far = survey(locator, photo.image(FIRST_DECODE), _FAR_SIDE)
        seen = max(seen, far, key=lambda each: each.clarity)
    if seen.card_width is None:
        seen = survey(locator, photo.image(_NEAR_SIDE), _NEAR_SIDE)
    if seen.card_width is not None:
        least, best, most = _suitable_widths(seen)
        if not least <= seen.card_pixels <= most:
            closer = _closer(locator, photo, seen, best)
            seen = closer if closer.clarity > 0.6 * seen.clarity else seen
    return seen


def second_look(locator: Network, photo: Photo | Overhead, seen: Survey) -> Survey:
    """A look at another scale evens out the slips of the first."""
    if seen.card_width is None:
        return seen
    zoom = 0.78 if seen.card_pixels > _suitable_widths(seen)[1] + 10 else 1.25
    return merged(seen, _closer(locator, photo, seen, seen.card_pixels * zoom))
