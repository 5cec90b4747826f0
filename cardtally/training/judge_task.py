"""The judge's examples and loss. Its examples cost far more to make than to learn from."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats
from cardtally.datasets.chance import Chance
from cardtally.models import spec
from cardtally.training.reader_examples import UNKNOWN

_BATCH = 32
Case = tuple[Floats, Floats]
"""The features of one photo's outlines, and the wanted answers."""


class JudgeTask:
    def __init__(self, cases: Sequence[Case], chance: Chance) -> None:
        self._cases, self._chance = cases, chance

    def batch(self) -> tuple[Floats, Floats]:
        inputs, wanted = zip(*self._chance.choices(self._cases, k=_BATCH), strict=True)
        return np.vstack(inputs, dtype=np.float32), np.vstack(wanted)

    @staticmethod
    def losses(columns: Tensor, wanted: Tensor) -> dict[str, Tensor]:
        each = functional.binary_cross_entropy_with_logits(
            columns, wanted.clamp(min=0), (wanted != UNKNOWN).float(), reduction="none"
        ).sum(0)
        names = {"counts": spec.COUNTS, "right": spec.RIGHT, "missed": spec.NEXT_TO_MISSED}
        return {name: each[column] / _BATCH for name, column in names.items()}
