"""One pass of the locator over a part of a photo."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product

import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.filters import sigmoid
from cardtally.vision.geometry import as_complex, box
from cardtally.vision.imaging import View

MIN_HEAT, FIRM_HEAT = 0.25, 0.5
"""A corner with more than firm heat is seldom a false one."""
MAX_CORNERS = 800
"""Eight Skyjo grids have 384."""
_CLEAR_HEAT = 0.58
_SIZE_HEAT_RANGE = 0.2
"""Corners whose heat is this close to the highest give the cards' size."""
_MIN_EDGE_SINE = 0.3
_MIN_DIRECTION_COSINE = 0.75
_DUPLICATE_DISTANCE, _FRAME_DISTANCE = 0.095, 0.02
"""In card widths."""
_MIN_SHOULDER_HEAT, _SAME_TIP_PIXELS = 0.4, 2.5
_DOWN, _ACROSS = np.array(list(product((0, -1, 1), repeat=2))).T[..., None]
"""The steps to a cell itself, and then to its neighbours."""
_SIZE_STEP = 32
_MAX_ENLARGEMENT = 1.25
"""A look enlarges the decoded photo this much before it has it decoded again."""


@dataclass(frozen=True, eq=False)
class Corner:
    """A corner of some card, and the card's pose as it looks from there."""

    tip: complex
    ahead: complex
    """The direction of the edge that leaves the corner clockwise."""
    behind: complex
    short: float
    long: float
    leads: float
    """The log odds of a top left or bottom right corner, where the edge ahead is the short one."""
    heat: float
    zoom: float = 1.0
    """The locator's pixels along the photo's longer side."""


def tips_of(corners: Sequence[Corner]) -> Points:
    return np.array([(corner.tip.real, corner.tip.imag) for corner in corners]).reshape(-1, 2)


def typical_width(corners: Sequence[Corner]) -> float | None:
    least = max([FIRM_HEAT, *(corner.heat - _SIZE_HEAT_RANGE for corner in corners)])
    firm = [corner.short for corner in corners if corner.heat > least]
    return float(np.median(firm)) if firm else None


def clarity(corners: Sequence[Corner]) -> float:
    """About a quarter for each plain card, and next to nothing for faint corners."""
    return sum(max(0.0, corner.heat - _CLEAR_HEAT) ** 2 for corner in corners)


@dataclass(frozen=True, eq=False)
class Survey:
    """What the locator saw. Lengths are fractions of the photo's longer side."""

    view: View
    corners: list[Corner]
    cover: Floats
    """For each cell of the region that was looked at, the probability that a card lies there."""
    hidden: Floats
    """Likewise, that a hand or a thing lies over a card."""
    cell: float

    @cached_property
    def card_width(self) -> float | None:
        return typical_width(self.corners)

    def covers(self, points: Points) -> Floats:
        x, y = np.moveaxis(np.floor(points / self.cell).astype(int) + 1, -1, 0)
        cover = np.pad(self.cover, 1)
        return np.asarray(cover[y.clip(0, len(cover) - 1), x.clip(0, cover.shape[1] - 1)])


def locator_input(image: Pixels) -> Floats:
    """One image as the locator takes it, with its highlights brought to a common level."""
    counts = np.bincount(image[::4, ::4].ravel(), minlength=256).cumsum()
    highlight = max(int(np.searchsorted(counts, 0.995 * counts[-1])), 40)
    planes = np.empty((3, *image.shape[:2]), np.float32)
    np.multiply(image.transpose(2, 0, 1), np.float32(2 / highlight), out=planes)
    planes -= 1
    return planes


def unit(vector: complex) -> complex:
    return vector / (abs(vector) or 1)


def distances(firsts: Sequence[Corner], seconds: Sequence[Corner]) -> Floats:
    """From each corner to each other, in the first's card widths; infinite if they face apart."""
    own, other = (
        np.array([(c.tip, c.ahead, c.short) for c in each]).reshape(-1, 3).T
        for each in (firsts, seconds)
    )
    gaps = np.abs(own[0, :, None] - other[0]) / own[2, :, None].real
    cosines = (own[1, :, None] * np.conj(other[1])).real
    return np.where(cosines > _MIN_DIRECTION_COSINE, gaps, np.inf)


