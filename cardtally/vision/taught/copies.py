"""Altered copies of an example: the ways in which a photo of the same card may differ from it."""

import random

import numpy as np

from cardtally.arrays import Floats
from cardtally.models import spec
from cardtally.vision.filters import blurred
from cardtally.vision.geometry import UNIT
from cardtally.vision.imaging import Photo, View

CLOSE_COPIES = 6
"""So many come first that lie as an outline does once it is lined up with the example."""
_CLOSE_ERROR, _LOOSE_ERROR = 0.005, 0.016
"""Standard deviations of an outline's corners and size, as shares of the card."""
_WIDTH, _HEIGHT = spec.EMBEDDER_CROP
_ACROSS, _DOWN = np.meshgrid(
    np.linspace(0, 1, _WIDTH, dtype=np.float32), np.linspace(0, 1, _HEIGHT, dtype=np.float32)
)


def _outline(chance: random.Random, error: float) -> Floats:
    errors = np.reshape([chance.gauss(0, error) for _ in range(8)], (4, 2))
    return np.asarray((UNIT - 0.5) * chance.gauss(1, error) + 0.5 + errors)


def _spot(chance: random.Random) -> Floats:
    distances = np.hypot(_ACROSS - chance.random(), _DOWN - chance.random())
    return np.asarray(np.exp(-np.square(distances / chance.uniform(0.3, 1))))


def _photographed(face: Floats, chance: random.Random) -> Floats:
    """Blur, a colour cast, shade and glare. Colours are on the first axis, from 0 to 1."""
    face = blurred(face, chance.choice((0.3, 0.6, 1.0, 1.6)))
    warmth, tint = chance.gauss(0, 0.1), chance.gauss(0, 0.03)
    cast = np.exp(np.array([warmth, tint, -warmth], np.float32))
    face = face * (cast / cast.max() * chance.uniform(0.5, 1.1))[:, None, None]
    face *= 1 - _spot(chance) * chance.uniform(0, 0.4)
    face += (1 - face) * _spot(chance) * chance.choice((0, 0, 0.15, 0.4))
    grey = face.mean(axis=0)
    face = grey + (face - grey) * chance.uniform(0.7, 1.25)
    # Cameras differ in how they render an ink, which no white balance undoes.
    gammas = np.exp(np.array([chance.gauss(0, 0.12) for _ in range(3)], np.float32))
    return np.asarray(face.clip(0, 1) ** (gammas[:, None, None] * chance.uniform(0.75, 1.3)))


def altered_copies(example: Photo, count: int, seed: str) -> Floats:
    """Faces as the embedder takes them. The first is unaltered."""
    view, chance = View(example), random.Random(seed)
    errors = (_CLOSE_ERROR if copy < CLOSE_COPIES else _LOOSE_ERROR for copy in range(1, count))
    outlines = [UNIT, *(_outline(chance, error) for error in errors)]
    faces = view.cut([each * view.extent for each in outlines], spec.EMBEDDER_CROP, 1000)
    planes = faces.transpose(0, 3, 1, 2).astype(np.float32, order="C") / 255
    planes[1:] = [_photographed(face, chance) for face in planes[1:]]
    return np.asarray(planes.transpose(0, 2, 3, 1) * 255)
