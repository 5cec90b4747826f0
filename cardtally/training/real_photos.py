"""Real photos as scenes to train and validate on."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from cardtally.arrays import Points
from cardtally.datasets import camera
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Printing
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.datasets.scenes import UNSURE, Scene, SceneCard, Shot
from cardtally.deck import DECKS
from cardtally.files.saving import write_atomically
from cardtally.models.network import Networks
from cardtally.models.spec import INSET, KIND_LABELS, kind_of
from cardtally.training.real_labels import RealLabels, label_photo
from cardtally.vision.geometry import UNIT, card_width, mapping, on_card, project
from cardtally.vision.native.photos import PhotoFile

_BURST, _HELD_OUT_ONE_IN = 12, 9
"""Neighbouring photos are much alike, so whole runs of them are held out for validation."""
_CORNER_PATCH = np.array([[-0.08, -0.06], [0.2, -0.06], [0.2, 0.17], [-0.08, 0.17]])


def _entries(folders: Sequence[Path]) -> list[Labelled]:
    entries = (entry for folder in folders for entry in load_set(folder))
    return [entry for entry in entries if entry.deck in DECKS and (entry.boxes or entry.quads)]


def label_photos(folders: Sequence[Path], networks: Networks, path: Path) -> None:
    """Add the photos that the file at `path` lacks."""
    known = json.loads(path.read_bytes()) if path.exists() else {}
    if new := [entry for entry in _entries(folders) if str(entry.photo.resolve()) not in known]:
        known |= {str(entry.photo.resolve()): label_photo(entry, networks) for entry in new}
        write_atomically(path, [json.dumps(known).encode()])


def _scene(entry: Labelled, labels: RealLabels) -> Scene:
    with PhotoFile.at(entry.photo) as photo:
        image = photo.image(800)
    longest, owner = max(image.shape[:2]), np.zeros(image.shape[:2], np.uint8)

    def fill(quad: Points, value: int) -> None:
        cv2.fillConvexPoly(owner, quad.round().astype(np.int32), value)

    # A card with fewer corners showing most likely lies lower.
    found = sorted(labels["cards"], key=lambda card: card["shown"].count(True))
    cards = tuple(SceneCard(card["label"], np.array(card["quad"]) * longest, 0) for card in found)
    for number, card in enumerate(cards, 1):
        fill(card.quad, number)
    for quad in labels["unsure"]:
        fill(np.array(quad) * longest, UNSURE)
    for wanted in (None, True):
        for number, (card, real) in enumerate(zip(cards, found, strict=True), 1):
            for corner in (at for at, shown in enumerate(real["shown"]) if shown is wanted):
                patch = _CORNER_PATCH if wanted else _CORNER_PATCH * 1.8 - INSET
                inward = UNIT[corner] + patch * (1 - 2 * UNIT[corner])
                fill(on_card(card.quad, inward), number if wanted else UNSURE)
    kind, indexed = kind_of(DECKS[entry.deck]), (0, 1, 2, 3) if labels["four_indices"] else (0, 2)
    printing = Printing(kind, KIND_LABELS[kind], lambda _: image, 0.68, indexed)
    return Scene(image, printing, cards, owner)


def load_real_photos(
    folders: Sequence[Path], labels: Path, held_out: bool, part: slice = slice(None)
) -> list[Scene]:
    """Those that `label_photos` found a card in. Each worker takes its own `part`."""
    known = json.loads(labels.read_bytes()) if folders else {}
    chosen = [
        (entry, known[str(entry.photo.resolve())])
        for place, entry in enumerate(_entries(folders))
        if (place // _BURST % _HELD_OUT_ONE_IN == _HELD_OUT_ONE_IN // 2) == held_out
    ]
    return [_scene(entry, found) for entry, found in chosen[part] if found["cards"]]


def turned(scene: Scene, quarters: int) -> Scene:
    """Anticlockwise, by so many quarter turns."""
    for _ in range(quarters):
        width = scene.image.shape[1]
        cards = (replace(c, quad=c.quad[:, ::-1] * (1, -1) + (0, width)) for c in scene.cards)
        image, owner = (np.ascontiguousarray(np.rot90(each)) for each in (scene.image, scene.owner))
        scene = Scene(image, scene.deck, tuple(cards), owner)
    return scene


def seen_anew(scene: Scene, shot: Shot, chance: Chance) -> Scene:
    """Part of a real photo, turned, scaled and lit differently."""
    assert shot.card_width is not None
    quad = chance.choice(scene.cards).quad
    zoom = shot.card_width / card_width([quad])
    blurred = cv2.GaussianBlur(scene.image, (0, 0), 0.4 / zoom) if zoom < 0.7 else scene.image
    turn = chance.uniform(0, math.tau)
    spin = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    sides = np.array(shot.size) * (1, chance.scale(0.85, 1.4)) / zoom
    window = (UNIT - 0.5 + chance.noise(4, 2) * 0.04) * sides @ spin
    window += on_card(quad, chance.arrays.uniform(-0.3, 1.3, 2))
    matrix = mapping(window, UNIT * shot.size)
    outside = chance.colour(saturation=(0, 0.4))
    image = cv2.warpPerspective(blurred, matrix, shot.size, borderValue=outside)
    owner = cv2.warpPerspective(scene.owner, matrix, shot.size, flags=cv2.INTER_NEAREST)
    cards = tuple(replace(card, quad=project(card.quad, matrix)) for card in scene.cards)
    return Scene(camera.photograph(image, shot.card_width, chance, 0.35), scene.deck, cards, owner)
