"""The reader's examples and loss."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats
from cardtally.datasets.chance import Chance
from cardtally.datasets.scenes import View
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.models.spec import Kind
from cardtally.training.curriculum import Curriculum
from cardtally.training.reader_examples import (
    UNKNOWN,
    Example,
    card_examples,
    false_poses,
    locator_slips,
    misplaced,
)
from cardtally.training.replay import Replay
from cardtally.vision.classify.crops import (
    reader_input,
)
from cardtally.vision.native.pictures import ArrayPicture

_BATCH = 192
_MIRRORED_SHARE = 0.08


class ReaderTask:
    def __init__(self, curriculum: Curriculum, locator: Network, chance: Chance) -> None:
        self._curriculum, self._locator, self._chance = curriculum, locator, chance
        self._replay = Replay(self._compose, capacity=60_000, uses=2.5, chance=chance)

    def _compose(self) -> list[Example]:
        chance = self._chance
        width = chance.scale(*chance.choices(((40, 75), (75, 160)), (1, 3))[0])
        side = int(width * 4)
        scene = self._curriculum.scene(View((side, side), width, tilt=64, harshness=0.75))
        picture = ArrayPicture(scene.image)
        examples = [
            example
            for card in range(len(scene.cards))
            for example in card_examples(scene, picture, card, chance)
        ]
        examples += [
            example.in_a_mirror()
            for example in examples
            if example.label and example.kind is not Kind.BACK and chance.hit(_MIRRORED_SHARE)
        ]
        if examples:
            quads = [card.quad for card in scene.cards]
            examples += false_poses(picture, quads, 1 + len(examples) // 10, chance)
            if chance.hit(0.35):
                slips = list(locator_slips(picture, quads, self._locator, chance))
                examples += chance.sample(slips, min(len(slips), 3 + len(examples) // 3))
        if self._curriculum.real.indices and chance.hit(0.4):
            index = chance.choice(self._curriculum.real.indices)
            crop, _ = misplaced(ArrayPicture(index.image), index.window, False, chance)
            examples.append(Example(crop, index.kind, index.label, legible=1))
        return examples

    def batch(self) -> tuple[Floats, Floats]:
        examples = self._replay.take(_BATCH)
        crops = reader_input(np.stack([example.crop for example in examples]))
        crops *= np.exp(self._chance.noise(_BATCH, 3, 1, 1) * 0.05)
        return crops, np.array([example.targets() for example in examples], np.float32)

    @staticmethod
    def losses(columns: Tensor, wanted: Tensor) -> dict[str, Tensor]:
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
        flags = {"legible": spec.LEGIBLE, "turned": spec.TURNED, "mirrored": spec.MIRRORED}
        for place, (name, column) in enumerate(flags.items(), len(heads)):
            known = wanted[:, place] != UNKNOWN
            total = functional.binary_cross_entropy_with_logits(
                columns[known, column], wanted[known, place], reduction="sum"
            )
            losses[name] = total / _BATCH * 0.7
        known = ~wanted[:, 7].isnan()
        shift = functional.smooth_l1_loss(
            columns[known, spec.SHIFT], wanted[known, 7:], beta=0.1, reduction="sum"
        )
        return losses | {"shift": shift / _BATCH / 8}
