"""Ask the reader about corners and faces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.models import spec
from cardtally.models.loader import Network
from cardtally.models.spec import Kind
from cardtally.vision.corners import sigmoid
from cardtally.vision.crops import UNIT, cut, on_card, reader_input

_BATCH = 16
# Jokers vary so much that any smear passes for one.
_RANK_PRIOR = np.array([0.0] * 13 + [-1.0])


@dataclass(frozen=True)
class Glance:
    """What the reader made of one crop."""

    kinds: Floats
    labels: Floats
    """The probability of each label of the deck being read, in the order of `labels.DECKS`."""
    legible: float
    turned: float
    window: Points
    """Where the reader thinks the crop should have been cut."""
    shift: float
    """How far that is from where it was cut, in crops."""
    tone: Floats
    """The crop's usual colour."""

    @property
    def real(self) -> float:
        return 1 - float(self.kinds[Kind.NOTHING])

    @property
    def weight(self) -> float:
        """How far the labels can be believed."""
        return self.legible * (self.real - float(self.kinds[Kind.BACK]))


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _labels(columns: Floats, deck: str) -> Floats:
    if deck != "standard":
        numbers = columns[:, spec.NUMBER]
        return _softmax(numbers[:, :-1] if deck == "skyjo" else numbers[:, 2:])
    ranks, suits = _softmax(columns[:, spec.RANK] + _RANK_PRIOR), _softmax(columns[:, spec.SUIT])
    cards = ranks[:, :-1, None] * suits[:, None]
    return np.hstack([cards.reshape(len(columns), -1), ranks[:, -1:]])


def glance_at(reader: Network, image: Pixels, windows: Sequence[Points], deck: str) -> list[Glance]:
    """Read windows given in fractions of the image's longer side."""
    longest, glances = max(image.shape[:2]), list[Glance]()
    for start in range(0, len(windows), _BATCH):
        batch = windows[start : start + _BATCH]
        crops = np.stack([cut(image, window * longest) for window in batch])
        tones = np.median(crops[:, 12:44:4, 10:-10:4], axis=(1, 2))
        columns = reader(reader_input(crops)).astype(float)
        shifts = columns[:, spec.SHIFT].reshape(-1, 4, 2) * spec.SHIFT_UNIT
        glances += map(
            Glance,
            _softmax(columns[:, spec.KIND]),
            _labels(columns, deck),
            sigmoid(columns[:, spec.LEGIBLE]).tolist(),
            sigmoid(columns[:, spec.TURNED]).tolist(),
            map(on_card, batch, UNIT + shifts),
            np.abs(shifts).mean(axis=(1, 2)).tolist(),
            tones,
        )
    return glances
