"""Decide which outlines are cards, and notice what may have been missed or counted twice."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardtally.arrays import Points
from cardtally.models.spec import Kind
from cardtally.vision.arrange import card_width, overlap
from cardtally.vision.corners import FIRM, Survey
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


def _inside(point: Points, quad: Points) -> float:
    """How deep a point lies in a card, in card widths; negative outside it."""
    depth = cv2.pointPolygonTest(
        quad * 1000, (float(point[0]) * 1000, float(point[1]) * 1000), True
    )
    return float(depth) / 1000 / card_width([quad])


def _echoes(part: Evidence, card: Evidence) -> bool:
    """Whether an outline is only a second sighting of a card, or something printed on it."""
    tips = [corner.tip for _, corner in part.outline.found]
    depths = [_inside(tip, card.quad) for tip in tips]
    same = _same_label(part, card)
    width = card_width([card.quad])
    # No index can be read on a card that shows less than this from under another.
    nearby = max(np.linalg.norm(card.quad - tip, axis=1).min() for tip in tips) < 0.13 * width
    if nearby and (same or part.confidence < 0.8 or part.presence < _PLAIN):
        return True
    if same and _distance(part, card) < 0.3:
        return True
    # A corner within an uncovered card is not beneath it, and on top the other corners would show.
    uncovered = len(card.outline.found) >= 3 and card.face is not None and card.face_agrees
    firm = sum(corner.heat > FIRM for _, corner in part.outline.found)
    return (
        uncovered
        and min(depths) > -0.07
        and firm < 3
        and (same or part.confidence < 0.95 or part.presence < 5)
    )


def _readable(card: Evidence) -> bool:
    return card.legible > 0.4 or card.kind is Kind.BACK


def sift(outlines: list[Evidence], survey: Survey) -> Sifted:
    cards: list[Evidence] = []
    missed: list[Points] = []
    twice: list[Evidence] = []
    for card in sorted(outlines, key=lambda card: (_readable(card), card.presence), reverse=True):
        found = card.outline.found
        if card.presence < -_PLAIN or any(_echoes(card, other) for other in cards):
            continue
        if not _readable(card) and len(found) < 3:
            # A bare corner: usually one more corner of a card whose index was read.
            if card.presence > _PLAIN and all(_distance(card, other) > 0.45 for other in cards):
                missed.append(found[0][1].tip)
        elif card.presence < (0 if card.confidence > 0.7 or card.kind is Kind.BACK else _PLAIN):
            if card.presence > -1 and card.kind is not Kind.BACK:
                missed.append(found[0][1].tip)
        else:
            twins = [
                other for other in cards if _same_label(card, other) and card.kind is not Kind.BACK
            ]
            if len(found) < 4 and any(
                overlap(card.quad, other.quad) > 0.3
                and (len(other.outline.found) < 4 or len(found) < 2)
                for other in twins
            ):
                twice.append(card)
            cards.append(card)
    return Sifted(cards, missed + _uncovered(survey, cards), twice)
