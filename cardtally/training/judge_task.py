"""The judge's loss. Its examples cost far more to make than to learn from, so they are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats
from cardtally.datasets.chance import Chance
from cardtally.models import spec
from cardtally.training.judge_examples import Case, cases
from cardtally.training.reader_examples import UNKNOWN
from cardtally.training.task import Batch, Task

_BATCH = 32
_NOISE = 0.1
"""Added to the features in training, or the judge would learn its scenes by heart."""
_COLUMNS = {
    "counts": spec.COUNTS,
    "right": spec.RIGHT,
    "missed": spec.NEXT_TO_MISSED,
    "back": spec.FACE_DOWN,
}


def _collate(chosen: Sequence[Case], chance: Chance) -> Batch:
    inputs, wanted = zip(*chosen, strict=True)
    return np.vstack(inputs, dtype=np.float32), np.vstack(wanted)


def _with_noise(inputs: Floats, chance: Chance) -> Floats:
    """Which outlines are neighbours stays as it is."""
    count, first_pair = len(inputs), spec.OWN_FEATURES + spec.NEIGHBOURS
    noise = np.zeros_like(inputs)
    noise[:, : spec.OWN_FEATURES] = chance.noise(count, spec.OWN_FEATURES)
    # Far fewer numbers to draw than one for each pair.
    pairs = chance.noise(count, 1, spec.PAIR_FEATURES)
    pairs = (pairs + chance.noise(spec.NEIGHBOURS, spec.PAIR_FEATURES)) * 0.7
    pairs[..., 0] = 0
    noise[:, first_pair:] = pairs.reshape(count, -1)
    return inputs + noise * _NOISE


def _losses(columns: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    """For each outline, scaled so that their mean is the loss of one photo."""
    goals, logits = wanted[:, : spec.JUDGE_COLUMNS], columns.clone()
    logits[:, spec.FACE_DOWN] += wanted[:, spec.JUDGE_COLUMNS]
    each = functional.binary_cross_entropy_with_logits(
        logits, goals.clamp(min=0), (goals != UNKNOWN).float(), reduction="none"
    )
    return {name: each[:, column] * len(each) / _BATCH for name, column in _COLUMNS.items()}


@dataclass(frozen=True)
class KeptCases:
    """Serves every case equally often, so that the judge's probabilities stay true."""

    kept: Sequence[Case]
    chance: Chance

    def batch(self) -> Batch:
        inputs, wanted = _collate(self.chance.choices(self.kept, k=_BATCH), self.chance)
        return _with_noise(inputs, self.chance), wanted

    def report(self, losses: Floats) -> None:
        pass


TASK = Task(
    cases,
    _collate,
    _losses,
    lambda columns, wanted: {},
    batch_size=_BATCH,
    uses=1,
    validation_batches=40,
    deck_reuse=3,
    kind_shares=(52, 8, 14, 10, 16),
)
