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
    logits = network(features(outlines, survey))
    logits[:, spec.FACE_DOWN] += [back_odds(card) for card in outlines]
    rows = sigmoid(logits[:, [spec.COUNTS, spec.RIGHT, spec.NEXT_TO_MISSED, spec.FACE_DOWN]])
    return [Candidate(card, *row) for card, row in zip(outlines, rows.tolist(), strict=True)]
