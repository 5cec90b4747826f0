"""Pool what the locator and the reader say about one card."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.deck import Deck
from cardtally.models import spec
from cardtally.models.spec import Kind
from cardtally.vision.classify.crops import card_in
from cardtally.vision.classify.reader import Prediction
from cardtally.vision.geometry import turned
from cardtally.vision.join import Outline
from cardtally.vision.locate.corners import FIRM_HEAT, Corner

_MIN_READABLE, _CLEAR_FACE, _CLEAR_INDEX = 0.4, 0.9, 0.97
_KIND_OUTLIER_RATE = 0.002


class _Trust(NamedTuple):
    weight: float
    outlier_rate: float


# A standard card's face is small print at the reader's size; another deck's is its best cue.
_INDEX_TRUST = {True: _Trust(1, 0.01), False: _Trust(1, 0.03)}
_FACE_TRUST = {True: _Trust(0.6, 0.1), False: _Trust(1.3, 0.005)}


def log_odds(probability: float, limit: float) -> float:
    bounded = min(max(probability, 1e-9), 1 - 1e-9)
    return min(max(math.log(bounded / (1 - bounded)), -limit), limit)


@dataclass(frozen=True, eq=False)
class Evidence:
    outline: Outline
    sightings: tuple[tuple[Corner, Prediction | None], ...]
    """Each corner that was found, and what was read there if it was needed."""
    face: Prediction | None
    deck: Deck

    @cached_property
    def corners(self) -> list[Prediction]:
        return [prediction for _, prediction in self.sightings if prediction]

    @cached_property
    def predictions(self) -> list[Prediction]:
        return [*self.corners, self.face] if self.face else self.corners

    def _trust(self, prediction: Prediction) -> _Trust:
        trust = (_FACE_TRUST if prediction is self.face else _INDEX_TRUST)[self.deck.suited]
        return _Trust(trust.weight * prediction.weight, trust.outlier_rate)

    @cached_property
    def labels(self) -> Floats:
        trusts = [self._trust(prediction) for prediction in self.predictions]
        logits = sum(
            weight * np.log(prediction.labels + outliers / len(prediction.labels))
            for prediction, (weight, outliers) in zip(self.predictions, trusts, strict=True)
        )
        # The indices of one card share its print and its light, so they are not independent.
        logits = np.asarray(logits) / math.sqrt(max(1.0, sum(trust.weight for trust in trusts)))
        odds = np.exp(logits - logits.max())
        return np.asarray(odds / odds.sum())

    @cached_property
    def best(self) -> int:
        return int(self.labels.argmax())

    @property
    def label(self) -> str:
        return spec.readable(self.deck)[self.best]

    @property
    def certainty(self) -> float:
        """The probability of that label. A clear index stands by itself, since in a fan the
        card's other corners show scraps of its neighbours."""
        alone = float(self.index.weight * self.index.labels[self.best])
        pooled = float(self.labels[self.best])
        return max(alone, pooled) if alone > _CLEAR_INDEX else pooled

    @property
    def strength(self) -> float:
        """How firmly the reader gives that label, whatever the art."""
        return float(self.labels[self.best]) * self.legible - self.dissent

    @cached_property
    def colour(self) -> Floats:
        reads = self.corners or self.predictions
        return np.asarray(np.log(sum(read.colour for read in reads) / len(reads) + 20))

    @cached_property
    def ranks(self) -> Floats:
        """As `labels`, whatever the suit."""
        if not self.deck.suited:
            return self.labels
        return np.append(self.labels[:-1].reshape(-1, len(spec.SUITS)).sum(axis=1), self.labels[-1])

    @cached_property
    def index(self) -> Prediction:
        """The index that was read best."""
        return max(self.corners or self.predictions, key=lambda read: read.weight)

    @cached_property
    def legible(self) -> float:
        return max(prediction.weight for prediction in self.predictions)

    @property
    def mirrored(self) -> float:
        """A crop that shows no print says nothing either way."""
        weights = [each.weight + 1e-6 for each in self.predictions]
        votes = sum(each.weight * each.mirrored for each in self.predictions)
        return votes / max(sum(weights), _MIN_READABLE)

    @property
    def readable(self) -> bool:
        return self.legible > _MIN_READABLE or self.kind is Kind.BACK

    @cached_property
    def dissent(self) -> float:
        """How strongly the least agreeing index speaks for another label."""
        leads = (
            each.clarity - each.weight * float(each.labels[self.best]) for each in self.corners
        )
        return max(leads, default=0)

    @cached_property
    def kinds(self) -> Floats:
        """The probability of each kind, given that this is a card."""
        logits = sum(
            each.real
            * (2 if each is self.face else (1 + each.legible) / 2)
            * np.log(each.kinds + _KIND_OUTLIER_RATE)
            for each in self.predictions
        )
        odds = np.exp(logits - np.max(logits))
        odds[Kind.NOTHING] = 0
        return np.asarray(odds / odds.sum())

    @cached_property
    def kind(self) -> Kind:
        return Kind(int(self.kinds.argmax()))

    @cached_property
    def presence(self) -> float:
        """Roughly the log odds that a card lies here. The judge was fitted to this very sum."""
        found = self.outline.found
        seen = sum(9 * (corner.heat - FIRM_HEAT) for _, corner in found) + 1.2 * (len(found) - 1)
        reads = self.corners or self.predictions
        read = sum(log_odds(each.real, 4) for each in reads) / math.sqrt(len(reads))
        return seen + read + (log_odds(self.face.real, 3) if self.face else 0) - 1.5

    @cached_property
    def quad(self) -> Points:
        """From the card's own top left."""
        quad = self.outline.quad
        if not self.deck.suited and self.face is not None and self.kind is not Kind.BACK:
            # Where cards touch, their corners merge. The picture tells better where one lies.
            if len(self.outline.found) < 4 and self.face.clarity > _CLEAR_FACE:
                quad = card_in(self.face.better_window)
            return turned(quad, 2 * round(self.face.turned))
        # Both ends are alike: the top is the one that shows, or else the upper one.
        shown = [slot is not None for slot in self.outline.slots]
        ends = [(sum(shown[at : at + 2]), shown[at], -float(quad[at].sum())) for at in (0, 2)]
        return turned(quad, 2 * (ends[1] > ends[0]))
