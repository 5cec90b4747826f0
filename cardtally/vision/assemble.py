"""What the stages found in a part of a photo, and turning that into a reading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from cardtally.arrays import Points
from cardtally.labels import BACK
from cardtally.notes import Note
from cardtally.vision.geometry import card_width, overlap, overlaps
from cardtally.vision.group import arrange
from cardtally.vision.imaging import View
from cardtally.vision.judge.selection import Doubt, serious
from cardtally.vision.judge.verdicts import Verdict
from cardtally.vision.reading import SURE, Card, Place, Reading, TableHand
from cardtally.vision.seat import Seating
from cardtally.vision.warnings import warnings

_NEAR_A_HAND = 2.6
"""Card widths from a card's middle within which a doubt is its hand's."""
_LARGER_THAN_ANY, _READ = 1.6, 0.5
_IN_THE_PHOTO, _SAME_PLACE, _STILL_THERE = 0.9, 0.7, 0.3
"""Shares of a card's area."""
_A_WHOLE_HAND = 0.5
"""Far from every hand, a smaller chance of a card is not worth a warning."""


@dataclass(frozen=True)
class Findings:
    cards: list[Verdict]
    doubts: list[Doubt]
    whole: list[Points]
    """The quads of the cards that show all four corners plainly."""
    mirrored: float = 0.0
    """The share of the print that the reader takes for a mirror image."""

    @property
    def doubtful_places(self) -> list[Points]:
        cards = (card.quad.mean(axis=0) for card in self.cards if card.doubtful)
        return [*cards, *(doubt.at for doubt in serious(self.doubts))]

    def no_surer_than_read(self) -> "Findings":
        """The judge overrates a half-covered index. That calls for review, not for another look."""
        cards = [
            replace(card, confidence=min(card.confidence, card.ceiling)) for card in self.cards
        ]
        return replace(self, cards=cards)

    def without_things(self) -> "Findings":
        """On a table, what cannot be read and is far larger than every card is a tile or a mat."""
        widths = [card_width([card.quad]) for card in self.cards if card.confidence >= SURE]
        most = _LARGER_THAN_ANY * max(widths, default=np.inf)
        cards = [c for c in self.cards if c.confidence > _READ or card_width([c.quad]) < most]
        return replace(self, cards=cards)

    def moved(self, source: View, target: View) -> "Findings":
        return replace(
            self,
            cards=[replace(c, quad=target.points_from(source, c.quad)) for c in self.cards],
            doubts=[replace(d, at=target.points_from(source, d.at)) for d in self.doubts],
        )

    def instead_of(self, earlier: "Findings") -> "Findings":
        """A card that was sure must not vanish unnoticed, even if another has its label."""
        sure = [card for card in earlier.cards if card.confidence >= SURE]
        lost = Counter(card.label for card in sure) - Counter(card.label for card in self.cards)
        places = (card.quad.mean(axis=0) for card in sure if card.label in lost)
        doubts = [*self.doubts, *(Doubt("maybe_missed", at) for at in places)]
        return replace(self, doubts=doubts).after(earlier)

    def after(self, earlier: "Findings") -> "Findings":
        """Where a card surely lay, read or not, a later look must not leave the table bare."""
        bare = (
            Doubt("maybe_missed", card.quad.mean(axis=0))
            for card in earlier.cards
            if card.counts >= SURE
            and all(overlap(card.quad, other.quad) < _STILL_THERE for other in self.cards)
        )
        return replace(self, doubts=[*self.doubts, *bare])

    @classmethod
    def of_regions(cls, parts: Sequence["Findings"]) -> "Findings":
        """A card that lies across the border of two regions is found in both."""
        if len(parts) == 1:
            return parts[0]
        cards = [card for part in parts for card in part.cards]
        doubts = [doubt for part in parts for doubt in part.doubts]
        regions = np.repeat(range(len(parts)), [len(part.cards) for part in parts])
        twins = (overlaps([c.quad for c in cards]) > _SAME_PLACE) & (regions[:, None] > regions)
        kept = np.ones(len(cards), bool)
        for place in np.flatnonzero(twins.any(axis=1)):
            for twin in np.flatnonzero(twins[place] & kept)[:1]:
                if cards[twin].label == cards[place].label:
                    kept[place] = False
                else:
                    doubts.append(Doubt("maybe_twice", cards[place].quad.mean(axis=0)))
        mirrored = sum(part.mirrored * len(part.cards) for part in parts) / max(1, len(cards))
        return cls(list(compress(cards, kept)), doubts, [], mirrored)


