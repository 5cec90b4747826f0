"""Training material from real photos whose labels give only boxes.

The current models supply each card's corners, and the label's box says which card it is.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.datasets import camera
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import Deck
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.datasets.scenes import Scene, SceneCard, View
from cardtally.labels import DECKS, JOKER, RANKS
from cardtally.models.network import Network, Networks
from cardtally.models.spec import DECK_KINDS, Kind
from cardtally.vision import imaging
from cardtally.vision.classify.crops import corner_window
from cardtally.vision.classify.examination import Examination
from cardtally.vision.classify.reader import predict
from cardtally.vision.geometry import UNIT, card_width, mapping, on_card, overlap, project
from cardtally.vision.join import Outline
from cardtally.vision.locate.corners import Corner, survey
from cardtally.vision.native.photos import PhotoFile

Box = tuple[str, Points]


@dataclass(frozen=True)
class Index:
    """One labelled corner."""

    image: Pixels
    window: Points
    kind: Kind
    label: str


@dataclass
class RealPhotos:
    scenes: list[Scene] = field(default_factory=list)
    """Photos in which every card lies clear of the others and was found whole."""
    indices: list[Index] = field(default_factory=list)


def _boxes(entry: Labelled, image: Pixels, scale: float) -> list[Box]:
    size = np.array(image.shape[1::-1])
    points = [(label, np.array(quad) * size) for label, quad in entry.quads]
    points = points or [(label, np.reshape(box, (2, 2)) * scale) for label, *box in entry.boxes]
    boxes = []
    for label, box in points:
        known = (
            JOKER
            if JOKER in label
            else f"{label}?"
            if entry.deck == "standard" and label in RANKS
            else label
        )
        boxes.append((known, _bounds(box)))
    return boxes


def _bounds(points: Points) -> Points:
    return np.asarray(UNIT * np.ptp(points, axis=0) + points.min(axis=0), np.float32)


def _alike(first: Points, second: Points) -> bool:
    return min(overlap(first, second), overlap(second, first)) > 0.84


def _indices(
    image: Pixels, corners: Sequence[Corner], boxes: Sequence[Box], kind: Kind
) -> Iterator[Index]:
    """Corners whose index lies in a box that is small enough to be an index's."""
    longest = max(image.shape[:2])
    for corner in corners:
        slot = int(corner.leads < 0)
        quad = Outline.lone(corner, slot).quad * longest
        width, middle = corner.short * longest, on_card(quad, np.abs(UNIT[slot] - (0.1, 0.13)))
        for label, box in boxes:
            small = 0.12 * width < np.ptp(box, axis=0).max() < 0.5 * width
            if (
                small
                and corner.heat > 0.5
                and np.linalg.norm(box.mean(axis=0) - middle) < 0.06 * width
            ):
                yield Index(image, corner_window(quad, slot), kind, label)


def _add(entry: Labelled, locator: Network, reader: Network, found: RealPhotos) -> None:
    with PhotoFile.at(entry.photo) as photo:
        image, view = photo.image(1000), imaging.View(photo.picture(1000))
    longest, kind = max(image.shape[:2]), DECK_KINDS[entry.deck]
    boxes = _boxes(entry, image, math.sqrt(image.shape[0] * image.shape[1] / photo.pixels))
    seen = survey(locator, view, 416)
    if seen.card_width and not 45 < seen.card_width * 416 < 110:
        seen = survey(locator, view, min(800, 75 / seen.card_width))
    found.indices += _indices(image, seen.corners, boxes, kind)
    if np.median([np.ptp(box, axis=0).max() for _, box in boxes]) < 0.6 * longest * (
        seen.card_width or 1
    ):
        return
    whole = [
        card
        for card in Examination(reader, seen, entry.deck).evidence(seen.corners)
        if len(card.outline.found) == 4
    ]
    cards = [
        SceneCard(label, card.quad * longest, 0)
        for card in whole
        for label, box in boxes
        if card.presence > 6 and _alike(_bounds(card.quad * longest), box)
    ]
    apart = all(
        overlap(a.quad / longest, b.quad / longest) < 0.04
        for a in cards
        for b in cards
        if a is not b
    )
    strays = sum(card.presence > 6 for card in whole) > len(cards)
    if not cards or len(cards) != len(boxes) or strays or not apart or entry.face_down:
        return
    rights = [corner_window(card.quad / longest, 1) for card in cards]
    four = np.mean([read.legible for read in predict(reader, view, rights, entry.deck, 1)]) > 0.5
    owner = np.zeros(image.shape[:2], np.uint8)
    for number, card in enumerate(cards, 1):
        cv2.fillConvexPoly(owner, card.quad.round().astype(np.int32), number)
    deck = Deck(kind, DECKS[entry.deck], lambda _: image, 0.68, (0, 1, 2, 3) if four else (0, 2))
    found.scenes.append(Scene(image, deck, tuple(cards), owner))


def load_real_photos(folders: Sequence[Path], networks: Networks, part: slice) -> RealPhotos:
    """Each worker takes its own `part` of the photos."""
    found = RealPhotos()
    for entry in [entry for folder in folders for entry in load_set(folder)][part]:
        if entry.deck in DECKS and (entry.boxes or entry.quads):
            _add(entry, networks.locator, networks.reader, found)
    return found


def seen_anew(scene: Scene, view: View, chance: Chance) -> Scene:
    """Part of a real photo, turned, scaled and lit differently."""
    assert view.card_width is not None
    quad = chance.choice(scene.cards).quad
    zoom = view.card_width / card_width([quad])
    blurred = cv2.GaussianBlur(scene.image, (0, 0), 0.4 / zoom) if zoom < 0.7 else scene.image
    turn = chance.uniform(0, math.tau)
    spin = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    frame = UNIT * view.size
    window = (
        (UNIT - 0.5 + chance.noise(4, 2) * 0.04)
        * view.size
        * (1, chance.scale(0.85, 1.4))
        / zoom
        @ spin
    )
    window += on_card(quad, chance.arrays.uniform(-0.3, 1.3, 2))
    matrix = mapping(window, frame)
    image = cv2.warpPerspective(
        blurred, matrix, view.size, borderValue=chance.colour(saturation=(0, 0.4))
    )
    owner = cv2.warpPerspective(scene.owner, matrix, view.size, flags=cv2.INTER_NEAREST)
    cards = tuple(replace(card, quad=project(card.quad, matrix)) for card in scene.cards)
    return Scene(camera.photograph(image, view.card_width, chance, 0.35), scene.deck, cards, owner)
