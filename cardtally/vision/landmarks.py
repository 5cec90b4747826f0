"""Find where a taught print lies by its details, for cards whose edges the locator cannot see.

Each detail that matches one of an example's implies a place, size and turn for the whole card.
Where several agree, a card probably lies. `memory` then checks that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.vision.corners import shrunk
from cardtally.vision.crops import UNIT, project

_SIZE = (110, 154)
_PER_EXAMPLE, _PER_PHOTO = 120, 2500
_LARGEST = 900
_NEAREST = 3
_LEAST_VOTES = 3
_MOST_PLACES = 24


@dataclass(frozen=True)
class _Details:
    places: Points
    """Complex, in pixels."""
    arrows: Points
    """Complex: each detail's size and direction."""
    looks: Floats


def _details(image: Pixels, most: int, mask: Pixels | None = None) -> _Details:
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grey -= cv2.blur(grey, (41, 41))
    grey /= np.sqrt(cv2.blur(grey * grey, (61, 61)) + 9)
    even = np.clip(grey * 36 + 128, 0, 255).astype(np.uint8)
    points, looks = cv2.SIFT.create(contrastThreshold=0.03).detectAndCompute(even, mask)
    order = np.argsort([-point.response for point in points])[:most]
    points = [points[place] for place in order]
    looks = looks[order] if points else np.empty((0, 128), np.float32)
    return _Details(
        np.array([complex(*point.pt) for point in points]),
        np.array([point.size * np.exp(1j * np.radians(point.angle)) for point in points]),
        np.sqrt(looks / (looks.sum(axis=1, keepdims=True) + 1e-6)),
    )


def _plane(points: Points) -> Points:
    return np.stack([points.real, points.imag], axis=1).astype(np.float32)


def _fitted(known: Points, seen: Points, pose: complex) -> Points:
    """The card's corners. Too few details to show a slant leave it the shape of `pose`."""
    corners = (UNIT * _SIZE) @ (1, 1j)
    source, target, slack = _plane(known), _plane(seen), abs(pose) * 3.5
    matrix, _ = cv2.estimateAffine2D(source, target, ransacReprojThreshold=slack, maxIters=200)
    rigid = _plane((corners - known.mean()) * pose + seen.mean())
    if matrix is not None:
        quad = project(_plane(corners), np.vstack([matrix, (0, 0, 1)]))
        if np.abs(quad - rigid).max() < 0.4 * _SIZE[0] * abs(pose):
            return quad
    return rigid


class Landmarks:
    def __init__(self, faces: Sequence[Pixels]) -> None:
        each = [_details(shrunk(face, _SIZE), _PER_EXAMPLE) for face in faces]
        self._owners = np.repeat(np.arange(len(each)), [len(part.places) for part in each])
        self._known = _Details(
            np.concatenate([part.places for part in each]),
            np.concatenate([part.arrows for part in each]),
            np.vstack([part.looks for part in each]),
        )

    def _agreeing(self, seen: _Details) -> Iterator[tuple[int, Points]]:
        """For each example, the places that its details vote for, with their votes."""
        likeness = seen.looks @ self._known.looks.T
        nearest = np.argpartition(-likeness, _NEAREST, axis=1)[:, :_NEAREST].ravel()
        rows = np.repeat(np.arange(len(likeness)), _NEAREST)
        close = likeness[rows, nearest] > np.maximum(0.86, likeness.max(axis=1)[rows] - 0.03)
        for owner in np.unique(self._owners):
            own = close & (self._owners[nearest] == owner)
            here, there = seen.places[rows[own]], self._known.places[nearest[own]]
            poses = seen.arrows[rows[own]] / self._known.arrows[nearest[own]]
            steps = (there - there[:, None]) * poses[:, None]
            slack = 0.3 * np.abs(steps) + 3 * np.abs(poses)[:, None]
            agree = np.abs(here - here[:, None] - steps) < slack
            agree &= np.abs(np.log(poses / poses[:, None])) < 0.45
            agree &= (np.abs(poses) > 0.3) & (np.abs(poses) < 3)
            while agree.size and agree.sum(axis=1).max() >= _LEAST_VOTES:
                group = agree[agree.sum(axis=1).argmax()].copy()
                agree[group] = agree[:, group] = False
                votes = min(len(set(here[group])), len(set(there[group])))
                if votes >= _LEAST_VOTES:
                    yield votes, _fitted(there[group], here[group], complex(poses[group].mean()))

    def places(self, image: Pixels, card_width: float, taken: Sequence[Points]) -> list[Points]:
        """Likely quads outside those `taken`, the likeliest first.

        Lengths are fractions of the image's longer side.
        """
        side = float(np.clip(_SIZE[0] / card_width, _LARGEST / 2, _LARGEST))
        width, height = (max(1, round(n * side / max(image.shape))) for n in image.shape[1::-1])
        free = np.full((height, width), 255, np.uint8)
        for quad in taken:
            cv2.fillConvexPoly(free, np.round(quad * side).astype(np.int32), 0)
        seen = _details(shrunk(image, (width, height)), _PER_PHOTO, free)
        if not len(seen.places) or len(self._owners) <= _NEAREST:
            return []
        ranked = sorted(self._agreeing(seen), key=lambda place: -place[0])
        return [(quad + 0.5) / side for _, quad in ranked[:_MOST_PLACES]]
