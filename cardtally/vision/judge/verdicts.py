"""Give each card its label and confidence, and note where one may have been missed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

import numpy as np

from cardtally.arrays import Points
from cardtally.labels import BACK, JOKER, UNREAD
from cardtally.models import spec
from cardtally.models.spec import Kind
from cardtally.vision.geometry import area, outside, overlap
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.locate.corners import FIRM_HEAT
from cardtally.vision.reading import SURE
from cardtally.vision.taught.gallery import CLEAR_NUMERAL, Match

MAX_MISS_RISK = 0.05
"""A greater chance than this that a card was left out needs review."""
_MIN_MISS_CHANCE = 0.01
"""Smaller chances are not added up: a full table has hundreds of them."""
_MIN_CONFIDENCE, _MIN_LEGIBLE = 0.15, 0.1
"""Below either, a card is unread."""
_MIN_FAMILIAR, _CLEAR_FACE = 0.8, 0.95
_MIN_BACK_PRESENCE, _BACK_AREAS = 1.5, (0.55, 1.5)
_DOUBTFUL, _MATCHED = 0.6, 0.98
_ALTERNATIVES = 4
_MIN_TWIN_OVERLAP, _SURE_TWIN = 0.3, 0.98
_MIN_SECOND_SCORE, _MIN_RIVAL_SCORE = 0.6, 0.75
"""From these, a numeral that is not clear backs an example, and speaks against one."""
_MIN_UNTAUGHT_SCORE = 0.4
_CLEAR_READER_VOTES, _MIN_VOTE_LEAD = 1.5, 1.0


@dataclass(frozen=True, eq=False)
class Verdict:
    label: str
    confidence: float
    alternatives: tuple[str, ...]
    quad: Points
    kind: Kind
    familiar: bool
    """Its art is the deck's, or was taught."""
    remembered: bool = False
    """A correction that nothing has confirmed yet gives the label."""
    counts: float = 1.0
    """The probability that it is a card, whatever its label."""
    odds: tuple[float, ...] = ()
    """The probability of each alternative, where that is known."""

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE and not self.remembered


@dataclass(frozen=True, eq=False)
class Doubt:
    """A place where a card may have been missed."""

    at: Points
    chance: float = 1.0


def serious(doubts: Sequence[Doubt]) -> list[Doubt]:
    """The doubts that need review: each by itself, or the greatest if they add up to too much."""
    alone = [doubt for doubt in doubts if doubt.chance > MAX_MISS_RISK]
    if alone or 1 - math.prod(1 - doubt.chance for doubt in doubts) <= MAX_MISS_RISK:
        return alone
    return [max(doubts, key=lambda doubt: doubt.chance)]


@dataclass(frozen=True)
class Findings:
    cards: list[Verdict]
    doubts: list[Doubt]
    mirrored: float = 0.0
    """The share of the print that the reader takes for a mirror image."""

    @property
    def doubtful_places(self) -> list[Points]:
        """Where another look might help: not on unfamiliar art, nor on a face-down pile."""
        cards = (c for c in self.cards if c.counts < SURE or (c.doubtful and c.familiar))
        places = [*(c.quad.mean(axis=0) for c in cards), *(d.at for d in serious(self.doubts))]
        return outside(places, [c.quad for c in self.cards if c.label == BACK and not c.doubtful])

    def checked_against(self, earlier: "Findings") -> "Findings":
        """Warn if the second pass loses a confident detection."""
        sure = [card.quad.mean(axis=0) for card in earlier.cards if card.counts >= SURE]
        lost = outside(sure, [card.quad for card in self.cards])
        return replace(self, doubts=[*self.doubts, *map(Doubt, lost)])


def _from_reader(card: Candidate) -> Verdict:
    read, deck = card.evidence, card.evidence.deck
    if card.face_down > 0.5:
        confidence = card.face_down * card.counts
        return Verdict(BACK, confidence, (), card.quad, Kind.BACK, True, counts=card.counts)
    readable = spec.readable(deck)
    ranked = (readable[place] for place in np.argsort(-read.labels))
    label, *others = [each for each in ranked if each in deck.labels][: _ALTERNATIVES + 1] or [
        UNREAD
    ]
    familiar = bool(
        deck.art and read.kinds[spec.kind_of(deck)] >= _MIN_FAMILIAR * (1 - read.kinds[Kind.BACK])
    )
    # The judge overrates a half-covered index, so the reader's own doubt is a ceiling.
    confidence = min(card.counts * card.right, float(read.labels[read.best]))
    if read.face and read.face.clarity > _CLEAR_FACE and read.face.labels.argmax() != read.best:
        confidence = min(confidence, _DOUBTFUL)
    if not familiar:
        confidence = min(card.counts * read.strength * (label == read.label), _DOUBTFUL)
    unread = confidence < _MIN_CONFIDENCE or read.legible < _MIN_LEGIBLE
    if label == JOKER and (unread or not familiar) and card.counts * card.right > SURE:
        confidence, familiar = _DOUBTFUL, True  # it has no index
    elif unread:
        others = [] if label == UNREAD else [label, *others[:-1]]
        label, confidence = UNREAD, 0.0
    verdict = Verdict(
        label, confidence, tuple(others), card.quad, read.kind, familiar, False, card.counts
    )
    if unread or not familiar:
        return replace(verdict, alternatives=(*deck.unseen, *others)[:_ALTERNATIVES])
    odds = (card.counts * float(read.labels[readable.index(each)]) for each in others)
    return replace(verdict, odds=tuple(odds))


