"""The reader's examples and loss."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats
from cardtally.datasets.chance import Chance
from cardtally.datasets.scenes import View
from cardtally.models import spec
from cardtally.models.loader import Network
from cardtally.models.training.curriculum import Curriculum
from cardtally.models.training.reader_examples import (
    UNKNOWN,
    Example,
    card_examples,
    false_poses,
    locator_slips,
    misplaced,
)
from cardtally.models.training.replay import Replay
from cardtally.vision.crops import (
    reader_input,
)

_BATCH = 128


class ReaderTask:
    def __init__(self, curriculum: Curriculum, locator: Network, chance: Chance) -> None:
        self._curriculum, self._locator, self._chance = curriculum, locator, chance
        self._replay = Replay(self._compose, capacity=40_000, uses=2.2, chance=chance)

    def _compose(self) -> list[Example]:
        chance = self._chance
        width = chance.scale(*chance.choices(((42, 75), (75, 170)), (1, 4))[0])
        side = int(width * 4)
        scene = self._curriculum.scene(View((side, side), width, tilt=64, harshness=0.75))
        examples = [
            example
            for card in range(len(scene.cards))
            for example in card_examples(scene, card, chance)
        ]
        if examples:
            quads = [card.quad for card in scene.cards]
            examples += false_poses(scene.image, quads, 1 + len(examples) // 10, chance)
            if chance.hit(0.7):
                slips = list(locator_slips(scene.image, quads, self._locator, chance))
                examples += chance.sample(slips, min(len(slips), 2 + len(examples) // 4))
        if self._curriculum.real.indices and chance.hit(0.4):
            index = chance.choice(self._curriculum.real.indices)
            crop, _ = misplaced(index.image, index.window, False, chance)
            examples.append(Example(crop, index.kind, index.label, legible=1))
        return examples

    def batch(self) -> tuple[Floats, Floats]:
        examples = self._replay.take(_BATCH)
        crops = reader_input(np.stack([example.crop for example in examples]))
        crops *= np.exp(self._chance.noise(_BATCH, 3, 1, 1) * 0.05)
        return crops, np.array([example.targets() for example in examples], np.float32)

    def losses(self, columns: Tensor, wanted: Tensor) -> dict[str, Tensor]:
        losses = {}
        heads = {"kind": spec.KIND, "rank": spec.RANK, "suit": spec.SUIT, "number": spec.NUMBER}
        for place, (name, head) in enumerate(heads.items()):
            total = functional.cross_entropy(
                columns[:, head],
                wanted[:, place].long(),
                ignore_index=UNKNOWN,
                reduction="sum",
                label_smoothing=0.004,
            )
            losses[name] = total / _BATCH * (1 if name == "kind" else 2)
        for place, name, column in ((4, "legible", spec.LEGIBLE), (5, "turned", spec.TURNED)):
            known = wanted[:, place] != UNKNOWN
            total = functional.binary_cross_entropy_with_logits(
                columns[known, column], wanted[known, place], reduction="sum"
            )
            losses[name] = total / _BATCH * 0.7
        known = ~wanted[:, 6].isnan()
        shift = functional.smooth_l1_loss(
            columns[known, spec.SHIFT], wanted[known, 6:], beta=0.1, reduction="sum"
        )
        return losses | {"shift": shift / _BATCH / 8}
