"""The locator's examples and loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats, Pixels, Points
from cardtally.datasets.camera import in_deep_shadow
from cardtally.datasets.chance import Chance
from cardtally.datasets.scenes import COVERED, UNSURE, Scene, Shot
from cardtally.labels import BACK
from cardtally.models import spec
from cardtally.models.network import Networks
from cardtally.training.curriculum import Curriculum
from cardtally.training.task import Batch, Task
from cardtally.vision.geometry import UNIT, on_card
from cardtally.vision.locate.corners import locator_input

_SIDE = 256
_CELLS = _SIDE // spec.STRIDE
_HEAT_WEIGHT, _POSE_WEIGHT, _COVER_WEIGHT = range(spec.LOCATOR_CHANNELS, spec.LOCATOR_CHANNELS + 3)
_AREAS = [spec.COVER, spec.HIDDEN]
_CARD_WIDTHS = {(18, 36): 16, (36, 80): 48, (80, 125): 31, (125, 280): 5}
"""In pixels, and how often. The third is that of a closer look at fans and melds."""
_BACK_WEIGHT = 2.5
"""A back looks much like a coaster. The judge can part them by size, but only if both are found."""
_ONLY_INDEX_WEIGHT = 3.0
"""Most corners can be spared. Without the one that shows some index, a fanned card is lost."""
_BURIED_WEIGHT = 4.0
"""Only its cover gives away a card that shows no corner."""


@dataclass(frozen=True)
class _Example:
    image: Pixels
    areas: Floats
    """Where cards show, and where they are hidden. Negative where that is not known."""
    buried: Floats
    """Where cards show that have no visible corner."""
    corners: Points
    """For each visible corner: its peak, its tip, and the tips ahead of and behind it."""
    leads: list[bool]
    weights: list[float]


def _corner_weight(scene: Scene, card: int, corner: int) -> float:
    if scene.cards[card].label == BACK:
        return _BACK_WEIGHT
    deck = scene.deck
    indices = [at for at in deck.indexed if scene.area_shown(card, at, deck.index) > 0.3]
    return _ONLY_INDEX_WEIGHT if indices == [corner] and scene.face_shown(card) < 0.6 else 1.0


def _example(scene: Scene) -> _Example:
    corners, leads, weights, buried = [], [], [], []
    insets = np.abs(UNIT - (spec.INSET, spec.INSET * scene.deck.aspect))
    for number, card in enumerate(scene.cards):
        peaks = on_card(card.quad, insets)
        visible = [corner for corner in range(4) if scene.shown(number, insets[corner])]
        for corner in visible:
            corners.append([peaks[corner], *card.quad[[corner, (corner + 1) % 4, corner - 1]]])
            leads.append(corner % 2 == 0)
            weights.append(_corner_weight(scene, number, corner))
        if not visible and ((peaks > 0) & (peaks < _SIDE)).all(axis=1).any():
            buried.append(number + 1)
    masks = np.stack([(scene.owner > 0) & (scene.owner < COVERED), scene.owner == COVERED], axis=2)
    areas = cv2.resize(masks.astype(np.float32), (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    owners = scene.owner[2 :: spec.STRIDE, 2 :: spec.STRIDE]
    areas[owners == UNSURE] = -1
    places = np.array(corners, np.float32).reshape(-1, 4, 2)
    return _Example(scene.image, areas, np.isin(owners, buried), places, leads, weights)


def _turned(example: _Example, quarters: int) -> _Example:
    corners = example.corners
    for _ in range(quarters):
        corners = np.stack([corners[..., 1], _SIDE - corners[..., 0]], axis=-1)
    image, areas = np.rot90(example.image, quarters), np.rot90(example.areas, quarters)
    buried = np.rot90(example.buried, quarters)
    return replace(example, image=image, areas=areas, buried=buried, corners=corners)


def _targets(example: _Example) -> Floats:
    """The wanted maps, then the weights of each cell's heat, pose and cover."""
    maps = np.zeros((spec.LOCATOR_CHANNELS + 3, _CELLS, _CELLS), np.float32)
    maps[_AREAS], maps[_HEAT_WEIGHT] = example.areas.transpose(2, 0, 1), example.areas[..., 0] >= 0
    centres = (np.arange(_CELLS, dtype=np.float32) + 0.5) * spec.STRIDE
    corners = zip(example.corners, example.leads, example.weights, strict=True)
    for (peak, tip, ahead, behind), leads, weight in corners:
        edges = np.array([ahead - tip, behind - tip])
        lengths = np.linalg.norm(edges, axis=1)
        sigma = max(2.9, 0.04 * float(np.sqrt(lengths.prod() * 0.7)))
        columns, rows = (
            slice(
                max(0, int((at - 3 * sigma) / spec.STRIDE)), int((at + 3 * sigma) / spec.STRIDE) + 1
            )
            for at in peak
        )
        x, y = np.meshgrid(centres[columns], centres[rows])
        bump = np.exp(-((x - peak[0]) ** 2 + (y - peak[1]) ** 2) / (2 * sigma**2))
        bump /= bump.max()
        patch = maps[:, rows, columns]
        mine = bump > patch[spec.HEAT]
        wanted = np.zeros_like(patch)
        wanted[spec.HEAT], wanted[_AREAS], wanted[spec.LEADS] = bump, patch[_AREAS], leads
        wanted[spec.OFFSET] = np.stack([tip[0] - x, tip[1] - y]) / spec.OFFSET_UNIT
        wanted[spec.AHEAD], wanted[spec.BEHIND] = (edges / lengths[:, None])[..., None, None]
        wanted[spec.LENGTHS] = np.log((lengths if leads else lengths[::-1]) / spec.LENGTH_UNIT)[
            :, None, None
        ]
        wanted[_HEAT_WEIGHT] = 2.9 / sigma * weight
        core = np.where(bump > 0.3, bump**2, 0)
        wanted[_POSE_WEIGHT] = core / core.sum()
        patch[:, mine] = wanted[:, mine]
    maps[_COVER_WEIGHT] = np.where(example.buried, _BURIED_WEIGHT, 1)
    return maps


