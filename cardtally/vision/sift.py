"""Decide which outlines are cards, and notice what may have been missed or counted twice."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardtally.arrays import Points
from cardtally.models.spec import Kind
from cardtally.vision.arrange import area, card_width, overlap
from cardtally.vision.corners import Survey
from cardtally.vision.evidence import Evidence

_PLAIN = 2.5
"""Presence beyond this, either way, leaves no doubt."""


@dataclass(frozen=True)
class Sifted:
    cards: list[Evidence]
    missed: list[Points]
    """Places where a card may lie that is not in `cards`."""
    twice: list[Evidence]
    """Cards that may be another card's other end."""


def _distance(part: Evidence, card: Evidence) -> float:
    """How far a fragment's corners are from corners that a card lacks, in that card's widths."""
    quad = card.outline.quad
    vacant = [slot for slot, corner in enumerate(card.outline.slots) if corner is None]
    if not vacant:
        return np.inf
    gaps = [
        np.linalg.norm(quad[vacant] - corner.tip, axis=1).min() for _, corner in part.outline.found
    ]
    return float(max(gaps)) / card_width([quad])


def _same_label(first: Evidence, second: Evidence) -> bool:
    return float(first.labels @ second.labels) > 0.3


def _uncovered(survey: Survey, cards: list[Evidence]) -> list[Points]:
    """Patches that look like a card and lie outside every card found."""
    width = card_width([card.quad for card in cards]) / survey.cell if cards else 8.0
    rest = survey.cover.astype(np.uint8)
    for card in cards:
        cells = (card.quad - survey.origin) / survey.cell - 0.5
        cv2.fillConvexPoly(rest, np.round(cells * 16).astype(np.int32), 0, shift=4)
    side = max(2, round(width * 0.4))
    rest = cv2.erode(rest, np.ones((side, side), np.uint8), borderValue=0)
    _, _, _, centres = cv2.connectedComponentsWithStats(rest)
    return [survey.origin + centre * survey.cell for centre in centres[1:]]


def sift(outlines: list[Evidence], survey: Survey) -> Sifted:
    cards: list[Evidence] = []
    missed: list[Points] = []
    twice: list[Evidence] = []
    ranked = sorted(
        outlines,
        key=lambda card: (card.legible > 0.4 or card.kind is Kind.BACK, card.presence),
        reverse=True,
    )
    for card in ranked:
        found = len(card.outline.found)
        if card.presence < -_PLAIN:
            continue
        readable = card.legible > 0.4 or card.kind is Kind.BACK
        if not readable and found < 3:
            # A bare corner: usually one more corner of a card whose index was read.
            if card.presence > _PLAIN and all(_distance(card, other) > 0.45 for other in cards):
                missed.append(card.outline.found[0][1].tip)
            continue
        twins = [
            other for other in cards if _same_label(card, other) and card.kind is not Kind.BACK
        ]
        if any(_distance(card, other) < 0.3 for other in twins):
            continue
        dwarfed = any(
            area(card.quad) < 0.35 * area(other.quad) and overlap(card.quad, other.quad) > 0.7
            for other in cards
        )
        if card.presence < 0 or (dwarfed and found < 3):
            if not dwarfed:
                missed.append(card.outline.found[0][1].tip)
            continue
        if any(
            _distance(card, other) < 0.6 or (found < 3 and overlap(card.quad, other.quad) > 0.85)
            for other in twins
        ):
            twice.append(card)
        cards.append(card)
    return Sifted(cards, missed + _uncovered(survey, cards), twice)
