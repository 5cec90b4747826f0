"""Choose the scales and regions at which the locator looks at a photo."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardtally.arrays import Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.geometry import connected
from cardtally.vision.imaging import View
from cardtally.vision.locate.corners import FIRM, Survey, merged, survey, tips_of

FIRST_DECODE, TABLE_DECODE = 960, 1900
"""What most photos of a hand and of a table end up needing. Decoding twice costs more."""
_FAR_SIDE, _HAND_SIDE, _TABLE_SIDE, _NEAR_SIDE = 208, 480, 736, 1120
_MOST_PIXELS = 1280 * 1024
_USUAL_WIDTH = 0.15
_FAINT = 0.5
"""With less clarity, the cards may be so large that they were taken for smaller things."""
_LEAST_CLARITY_KEPT = 0.6
"""A closer look with less than this share of the first one's clarity was at a wrong scale."""
_TELLS_ITS_SIZE = 0.12
"""With less clarity, two cards that touch may have been taken for one."""
_SHOWS_A_BACK = 40
"""The locator's pixels across a card."""
_SAME_WAY = 0.8
_MARGIN = 0.5
"""Card widths of surroundings that the locator gets to see."""
_A_SLIVER, _ONE_MORE_CARD = 0.08, 1.4
"""Square card widths of a card in that margin, and the card widths that it then grows by."""
_AROUND_A_DOUBT = 1.3
"""Card widths from a doubtful place within which corners are found again."""
_ZOOM_IN, _ZOOM_OUT = 1.25, 0.78


class _Widths(NamedTuple):
    """Of a card, in the locator's pixels."""

    least: int
    best: int
    most: int


_TIGHT = 0.2
_WIDTHS_BY_SPACING = {
    _TIGHT: _Widths(95, 110, 130),
    0.45: _Widths(62, 78, 110),
    math.inf: _Widths(40, 60, 100),
}
"""Close corners need more pixels. The spacing is in card widths."""


def _suitable_widths(seen: Survey) -> _Widths:
    """Going by the distance between neighbouring corners that face the same way, as in a fan."""
    firm = [corner for corner in seen.corners if corner.heat > FIRM]
    tips, aheads = np.array([c.tip for c in firm]), np.array([c.ahead for c in firm])
    gaps = np.abs(tips[:, None] - tips)
    gaps[((aheads[:, None] * np.conj(aheads)).real < _SAME_WAY) | (gaps == 0)] = np.inf
    spacing = float(gaps.min(initial=np.inf)) / (seen.card_width or 1)
    return next(widths for most, widths in _WIDTHS_BY_SPACING.items() if spacing <= most)


def bounds(points: Points, margin: float) -> Points:
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _around_cards(seen: Survey, width: float) -> Points:
    region = bounds(np.vstack([seen.covered, tips_of(seen.corners)]), width * _MARGIN)
    looked_at = seen.origin + np.array(seen.cover.shape[::-1]) * seen.cell
    return np.clip(region, seen.origin, looked_at)


def look_at(locator: Network, view: View, region: Points, side: float) -> Survey:
    side = min(side, math.sqrt(_MOST_PIXELS / np.prod(region[1] - region[0])))
    return survey(locator, view, side, region)


def _from_afar(locator: Network, seen: Survey) -> Survey:
    return max(seen, survey(locator, seen.view, _FAR_SIDE), key=lambda each: each.clarity)


def _from_near(locator: Network, seen: Survey) -> Survey:
    near = survey(locator, seen.view, _NEAR_SIDE)
    return near if seen.card_width is None or near.clarity > seen.clarity else seen


def scout(locator: Network, view: View, table: bool) -> Survey:
    """Where the cards are, and how large."""
    seen = survey(locator, view, _TABLE_SIDE if table else _HAND_SIDE)
    if table:
        return _from_near(locator, seen) if seen.clarity < _FAINT else seen
    if seen.clarity < _FAINT:
        seen = _from_afar(locator, seen)
    return _from_near(locator, seen) if seen.card_width is None else seen


def _runs_out(seen: Survey, region: Points, width: float) -> bool:
    """Whether a card that the scout missed reaches into the margin of what was looked at."""
    inner = bounds(region, -width * _MARGIN / 2)
    beyond = ((seen.covered < inner[0]) | (seen.covered > inner[1])).any(axis=1)
    return bool(beyond.sum() * (seen.cell / width) ** 2 > _A_SLIVER)


def _may_hide_backs(seen: Survey, width: float, widths: _Widths) -> bool:
    """Among small cards, the scout takes a back with no border for a patch of colour.

    At the scale that melds need, a look at the whole frame would cost too much.
    """
    loose = widths is _WIDTHS_BY_SPACING[math.inf] and width * _HAND_SIDE < _SHOWS_A_BACK
    affordable = np.prod(seen.view.extent * widths.best / width) < _MOST_PIXELS
    return bool(loose and affordable and not seen.territory)


def closer_look(locator: Network, seen: Survey, usual_width: float | None = None) -> Survey:
    """The same cards at a scale that suits the locator.

    `usual_width` serves where `seen` is a part of a table, and too faint to tell its own.
    """
    width = usual_width if usual_width and seen.clarity < _TELLS_ITS_SIZE else seen.card_width
    widths = _suitable_widths(seen)
    if width is None or widths.least <= width * spec.STRIDE / seen.cell <= widths.most:
        return seen
    region = _around_cards(seen, width)
    if _may_hide_backs(seen, width, widths):
        region = np.array([np.zeros(2), seen.view.extent])
    closer = look_at(locator, seen.view, region, widths.best / width).within(seen.territory)
    if seen.territory and _runs_out(closer, region, width):
        region = np.clip(bounds(region, width * _ONE_MORE_CARD), 0, seen.view.extent)
        closer = look_at(locator, seen.view, region, widths.best / width).within(seen.territory)
    return closer if closer.clarity > _LEAST_CLARITY_KEPT * seen.clarity else seen


def second_look(locator: Network, seen: Survey, places: Sequence[Points]) -> Survey:
    """A look at another scale around some places, which evens out the slips of the first."""
    width, points = seen.card_width or _USUAL_WIDTH, np.array(places)
    zoom = _ZOOM_OUT if seen.card_pixels > 1.1 * _suitable_widths(seen).best else _ZOOM_IN
    side, reach = zoom * (seen.card_pixels or 60) / width, width * _AROUND_A_DOUBT
    if _suitable_widths(seen) is _WIDTHS_BY_SPACING[_TIGHT]:  # there a slip shifts its neighbours
        reach = 1
    apart, whole = np.abs(points[:, None] - points).max(axis=2), _around_cards(seen, width)
    for members in connected(len(points), np.argwhere(apart < 2 * reach).tolist()):
        region = np.clip(bounds(points[members], reach + width * _MARGIN), *whole)
        if (region[1] - region[0]).min() > width * _MARGIN:
            again = look_at(locator, seen.view, region, side).within(seen.territory)
            seen = merged(seen, again, bounds(points[members], reach))
    return seen
