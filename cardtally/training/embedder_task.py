"""The embedder's examples and loss: tell a card from its nearest kin, and from all strangers."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cardtally.arrays import Floats, Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Printing
from cardtally.datasets.layouts import Placement
from cardtally.datasets.reprints import reprint
from cardtally.datasets.scenes import COVERED, Scene, Shot, compose
from cardtally.models import spec
from cardtally.models.network import Networks
from cardtally.models.spec import Kind
from cardtally.training.curriculum import Curriculum
from cardtally.training.task import Batch, Task
from cardtally.vision.classify.crops import reader_input
from cardtally.vision.geometry import UNIT, on_card, turned
from cardtally.vision.imaging import cut
from cardtally.vision.native.pictures import ArrayPicture

_CARDS = 4
_ROWS, _COLUMNS = spec.EMBEDDER_GRID
_CELLS = (np.stack(np.meshgrid(range(_COLUMNS), range(_ROWS)), -1) + 0.5) / (_COLUMNS, _ROWS)
_IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class _Example:
    """A few like cards of one deck, each as it was taught and as it is seen later."""

    taught: Pixels
    seen: Pixels
    wanted: Floats
    """For each card: a number for its label, whether it can be told, and its uncovered cells."""


def _kin(deck: Printing, chance: Chance) -> list[str]:
    """Neighbours in a deck tend to share their art, or all but a digit or a suit."""
    first, labels = chance.randrange(len(deck.labels)), dict[str, None]()
    while len(labels) < _CARDS:
        step = chance.choice((0, 1, 1, 2, 3, 4, 8, 10, 20, chance.randrange(50)))
        labels[deck.labels[(first + step) % len(deck.labels)]] = None
    return list(labels)


def _photo(
    deck: Printing, labels: list[str], fanned: bool, harshness: float, curriculum: Curriculum
) -> Scene:
    chance = curriculum.chance
    step = deck.index.x * 2 + chance.uniform(0.05, 0.5)
    places = [
        Placement(label, at * step, chance.gauss(0, 0.04), chance.gauss(at * 0.08, 0.05))
        if fanned
        else Placement(
            label, at % 2 * 1.1, at // 2 * (0.1 + 1 / deck.aspect), chance.gauss(0, 0.03)
        )
        for at, label in enumerate(labels)
    ]
    side = int(chance.scale(270, 560))
    shot = Shot((side, side), None, 55, harshness, things=0, covered=0.1, fill=(0.9, 1))
    return compose(deck, places, shot, curriculum.library.scenery, chance)


def _crops(scene: Scene, quarters: int, chance: Chance) -> Pixels:
    """Each card, outlined as loosely as the locator may."""
    windows = []
    for card in scene.cards:
        slack = chance.choice((0.006, 0.012, 0.02, 0.03))
        loose = (UNIT - 0.5) * chance.gauss(1, slack * 1.5) + 0.5 + chance.noise(4, 2) * slack
        windows.append(turned(on_card(card.quad, loose), quarters) / max(scene.image.shape))
    return cut(ArrayPicture(scene.image), windows, spec.EMBEDDER_CROP)


def _wanted(scene: Scene, number: int, quarters: int) -> list[float]:
    card = scene.cards[number]
    x, y = on_card(turned(card.quad, quarters), _CELLS.reshape(-1, 2)).astype(int).T
    owners = scene.owner[y.clip(0, len(scene.owner) - 1), x.clip(0, len(scene.owner) - 1)]
    uncovered = np.isin(owners, (0, number + 1, COVERED))
    marked = any(scene.index_shown(number, corner) for corner in range(4))
    telling = marked or scene.face_shown(number) > (0.95 if scene.deck.indexed else 0.5)
    return [zlib.crc32(card.label.encode()) % 10**6, telling, *uncovered]


def _compose(curriculum: Curriculum, networks: Networks) -> list[_Example]:
    chance, deck = curriculum.chance, curriculum.printing()
    if len(deck.labels) < _CARDS:
        return []
    labels, quarters = _kin(deck, chance), chance.choice((0, 0, 0, 2, 2, 1, 3))
    other = reprint(replace(deck, kind=Kind.OTHER), chance.getrandbits(30), ())
    copy = other if chance.hit(0.3) else deck
    if chance.hit(0.45):
        size, faces = spec.EMBEDDER_CROP, (np.rot90(copy.face(each), -quarters) for each in labels)
        taught = np.stack([cv2.resize(face, size, interpolation=cv2.INTER_AREA) for face in faces])
    else:
        lesson = _photo(copy, labels, False, chance.uniform(0, 0.6), curriculum)
        taught = _crops(lesson, quarters, chance)
    scene = _photo(deck, labels, chance.hit(0.2), chance.uniform(0.2, 0.8), curriculum)
    wanted = np.array([_wanted(scene, number, quarters) for number in range(_CARDS)], np.float32)
    return [_Example(taught, _crops(scene, quarters, chance), wanted)]


def _collate(examples: Sequence[_Example], chance: Chance) -> Batch:
    crops = np.concatenate([*(e.seen for e in examples), *(e.taught for e in examples)])
    return reader_input(crops), np.concatenate([example.wanted for example in examples])


def _scores(maps: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """For each card that is seen: the log odds of its own example, and of all that are not."""
    cells = maps.flatten(2)
    seen, taught = functional.normalize(cells[:, 1:], dim=1).chunk(2)
    seen_weights, taught_weights = cells[:, 0].sigmoid().chunk(2)
    weights = (seen_weights * wanted[:, 2:])[:, None] * taught_weights
    odds = spec.match_odds(torch.einsum("qdc,edc->qec", seen, taught), weights)
    return odds.diagonal(), odds.masked_fill(wanted[:, :1] == wanted[:, 0], _IMPOSSIBLE)


def _by_example(figures: dict[str, Tensor], wanted: Tensor) -> dict[str, Tensor]:
    return {name: (f * wanted[:, 1]).reshape(-1, _CARDS).mean(1) for name, f in figures.items()}


def _losses(maps: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    own, others = _scores(maps, wanted)
    # The root keeps a pair that nobody could tell apart from outweighing the rest.
    sides = {"own": 2 - own, "others": others.logsumexp(1) + 2}
    losses = {name: (1 + functional.softplus(odds)).sqrt() * 2 - 2 for name, odds in sides.items()}
    return _by_example(losses, wanted)


def _errors(maps: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    own, others = _scores(maps, wanted)
    best = others.max(1).values
    errors = {"unrecognised": own < 0, "mistaken": best > 0, "outranked": best > own}
    return _by_example(errors, wanted)


TASK = Task(
    _compose,
    _collate,
    _losses,
    _errors,
    batch_size=10,
    uses=2,
    validation_batches=40,
    deck_reuse=3,
    kind_shares=(12, 3, 5, 2, 78),
    real_photos=False,
)
