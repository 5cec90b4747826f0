"""Align two pictures of a card and measure, tile by tile, how they differ."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.vision.crops import UNIT, cut, on_card, project

SIZE = (80, 112)
_TILE = 8
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 14, 1e-3)
_STEPS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])


def _unit(values: Floats) -> Floats:
    return np.asarray(values / (np.linalg.norm(values) + 1e-6))


def _shrunk(values: Floats, times: int) -> Floats:
    return cv2.resize(values, (SIZE[0] // times, SIZE[1] // times), interpolation=cv2.INTER_AREA)


@dataclass(frozen=True, eq=False)
class Look:
    """A window of an image, straightened and freed of the room's light."""

    image: Pixels
    window: Points

    @cached_property
    def fine(self) -> Floats:
        colours = cv2.GaussianBlur(
            cut(self.image, self.window, SIZE).astype(np.float32), (0, 0), 0.9
        )
        detail = colours - cv2.resize(cv2.GaussianBlur(_shrunk(colours, 4), (0, 0), 2.6), SIZE)
        power = _shrunk(np.square(detail), 4).mean(axis=2)
        contrast = np.sqrt(cv2.GaussianBlur(power, (0, 0), 2) + 0.4 * power.mean() + 1)
        return _unit(detail / cv2.resize(contrast, SIZE)[..., None])

    @cached_property
    def half(self) -> Floats:
        return np.asarray(_shrunk(self.fine, 2).sum(axis=2) * 100)

    @cached_property
    def _coarse(self) -> Floats:
        return cv2.GaussianBlur(_shrunk(self.fine, 4), (3, 3), 0.8)

    @cached_property
    def sketch(self) -> Floats:
        """A short vector, for finding likely matches."""
        return _unit(self._coarse[1:-1, 1:-1].ravel())

    def sketches(self, turned: bool) -> Floats:
        """The sketch as it would be if the window lay a step off in each direction."""
        coarse = self._coarse[::-1, ::-1] if turned else self._coarse
        rows, columns = coarse.shape[:2]
        return np.array(
            [
                _unit(coarse[1 + y : rows - 1 + y, 1 + x : columns - 1 + x].ravel())
                for x, y in _STEPS
            ]
        )


def _moved(seen: Look, known: Look, turned: bool, start: Floats) -> Look:
    """`start` is an affine map or a homography, and the alignment stays of that kind."""
    half = np.ascontiguousarray(seen.half[::-1, ::-1]) if turned else seen.half
    motion = cv2.MOTION_AFFINE if len(start) == 2 else cv2.MOTION_HOMOGRAPHY
    try:
        _, warp = cv2.findTransformECC(
            known.half, half, start.astype(np.float32), motion, _ALIGNING, None, 3
        )  # type: ignore[call-overload]
    except cv2.error:  # no alignment improves the likeness
        warp = start
    size = np.array(SIZE) / 2
    places = (project(UNIT * size - 0.5, np.vstack([warp, (0, 0, 1)])[:3]) + 0.5) / size
    places = places if np.abs(places - UNIT).max() < 0.25 else UNIT
    return Look(seen.image, on_card(np.roll(seen.window, 2 * turned, axis=0), places))


def aligned(seen: Look, known: Look, turned: bool = False, step: int = len(_STEPS) // 2) -> Look:
    """`seen`, cut again so that it lies as `known` does. `step` is the best of its sketches."""
    return _moved(seen, known, turned, np.hstack([np.eye(2), _STEPS[step][:, None] * 2]))


def refined(seen: Look, known: Look) -> Look:
    """After `aligned`: what is left of the way, and the slant that a misplaced corner causes."""
    return _moved(seen, known, False, np.eye(3))


def misfit(seen: Look, known: Look) -> Floats:
    """For each tile; the sum is 0 for equal pictures and near 2 for unrelated ones."""
    padded = cv2.copyMakeBorder(seen.fine, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    # Each tile may slip by a pixel, since cards bend and prints differ.
    slips = (
        padded[y : y + SIZE[1], x : x + SIZE[0]]
        for y, x in ((1, 1), (0, 1), (2, 1), (1, 0), (1, 2))
    )
    tiles = [_shrunk(np.square(slipped - known.fine), _TILE).sum(axis=2) for slipped in slips]
    return np.asarray(np.min(tiles, axis=0).ravel() * _TILE**2)
