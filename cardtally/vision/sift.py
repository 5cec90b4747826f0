"""Decide which outlines are cards, and notice what may have been missed or counted twice."""

import itertools
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cardtally.arrays import Points
from cardtally.models.spec import Kind
from cardtally.vision.arrange import area, card_width, overlap
from cardtally.vision.corners import FIRM, Survey
from cardtally.vision.evidence import Evidence

_PLAIN = 2.5
"""Presence beyond this, either way, leaves no doubt."""


@dataclass(frozen=True)
class Sifted:
    cards: list[Evidence]
    missed: bool
    """A card may lie somewhere that is not in `cards`."""
    twice: bool
    """Two of `cards` may be the two ends of one."""


def _distance(part: Evidence, card: Evidence) -> float:
    """How far a fragment's corners are from corners that a card lacks, in that card's widths."""
    quad = card.outline.quad
    vacant = [slot for slot, corner in enumerate(card.outline.slots) if corner is None]
    if not vacant:
        return np.inf
    gaps = [
        np.linalg.norm(quad[vacant] - corner.tip, axis=1).min() for _, corner in part.outline.found
    ]
    return float(max(gaps)) / card.width


def _same_label(first: Evidence, second: Evidence) -> bool:
    if first.recalled and second.recalled:
        return first.recalled.templates[0].label == second.recalled.templates[0].label
    return float(first.labels @ second.labels) > 0.3


def _uncovered(survey: Survey, cards: list[Evidence]) -> bool:
    """Whether a patch that looks like a card lies outside every card found."""
    width = card_width([card.quad for card in cards]) / survey.cell if cards else 8.0
    rest = survey.cover.astype(np.uint8)
    for card in cards:
        cells = (card.quad - survey.origin) / survey.cell - 0.5
        cv2.fillConvexPoly(rest, np.round(cells * 16).astype(np.int32), 0, shift=4)
    side = max(2, round(width * 0.4))
    return bool(cv2.erode(rest, np.ones((side, side), np.uint8), borderValue=0).any())


def _inside(point: Points, card: Evidence) -> float:
    """How deep a point lies in a card, in card widths; negative outside it."""
    depth = cv2.pointPolygonTest(
        card.quad * 1000, (float(point[0]) * 1000, float(point[1]) * 1000), True
    )
    return float(depth) / 1000 / card.width


def _echoes(part: Evidence, card: Evidence) -> bool:
    """Whether an outline is only a second sighting of a card, or something printed on it."""
    tips = [corner.tip for _, corner in part.outline.found]
    if all(math.dist(tip, card.middle) > 1.7 * card.width for tip in tips):
        return False
    depths = [_inside(tip, card) for tip in tips]
    same = _same_label(part, card)
    width = card.width
    if card.recalled and min(overlap(part.quad, card.quad), overlap(card.quad, part.quad)) > 0.8:
        return True
    if card.recalled and not part.recalled and min(depths) > -0.1 and part.presence < 8:
        return True
    # No index can be read on a card that shows less than this from under another.
    nearby = (
        max(np.linalg.norm(card.quad - tip, axis=1).min() for tip in tips)
        < (0.13 if same else 0.08) * width
    )
    if nearby and (same or part.confidence < 0.8 or part.presence < _PLAIN):
        return True
    if same and _distance(part, card) < 0.3:
        return True
    # A corner within an uncovered card is not beneath it, and on top the other corners would show.
    uncovered = len(card.outline.found) >= 3 and (card.face_agrees or card.recalled is not None)
    firm = sum(corner.heat > FIRM for _, corner in part.outline.found)
    return (
        uncovered
        and min(depths) > -0.07
        and firm < 3
        and (same or part.confidence < 0.95 or part.presence < 5)
    )


def _odd_size(card: Evidence, solid: list[Evidence]) -> bool:
    """Far smaller or larger than the nearest card that is beyond doubt."""
    if not solid:
        return False
    nearest = min(
        solid,
        key=lambda other: math.dist(other.middle, card.middle),
    )
    return not 0.3 < area(card.quad) / area(nearest.quad) < 2.5


def _needed(card: Evidence) -> float:
    """The presence that makes an outline a card. Backs and smears look like many other things."""
    if card.kind is Kind.BACK:
        return _PLAIN + 1.5
    return 0 if card.confidence > 0.7 else _PLAIN if card.confidence > 0.3 else 2 * _PLAIN


def _unexplained(part: Evidence, cards: list[Evidence], survey: Survey) -> bool:
    """Whether an uncounted outline has a firm corner, on a card, that no counted card has."""
    for _, corner in part.outline.found:
        within = corner.tip + (corner.ahead + corner.behind) * corner.short * 0.12
        if corner.heat > 0.68 and survey.covers(within) > 0:
            gaps = (
                np.linalg.norm(card.quad - corner.tip, axis=1).min() / card.width for card in cards
            )
            if min(gaps, default=np.inf) > 0.3:
                return True
    return False


def _may_be_twin(card: Evidence, other: Evidence) -> bool:
    """Two parts with one label may be one card, unless one is whole and the other sticks out."""
    if not _same_label(card, other) or overlap(card.quad, other.quad) < 0.3:
        return False

    def sticks_out(part: Evidence, whole: Evidence) -> bool:
        firm = [corner.tip for _, corner in part.outline.found if corner.heat > 0.6]
        return (
            len(whole.outline.found) == 4 and sum(_inside(tip, whole) < -0.12 for tip in firm) > 1
        )

    return not (sticks_out(card, other) or sticks_out(other, card))


def _with_backs(outlines: list[Evidence]) -> list[Evidence]:
    """A strip of a patterned back may pass for an index. The other cards show which it is."""
    backs = [card.tone for card in outlines if card.kind is Kind.BACK and card.presence > 2]
    faces = [
        card.tone
        for card in outlines
        if card.confidence > 0.95 and card.presence > 4 and card.kind is Kind.STANDARD
    ]
    if not backs or not faces:
        return outlines

    def like_backs(card: Evidence) -> bool:
        to_backs, to_faces = (
            np.abs(tones - card.tone).max(axis=1).min() for tones in (backs, faces)
        )
        return bool(card.confidence < 0.97 and to_faces > 0.4 and to_backs < to_faces / 2)

    return [replace(card, like_backs=True) if like_backs(card) else card for card in outlines]


def sift(outlines: list[Evidence], survey: Survey) -> Sifted:
    cards: list[Evidence] = []
    rest: list[Evidence] = []
    for card in sorted(
        _with_backs(outlines), key=lambda card: (card.readable, card.presence), reverse=True
    ):
        solid = [other for other in cards if other.presence > 10 and other.confidence > 0.9]
        clear = card.presence > 8 and card.confidence > 0.9
        if any(_echoes(card, other) for other in cards) or (not clear and _odd_size(card, solid)):
            continue
        counts = (card.readable or len(card.outline.found) >= 3) and card.presence > _needed(card)
        (cards if counts else rest).append(card)
    faces = [card for card in cards if card.kind is not Kind.BACK]
    likely = (
        part
        for part in rest
        if (part.readable and part.presence > _needed(part) - 2)
        or _unexplained(part, cards, survey)
    )
    return Sifted(
        cards,
        missed=next(likely, None) is not None or _uncovered(survey, cards),
        twice=any(_may_be_twin(*pair) for pair in itertools.combinations(faces, 2)),
    )