def _card(view: View, verdict: Verdict) -> Card:
    confidence = round(verdict.confidence, 3)
    return Card(verdict.label, confidence, verdict.alternatives, view.fractions(verdict.quad))


def _places(view: View, doubts: Sequence[Doubt]) -> tuple[Place, ...]:
    return tuple(Place(doubt.code, view.fractions(doubt.at[None])[0]) for doubt in doubts)


def hand_reading(
    view: View, cards: Sequence[Verdict], doubts: Sequence[Doubt], deck: str, unclear: bool = False
) -> Reading:
    laid, doubts = arrange([card.quad for card in cards], deck), serious(doubts)
    order = [place for group in laid.groups for place in group]
    hand, codes = [cards[place] for place in order], [doubt.code for doubt in doubts]
    codes += ["broken_grid"] * laid.broken + ["unclear_hand"] * unclear
    return Reading(
        tuple(_card(view, card) for card in hand),
        tuple(tuple(map(order.index, group)) for group in laid.groups),
        tuple(_card(view, cards[place]) for place in laid.ignored),
        tuple(warnings(view, hand, deck, codes)),
        _places(view, doubts),
    )


def _nearest_card(cards: Sequence[Verdict], doubt: Doubt) -> int | None:
    gaps = [np.hypot(*(c.quad.mean(axis=0) - doubt.at)) / card_width([c.quad]) for c in cards]
    return int(np.argmin(gaps)) if min(gaps) < _NEAR_A_HAND else None


def _scraps(view: View, cards: Sequence[Verdict], hands: list[list[int]]) -> list[list[int]]:
    """Nobody's hands: what is hardly read beside hands that are, and a doubtful card that lies
    alone at the photo's edge."""

    def hardly_read(card: Verdict) -> bool:
        return card.confidence < (SURE if card.label == BACK else _READ)

    def at_the_edge(card: Verdict) -> bool:
        return card.doubtful and overlap(card.quad, view.frame) < _IN_THE_PHOTO

    poor = [hand for hand in hands if all(hardly_read(cards[place]) for place in hand)]
    return [
        hand
        for hand in hands
        if (hand in poor and len(hands) - len(poor) >= 2)
        or (len(hand) == 1 and at_the_edge(cards[hand[0]]))
    ]


def table_reading(
    view: View, cards: Sequence[Verdict], doubts: Sequence[Doubt], deck: str, seating: Seating
) -> Reading:
    """Each hand answers for the doubts near it. Those at the piles do not matter."""
    if not seating.hands:
        empty = hand_reading(view, [], [], deck)
        return replace(empty, ignored=tuple(_card(view, card) for card in cards), hands=())
    nearest = {doubt: _nearest_card(cards, doubt) for doubt in doubts}
    far = [d for d in doubts if nearest[d] is None and d.chance > _A_WHOLE_HAND]
    scraps = _scraps(view, cards, seating.hands)
    far += (Doubt("maybe_missed", cards[scrap[0]].quad.mean(axis=0)) for scrap in scraps)
    lacking = bool(far) or len(seating.hands) < 2
    table = Reading((), (), (), (Note("maybe_missed"),) * lacking, _places(view, far), hands=())
    for number, members in enumerate(seating.hands):
        own = [doubt for doubt in doubts if nearest[doubt] in members]
        held, unclear = [cards[member] for member in members], number in seating.unclear
        if members not in scraps:
            table = _with_hand(table, hand_reading(view, held, own, deck, unclear))
    piles = sorted(seating.piles, key=lambda place: cards[place].label != BACK)
    aside = (_card(view, cards[place]) for heap in (piles, *scraps) for place in heap)
    return replace(table, ignored=(*table.ignored, *aside))


def _with_hand(table: Reading, hand: Reading) -> Reading:
    first, hands = len(table.cards), table.hands or ()
    groups = tuple(tuple(first + place for place in group) for group in hand.groups)
    named = (Note(each.code, each.values | {"hand": len(hands) + 1}) for each in hand.warnings)
    places = tuple(range(first, first + len(hand.cards)))
    return Reading(
        table.cards + hand.cards,
        table.groups + groups,
        table.ignored + hand.ignored,
        (*table.warnings, *named),
        table.places + hand.places,
        (*hands, TableHand(places, groups, hand.warnings, hand.places)),
    )
