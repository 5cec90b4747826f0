"""Find card corners with the locator."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.models import spec
from cardtally.models.loader import Network
from cardtally.vision.crops import locator_input

_LEAST_HEAT = 0.25
FIRM = 0.5
"""A corner with more heat than this is seldom imagined."""
_MOST_CORNERS = 400


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@dataclass(frozen=True, eq=False)
class Corner:
    """A corner of some card, and the card's pose as it looks from there."""

    tip: Points
    ahead: Points
    """The direction of the edge that leaves the corner clockwise."""
    behind: Points
    short: float
    long: float
    leads: float
    """The log odds of a top left or bottom right corner, where the edge ahead is the short one."""
    heat: float


@dataclass(frozen=True)
class Survey:
    """What one pass of the locator saw. Lengths are fractions of the photo's longer side."""

    corners: list[Corner]
    cover: Pixels
    """For each cell of the region looked at, whether a card lies there."""
    detail: Pixels
    """For each cell, whether there is an edge or print."""
    origin: Points
    cell: float
    looks: int = 1

    @cached_property
    def card_width(self) -> float | None:
        least = max([FIRM, *(corner.heat - 0.2 for corner in self.corners)])
        firm = [corner.short for corner in self.corners if corner.heat > least]
        return float(np.median(firm)) if firm else None

    @property
    def clarity(self) -> float:
        """About a quarter for each plain card, and next to nothing for faint corners."""
        return sum(max(0.0, corner.heat - 0.58) ** 2 for corner in self.corners)

    def covers(self, points: Points) -> Floats:
        """For each point, 1 if a card lies there."""
        x, y = np.moveaxis(np.floor((points - self.origin) / self.cell).astype(int) + 1, -1, 0)
        cover = np.pad(self.cover, 1).astype(np.float32)
        return np.asarray(cover[y.clip(0, len(cover) - 1), x.clip(0, cover.shape[1] - 1)])

    @property
    def card_pixels(self) -> float:
        """How wide a card was to the locator."""
        return (self.card_width or 0) * spec.STRIDE / self.cell


def shrunk(image: Pixels, size: tuple[int, int]) -> Pixels:
    """Resize by exact halvings first, which are far quicker than one averaging step."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        rows, columns = (side // 2 for side in image.shape[:2])
        image = cv2.resize(
            image[: rows * 2, : columns * 2], (columns, rows), interpolation=cv2.INTER_AREA
        )
    averaging = image.shape[1] > 1.3 * size[0]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if averaging else cv2.INTER_LINEAR)


def _direction(vector: Points) -> Points:
    return np.asarray(vector / max(math.hypot(*vector), 1e-6))


def _gaps(firsts: list[Corner], seconds: list[Corner]) -> Floats:
    """From each corner to each other, in the first's card widths; far if they face apart."""
    tips, aheads = (
        [np.array([getattr(c, name) for c in each]).reshape(-1, 2) for each in (firsts, seconds)]
        for name in ("tip", "ahead")
    )
    gaps = np.hypot(*np.moveaxis(tips[0][:, None] - tips[1], -1, 0))
    widths = np.array([corner.short for corner in firsts])[:, None]
    return np.where(aheads[0] @ aheads[1].T > 0.75, gaps / widths, np.inf)


def _peaks(maps: Floats, origin: Points, pixel: float) -> list[Corner]:
    heat = sigmoid(maps[spec.HEAT])
    rows, columns = np.nonzero(
        (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > _LEAST_HEAT)
    )
    order = np.argsort(-heat[rows, columns], kind="stable")[:_MOST_CORNERS]
    rows, columns = rows[order], columns[order]
    cells = maps[:, rows, columns].T.astype(float)
    lengths = np.exp(np.clip(cells[:, spec.LENGTHS], -3, 3)) * spec.LENGTH_UNIT * pixel
    centres = (np.stack([columns, rows], axis=1) + 0.5) * spec.STRIDE
    tips = origin + (centres + cells[:, spec.OFFSET] * spec.OFFSET_UNIT) * pixel
    corners = []
    for cell, tip, (short, long), warmth in zip(
        cells, tips, lengths.tolist(), heat[rows, columns].tolist(), strict=True
    ):
        ahead, behind = _direction(cell[spec.AHEAD]), _direction(cell[spec.BEHIND])
        if ahead[0] * behind[1] - ahead[1] * behind[0] > 0.3:
            corners.append(Corner(tip, ahead, behind, short, long, float(cell[spec.LEADS]), warmth))
    # A large card's peak is broad, and may have two summits.
    _, lesser = np.nonzero(np.triu(_gaps(corners, corners) < 0.08, 1))
    dropped = set(lesser.tolist())
    return [corner for place, corner in enumerate(corners) if place not in dropped]


def _mean(first: Corner, second: Corner) -> Corner:
    return Corner(
        (first.tip + second.tip) / 2,
        _direction(first.ahead + second.ahead),
        _direction(first.behind + second.behind),
        math.sqrt(first.short * second.short),
        math.sqrt(first.long * second.long),
        (first.leads + second.leads) / 2,
        (first.heat + second.heat) / 2,
    )


def merged(first: Survey, second: Survey) -> Survey:
    """Two looks at one photo. A corner that only one of them saw loses heat."""
    corners, rest = [], dict(enumerate(second.corners))
    for corner, gaps in zip(first.corners, _gaps(first.corners, second.corners), strict=True):
        twins = [place for place in np.flatnonzero(gaps < 0.12).tolist() if place in rest]
        twin = rest.pop(min(twins, key=gaps.__getitem__)) if twins else replace(corner, heat=0.15)
        corners.append(_mean(corner, twin))
    corners += (replace(corner, heat=(corner.heat + 0.15) / 2) for corner in rest.values())
    return replace(first, corners=[c for c in corners if c.heat > _LEAST_HEAT], looks=2)


def survey(locator: Network, image: Pixels, side: float, region: Points | None = None) -> Survey:
    """Look at a region (two opposite points) as if the photo's longer side had `side` pixels."""
    longest = max(image.shape[:2])
    size = np.array(image.shape[1::-1])
    low, high = (
        (np.zeros(2, int), size)
        if region is None
        else np.clip(region * longest, 0, size).astype(int)
    )
    width, height = (max(1, round(length * side / longest)) for length in high - low)
    small = shrunk(image[low[1] : high[1], low[0] : high[0]], (width, height))
    padded = cv2.copyMakeBorder(small, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    maps = locator(locator_input(padded)[None])[0]
    maps = maps[:, : math.ceil(height / spec.STRIDE), : math.ceil(width / spec.STRIDE)]
    origin = low / longest
    cells = shrunk(small, (maps.shape[2], maps.shape[1]))
    steps = cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    cover, detail = maps[spec.COVER] > 1, steps > 0.05 * cells.max()
    return Survey(_peaks(maps, origin, 1 / side), cover, detail, origin, spec.STRIDE / side)
