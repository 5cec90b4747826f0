"""Tell whether two photos show a table from the same side, by what lies round its cards."""

from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.vision.geometry import as_complex, depths
from cardtally.vision.imaging import View

_SECTORS, _SIDE = 36, 96
_RINGS = (0.3, 0.75, 1.15)
"""Their bounds, in distances of the farthest card from the table's middle."""
_MIN_CONTRAST = 1.5
_MIN_CORRELATION, _MIN_LEAD = 0.7, 0.3
_MAX_TURN = 2
"""In sectors: less than half the way to the next seat of eight."""
_APART = np.subtract.outer(np.arange(_SECTORS), np.arange(_SECTORS)) * 2 * np.pi / _SECTORS
_BROAD = (1 + 2 * np.cos(_APART) + 2 * np.cos(2 * _APART)) / _SECTORS
"""Keeps a ring's mean and its two longest waves. The phone app has no `numpy.fft`."""


def surroundings(view: View, quads: Sequence[Points]) -> str:
    """The hue of the bare table in each sector of two rings. 0 stands for none that shows."""
    tips = as_complex(np.array(quads))
    middle = complex(tips.real.max() + tips.real.min(), tips.imag.max() + tips.imag.min()) / 2
    (image,) = view.cut([view.frame], (_SIDE, _SIDE), 1) + 10.0
    points = as_complex((np.indices((_SIDE, _SIDE)).T + 0.5) / _SIDE * view.extent).ravel()
    bare = (depths(points, tips) < -1.5 / _SIDE).all(axis=0)
    rings = np.digitize(np.abs(points - middle) / np.abs(tips - middle).max(), _RINGS) - 1
    sectors = (np.angle(points - middle) / (2 * np.pi) % 1 * _SECTORS).astype(int) % _SECTORS
    used = bare & (rings >= 0) & (rings < len(_RINGS) - 1)
    cells, size = (rings * _SECTORS + sectors)[used], (len(_RINGS) - 1) * _SECTORS
    # Light and the photographer's shadow move with the camera, so brightness is left out.
    hues = (image[..., ::2] / image.sum(axis=2, keepdims=True)).reshape(-1, 2)[used].T
    counts = np.bincount(cells, minlength=size)
    means = [np.bincount(cells, hue, size) / np.maximum(counts, 1) * (counts > 2) for hue in hues]
    return (np.array(means) * 255).astype(np.uint8).tobytes().hex()


def _detail(signature: str) -> Floats:
    """Without the broad shading that a lamp or a lens gives."""
    values = np.frombuffer(bytes.fromhex(signature), np.uint8).reshape(-1, _SECTORS)
    known = values > 0
    usual = [
        np.median(row[seen]) if seen.any() else 0 for row, seen in zip(values, known, strict=True)
    ]
    centred = (values - np.array(usual)[:, None]) * known
    return np.asarray((centred - centred @ _BROAD) * known)


def same_side(first: str, second: str) -> bool:
    """False also where the photos cannot show it, as on a plain or an evenly patterned cloth."""
    if not first or len(first) != len(second):
        return False
    own, other = _detail(first), _detail(second)
    if min(own.std(), other.std()) < _MIN_CONTRAST:
        return False
    turns = np.arange(_SECTORS) - _SECTORS // 2
    scale = np.linalg.norm(own) * np.linalg.norm(other)
    fits = np.array([(own * np.roll(other, turn, axis=1)).sum() / scale for turn in turns])
    near, far = fits[np.abs(turns) <= _MAX_TURN].max(), fits[np.abs(turns) > _MAX_TURN + 1].max()
    return bool(near > _MIN_CORRELATION and near > far + _MIN_LEAD)
