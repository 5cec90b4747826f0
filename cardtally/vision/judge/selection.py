"""Keep the outlines that are cards, and notice what may have been missed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtally.arrays import Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.models.spec import Kind
from cardtally.vision.classify.evidence import Evidence
from cardtally.vision.filters import box_sums, sigmoid
from cardtally.vision.geometry import as_complex, card_width, depths
from cardtally.vision.judge.features import features
from cardtally.vision.locate.corners import Survey
from cardtally.vision.reading import SURE
from cardtally.vision.taught.memory import Recollection

RISK = 0.1
"""A greater chance than this that a card was left out needs review."""
_NEGLIGIBLE = 0.01
"""Smaller chances are not added up: a full table has hundreds of them."""
_LIKELY, _LIKELY_UNLABELLED, _LIKELY_IN_A_MELD = 0.5, 0.7, 0.3
_LABELLED = 0.3
_PRESENT, _CLEAR, _OTHER_TONE = 2.0, 0.97, 0.4
_PATCH = 0.4
"""The side, in card widths, of the smallest patch that may be a card that was missed."""
_A_PATCH = 0.4
"""The chance that such a patch is a card."""
_BESIDE = 1.9
"""Card widths. Further from every card's middle, such a patch is chips, a mat or the cloth."""
_PRINTED = 0.05
"""Of the brightest colour: the least contrast that an edge or print has."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """An outline with the judge's probabilities, as `spec` describes them."""

    evidence: Evidence
    counts: float
    right: float
    next_to_missed: float = 0.0
    recalled: Recollection | None = None
    """What a taught deck made of it."""
    stray: bool = False
    """It is more likely a thing that lies among the cards. Its place stays in doubt."""

    @property
    def quad(self) -> Points:
        return self.recalled.quad if self.recalled else self.evidence.quad

    @property
    def middle(self) -> Points:
        return np.asarray(self.quad.mean(axis=0))

    @property
    def kept(self) -> bool:
        """Any patterned thing looks somewhat like a back, so one with no label needs more proof."""
        labelled = self.evidence.kind is not Kind.BACK and self.right > _LABELLED
        likely = self.counts > (_LIKELY if labelled else _LIKELY_UNLABELLED)
        if self.evidence.bare_joker and len(self.evidence.outline.found) < 4:
            likely = self.counts > _LIKELY_IN_A_MELD
        return bool(self.recalled) or (likely and not self.stray)


@dataclass(frozen=True, eq=False)
class Doubt:
    code: str
    at: Points
    chance: float = 1.0


def _with_backs(outlines: Sequence[Evidence]) -> Sequence[Evidence]:
    """A strip of a patterned back may pass for an index. The other cards show which it is."""
    present = [card for card in outlines if card.presence > _PRESENT]
    backs = [card.tone for card in present if card.kind is Kind.BACK]
    faces = [c.tone for c in present if c.kind is Kind.STANDARD and c.labels[c.best] > _CLEAR]
    if not backs or not faces:
        return outlines

    def like_backs(card: Evidence) -> bool:
        to_backs, to_faces = (np.abs(each - card.tone).max(axis=1).min() for each in (backs, faces))
        return bool(card.labels[card.best] < _CLEAR and to_faces > max(_OTHER_TONE, 2 * to_backs))

    return [replace(card, like_backs=True) if like_backs(card) else card for card in outlines]


def _with_strays(cards: list[Candidate]) -> list[Candidate]:
    """A phone or a box passes for a borderless Cabo card, which nobody mixes with standard ones."""
    if not any(c.evidence.kind is Kind.STANDARD and c.counts * c.right > SURE for c in cards):
        return cards
    return [replace(c, stray=c.evidence.kind is Kind.CABO and c.right < _LABELLED) for c in cards]


def judge(network: Network, outlines: Sequence[Evidence], seen: Survey) -> list[Candidate]:
    if not outlines:
        return []
    answers = sigmoid(network(features(outlines, seen)))
    rows = answers[:, [spec.COUNTS, spec.RIGHT, spec.NEXT_TO_MISSED]].tolist()
    pairs = zip(_with_backs(outlines), rows, strict=True)
    return _with_strays([Candidate(card, *row) for card, row in pairs])


def _uncovered(seen: Survey, quads: Sequence[Points]) -> list[Doubt]:
    """A patch that looks like a card, and lies beside those that were found."""
    rest = seen.cover.copy()
    for quad in quads:
        cells = (quad - seen.origin) / seen.cell - 0.5
        (left, top), (right, bottom) = np.maximum(0, [cells.min(0), cells.max(0) + 1]).astype(int)
        rows, columns = np.nonzero(patch := rest[top:bottom, left:right])
        patch[rows, columns] = depths(columns + left + 1j * (rows + top), as_complex(cells)) < -0.5
    side = max(2, round(card_width(quads) / seen.cell * _PATCH)) if quads else 3
    if not (solid := box_sums(rest, side) == side * side).any():
        return []
    # A bare table may pass for a card's blank paper, but has no print or edge anywhere near.
    colours = seen.colours.astype(np.int16)
    steps = [
        np.abs(np.diff(colours, axis=axis, prepend=colours.take([0], axis))).max(axis=2)
        for axis in (0, 1)
    ]
    detail = np.maximum(*steps) > _PRINTED * colours.max()
    cells = np.argwhere(solid & (box_sums(detail, 2 * side) > 0))[:, ::-1]
    places = seen.origin + (cells + 0.5) * seen.cell
    if quads:
        places = places[:: side // 2]
        gaps = np.abs(as_complex(places)[:, None] - as_complex(np.mean(quads, axis=1)))
        places = places[gaps.min(axis=1) < _BESIDE * card_width(quads)]
    return [Doubt("maybe_missed", at, _A_PATCH) for at in places[len(places) // 2 :][:1]]


def doubts_about(candidates: Sequence[Candidate], seen: Survey) -> list[Doubt]:
    """Each place where the count of cards may be wrong, however small the chance."""
    kept = [card for card in candidates if card.kept]
    chances = (
        (card, max(card.next_to_missed, 0 if card.kept else card.counts))
        for card in candidates
        if not card.recalled
    )
    return [
        *(Doubt("maybe_missed", c.middle, chance) for c, chance in chances if chance > _NEGLIGIBLE),
        *_uncovered(seen, [card.quad for card in kept]),
    ]


def serious(doubts: Sequence[Doubt]) -> list[Doubt]:
    """The doubts that need review: each by itself, or the greatest if they add up to too much."""
    alone = [doubt for doubt in doubts if doubt.chance > RISK]
    if alone or 1 - math.prod(1 - doubt.chance for doubt in doubts) <= RISK:
        return alone
    return [max(doubts, key=lambda doubt: doubt.chance)]
