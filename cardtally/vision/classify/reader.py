"""Ask the reader about corners and faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.deck import Deck
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.models.spec import Kind
from cardtally.vision.classify.crops import CROP, reader_input
from cardtally.vision.filters import sigmoid
from cardtally.vision.geometry import UNIT, on_card
from cardtally.vision.imaging import View

_BATCH = 24
_POOLING_POWER = 0.4
"""Three crops of one place share its print and its light, so together they count for 1.2."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """What the reader made of one crop."""

    kinds: Floats
    labels: Floats
    """The probability of each of the deck's `spec.readable` labels."""
    legible: float
    turned: float
    mirrored: float
    window: Points
    shifts: Floats
    """From the crop's corners to where the reader thinks they belong, in crops."""
    shift: float
    """Their mean size."""
    colour: Floats
    real: float
    """The probability that the crop shows a card at all."""
    weight: float
    """How far the labels can be believed."""

    @cached_property
    def clarity(self) -> float:
        return self.weight * float(self.labels.max())

    @cached_property
    def better_window(self) -> Points:
        return on_card(self.window, UNIT + self.shifts)


def pooled(first: Prediction, others: Sequence[Prediction]) -> Prediction:
    """One prediction from several crops of the same place. The first gives the window."""
    odds = math.prod(((o.labels + 1e-5) ** o.weight for o in others), start=first.labels + 1e-5)
    labels, reads = odds**_POOLING_POWER, (first, *others)
    return replace(
        first,
        labels=labels / labels.sum(),
        kinds=np.mean([read.kinds for read in reads], axis=0),
        legible=fmean(read.legible for read in reads),
        real=fmean(read.real for read in reads),
        weight=fmean(read.weight for read in reads),
    )


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _labels(columns: Floats, deck: Deck) -> Floats:
    if not deck.suited:
        return _softmax(columns[:, spec.SYMBOL][:, [*map(spec.SYMBOLS.index, spec.readable(deck))]])
    ranks, suits = _softmax(columns[:, spec.RANK]), _softmax(columns[:, spec.SUIT])
    cards = ranks[:, :-1, None] * suits[:, None]
    return np.hstack([cards.reshape(len(columns), -1), ranks[:, -1:]])


def predict(
    reader: Network, view: View, windows: Sequence[Points], deck: Deck, longest: float
) -> list[Prediction]:
    """Read windows of a view, from the photo decoded to a longer side of `longest`."""
    predictions: list[Prediction] = []
    for start in range(0, len(windows), _BATCH):
        batch = windows[start : start + _BATCH]
        crops = view.cut(batch, CROP, longest)
        columns = reader(reader_input(crops)).astype(float)
        kinds, legible = _softmax(columns[:, spec.KIND]), sigmoid(columns[:, spec.LEGIBLE])
        shifts, real = columns[:, spec.SHIFT] * spec.SHIFT_UNIT, 1 - kinds[:, Kind.NOTHING]
        predictions += map(
            Prediction,
            kinds,
            _labels(columns, deck),
            legible.tolist(),
            sigmoid(columns[:, spec.TURNED]).tolist(),
            sigmoid(columns[:, spec.MIRRORED]).tolist(),
            batch,
            shifts.reshape(-1, 4, 2),
            np.abs(shifts).mean(axis=1).tolist(),
            np.median(crops[:, 12:44:4, 10:-10:4], axis=(1, 2)),
            real.tolist(),
            (legible * (real - kinds[:, Kind.BACK])).tolist(),
        )
    return predictions
