"""Redraw a photo taken at a steep angle as if from above, going by the cards that were found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.vision.crops import OUTSIDE, project
from cardtally.vision.photos import LARGEST, Photo
from cardtally.vision.reading import Card, Reading

_ASPECT = 0.68
_STEEP = 0.13
"""Cards that are further than this from equal rectangles were photographed at a slant."""
_LARGEST = 2000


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
        weights = 1 / np.sqrt(1 + (faults / 0.15) ** 2)
        slant -= np.clip(np.linalg.lstsq(slopes * weights[:, None], faults * weights)[0], -0.4, 0.4)
    return slant


@dataclass(frozen=True)
class Overhead:
    """Offers `image` as a photo does."""

    pixels: Pixels
    to_photo: Floats
    """From fractions of this image to fractions of the photo."""

    def image(self, longest: int) -> Pixels:
        return self.pixels

    def on_photo(self, reading: Reading) -> Reading:
        def moved(card: Card) -> Card:
            corners = project(np.array(card.corners), self.to_photo).tolist()
            return replace(card, corners=tuple((round(x, 4), round(y, 4)) for x, y in corners))

        return replace(
            reading,
            cards=tuple(map(moved, reading.cards)),
            ignored=tuple(map(moved, reading.ignored)),
        )


def overhead(photo: Photo, whole: Sequence[Points], wanted: Points) -> Overhead | None:
    """A view of the points `wanted`, or None if the `whole` cards show no slant worth undoing.

    Points are in fractions of the image's longer side.
    """
    middle = np.mean(whole, axis=(0, 1))
    quads = np.array(whole, float) - middle
    slant = _fit(quads)
    before, after = (np.abs(_faults(quads, each)).mean() for each in (np.zeros(4), slant))
    depths = 1 + (wanted - middle) @ slant[2:]
    if not (before > _STEEP and after < 0.75 * before and depths.min() > 0.3):
        return None
    flat = _matrix(slant) @ np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]])
    corners = project(quads[0] + middle, flat)
    width, points = float(np.linalg.norm(corners[1] - corners[0])), project(wanted, flat)
    low, high = points.min(axis=0) - width, points.max(axis=0) + width
    zoom = min(180 / width, _LARGEST / float((high - low).max()))
    size = np.ceil((high - low) * zoom).astype(int)
    image = photo.image(LARGEST)
    longest = max(image.shape[:2])
    matrix = np.array([[zoom, 0, -low[0] * zoom], [0, zoom, -low[1] * zoom], [0, 0, 1]]) @ flat
    matrix = matrix @ np.diag([1 / longest, 1 / longest, 1])
    pixels = cv2.warpPerspective(image, matrix, tuple(size.tolist()), borderValue=OUTSIDE)
    fractions = np.diag([1 / image.shape[1], 1 / image.shape[0], 1])
    return Overhead(pixels, fractions @ np.linalg.inv(matrix) @ np.diag([*size, 1]))
