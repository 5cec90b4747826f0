"""The judge's examples and loss."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats
from cardtally.datasets.chance import Chance
from cardtally.models import spec
from cardtally.models.loader import Network
from cardtally.models.training.curriculum import Curriculum
from cardtally.models.training.judge_examples import cases, scene_to_judge, targets
from cardtally.models.training.reader_examples import UNKNOWN
from cardtally.models.training.replay import Replay
from cardtally.vision.cues import cues

_BATCH = 32


class JudgeTask:
    def __init__(
        self, curriculum: Curriculum, locator: Network, reader: Network, chance: Chance
    ) -> None:
        self._curriculum, self._networks, self._chance = curriculum, (locator, reader), chance
        self._replay = Replay(self._compose, capacity=20_000, uses=12, chance=chance)

    def _compose(self) -> list[tuple[Floats, Floats]]:
        scene = scene_to_judge(self._curriculum, self._chance)
        return [
            (cues(case.outlines, case.survey, case.shape), targets(case))
            for case in cases(scene, *self._networks, self._chance)
        ]

    def batch(self) -> tuple[Floats, Floats]:
        inputs, wanted = zip(*self._replay.take(_BATCH), strict=True)
        return np.vstack(inputs), np.vstack(wanted)

    def losses(self, columns: Tensor, wanted: Tensor) -> dict[str, Tensor]:
        each = functional.binary_cross_entropy_with_logits(
            columns, wanted.clamp(min=0), (wanted != UNKNOWN).float(), reduction="none"
        ).sum(0)
        names = {"counts": spec.COUNTS, "right": spec.RIGHT, "missed": spec.NEXT_TO_MISSED}
        return {name: each[column] / _BATCH for name, column in names.items()}
