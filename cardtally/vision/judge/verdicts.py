"""Give each card its label and confidence, and note where one may have been missed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

import numpy as np

from cardtally.arrays import Points
from cardtally.labels import BACK, JOKER, UNREAD
from cardtally.models import spec
from cardtally.models.spec import Kind
from cardtally.notes import Note
from cardtally.vision.filters import sigmoid
from cardtally.vision.geometry import area, overlap
from cardtally.vision.judge.patches import card_sized_patches
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.locate.corners import FIRM_HEAT, Survey
from cardtally.vision.reading import SURE
from cardtally.vision.taught.gallery import CLEAR_ODDS, Match

MAX_MISS_RISK = 0.075
"""A greater chance than this that a card was left out needs review.

The judge learns from harder scenes than people photograph, and so overstates that chance.
"""
_MIN_MISS_CHANCE = 0.01
"""Smaller chances are not added up: a full table has hundreds of them."""
_MIN_CONFIDENCE, _MIN_LEGIBLE = 0.15, 0.1
"""Below either, a card is unread."""
_MIN_FAMILIAR = 0.8
_BACK_AREAS = (0.55, 1.5)
_DOUBTFUL = 0.6
_ALTERNATIVES = 4
_MIN_ODDS_TO_OVERRULE = 8.0
"""Corrections overrule a clear reading unasked only if the card matches them this well."""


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
    """It is in doubt because of a correction that nothing has confirmed yet."""
    counts: float = 1.0
    """The probability that it is a card, whatever its label."""
    odds: tuple[float, ...] = ()
    """The probability of each alternative, where that is known."""
    lacks: Note | None = None
    """It may be a card that its deck was never taught."""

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


def _from_reader(card: Candidate) -> Verdict:
    read, deck = card.evidence, card.evidence.deck
    if card.face_down > 0.5:
        confidence = card.face_down * card.counts
        return Verdict(
            BACK, confidence, deck.unseen, card.quad, Kind.BACK, True, counts=card.counts
        )
    readable = spec.readable(deck)
    ranked = (readable[place] for place in np.argsort(-read.labels))
    label, *others = [each for each in ranked if each in deck.labels][: _ALTERNATIVES + 1] or [
        UNREAD
    ]
    familiar = bool(
        deck.art and read.kinds[spec.kind_of(deck)] >= _MIN_FAMILIAR * (1 - read.kinds[Kind.BACK])
    )
    # The judge overrates a half-covered index, so the reader's own doubt is a ceiling.
    confidence = min(card.counts * card.right, read.certainty)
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


def _disputed(verdict: Verdict, rival: str | None, remembered: bool) -> Verdict:
    """With too little confidence, and `rival` as the first alternative."""
    others = dict.fromkeys(filter(None, (rival, *verdict.alternatives)))
    alternatives = tuple(each for each in others if each != verdict.label)[:_ALTERNATIVES]
    confidence = min(verdict.confidence, _DOUBTFUL)
    odds = (verdict.counts * (1 - _DOUBTFUL),) if rival and rival != verdict.label else ()
    return replace(
        verdict, confidence=confidence, alternatives=alternatives, odds=odds, remembered=remembered
    )


def _as_matched(card: Candidate, match: Match, read: Verdict) -> Verdict:
    """By the examples alone. The reader only adds alternatives."""
    choice, of_the_deck = match.choice, card.counts * float(sigmoid(np.array(match.odds)))
    ranked = sorted(choice.chances, key=lambda label: -choice.chances[label])
    known = {BACK, *card.evidence.deck.labels} - {choice.label}
    others = [o for o in dict.fromkeys((*ranked, read.label, *read.alternatives)) if o in known]
    # The reader knows every other card of a deck whose art is built in.
    covered = choice.label in card.evidence.deck.unseen or (read.familiar and choice.corrections)
    return replace(
        read,
        label=choice.label,
        confidence=of_the_deck * choice.chances[choice.label],
        alternatives=tuple(others[:_ALTERNATIVES]),
        odds=tuple(of_the_deck * choice.chances.get(o, 0) for o in others[:_ALTERNATIVES]),
        familiar=True,
        lacks=None if covered else match.lacks,
    )


def _from_examples(card: Candidate, match: Match) -> Verdict:
    """As "Which label wins" in docs/teaching.md."""
    read, choice = _from_reader(card), match.choice
    matched, repeated = _as_matched(card, match, read), choice.corrections > 1
    if read.confidence >= SURE and read.label != BACK and not match.anew:
        if read.label == choice.label or match.odds < CLEAR_ODDS:
            return read
        if not repeated:
            return _disputed(read, choice.label, remembered=choice.corrections > 0)
        if match.odds < _MIN_ODDS_TO_OVERRULE:
            return _disputed(matched, read.label, remembered=True)
    otherwise = choice.taught or (read.label if read.familiar else None)
    if choice.corrections == 1 and otherwise != choice.label:
        return _disputed(matched, otherwise if otherwise != UNREAD else None, remembered=True)
    return _disputed(matched, None, remembered=False) if match.suspect else matched


def _verdict(card: Candidate) -> Verdict:
    verdict = _from_examples(card, card.match) if card.match else _from_reader(card)
    # A line or a neighbour's print can pass for faint corners, and the judge overrates those.
    faint = not card.match and all(c.heat < FIRM_HEAT for _, c in card.evidence.outline.found)
    if verdict.label != BACK and faint:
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
        if free and _BACK_AREAS[0] < size < _BACK_AREAS[1]:
            return 0.5
    return min(1.0, card.counts + card.next_to_missed)


def unoutlined(candidates: Sequence[Candidate], survey: Survey) -> list[Doubt]:
    """Where a whole card may lie of which no corner was found."""
    outlines = [card.quad for card in candidates if card.kept or card.evidence.presence > 0]
    cards = [card.quad for card in candidates if card.kept]
    return [Doubt(middle, 0.5) for middle in card_sized_patches(survey, outlines, cards)]


def decide(candidates: Sequence[Candidate]) -> Findings:
    kept = [card for card in candidates if card.kept]
    chances = ((c, _miss_chance(c, kept)) for c in candidates)
    return Findings(
        [_verdict(card) for card in kept],
        [Doubt(c.quad.mean(axis=0), chance) for c, chance in chances if chance > _MIN_MISS_CHANCE],
        # A card that matches an example is the right way round, however odd its print.
        fmean([0.0 if card.match else card.evidence.mirrored for card in kept] or [0]),
    )
