"""Align two pictures of a card and measure, tile by tile, how they differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.vision.filters import blurred, pooled, softened
from cardtally.vision.geometry import UNIT, on_card, project, turned
from cardtally.vision.imaging import View

_WIDTH, _HEIGHT, _TILE = 80, 112, 8
_WITH_RIM = (UNIT - 0.5) * (1 + 2 / _WIDTH, 1 + 2 / _HEIGHT) + 0.5
_STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
"""Quarter-size pixels by which a window may lie off."""
_SLIPS = ((1, 1), (0, 1), (2, 1), (1, 0), (1, 2))
_ROUNDS, _AT_REST, _ASTRAY = 12, 2e-3, 0.25
"""Aligning ends after so many steps or with one this small, and fails if it moves this far."""
_GRID = np.stack(
    np.meshgrid(
        *(np.arange(2, side - 2, dtype=np.float32) for side in (_WIDTH // 2, _HEIGHT // 2))
    ),
    -1,
).reshape(-1, 2)
_PLACES = ((_GRID + 0.5) / (_WIDTH // 2, _HEIGHT // 2) - 0.5).astype(np.float32)
"""The half-size pixels that are aligned, in fractions of the window from its middle."""


def _unit(values: Floats) -> Floats:
    return np.asarray(values / np.float32(np.linalg.norm(values.ravel()) + 1e-6))


@dataclass(frozen=True, eq=False)
class Patch:
    """A window of a picture, straightened and freed of the room's light."""

    view: View
    window: Points

    @cached_property
    def fine(self) -> Floats:
        (crop,) = self.view.cut([on_card(self.window, _WITH_RIM)], (_WIDTH + 2, _HEIGHT + 2), 1)
        colours = softened(crop.transpose(2, 0, 1).astype(np.float32, order="C"))
        full, coarse = (_HEIGHT, _WIDTH), (_HEIGHT // 8, _WIDTH // 8)
        detail = colours - blurred(blurred(colours, 8, coarse), 0.8, full)
        power = blurred(np.square(detail).sum(axis=0), 7, coarse) / 3
        return _unit(detail / blurred(np.sqrt(power + 0.4 * power.mean() + 1), 0.6, full))

    @cached_property
    def half(self) -> Floats:
        return blurred(self.fine.sum(axis=0), 1.8, (_HEIGHT // 2, _WIDTH // 2))

    @cached_property
    def _coarse(self) -> Floats:
        return blurred(self.fine, 3.2, (_HEIGHT // 4, _WIDTH // 4))

    @property
    def sketch(self) -> Floats:
        """A short vector, for finding likely matches."""
        return _unit(self._coarse[:, 1:-1, 1:-1].ravel())

    def sketches(self, either_way: bool) -> Floats:
        """The sketch as it would be if the window lay a step off, and then upside down too."""
        rows, columns = self._coarse.shape[1:]
        sketches = np.array(
            [
                coarse[:, 1 + y : rows - 1 + y, 1 + x : columns - 1 + x].ravel()
                for coarse in (self._coarse, self._coarse[:, ::-1, ::-1])[: 1 + either_way]
                for x, y in _STEPS
            ]
        )
        return np.asarray(sketches / (np.linalg.norm(sketches, axis=1, keepdims=True) + 1e-6))

    @cached_property
    def descent(self) -> tuple[Floats, Floats]:
        """The pixels to align with, and the matrix from an error to a change of homography."""
        down, across = (slope[2:-2, 2:-2].ravel() for slope in np.gradient(self.half))
        target = self.half[2:-2, 2:-2].ravel()
        (x, y), scale = _PLACES.T, np.linalg.norm(target) + 1e-6
        across, down = across * _WIDTH / 2 / scale, down * _HEIGHT / 2 / scale
        outward = -(across * x + down * y)
        slopes = np.array(
            [across * x, across * y, across, down * x, down * y, down, outward * x, outward * y]
        )
        return _unit(target), np.linalg.inv(
            slopes @ slopes.T + np.eye(8, dtype=np.float32)
        ) @ slopes


def _sampled(half: Floats, places: Points) -> Floats:
    rows, columns = half.shape
    x = np.clip((places[:, 0] + 0.5) * columns - 0.5, 0, columns - 1.001)
    y = np.clip((places[:, 1] + 0.5) * rows - 0.5, 0, rows - 1.001)
    left, top = x.astype(np.int32), y.astype(np.int32)
    at, flat, x, y = top * columns + left, half.ravel(), x - left, y - top
    upper, lower = (flat[row] + (flat[row + 1] - flat[row]) * x for row in (at, at + columns))
    return np.asarray(upper + (lower - upper) * y)


def aligned(seen: Patch, known: Patch, sketch: int = len(_STEPS) // 2) -> Patch:
    """`seen`, cut again so that it lies as `known` does, starting from one of its sketches.

    This is Lucas and Kanade's method in its inverse compositional form.
    """
    upside_down, step = divmod(sketch, len(_STEPS))
    half = np.ascontiguousarray(seen.half[::-1, ::-1]) if upside_down else seen.half
    (target, descent), warp = known.descent, np.eye(3)
    warp[:2, 2] = np.array(_STEPS[step]) * 4 / (_WIDTH, _HEIGHT)
    for _ in range(_ROUNDS):
        values = _unit(_sampled(half, project(_PLACES, warp)))
        change = descent @ (values / max(float(values @ target), 0.4) - target)
        warp = warp @ np.linalg.inv(np.eye(3) + np.append(change, 0).reshape(3, 3))
        if np.abs(change[:6]).max() < _AT_REST:
            break
    corners = project(UNIT - 0.5, warp) + 0.5
    if not np.abs(corners - UNIT).max() < _ASTRAY:
        corners[:] = UNIT
    return Patch(seen.view, on_card(turned(seen.window, 2 * upside_down), corners))


def misfit(seen: Patch, known: Patch) -> Floats:
    """For each tile; the sum is 0 for equal pictures and near 2 for unrelated ones."""
    padded = np.pad(seen.fine, ((0, 0), (1, 1), (1, 1)), mode="edge")
    # Each tile may slip by a pixel, since cards bend and prints differ.
    errors = (padded[:, y : y + _HEIGHT, x : x + _WIDTH] - known.fine for y, x in _SLIPS)
    squares = np.array([np.square(error).sum(axis=0) for error in errors])
    return np.asarray(pooled(squares, _TILE).min(axis=0))


def worst_spot(tiles: Floats) -> float:
    """How far the worst two by two tiles stand out: glare, a finger, or another numeral."""
    spots = tiles[1:, 1:] + tiles[1:, :-1] + tiles[:-1, 1:] + tiles[:-1, :-1]
    return float(spots.max() - np.percentile(spots, 75))
