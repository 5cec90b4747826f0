"""Ask the judge which outlines are cards."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardtally.arrays import Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.models.spec import Kind
from cardtally.vision.classify.evidence import Evidence, log_odds
from cardtally.vision.filters import sigmoid
from cardtally.vision.judge.features import features
from cardtally.vision.locate.corners import Survey
from cardtally.vision.taught.gallery import Match

_MAX_HIDDEN, _HIDDEN_ODDS = 0.8, -1.4
"""Beside more hidden card than this, one composed hand in five lacks a card."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """An outline with the judge's probabilities, as `spec` describes them."""

    evidence: Evidence
    counts: float
    right: float
    next_to_missed: float = 0.0
    face_down: float = 0.0
    match: Match | None = None
    """The taught examples that it looks like."""

    @property
    def quad(self) -> Points:
        return self.match.quad if self.match else self.evidence.quad

    @property
    def kept(self) -> bool:
        return self.counts > 0.5


def back_odds(card: Evidence) -> float:
    return log_odds(card.kinds[Kind.BACK], 6)


def judge(network: Network, outlines: Sequence[Evidence], survey: Survey) -> list[Candidate]:
    if not outlines:
        return []
    inputs = features(outlines, survey)
    logits = network(inputs)
    logits[:, spec.FACE_DOWN] += [back_odds(card) for card in outlines]
    # Few of the judge's scenes have a hand over the cards, and it underrates what one may hide.
    covered = (inputs[:, spec.HIDDEN_NEARBY] > _MAX_HIDDEN) & (logits[:, spec.COUNTS] > 0)
    logits[covered, spec.NEXT_TO_MISSED] = logits[covered, spec.NEXT_TO_MISSED].clip(_HIDDEN_ODDS)
    rows = sigmoid(logits[:, [spec.COUNTS, spec.RIGHT, spec.NEXT_TO_MISSED, spec.FACE_DOWN]])
    return [Candidate(card, *row) for card, row in zip(outlines, rows.tolist(), strict=True)]
