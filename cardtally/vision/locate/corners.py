"""One pass of the locator over a part of a photo."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.filters import sigmoid
from cardtally.vision.geometry import as_complex, box
from cardtally.vision.imaging import View

FIRM = 0.5
"""A corner with more heat than this is seldom imagined."""
MOST_CORNERS = 800
"""Eight Skyjo grids have 384, and the locator imagines some more."""
_LEAST_HEAT = 0.25
_UNSEEN_HEAT = 0.15
"""What a look that missed a corner adds to the mean of two looks."""
_BEST_WITHIN = 0.2
"""Corners this close to the hottest one give the cards' size."""
_CLEAR_HEAT = 0.58
_LEAST_SINE = 0.3
"""Of the angle between a corner's two edges."""
_SAME_WAY = 0.75
"""The cosine from which two corners face the same way."""
_SAME_PEAK, _SAME_CORNER = 0.08, 0.12
"""Card widths within which two corners are one: in one look, and in two."""
_COVERED = 1.0
"""The log odds from which a cell counts as covered by a card."""
_BEYOND_FRAME = 0.02
"""Card widths that a corner's tip must keep from a corner of the photo, whose edges it may be."""
_SIZE_STEP = 32

Territory = Callable[[Points], Floats]
"""Tells of each point whether it is a survey's own, and not a neighbouring hand's."""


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
    looks: int = 1


def tips_of(corners: list[Corner]) -> Points:
    return np.array([(corner.tip.real, corner.tip.imag) for corner in corners]).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Survey:
    """What the locator saw. Lengths are fractions of the photo's longer side."""

    view: View
    corners: list[Corner]
    cover: Pixels
    """For each cell of the region looked at, whether a card lies there."""
    colours: Pixels
    """A pixel of each cell."""
    origin: Points
    cell: float
    territory: Territory | None = None

    @cached_property
    def card_width(self) -> float | None:
        least = max([FIRM, *(corner.heat - _BEST_WITHIN for corner in self.corners)])
        firm = [corner.short for corner in self.corners if corner.heat > least]
        return float(np.median(firm)) if firm else None

    @property
    def card_pixels(self) -> float:
        """How wide a card was to the locator."""
        return (self.card_width or 0) * spec.STRIDE / self.cell

    @property
    def clarity(self) -> float:
        """About a quarter for each plain card, and next to nothing for faint corners."""
        return sum(max(0.0, corner.heat - _CLEAR_HEAT) ** 2 for corner in self.corners)

    @cached_property
    def covered(self) -> Points:
        """The middle of each cell where a card lies."""
        return np.asarray(self.origin + (np.argwhere(self.cover)[:, ::-1] + 0.5) * self.cell)

    def covers(self, points: Points) -> Floats:
        """For each point, 1 if a card lies there."""
        x, y = np.moveaxis(np.floor((points - self.origin) / self.cell).astype(int) + 1, -1, 0)
        cover = np.pad(self.cover, 1)
        return np.asarray(cover[y.clip(0, len(cover) - 1), x.clip(0, cover.shape[1] - 1)], float)

    def within(self, territory: Territory | None) -> "Survey":
        if territory is None:
            return self
        cover, own = self.cover.copy(), territory(tips_of(self.corners))
        cover[self.cover] = territory(self.covered)
        corners = [corner for corner, kept in zip(self.corners, own, strict=True) if kept]
        return replace(self, corners=corners, cover=cover, territory=territory)


def locator_input(image: Pixels) -> Floats:
    """One image as the locator takes it, with its highlights brought to a common level."""
    counts = np.bincount(image[::4, ::4].ravel(), minlength=256).cumsum()
    highlight = max(int(np.searchsorted(counts, 0.995 * counts[-1])), 40)
    planes = np.empty((3, *image.shape[:2]), np.float32)
    np.multiply(image.transpose(2, 0, 1), np.float32(2 / highlight), out=planes)
    planes -= 1
    return planes


def _direction(vector: complex) -> complex:
    return vector / (abs(vector) or 1)


def _gaps(firsts: list[Corner], seconds: list[Corner]) -> Floats:
    """From each corner to each other, in the first's card widths; far if they face apart."""
    own, other = (
        np.array([(c.tip, c.ahead, c.short) for c in each]).reshape(-1, 3).T
        for each in (firsts, seconds)
    )
    gaps = np.abs(own[0, :, None] - other[0]) / own[2, :, None].real
    return np.where((own[1, :, None] * np.conj(other[1])).real > _SAME_WAY, gaps, np.inf)


