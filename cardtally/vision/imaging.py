"""What the pipeline needs done to pixels. A computer and a browser each supply it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.errors import LimitError, PhotoError
from cardtally.notes import note
from cardtally.vision.geometry import UNIT, edge_lengths, homography

MOST_BYTES = 200_000_000
MOST_PIXELS = 250_000_000
MOST_PIXELS_WHOLE, MOST_PIXELS_A_BYTE = 52_000_000, 40
"""The limit for a file that must be decoded whole, and is packed more tightly than any photo."""
LEAST_SIDE = 32
LARGEST = 4096
"""No stage needs a longer side than this."""
STORED_QUALITY = 92
OUTSIDE = 114
"""The grey of whatever lies outside a picture."""
_HALVE_FROM, _AVERAGE_FROM = 2.6, 1.3
"""Pixels of the picture per pixel of a crop, from which it is halved first, or sampled twice."""

Size = tuple[int, int]


class Picture(Protocol):
    """Decoded pixels."""

    @property
    def size(self) -> Size: ...

    def warp(self, matrices: Floats, halvings: Floats, samples: Floats, size: Size) -> Pixels:
        """A stack of RGB crops, each from the picture halved so many times.

        A matrix leads from the unit square to that picture's pixels, whose centres are at halves.
        Each pixel of a crop is the mean of `samples` by `samples` bilinear ones.
        """


class Photo(Protocol):
    """A photo file, upright."""

    def picture(self, longest: int) -> Picture:
        """With a longer side of at least `longest`, if the photo has one."""


class Codec(Protocol):
    """For the JPEGs that cardtally itself stores."""

    def decode(self, jpeg: bytes, most_pixels: int = MOST_PIXELS) -> Photo: ...

    def encode(self, image: Pixels) -> bytes: ...


def check_length(length: int) -> None:
    if length == 0:
        raise PhotoError(note("file_empty"))
    if length > MOST_BYTES:
        raise LimitError(note("file_large", size=length // 10**6, most=MOST_BYTES // 10**6))


def check_size(width: int, height: int, most: int = MOST_PIXELS) -> None:
    if width * height > most:
        size, limit = (f"{pixels / 1e6:.3g}" for pixels in (width * height, most))
        raise LimitError(note("photo_large", size=size, most=limit))
    if min(width, height) < LEAST_SIDE:
        raise PhotoError(note("photo_small", width=width, height=height, least=LEAST_SIDE))


def extent(picture: Picture) -> Points:
    """Width and height in the unit of all stages: the longer side is 1."""
    return np.asarray(np.array(picture.size) / max(picture.size))


def cut(picture: Picture, windows: Sequence[Points], size: Size) -> Pixels:
    """Straighten each window into a crop of `size`, averaging where it shrinks."""
    quads = np.array(windows, float) * max(picture.size)
    shrink = (edge_lengths(quads)[:, :2] / size).max(axis=1).clip(1e-3, min(picture.size))
    halvings = np.maximum(0, np.floor(np.log2(shrink / _HALVE_FROM)) + 1)
    scales = 2**halvings
    matrices = np.array([homography(quad) for quad in quads / scales[:, None, None]])
    return picture.warp(matrices, halvings, 1.0 + (shrink / scales >= _AVERAGE_FROM), size)


@dataclass(frozen=True, eq=False)
class View:
    """A photo as the stages see it: as it is, or in a mirror."""

    photo: Photo
    flipped: bool = False

    @property
    def extent(self) -> Points:
        return extent(self.photo.picture(1))

    @property
    def frame(self) -> Points:
        return UNIT * self.extent

    def mirrored(self) -> "View":
        return View(self.photo, not self.flipped)

    def _on_photo(self, points: Points) -> Points:
        return points * (-1, 1) + (self.extent[0], 0) if self.flipped else points

    def cut(self, windows: Sequence[Points], size: Size, longest: float) -> Pixels:
        """From the photo decoded to a longer side of at least `longest`."""
        picture = self.photo.picture(int(longest))
        return cut(picture, list(self._on_photo(np.array(windows))), size)

    def margins(self, points: Points) -> Floats:
        """How far within the photo each point lies; negative outside."""
        return np.asarray(np.minimum(points, self.extent - points).min(axis=-1))

    def fractions(self, points: Points) -> tuple[tuple[float, float], ...]:
        """Points as a reading gives them: in fractions of the photo's width and height."""
        on_photo = self._on_photo(points) / self.extent
        return tuple((round(x, 4), round(y, 4)) for x, y in on_photo.tolist())
