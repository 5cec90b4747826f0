"""Give a card its label and confidence, from the reader and from a user's examples."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.labels import BACK, DECKS, UNREAD
from cardtally.models.spec import DECK_KINDS, Kind
from cardtally.vision.evidence import Evidence
from cardtally.vision.memory import Recollection
from cardtally.vision.reading import SURE, Card

# Votes for a label. One correction loses to a clear reading and two win; a lead of
# _DECISIVE needs no review. So a slip of the finger neither changes a label nor goes unnoticed.
_TAUGHT, _CLEAR_READING, _CORRECTION, _DECISIVE = 4.0, 1.5, 1.0, 1.5
_DOUBTFUL = 0.6
_SAME_PRINT = 0.93


@dataclass(frozen=True)
class Verdict:
    label: str
    confidence: float
    alternatives: tuple[str, ...]
    quad: Points
    kind: Kind
    familiar: bool
    remembered: bool = False
    """A correction, not yet confirmed by another, bears on the label."""

    def card(self, image: Pixels) -> Card:
        fractions = self.quad * max(image.shape[:2]) / image.shape[1::-1]
        corners = tuple((round(x, 4), round(y, 4)) for x, y in fractions.tolist())
        return Card(self.label, round(self.confidence, 3), self.alternatives, corners)


def _from_reader(card: Evidence) -> Verdict:
    order = np.argsort(-card.labels)[:5]
    present = card.judgement.counts
    label, *others = (DECKS[card.deck][place] for place in order)
    confidence = present * card.judgement.right
    if card.kind is Kind.BACK:
        return Verdict(BACK, float(card.kinds[Kind.BACK]) * present, (), card.quad, card.kind, True)
    if confidence < 0.15 or card.legible < 0.1:
        label, others, confidence = UNREAD, [label, *others[:3]], 0.0
    familiar = bool(card.kinds[DECK_KINDS[card.deck]] >= 0.8)
    return Verdict(
        label,
        confidence if familiar else min(confidence, _DOUBTFUL),
        tuple(others),
        card.quad,
        card.kind,
        familiar,
    )


def _with_examples(read: Verdict, recalled: Recollection) -> Verdict:
    votes: dict[str, float] = dict.fromkeys(
        (template.label for template in recalled.templates), 0.0
    )
    for label in {template.label for template in recalled.templates if not template.corrected}:
        votes[label] += _TAUGHT
    for label, count in Counter(t.label for t in recalled.templates if t.corrected).items():
        votes[label] += count * _CORRECTION
    clear = read.confidence >= SURE
    if (
        clear
        and read.label not in votes
        and (recalled.blemished or recalled.likeness < _SAME_PRINT)
    ):
        return read  # a kindred card, such as the 7 of diamonds to the 7 of hearts
    if read.label != UNREAD:
        votes[read.label] = votes.get(read.label, 0) + (_CLEAR_READING if clear else 0.5)
    ranked = sorted(votes, key=votes.__getitem__, reverse=True)
    decisive = (
        votes[ranked[0]] - max((votes[label] for label in ranked[1:]), default=0) >= _DECISIVE
    )
    # Like art alone is no proof: the numeral must match too, to the eye or to the reader.
    proven = read.label == ranked[0] or not (recalled.rivals or recalled.blemished)
    sure = decisive and proven
    others = dict.fromkeys((*ranked[1:], *recalled.rivals, *read.alternatives))
    return replace(
        read,
        label=ranked[0],
        confidence=max(0.97, read.confidence * (read.label == ranked[0])) if sure else _DOUBTFUL,
        alternatives=tuple(label for label in others if label != ranked[0])[:4],
        familiar=True,
        remembered=not decisive and any(template.corrected for template in recalled.templates),
    )


def verdict_on(card: Evidence) -> Verdict:
    read = _from_reader(replace(card, recalled=None))
    return _with_examples(replace(read, quad=card.quad), card.recalled) if card.recalled else read
