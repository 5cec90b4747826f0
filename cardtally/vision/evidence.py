"""Pool what the locator and the reader say about one card."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.models.spec import Kind
from cardtally.vision.corners import Corner
from cardtally.vision.glances import Glance
from cardtally.vision.memory import Recollection
from cardtally.vision.outlines import Outline


def log_odds(probability: float, limit: float) -> float:
    bounded = min(max(probability, 1e-9), 1 - 1e-9)
    return min(max(math.log(bounded / (1 - bounded)), -limit), limit)


@dataclass(frozen=True)
class Judgement:
    """The judge's probabilities, as `spec` describes them."""

    counts: float = 0.0
    right: float = 0.0
    next_to_missed: float = 0.0


@dataclass(frozen=True)
class Evidence:
    outline: Outline
    sightings: tuple[tuple[Corner, Glance | None], ...]
    """Each corner that was found, and what was read there if it was needed."""
    face: Glance | None
    deck: str
    recalled: Recollection | None = None
    """What a taught deck made of it."""
    like_backs: bool = False
    """It has the colour of the photo's face-down cards, not of its faces."""
    judgement: Judgement = Judgement()

    @property
    def counts(self) -> float:
        return 1.0 if self.recalled else self.judgement.counts

    @cached_property
    def corners(self) -> list[Glance]:
        return [glance for _, glance in self.sightings if glance]

    @cached_property
    def _weighted(self) -> list[tuple[Glance, float, float]]:
        """Each glance, its weight, and the share of its answers that are taken to be wild."""
        standard = self.deck == "standard"
        weighted = [(glance, glance.weight, 0.01 if standard else 0.03) for glance in self.corners]
        if self.face:
            # A standard card's face is small print at this size; another deck's is its best cue.
            weighted.append(
                (
                    self.face,
                    self.face.weight * (0.6 if standard else 1.3),
                    0.1 if standard else 0.005,
                )
            )
        return weighted

    @cached_property
    def labels(self) -> Floats:
        logits = sum(
            weight * np.log(glance.labels + wild / len(glance.labels))
            for glance, weight, wild in self._weighted
        )
        # The indices of one card share its print and its light, so they are not independent.
        logits = logits / max(1.0, sum(weight for _, weight, _ in self._weighted)) ** 0.5
        odds = np.exp(logits - np.max(logits))
        return np.asarray(odds / odds.sum())

    @property
    def confidence(self) -> float:
        return 1.0 if self.recalled else float(self.labels.max())

    @cached_property
    def tone(self) -> Floats:
        return np.asarray(np.log(np.mean([glance.tone for glance in self.corners], axis=0) + 20))

    @property
    def legible(self) -> float:
        return 1.0 if self.recalled else max(glance.weight for glance, _, _ in self._weighted)

    @property
    def readable(self) -> bool:
        return self.legible > 0.4 or self.kind is Kind.BACK

    @property
    def dissent(self) -> float:
        """How strongly the least agreeing index speaks for another label."""
        best = int(self.labels.argmax())
        return max(
            (
                glance.weight * float(glance.labels.max() - glance.labels[best])
                for glance in self.corners
            ),
            default=0.0,
        )

    @cached_property
    def kinds(self) -> Floats:
        """The probability of each kind, given that this is a card."""
        logits = sum(
            glance.real
            * (2 if glance is self.face else 0.5 + glance.legible / 2)
            * np.log(glance.kinds + 0.002)
            for glance, _, _ in self._weighted
        )
        odds = np.exp(logits - np.max(logits))
        odds[Kind.NOTHING] = 0
        odds[Kind.BACK] += 3 * odds.sum() * self.like_backs
        return np.asarray(odds / odds.sum())

    @property
    def kind(self) -> Kind:
        return Kind(int(self.kinds.argmax()))

    @cached_property
    def presence(self) -> float:
        """The log odds that a card lies here."""
        found = self.outline.found
        seen: float = sum(9 * (corner.heat - 0.5) for _, corner in found) + 1.2 * (len(found) - 1)
        read = (
            sum(log_odds(glance.real, 4) for glance in self.corners)
            / max(1, len(self.corners)) ** 0.5
        )
        if self.recalled:
            return max(seen, 0) + 20 * self.recalled.likeness
        return float(seen + read + (log_odds(self.face.real, 3) if self.face else 0) - 1.5)

    @cached_property
    def middle(self) -> tuple[float, float]:
        x, y = self.quad.mean(axis=0).tolist()
        return x, y

    @cached_property
    def quad(self) -> Points:
        if self.recalled:
            return self.recalled.quad
        quad = self.outline.quad
        if self.deck != "standard" and self.face is not None and self.kind is not Kind.BACK:
            turned = self.face.turned > 0.5
        else:  # both ends are alike: the top is the one that shows, or else the upper one
            slots = self.outline.slots
            lead = (
                sum(map(bool, slots[2:]))
                - sum(map(bool, slots[:2]))
                + 0.5 * (bool(slots[2]) - bool(slots[0]))
            )
            turned = lead > 0 or (lead == 0 and float(quad[2].sum()) < float(quad[0].sum()))
        return np.roll(quad, 2 * turned, axis=0)
