"""The reader's examples and loss."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats, Pixels, Points
from cardtally.datasets.chance import Chance
from cardtally.datasets.library import Library
from cardtally.datasets.scenes import Scene, View
from cardtally.models import spec
from cardtally.models.spec import Kind
from cardtally.models.training.curriculum import training_scene
from cardtally.models.training.replay import Replay
from cardtally.vision.crops import (
    UNIT,
    corner_window,
    cut,
    face_window,
    on_card,
    project,
    reader_input,
)

_BATCH = 128
_UNKNOWN = -1


@dataclass(frozen=True)
class Example:
    """A crop and what is known of it. A field left at its default teaches nothing."""

    crop: Pixels
    kind: Kind
    label: str = ""
    legible: int = _UNKNOWN
    turned: int = _UNKNOWN
    shift: Floats | None = None

    def targets(self) -> list[float]:
        rank, suit = (
            (self.label, "") if self.label == "JOKER" else (self.label[:-1], self.label[-1:])
        )
        standard = self.kind is Kind.STANDARD
        choices = (
            (rank if standard else "", spec.RANKS),
            (suit if standard else "", spec.SUITS),
            ("" if standard else self.label, spec.NUMBERS),
        )
        classes = [names.index(name) if name in names else _UNKNOWN for name, names in choices]
        shift = [math.nan] * 8 if self.shift is None else self.shift.ravel().tolist()
        return [self.kind, *classes, self.legible, self.turned, *shift]


def misplaced(image: Pixels, window: Points, whole: bool, chance: Chance) -> tuple[Pixels, Floats]:
    """Cut a window as far off as the locator may put it; return the crop and the way back."""
    slack = chance.choice((0.5, 1, 1, 1.8))
    if whole:
        places = UNIT + chance.noise(4, 2) * 0.022 * slack + chance.noise(2) * 0.012 * slack
    else:
        stretch = (
            np.eye(2) * math.exp(chance.gauss(0, 0.07 * slack)) + chance.noise(2, 2) * 0.05 * slack
        )
        places = (UNIT - 0.3) @ stretch + 0.3 + chance.noise(2) * (0.04, 0.025) * slack
    used = on_card(window, places)
    back = project(window, cv2.getPerspectiveTransform(used, UNIT)) - UNIT
    return cut(image, used), back / spec.SHIFT_UNIT


def _card_examples(scene: Scene, number: int, chance: Chance) -> Iterator[Example]:
    card, deck = scene.cards[number], scene.deck
    kind = Kind.BACK if card.label == "BACK" else deck.kind
    pictured = kind in (Kind.SKYJO, Kind.CABO)
    insets = np.abs(UNIT - (spec.INSET, spec.INSET * deck.aspect))
    for corner in range(4):
        legible = scene.index_shown(number, corner)
        share = 0.35 if kind is Kind.BACK else (0.55 if pictured else 0.9) if legible else 0.2
        if scene.shown(number, insets[corner]) and chance.hit(share):
            crop, shift = misplaced(scene.image, corner_window(card.quad, corner), False, chance)
            yield Example(crop, kind, card.label if legible else "", legible, shift=shift)
    shown = scene.face_shown(number)
    if shown > 0.6 and chance.hit(0.7 if kind is Kind.STANDARD else 1):
        turned = chance.randrange(2)
        crop, shift = misplaced(
            scene.image, face_window(np.roll(card.quad, 2 * turned, axis=0)), True, chance
        )
        upright_shows = kind not in (Kind.BACK, Kind.STANDARD)
        yield Example(crop, kind, card.label, 1, turned if upright_shows else _UNKNOWN, shift)
    elif 0.15 < shown < 0.5 and chance.hit(0.08):
        yield Example(cut(scene.image, face_window(card.quad)), kind, legible=0)


def false_poses(
    image: Pixels, quads: list[Points], count: int, chance: Chance
) -> Iterator[Example]:
    """Crops of cards that are not there: sideways, inside a card, between cards, on the table."""
    tips = np.concatenate(quads)
    for _ in range(count):
        quad = chance.choice(quads)
        width = float(np.linalg.norm(quad[1] - quad[0]))
        whole = chance.hit(0.3)
        if chance.hit(0.25):
            false = np.roll(quad, chance.choice((1, 3)), axis=0)
            false = false if whole else on_card(false, UNIT * (0.7, 1.43))
        else:
            turn = (
                chance.randrange(4) * math.pi / 2
                if chance.hit(0.7)
                else chance.uniform(0, math.tau)
            )
            spin = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
            start = on_card(
                quad,
                chance.arrays.uniform(-0.6, 1.6, 2) if chance.hit(0.5) else chance.arrays.random(2),
            )
            if np.linalg.norm(tips - start, axis=1).min() < 0.17 * width:
                continue
            false = (quad - quad[0]) @ spin * chance.scale(0.35, 1.3) + start
        if not ((false[0] > 0).all() and (false[0] < image.shape[1::-1]).all()):
            continue
        window = face_window(false) if whole else corner_window(false, 0)
        if not whole and chance.hit(0.5):
            window = corner_window(np.roll(on_card(false, UNIT * (1.43, 0.7)), 1, axis=0), 1)
        yield Example(cut(image, window), Kind.NOTHING, legible=0)


class ReaderTask:
    def __init__(self, library: Library, chance: Chance) -> None:
        self._library, self._chance = library, chance
        self._replay = Replay(self._compose, capacity=40_000, uses=1.6, chance=chance)

    def _compose(self) -> list[Example]:
        chance = self._chance
        width = chance.scale(*chance.choices(((36, 70), (70, 170)), (1, 3))[0])
        side = int(width * 4)
        scene = training_scene(self._library, View((side, side), width), chance)
        examples = [
            example
            for number in range(len(scene.cards))
            for example in _card_examples(scene, number, chance)
        ]
        if examples:
            quads = [card.quad for card in scene.cards]
            examples += false_poses(scene.image, quads, 1 + len(examples) // 7, chance)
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
                ignore_index=_UNKNOWN,
                reduction="sum",
                label_smoothing=0.004,
            )
            losses[name] = total / _BATCH * (1 if name == "kind" else 2)
        for place, name, column in ((4, "legible", spec.LEGIBLE), (5, "turned", spec.TURNED)):
            known = wanted[:, place] != _UNKNOWN
            total = functional.binary_cross_entropy_with_logits(
                columns[known, column], wanted[known, place], reduction="sum"
            )
            losses[name] = total / _BATCH * 0.7
        known = ~wanted[:, 6].isnan()
        shift = functional.smooth_l1_loss(
            columns[known, spec.SHIFT], wanted[known, 6:], beta=0.1, reduction="sum"
        )
        return losses | {"shift": shift / _BATCH / 8}
