"""The reader's examples and loss."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from torch import Tensor
from torch.nn import functional

from cardtally.datasets.chance import Chance
from cardtally.datasets.scenes import UNSURE, Shot
from cardtally.models import spec
from cardtally.models.network import Networks
from cardtally.training.curriculum import Curriculum
from cardtally.training.reader_examples import (
    UNKNOWN,
    Example,
    card_examples,
    false_poses,
    located_examples,
)
from cardtally.training.task import Batch, Task
from cardtally.vision.classify.crops import reader_input
from cardtally.vision.native.pictures import ArrayPicture

_MIRRORED_SHARE = 0.06
_REAL_SHARE = 0.24
"""Of the scenes. Only real photos show how a lens blurs printed court cards."""
_HEADS = {"kind": spec.KIND, "rank": spec.RANK, "symbol": spec.SYMBOL}
_FLAGS = {"legible": spec.LEGIBLE, "turned": spec.TURNED, "mirrored": spec.MIRRORED}
_SUITS = slice(len(_HEADS) + len(_FLAGS), len(_HEADS) + len(_FLAGS) + len(spec.SUITS))
"""In an example's targets, the probability of each suit; all 0 if nothing is known."""
_SMOOTHING = 0.002


def _compose(curriculum: Curriculum, networks: Networks) -> list[Example]:
    chance = curriculum.chance
    width = chance.scale(*chance.choices(((40, 75), (75, 150)), (1, 3))[0])
    shot = Shot((int(width * 4.2),) * 2, width, 62, chance.uniform(0.2, 1.1), covered=0.15)
    real_share = max(curriculum.real_share, _REAL_SHARE)
    scene = replace(curriculum, real_share=real_share).scene(shot, least=chance.choice((1, 6, 8)))
    picture = ArrayPicture(scene.image)
    examples = [
        example
        for card in range(len(scene.cards))
        for example in card_examples(scene, picture, card, chance)
    ]
    examples += [e.in_a_mirror() for e in examples if e.label and chance.hit(_MIRRORED_SHARE)]
    if examples and not (scene.owner == UNSURE).any():
        quads = [card.quad for card in scene.cards]
        examples += false_poses(picture, quads, 1 + len(examples) // 12, chance)
        if chance.hit(0.6 if scene.deck.kind is spec.Kind.STANDARD else 0.3):
            located = list(located_examples(scene, picture, networks.locator, chance))
            examples += chance.sample(located, min(len(located), 3 + len(examples) // 2))
    return examples


def _collate(examples: Sequence[Example], chance: Chance) -> Batch:
    crops = reader_input(np.stack([example.crop for example in examples]))
    crops *= np.exp(chance.noise(len(examples), 3, 1, 1) * 0.05)
    return crops, np.array([example.targets() for example in examples], np.float32)


def _losses(columns: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    losses = {}
    for place, (name, head) in enumerate(_HEADS.items()):
        losses[name] = (1 if name == "kind" else 2) * functional.cross_entropy(
            columns[:, head],
            wanted[:, place].long(),
            ignore_index=UNKNOWN,
            reduction="none",
            label_smoothing=_SMOOTHING,
        )
    for place, (name, column) in enumerate(_FLAGS.items(), len(_HEADS)):
        known = (wanted[:, place] != UNKNOWN).float()
        losses[name] = 0.7 * functional.binary_cross_entropy_with_logits(
            columns[:, column], wanted[:, place].clamp(min=0), known, reduction="none"
        )
    suits, shifts = wanted[:, _SUITS], wanted[:, _SUITS.stop :]
    losses["suit"] = (2 * suits.sum(1)) * functional.cross_entropy(
        columns[:, spec.SUIT], suits, reduction="none", label_smoothing=_SMOOTHING
    )
    # A hidden suit's loss cannot fall to 0, which must not make its example seem a hard one.
    losses["suit"] = losses["suit"] + 2 * suits.xlogy(suits).sum(1)
    misses = functional.smooth_l1_loss(
        columns[:, spec.SHIFT], shifts.nan_to_num(), beta=0.1, reduction="none"
    )
    return losses | {"shift": (misses * ~shifts.isnan()).mean(1) * 0.7}


def _errors(columns: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    """Each head's wrong answers, as a share of the crops whose answer is known."""
    errors = {}
    for place, (name, head) in enumerate(_HEADS.items()):
        known = wanted[:, place] != UNKNOWN
        wrong = known & (columns[:, head].argmax(1) != wanted[:, place])
        errors[f"wrong-{name}"] = wrong / known.float().mean().clamp(min=1e-6)
    suits, answers = wanted[:, _SUITS], columns[:, spec.SUIT].softmax(1)
    shown, hidden = suits.amax(1) == 1, suits.amax(1) == 0.5
    for name, among, failed in (
        ("wrong-suit", shown, answers.argmax(1) != suits.argmax(1)),
        ("guessed-suit", hidden, answers.amax(1) > 0.9),
    ):
        errors[name] = (among & failed) / among.float().mean().clamp(min=1e-6)
    return errors


TASK = Task(
    _compose,
    _collate,
    _losses,
    _errors,
    batch_size=128,
    uses=2.4,
    validation_batches=100,
    deck_reuse=4,
    kind_shares=(62, 5, 9, 9, 15),
)