def suppress_duplicates(corners: Sequence[Corner]) -> list[Corner]:
    """A large card's peak may have two summits, and two regions may show the same corner."""
    ranked = sorted(corners, key=lambda corner: -corner.heat)[:MAX_CORNERS]
    close, kept = distances(ranked, ranked) < _DUPLICATE_DISTANCE, np.ones(len(ranked), bool)
    for first, second in np.argwhere(np.triu(close, 1)).tolist():
        kept[second] &= not kept[first]
    return list(compress(ranked, kept))


def _peaks(maps: Floats) -> Floats:
    """A row for each peak of heat, with its tip in pixels in place of the offset.

    Neighbouring cells that point to the same tip give a mean pose. Only they can outshine a warm
    cell: in a tight fan two corners' heat merges into one ridge, but its ends still point apart.
    """
    rows, columns = np.nonzero(maps[spec.HEAT] > math.log(MIN_HEAT / (1 - MIN_HEAT)))
    y = (rows + _DOWN).clip(0, maps.shape[1] - 1)
    x = (columns + _ACROSS).clip(0, maps.shape[2] - 1)
    heat = sigmoid(maps[spec.HEAT, y, x])
    tips = (np.stack([x, y]) + 0.5) * spec.STRIDE + maps[spec.OFFSET, y, x] * spec.OFFSET_UNIT
    same = np.hypot(*(tips - tips[:, :1])) < _SAME_TIP_PIXELS
    peak = ~((heat > heat[0]) & (same | (heat[0] < _MIN_SHOULDER_HEAT))).any(axis=0)
    around, weights = maps[:, y[:, peak], x[:, peak]].astype(float), (same * heat**2)[:, peak]
    around[spec.OFFSET], around[spec.HEAT] = tips[..., peak], heat[0, peak]
    return np.asarray((around * weights).sum(axis=1) / weights.sum(axis=0)).T


def _decode(maps: Floats, origin: Points, zoom: float) -> list[Corner]:
    cells = _peaks(maps)
    lengths = np.exp(np.clip(cells[:, spec.LENGTHS], -3, 3)) * spec.LENGTH_UNIT / zoom
    corners = map(
        Corner,
        as_complex(origin + cells[:, spec.OFFSET] / zoom).tolist(),
        map(unit, as_complex(cells[:, spec.AHEAD]).tolist()),
        map(unit, as_complex(cells[:, spec.BEHIND]).tolist()),
        lengths[:, 0].tolist(),
        lengths[:, 1].tolist(),
        cells[:, spec.LEADS].tolist(),
        cells[:, spec.HEAT].tolist(),
        [zoom] * len(cells),
    )
    return [c for c in corners if (c.ahead.conjugate() * c.behind).imag > _MIN_EDGE_SINE]


def detect(locator: Network, view: View, zoom: float, region: Points | None = None) -> Survey:
    """Look at a region (two opposite points) as if the photo's longer side had `zoom` pixels."""
    low, high = (np.zeros(2), view.extent) if region is None else region
    width, height = np.maximum(1, np.round((high - low) * zoom)).astype(int).tolist()
    window = box(*low, *(low + np.array([width, height]) / zoom))
    (image,) = view.cut([window], (width, height), zoom / _MAX_ENLARGEMENT)
    padding = ((0, -height % _SIZE_STEP), (0, -width % _SIZE_STEP), (0, 0))
    maps = locator(locator_input(np.pad(image, padding, mode="edge"))[None])[0]
    maps = maps[:, : -(-height // spec.STRIDE), : -(-width // spec.STRIDE)]
    frame = as_complex(view.frame).tolist()
    corners = [
        corner
        for corner in suppress_duplicates(_decode(maps, low, zoom))
        if all(abs(corner.tip - end) > _FRAME_DISTANCE * corner.short for end in frame)
    ]
    cover, hidden = sigmoid(maps[[spec.COVER, spec.HIDDEN]])
    return Survey(view, corners, cover, hidden, spec.STRIDE / zoom)