def _compose(curriculum: Curriculum, networks: Networks) -> list[_Example]:
    chance = curriculum.chance
    low, high = chance.choices(list(_CARD_WIDTHS), list(_CARD_WIDTHS.values()))[0]
    harshness = chance.uniform(0.3, 0.9)
    # The far end of a table is seen at a lower angle than its middle.
    tilt = 72 if chance.hit(0.25) else 64
    shot = Shot((_SIDE, _SIDE), chance.scale(low, high), tilt, harshness, covered=0.22)
    scene = curriculum.scene(shot, least=chance.choice((1, 4, 8)))
    if chance.hit(0.08):
        scene = replace(scene, image=in_deep_shadow(scene.image, chance))
    return [_example(scene)]


def _collate(examples: Sequence[_Example], chance: Chance) -> Batch:
    turned = [_turned(example, chance.randrange(4)) for example in examples]
    images = np.stack([locator_input(example.image) for example in turned])
    return images, np.stack([_targets(example) for example in turned])


def _corners_each(wanted: Tensor) -> Tensor:
    return wanted[:, _POSE_WEIGHT].sum((1, 2)).mean().clamp(min=1)


def _losses(maps: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    cross_entropy = partial(functional.binary_cross_entropy_with_logits, reduction="none")
    heat, goal, covered = maps[:, spec.HEAT], wanted[:, spec.HEAT], wanted[:, _AREAS]
    focal = cross_entropy(heat, goal) * (heat.sigmoid() - goal).square()
    areas = cross_entropy(maps[:, _AREAS], covered.clamp(min=0)) * (covered >= 0)
    near, corners = wanted[:, _POSE_WEIGHT] > 0, _corners_each(wanted)
    pose, true = maps.permute(0, 2, 3, 1)[near], wanted.permute(0, 2, 3, 1)[near]

    def summed(errors: Tensor) -> Tensor:
        weighted = errors * true[:, _POSE_WEIGHT] / corners
        return maps.new_zeros(len(maps)).index_add(0, near.nonzero()[:, 0], weighted)

    def error(*channels: slice) -> Tensor:
        return torch.stack([(pose[:, c] - true[:, c]).abs().sum(1) for c in channels]).sum(0)

    return {
        "heat": 1.5 * (focal * wanted[:, _HEAT_WEIGHT]).sum((1, 2)) / corners,
        "cover": 3 * (areas[:, 0] * wanted[:, _COVER_WEIGHT]).mean((1, 2)),
        "hidden": 6 * areas[:, 1].mean((1, 2)),
        "leads": 0.7 * summed(cross_entropy(pose[:, spec.LEADS], true[:, spec.LEADS])),
        "offset": 0.5 * summed(error(spec.OFFSET) / true[:, spec.LENGTHS.start].exp()),
        "direction": summed(error(spec.AHEAD, spec.BEHIND)),
        "length": 1.5 * summed(error(spec.LENGTHS)),
    }


def _errors(maps: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    """Missed and imagined corners, as shares of the true ones."""
    heat, goal = maps[:, spec.HEAT].sigmoid(), wanted[:, spec.HEAT]
    hottest = functional.max_pool2d(heat, 3, 1, 1)
    missed = (goal == 1) & (hottest < 0.35)
    imagined = (heat == hottest) & (heat > 0.35) & (goal < 0.1) & (wanted[:, _HEAT_WEIGHT] > 0)
    corners = _corners_each(wanted)
    return {"missed": missed.sum((1, 2)) / corners, "imagined": imagined.sum((1, 2)) / corners}


TASK = Task(
    _compose,
    _collate,
    _losses,
    _errors,
    batch_size=12,
    uses=3.5,
    validation_batches=100,
    deck_reuse=60,
    kind_shares=(52, 6, 11, 10, 21),
)
