"""Turn the cards that were found into the reading of a hand or of a whole table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtally.deck import Deck
from cardtally.labels import BACK
from cardtally.notes import Note, note
from cardtally.vision.aim import Aim, aim
from cardtally.vision.geometry import card_width, outside
from cardtally.vision.group import arrange, spreads
from cardtally.vision.imaging import View
from cardtally.vision.judge.verdicts import Doubt, Findings, Verdict, serious
from cardtally.vision.reading import SURE, Card, Place, Reading, TableHand
from cardtally.vision.seat import Seating, seat
from cardtally.vision.viewpoint import surroundings
from cardtally.vision.warnings import advice, warnings

_MAX_DOUBT_DISTANCE = 2.6
"""Card widths from a card's middle within which a doubt is its hand's."""
_MIN_STRAY_CHANCE = 0.5
"""Far from every card, a smaller chance of one more is not worth a warning."""


@dataclass(frozen=True)
class _Hand:
    """Its cards are places in the findings."""

    groups: list[list[int]]
    warnings: tuple[Note, ...]
    places: tuple[Place, ...]
    beside: list[int]
    """Cards that turned out to be no part of a grid."""

    @property
    def cards(self) -> list[int]:
        return [card for group in self.groups for card in group]

    def within(self, order: list[int]) -> TableHand:
        groups = tuple(tuple(map(order.index, group)) for group in self.groups)
        return TableHand(tuple(map(order.index, self.cards)), groups, self.warnings, self.places)


class _Picture:
    def __init__(self, view: View, found: Findings, deck: Deck, frame: bool) -> None:
        self._view, self._deck, self._cards, self._is_frame = view, deck, found.cards, frame
        self._nearest = {doubt: self._nearest_card(doubt) for doubt in found.doubts}
        self._strays = [
            doubt
            for doubt, card in self._nearest.items()
            if card is None and doubt.chance > _MIN_STRAY_CHANCE
        ]

    def _nearest_card(self, doubt: Doubt) -> int | None:
        if not self._cards:
            return None
        gaps = np.linalg.norm([card.quad.mean(axis=0) - doubt.at for card in self._cards], axis=1)
        nearest = int(gaps.argmin())
        reach = _MAX_DOUBT_DISTANCE * card_width([self._cards[nearest].quad])
        return nearest if gaps[nearest] < reach else None

    def _card(self, verdict: Verdict) -> Card:
        return Card(
            verdict.label,
            round(verdict.confidence, 3),
            verdict.alternatives,
            self._view.fractions(verdict.quad),
            tuple(round(odds, 3) for odds in verdict.odds),
            round(1 - verdict.counts, 3),
        )

    def _places(self, doubts: Sequence[Doubt]) -> tuple[Place, ...]:
        return tuple(Place("maybe_missed", self._view.fractions(d.at[None])[0]) for d in doubts)

    def _hand(
        self, members: Sequence[int], unclear: bool = False, strays: Sequence[Doubt] = ()
    ) -> _Hand:
        """It answers for the doubts near it. Advice is offered only with a warning."""
        laid = arrange([self._cards[card].quad for card in members], self._deck)
        groups = [[members[place] for place in group] for group in laid.groups]
        beside = [members[place] for place in laid.ignored]
        # A full grid has no room for another card, and what lies on a pile is not of the hand.
        piles = [self._cards[card].quad for card in beside]
        near = [*(doubt for doubt, card in self._nearest.items() if card in members), *strays]
        doubts = serious([d for d in near if not laid.full and outside([d.at], piles)])
        checks = {"maybe_missed": doubts, "broken_grid": laid.broken, "unclear_hand": unclear}
        codes = [code for code, failed in checks.items() if failed]
        cards = [self._cards[card] for group in groups for card in group]
        found = warnings(self._view, cards, self._deck, codes, laid.full)
        if found:
            found += advice(self._view, cards)
        elif self._is_frame:  # the next one may be sharp
            found += (each for each in advice(self._view, cards) if each.code == "blurred")
        return _Hand(groups, tuple(found), self._places(doubts), beside)

    def _reading(self, hands: Sequence[_Hand], ignored: Sequence[int]) -> tuple[Reading, list[int]]:
        """Without warnings. Also gives the order in which the cards stand in it."""
        shown = [card for hand in hands for card in hand.cards]
        reading = Reading(
            tuple(self._card(self._cards[card]) for card in shown),
            tuple(group for hand in hands for group in hand.within(shown).groups),
            tuple(self._card(self._cards[card]) for card in ignored),
            places=tuple(place for hand in hands for place in hand.places),
            deck=self._deck.name,
        )
        return reading, [*shown, *ignored]

    def _beside_a_grid(self, members: Sequence[int]) -> _Hand:
        quads = [self._cards[card].quad for card in members]
        laid = arrange(quads, self._deck)
        groups = spreads(quads).groups if laid.ignored else laid.groups
        return _Hand([[members[place] for place in group] for group in groups], (), (), [])

    def of_one_hand(self, aimed: Aim) -> Reading:
        """The reading's own warnings are about all its `cards`, and the hand's about the hand."""
        own = self._hand(aimed.hand, not aimed.clear, () if aimed.others else self._strays)
        if self._deck.layout == "grid":
            others = [self._beside_a_grid(other) for other in aimed.others]
            shown, ignored = [own], [*own.beside, *(c for each in others for c in each.cards)]
        else:
            others = [self._hand(other) for other in aimed.others]
            shown, ignored = [own, *others], []
        reading, order = self._reading(shown, ignored)
        said = {str(warning): warning for hand in shown for warning in hand.warnings}
        return replace(
            reading,
            warnings=tuple(said.values()),
            hand=own.within(order),
            others=tuple(other.within(order) for other in others),
        )

    def _phantoms(self, seating: Seating) -> list[list[int]]:
        """Hands that may be no cards at all, where two surer ones are left."""
        faint = [h for h in seating.hands if all(self._cards[card].counts < SURE for card in h)]
        return faint if len(seating.hands) - len(faint) >= 2 else []

    def of_a_table(self, seating: Seating) -> Reading:
        """Doubts at the piles do not matter. What may be no card is pointed out, but nobody's."""
        phantoms = self._phantoms(seating)
        hands = [
            self._hand(members, number in seating.unclear)
            for number, members in enumerate(seating.hands)
            if members not in phantoms
        ]
        piles = sorted(seating.piles, key=lambda card: self._cards[card].label != BACK)
        beside = [card for hand in hands for card in hand.beside]
        reading, order = self._reading(hands, [*beside, *piles, *(c for h in phantoms for c in h)])
        if not hands:
            return replace(reading, warnings=self._hand([]).warnings, hands=())
        far = [*self._strays, *(Doubt(self._cards[h[0]].quad.mean(axis=0)) for h in phantoms)]
        said = [note("maybe_missed")] if far or len(seating.hands) < 2 else []
        for number, hand in enumerate(hands, 1):
            said += (Note(each.code, each.values | {"hand": number}) for each in hand.warnings)
        quads = [self._cards[card].quad for hand in seating.hands for card in hand]
        return replace(
            reading,
            warnings=tuple(said),
            places=self._places(far) + reading.places,
            hands=tuple(hand.within(order) for hand in hands),
            surroundings=surroundings(self._view, quads),
        )


def assemble(
    view: View, found: Findings, deck: Deck, table: bool | None, frame: bool = False
) -> Reading:
    """With a `table` of None, it is one if several hands lie apart and none is pointed at.

    A `frame` is one of many that a viewfinder may choose from.
    """
    picture = _Picture(view, found, deck, frame)
    quads, backs = [c.quad for c in found.cards], [c.label == BACK for c in found.cards]
    if table:
        return picture.of_a_table(seat(quads, backs, deck))
    aimed = aim(quads, backs, view.frame, deck)
    if table is None and (seating := seat(quads, backs, deck)).apart and not aimed.pointed_at:
        return picture.of_a_table(seating)
    return picture.of_one_hand(aimed)
