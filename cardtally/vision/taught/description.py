"""Describe faces by numbers: the embedder's vector and the colours of each cell."""

from typing import NamedTuple

import numpy as np

from cardtally.arrays import Floats, Pixels
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.classify.crops import reader_input
from cardtally.vision.filters import blurred, sigmoid

_ROWS, _COLUMNS = spec.EMBEDDER_GRID
CELLS = ((np.indices((_COLUMNS, _ROWS)).T + 0.5) / (_COLUMNS, _ROWS)).reshape(-1, 2)
"""The middle of each of the embedder's cells, in fractions of the card."""
_BATCH = 12
_PATCH = spec.EMBEDDER_CROP[0] // _COLUMNS // 2
"""The side, in pixels, of a patch of colour. A cell has two by two."""
_BLACK_LEVEL = 20
"""Added before the logarithm, which would magnify the noise of dark pixels."""
_BRIGHTNESS_WEIGHT = 0.7
"""Shadows change a patch's brightness more than its hue."""
_COLOUR_WEIGHT = 0.6
"""Against the embedder's vectors."""
_LIGHTING_BLUR, _LEAST_CONTRAST = 2.0, 0.01
_MOST_CONTRAST = 2.0
"""So that a dark stroke does not drown a light tint."""
_INNER = np.pad(np.ones((2 * _ROWS - 2, 2 * _COLUMNS - 2), np.float32), 1)
"""The patches at the rim may show the table."""


class Description(NamedTuple):
    """Each has faces on its first axis and cells on its second."""

    vectors: Floats
    """The embedder's, of length 1."""
    weights: Floats
    """How far the embedder relies on each cell."""
    features: Floats
    """The vectors together with the colours, which the embedder was trained to overlook."""


def _colours(faces: Pixels | Floats) -> Floats:
    """Relative to their surroundings and to the face's contrast, so that the light cancels out."""
    count = len(faces)
    rows = faces.reshape(count, 2 * _ROWS, _PATCH, -1).mean(axis=2, dtype=np.float32)
    patches = rows.reshape(count, 2 * _ROWS, 2 * _COLUMNS, _PATCH, 3).mean(axis=3)
    logs = np.log(patches.transpose(0, 3, 1, 2) + _BLACK_LEVEL)
    lighting = blurred(logs * _INNER, _LIGHTING_BLUR) / blurred(_INNER, _LIGHTING_BLUR)
    logs = (logs - lighting) * _INNER
    logs /= np.sqrt(np.square(logs).mean(axis=(1, 2, 3), keepdims=True)) + _LEAST_CONTRAST
    logs = _MOST_CONTRAST * np.tanh(logs / _MOST_CONTRAST)
    logs -= logs.mean(axis=1, keepdims=True) * (1 - _BRIGHTNESS_WEIGHT)
    cells = logs.reshape(count, 3, _ROWS, 2, _COLUMNS, 2).transpose(0, 2, 4, 1, 3, 5)
    return np.asarray(cells.reshape(count, len(CELLS), -1) * _COLOUR_WEIGHT)


def describe(embedder: Network, faces: Pixels | Floats) -> Description:
    batches = (faces[start : start + _BATCH] for start in range(0, len(faces), _BATCH))
    maps = np.concatenate([embedder(reader_input(batch)) for batch in batches])
    cells = maps.reshape(len(faces), spec.EMBEDDER_CHANNELS, -1).transpose(0, 2, 1)
    vectors = cells[..., 1:] / (np.linalg.norm(cells[..., 1:], axis=2, keepdims=True) + 1e-6)
    features = np.concatenate([vectors, _colours(faces)], axis=2)
    return Description(vectors, sigmoid(cells[..., 0]), features)
