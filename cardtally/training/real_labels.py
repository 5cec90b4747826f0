"""Give corners to the cards of a real photo whose labels are only boxes.

The pipeline supplies the outlines, and the boxes say which of those are right. What the two do
not settle is marked as unsure, and teaches nothing.
"""

import math
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from cardtally.arrays import Points
from cardtally.datasets.labelled import Labelled
from cardtally.deck import DECKS
from cardtally.labels import BACK, JOKER, RANKS, UNREAD
from cardtally.models.network import Networks
from cardtally.vision.classify.crops import corner_window
from cardtally.vision.classify.reader import predict
from cardtally.vision.geometry import UNIT, as_complex, card_width, depths, on_card, overlap
from cardtally.vision.imaging import View
from cardtally.vision.locate.corners import detect
from cardtally.vision.native.photos import PhotoFile
from cardtally.vision.pipeline import read

_SAME_TIP, _CUT_BY_THE_FRAME = 0.1, 0.7
"""Card widths."""
_SAME_BOX, _MOSTLY_WITHIN = 0.84, 0.7
_SURE_BACK = 0.97
Box = tuple[str, Points]


class RealCard(TypedDict):
    label: str
    """A rank alone is written as `9?`."""
    quad: list[list[float]]
    """In fractions of the photo's longer side."""
    shown: list[bool | None]
    """For each corner; None where that is not known."""


class RealLabels(TypedDict):
    cards: list[RealCard]
    unsure: list[list[list[float]]]
    four_indices: bool


def _bounds(points: Points) -> Points:
    return np.asarray(UNIT * np.ptp(points, axis=0) + points.min(axis=0))


def _grown(quad: Points, factor: float) -> Points:
    return np.asarray(on_card(quad, (UNIT - 0.5) * factor + 0.5))


def _boxes(entry: Labelled, extent: Points, pixels: int) -> list[Box]:
    longest = math.sqrt(pixels / extent.prod())
    points = [(label, np.array(quad) * extent) for label, quad in entry.quads]
    points = points or [(label, np.reshape(box, (2, 2)) / longest) for label, *box in entry.boxes]
    ranks = RANKS if entry.deck == "standard" else ()
    return [
        (JOKER if JOKER in label else label + "?" * (label in ranks), _bounds(box))
        for label, box in points
    ]


def _describes(box: Box, label: str, quad: Points) -> bool:
    """The box lies round the whole card, or has its label and lies on a part of it."""
    named, around = box
    inside = overlap(around, _grown(_bounds(quad), 1.05))
    if min(inside, overlap(_bounds(quad), around)) > _SAME_BOX:
        return True
    return named in (label, f"{label[:-1]}?") and inside > _MOSTLY_WITHIN


def _shown(quad: Points, found: Sequence[bool], box: Points, others: Points) -> list[bool | None]:
    """A corner that the locator missed shows if the outline is firm and nothing can cover it."""
    tips, margin = as_complex(quad), 0.03 * card_width([quad])
    boxed = depths(tips, as_complex(box)) > -margin
    clear = np.asarray((depths(tips, as_complex(others)) < -margin).all(axis=0))
    whole_box = overlap(_bounds(quad), box) > _SAME_BOX
    return [
        True if seen or (sum(found) == 3 and whole_box and inside and free) else None
        for seen, inside, free in zip(found, boxed, clear, strict=True)
    ]


def label_photo(entry: Labelled, networks: Networks) -> RealLabels:
    with PhotoFile.at(entry.photo) as photo:
        view = View(photo.picture(1000))
    boxes = _boxes(entry, view.extent, photo.pixels)
    reading = read(networks, view.photo, DECKS[entry.deck])
    read_cards = sorted((*reading.cards, *reading.ignored), key=lambda card: -card.confidence)
    quads = np.array([card.corners for card in read_cards]).reshape(-1, 4, 2) * view.extent
    width = card_width(list(quads)) if read_cards else 0.3
    looks = (detect(networks.locator, view, min(900, pixels / width)) for pixels in (60, 90))
    tips = np.array([corner.tip for look in looks for corner in look.corners])
    cards: list[RealCard] = []
    unsure, left = [], dict(enumerate(boxes))
    for place, (card, quad) in enumerate(zip(read_cards, quads, strict=True)):
        own = [at for at, box in left.items() if _describes(box, card.label, quad)]
        gaps = np.abs(as_complex(quad)[:, None] - tips).min(axis=1, initial=1)
        found = (gaps < _SAME_TIP * card_width([quad])).tolist()
        others = np.delete(quads, place, axis=0)
        # Two halves of one card may each match one of its two index boxes.
        twin = sum(found) < 3 and reading.labels.count(card.label) > 1
        if own and any(found) and not twin and card.label not in (BACK, UNREAD):
            label, box = left[own[0]]
            left = {at: each for at, each in left.items() if at not in own or each[0] != label}
        elif card.label == BACK and card.confidence > _SURE_BACK and entry.face_down != 0:
            label, box = BACK, _bounds(quad)
        else:
            # Sources leave out backs, covered cards and cards at the edge of the frame.
            complete = entry.face_down == 0 and card.confidence < 0.5
            unsure += [] if complete and view.margins(quad).min() > 0 else [_grown(quad, 1.2)]
            continue
        shown = _shown(quad, found, box, others)
        cards.append({"label": label, "quad": quad.round(4).tolist(), "shown": shown})
    for _, box in left.values():
        index = np.ptp(box, axis=0).max() < 0.7 * width
        unsure.append(box.mean(axis=0) + (UNIT - 0.5) * 3.4 * width if index else _grown(box, 1.2))
    known = as_complex(np.array([card["quad"] for card in cards]).reshape(-1, 2))
    for tip in tips[np.abs(tips[:, None] - known).min(axis=1, initial=1) > 2 * _SAME_TIP * width]:
        if view.margins(at := np.array([tip.real, tip.imag])) < _CUT_BY_THE_FRAME * width:
            unsure.append(at + (UNIT - 0.5) * 0.6 * width)
    rights = [corner_window(np.array(c["quad"]), 1) for c in cards if c["shown"][1]]
    legible = [
        each.legible for each in predict(networks.reader, view, rights, DECKS[entry.deck], 1)
    ]
    return {
        "cards": cards,
        "unsure": [quad.round(4).tolist() for quad in unsure],
        "four_indices": bool(legible and np.mean(legible) > 0.5),
    }