def _summits(logits: Floats) -> tuple[Floats, Floats]:
    """The rows and columns of the heat's local peaks, the hottest first."""
    rows, columns = np.nonzero(logits > math.log(_LEAST_HEAT / (1 - _LEAST_HEAT)))
    padded, own = np.pad(logits, 1, mode="edge"), logits[rows, columns]
    around = [padded[rows + down, columns + across] for down in range(3) for across in range(3)]
    peaks = np.flatnonzero(own >= np.max(around, axis=0))
    order = peaks[np.argsort(-own[peaks], kind="stable")[:MOST_CORNERS]]
    return rows[order], columns[order]


def _corners(maps: Floats, origin: Points, pixel: float) -> list[Corner]:
    rows, columns = _summits(maps[spec.HEAT])
    cells = maps[:, rows, columns].T.astype(float)
    lengths = np.exp(np.clip(cells[:, spec.LENGTHS], -3, 3)) * spec.LENGTH_UNIT * pixel
    centres = (np.stack([columns, rows], axis=1) + 0.5) * spec.STRIDE
    found = map(
        Corner,
        as_complex(origin + (centres + cells[:, spec.OFFSET] * spec.OFFSET_UNIT) * pixel).tolist(),
        map(_direction, as_complex(cells[:, spec.AHEAD]).tolist()),
        map(_direction, as_complex(cells[:, spec.BEHIND]).tolist()),
        lengths[:, 0].tolist(),
        lengths[:, 1].tolist(),
        cells[:, spec.LEADS].tolist(),
        sigmoid(cells[:, spec.HEAT]).tolist(),
    )
    corners = [c for c in found if (c.ahead.conjugate() * c.behind).imag > _LEAST_SINE]
    # A large card's peak is broad, and may have two summits.
    lesser = set(np.nonzero(np.triu(_gaps(corners, corners) < _SAME_PEAK, 1))[1].tolist())
    return [corner for place, corner in enumerate(corners) if place not in lesser]


def _off_the_frame(view: View, corners: list[Corner]) -> list[Corner]:
    """Without those where the photo itself ends."""
    frame = as_complex(view.points_from(View(view.photo), view.frame)).tolist()
    return [c for c in corners if all(abs(c.tip - end) > _BEYOND_FRAME * c.short for end in frame)]


def survey(locator: Network, view: View, side: float, region: Points | None = None) -> Survey:
    """Look at a region (two opposite points) as if the photo's longer side had `side` pixels."""
    low, high = (np.zeros(2), view.extent) if region is None else region
    width, height = np.maximum(1, np.round((high - low) * side)).astype(int).tolist()
    window = box(*low, *(low + np.array([width, height]) / side))
    (image,) = view.cut([window], (width, height), side)
    padding = ((0, -height % _SIZE_STEP), (0, -width % _SIZE_STEP), (0, 0))
    maps = locator(locator_input(np.pad(image, padding, mode="edge"))[None])[0]
    colours = image[:: spec.STRIDE, :: spec.STRIDE]
    maps = maps[:, : colours.shape[0], : colours.shape[1]]
    corners = _off_the_frame(view, _corners(maps, low, 1 / side))
    return Survey(view, corners, maps[spec.COVER] > _COVERED, colours, low, spec.STRIDE / side)


def _mean(first: Corner, second: Corner) -> Corner:
    return Corner(
        (first.tip + second.tip) / 2,
        _direction(first.ahead + second.ahead),
        _direction(first.behind + second.behind),
        math.sqrt(first.short * second.short),
        math.sqrt(first.long * second.long),
        (first.leads + second.leads) / 2,
        (first.heat + second.heat) / 2,
        looks=2,
    )


def merged(first: Survey, second: Survey, region: Points) -> Survey:
    """Two looks at a region. There, a corner that only one of them saw loses heat."""

    def inside(corner: Corner) -> bool:
        (left, top), (right, bottom) = region.tolist()
        return bool(left <= corner.tip.real <= right and top <= corner.tip.imag <= bottom)

    corners, rest = [], dict(enumerate(second.corners))
    for corner, gaps in zip(first.corners, _gaps(first.corners, second.corners), strict=True):
        twins = [place for place in np.flatnonzero(gaps < _SAME_CORNER).tolist() if place in rest]
        unseen = replace(corner, heat=_UNSEEN_HEAT)
        twin = rest.pop(min(twins, key=gaps.__getitem__)) if twins else unseen
        corners.append(_mean(corner, twin) if inside(corner) else corner)
    corners += (_mean(c, replace(c, heat=_UNSEEN_HEAT)) for c in rest.values() if inside(c))
    return replace(first, corners=[corner for corner in corners if corner.heat > _LEAST_HEAT])
