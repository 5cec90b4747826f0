"""Decide which outlines are cards, and notice what may have been missed or counted twice."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cardtally.models import spec
from cardtally.models.loader import Network
from cardtally.models.spec import Kind
from cardtally.vision.arrange import card_width, overlap
from cardtally.vision.corners import Survey, sigmoid
from cardtally.vision.cues import cues
from cardtally.vision.evidence import Evidence, Judgement
from cardtally.vision.reading import SURE

_RISK = 0.12
"""A greater chance than this that a card was left out needs review."""


@dataclass(frozen=True)
class Sifted:
    cards: list[Evidence]
    missed: bool
    """A card may lie somewhere that is not in `cards`."""
    suspect: bool
    """That is down to one place, and not to many small chances."""
    twice: bool
    """Two of `cards` may be the two ends of one."""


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


def judged(
    judge: Network, outlines: list[Evidence], survey: Survey, shape: Sequence[int]
) -> list[Evidence]:
    """The outlines, each with the judge's answers. `shape` is that of the image that was read."""
    if not outlines:
        return []
    answers = sigmoid(judge(cues(outlines, survey, shape)))
    columns = answers[:, [spec.COUNTS, spec.RIGHT, spec.NEXT_TO_MISSED]].tolist()
    return [
        replace(card, judgement=Judgement(*row))
        for card, row in zip(_with_backs(outlines), columns, strict=True)
    ]


def _uncovered(survey: Survey, cards: list[Evidence]) -> bool:
    """Whether a patch that looks like a card lies outside every card found."""
    width = card_width([card.quad for card in cards]) / survey.cell if cards else 8.0
    rest = survey.cover.astype(np.uint8)
    for card in cards:
        cells = (card.quad - survey.origin) / survey.cell - 0.5
        cv2.fillConvexPoly(rest, np.round(cells * 16).astype(np.int32), 0, shift=4)
    side = max(2, round(width * 0.4))
    square = np.ones((side, side), np.uint8)
    # A bare table may pass for a card's blank paper, but has no print or edge anywhere near.
    near = cv2.dilate(cv2.erode(rest, square, borderValue=0), square, iterations=2)
    return bool((near & survey.detail).any())


def _may_be_twins(first: Evidence, second: Evidence) -> bool:
    return (
        min(first.counts, second.counts) < SURE
        and Kind.BACK not in (first.kind, second.kind)
        and float(first.labels @ second.labels) > 0.3
        and overlap(first.quad, second.quad) > 0.3
    )


def _kept(card: Evidence) -> bool:
    """Any patterned thing looks somewhat like a back, so a card with no label needs more proof."""
    labelled = card.kind is not Kind.BACK and card.judgement.right > 0.3
    return card.counts > (0.5 if labelled else 0.8)


def sift(outlines: list[Evidence], survey: Survey) -> Sifted:
    cards = [card for card in outlines if _kept(card)]
    risks = [card.counts for card in outlines if not _kept(card)]
    risks += (card.judgement.next_to_missed for card in outlines if not card.recalled)
    suspect = max(risks, default=0) > _RISK or _uncovered(survey, cards)
    return Sifted(
        cards,
        missed=suspect or 1 - math.prod(1 - risk for risk in risks) > _RISK,
        suspect=suspect,
        twice=any(_may_be_twins(*pair) for pair in itertools.combinations(cards, 2)),
    )
