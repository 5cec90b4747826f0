"""The locator's examples and loss."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats, Pixels, Points
from cardtally.datasets.chance import Chance
from cardtally.datasets.scenes import Scene, View
from cardtally.models import spec
from cardtally.training.curriculum import Curriculum
from cardtally.training.replay import Replay
from cardtally.vision.geometry import UNIT, on_card
from cardtally.vision.locate.corners import locator_input

_SIDE = 192
_CELLS = _SIDE // spec.STRIDE
_BATCH = 16
_HEAT_WEIGHT, _POSE_WEIGHT = spec.LOCATOR_CHANNELS, spec.LOCATOR_CHANNELS + 1


@dataclass(frozen=True)
class _Example:
    image: Pixels
    cover: Floats
    corners: Points
    """For each visible corner: its peak, its tip, and the tips ahead of and behind it."""
    leads: list[bool]


def _example(scene: Scene) -> _Example:
    corners, leads = [], []
    insets = np.abs(UNIT - (spec.INSET, spec.INSET * scene.deck.aspect))
    for number, card in enumerate(scene.cards):
        peaks = on_card(card.quad, insets)
        for corner in range(4):
            if scene.shown(number, insets[corner]):
                corners.append([peaks[corner], *card.quad[[corner, (corner + 1) % 4, corner - 1]]])
                leads.append(corner % 2 == 0)
    covered = (scene.owner > 0).astype(np.float32)
    cover = cv2.resize(covered, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    return _Example(scene.image, cover, np.array(corners, np.float32).reshape(-1, 4, 2), leads)


def _turned(example: _Example, quarters: int) -> _Example:
    corners = example.corners
    for _ in range(quarters):
        corners = np.stack([corners[..., 1], _SIDE - corners[..., 0]], axis=-1)
    return _Example(
        np.rot90(example.image, quarters), np.rot90(example.cover, quarters), corners, example.leads
    )


def _targets(example: _Example) -> Floats:
    """The wanted maps, then a weight for the heat and one for the pose of each cell."""
    maps = np.zeros((spec.LOCATOR_CHANNELS + 2, _CELLS, _CELLS), np.float32)
    maps[spec.COVER], maps[_HEAT_WEIGHT] = example.cover, 1
    centres = (np.arange(_CELLS, dtype=np.float32) + 0.5) * spec.STRIDE
    for (peak, tip, ahead, behind), leads in zip(example.corners, example.leads, strict=True):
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
        wanted = np.empty_like(patch)
        wanted[spec.HEAT], wanted[spec.COVER], wanted[spec.LEADS] = bump, patch[spec.COVER], leads
        wanted[spec.OFFSET] = np.stack([tip[0] - x, tip[1] - y]) / spec.OFFSET_UNIT
        wanted[spec.AHEAD], wanted[spec.BEHIND] = (edges / lengths[:, None])[..., None, None]
        wanted[spec.LENGTHS] = np.log((lengths if leads else lengths[::-1]) / spec.LENGTH_UNIT)[
            :, None, None
        ]
        wanted[_HEAT_WEIGHT] = 2.9 / sigma
        core = np.where(bump > 0.3, bump**2, 0)
        wanted[_POSE_WEIGHT] = core / core.sum()
        patch[:, mine] = wanted[:, mine]
    return maps


class LocatorTask:
    def __init__(self, curriculum: Curriculum, chance: Chance) -> None:
        self._curriculum, self._chance = curriculum, chance
        self._replay = Replay(self._compose, capacity=8000, uses=4, chance=chance)

    def _compose(self) -> list[_Example]:
        low, high = self._chance.choices(((20, 36), (36, 105), (105, 260)), (12, 81, 7))[0]
        view = View((_SIDE, _SIDE), self._chance.scale(low, high), tilt=66, harshness=0.8)
        return [_example(self._curriculum.scene(view))]

    def batch(self) -> tuple[Floats, Floats]:
        examples = [
            _turned(example, self._chance.randrange(4)) for example in self._replay.take(_BATCH)
        ]
        images = np.stack([locator_input(example.image) for example in examples])
        return images, np.stack([_targets(example) for example in examples])

    @staticmethod
    def losses(maps: Tensor, wanted: Tensor) -> dict[str, Tensor]:
        cross_entropy = functional.binary_cross_entropy_with_logits
        heat, goal = maps[:, spec.HEAT], wanted[:, spec.HEAT]
        focal = cross_entropy(heat, goal, reduction="none") * (heat.sigmoid() - goal).square()
        cover = cross_entropy(maps[:, spec.COVER], wanted[:, spec.COVER])
        near = wanted[:, _POSE_WEIGHT] > 0
        pose, true = maps.permute(0, 2, 3, 1)[near], wanted.permute(0, 2, 3, 1)[near]
        corners = true[:, _POSE_WEIGHT].sum().clamp(min=_BATCH)
        weight = true[:, _POSE_WEIGHT] / corners

        def error(*channels: slice) -> Tensor:
            return torch.stack([(pose[:, c] - true[:, c]).abs().sum(1) for c in channels]).sum(0)

        width = true[:, spec.LENGTHS.start].exp()
        leads = cross_entropy(pose[:, spec.LEADS], true[:, spec.LEADS], reduction="none")
        return {
            "heat": 1.5 * (focal * wanted[:, _HEAT_WEIGHT]).sum() / corners,
            "cover": cover,
            "leads": 0.7 * (leads * weight).sum(),
            "offset": 0.5 * (error(spec.OFFSET) / width * weight).sum(),
            "direction": (error(spec.AHEAD, spec.BEHIND) * weight).sum(),
            "length": 1.5 * (error(spec.LENGTHS) * weight).sum(),
        }
