"""Ask the reader about corners and faces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.models.spec import Kind
from cardtally.vision.classify.crops import CROP, reader_input
from cardtally.vision.filters import sigmoid
from cardtally.vision.geometry import UNIT, on_card
from cardtally.vision.imaging import View

_BATCH = 24


@dataclass(frozen=True, eq=False)
class Prediction:
    """What the reader made of one crop."""

    kinds: Floats
    labels: Floats
    """The probability of each label of the deck being read, in the order of `labels.DECKS`."""
    legible: float
    turned: float
    mirrored: float
    window: Points
    shifts: Floats
    """From the crop's corners to where the reader thinks they belong, in crops."""
    tone: Floats
    """The crop's usual colour."""

    @cached_property
    def real(self) -> float:
        return 1 - float(self.kinds[Kind.NOTHING])

    @cached_property
    def weight(self) -> float:
        """How far the labels can be believed."""
        return self.legible * (self.real - float(self.kinds[Kind.BACK]))

    @cached_property
    def clarity(self) -> float:
        return self.weight * float(self.labels.max())

    @cached_property
    def shift(self) -> float:
        return float(np.abs(self.shifts).mean())

    @cached_property
    def better_window(self) -> Points:
        return on_card(self.window, UNIT + self.shifts)


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _labels(columns: Floats, deck: str) -> Floats:
    if deck != "standard":
        numbers = columns[:, spec.NUMBER]
        return _softmax(numbers[:, :-1] if deck == "skyjo" else numbers[:, 2:])
    ranks, suits = _softmax(columns[:, spec.RANK]), _softmax(columns[:, spec.SUIT])
    cards = ranks[:, :-1, None] * suits[:, None]
    return np.hstack([cards.reshape(len(columns), -1), ranks[:, -1:]])


def predict(
    reader: Network, view: View, windows: Sequence[Points], deck: str, longest: float
) -> list[Prediction]:
    """Read windows of a view, from the photo decoded to a longer side of `longest`."""
    predictions: list[Prediction] = []
    for start in range(0, len(windows), _BATCH):
        batch = windows[start : start + _BATCH]
        crops = view.cut(batch, CROP, longest)
        columns = reader(reader_input(crops)).astype(float)
        # A reader from `--models` may have no column for mirror images, and so never sees one.
        mirrored = sigmoid(columns[:, spec.MIRRORED : spec.MIRRORED + 1]).sum(axis=1)
        predictions += map(
            Prediction,
            _softmax(columns[:, spec.KIND]),
            _labels(columns, deck),
            sigmoid(columns[:, spec.LEGIBLE]).tolist(),
            sigmoid(columns[:, spec.TURNED]).tolist(),
            mirrored.tolist(),
            batch,
            columns[:, spec.SHIFT].reshape(-1, 4, 2) * spec.SHIFT_UNIT,
            np.median(crops[:, 12:44:4, 10:-10:4], axis=(1, 2)),
        )
    return predictions