def _from_examples(card: Candidate, match: Match) -> Verdict:
    """The newest correction decides, else a clear reading of known art, else the best example.

    The card is sure only if the examples and the reader together clearly back that label.
    """
    read, numeral = _from_reader(card), card.evidence.label
    strength = 0 if match.anew else card.evidence.strength
    corrections = [example.label for example in match.examples if example.corrected]
    clear = read.confidence >= SURE and read.label != BACK
    label = corrections[0] if corrections else read.label if clear else match.examples[0].label
    votes = defaultdict[str, float](float)
    for example in match.examples:
        votes[example.label] += example.weight
    backed = numeral == label and strength >= _MIN_SECOND_SCORE
    # A corner that disagrees with the numeral is no support for a third label.
    undisputed = card.evidence.strength + card.evidence.dissent
    rival = not match.anew and undisputed >= _MIN_RIVAL_SCORE
    if clear or (strength >= CLEAR_NUMERAL and label in spec.readable(card.evidence.deck)):
        votes[numeral] += _CLEAR_READER_VOTES
    elif backed:
        votes[label] += min(votes[label], 1)
    elif rival and label in spec.readable(card.evidence.deck):
        votes[numeral] += 0.5
    rivals = sorted(votes.keys() - {label}, key=lambda other: (-votes[other], other))
    lead = votes[label] - max((votes[other] for other in rivals), default=0)
    # An untaught card may share its art with the example, and differ only in the numeral.
    twin = not corrections and numeral in match.untaught and undisputed >= _MIN_UNTAUGHT_SCORE
    sure = lead >= _MIN_VOTE_LEAD and (backed or (match.clear and not twin)) and card.counts >= SURE
    others = dict.fromkeys((*rivals, *match.runners_up, read.label, *read.alternatives))
    known = (BACK, *card.evidence.deck.labels)
    return replace(
        read,
        label=label,
        confidence=_MATCHED if sure else _DOUBTFUL,
        alternatives=tuple(o for o in others if o != label and o in known)[:_ALTERNATIVES],
        familiar=True,
        odds=(),
        remembered=bool(corrections) and not sure,
    )


def _maybe_counted_twice(card: Candidate, kept: Sequence[Candidate]) -> bool:
    """A wrong join can part a card's two indices, and leave one in a less convincing outline."""
    read = card.evidence
    if not read.deck.suited or (read.strength >= CLEAR_NUMERAL and card.counts >= _SURE_TWIN):
        return False
    twins = (other for other in kept if other is not card and other.evidence.label == read.label)
    return any(overlap(card.quad, twin.quad) > _MIN_TWIN_OVERLAP for twin in twins)


def _verdict(card: Candidate, kept: Sequence[Candidate]) -> Verdict:
    verdict = _from_examples(card, card.match) if card.match else _from_reader(card)
    # A line or a neighbour's print can pass for faint corners, and the judge overrates those.
    faint = not card.match and all(c.heat < FIRM_HEAT for _, c in card.evidence.outline.found)
    if verdict.label != BACK and (faint or _maybe_counted_twice(card, kept)):
        return replace(verdict, confidence=min(verdict.confidence, _DOUBTFUL))
    return verdict


def _miss_chance(card: Candidate, kept: Sequence[Candidate]) -> float:
    """A standard deck may have any back, so the judge takes some for things of a card's size."""
    if card.kept:
        return card.next_to_missed
    read = card.evidence
    if read.deck.suited and kept and card.face_down > SURE and len(read.outline.found) > 2:
        size = area(card.quad) / median(area(other.quad) for other in kept)
        free = all(overlap(card.quad, other.quad) < 0.5 for other in kept)
        if free and read.presence > _MIN_BACK_PRESENCE and _BACK_AREAS[0] < size < _BACK_AREAS[1]:
            return 0.5
    return min(1.0, card.counts + card.next_to_missed)


def decide(candidates: Sequence[Candidate]) -> Findings:
    kept = [card for card in candidates if card.kept]
    chances = ((c, _miss_chance(c, kept)) for c in candidates)
    return Findings(
        [_verdict(card, kept) for card in kept],
        [Doubt(c.quad.mean(axis=0), chance) for c, chance in chances if chance > _MIN_MISS_CHANCE],
        # A card that matches an example is the right way round, however odd its print.
        fmean([0.0 if card.match else card.evidence.mirrored for card in kept] or [0]),
    )
