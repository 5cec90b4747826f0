"""Turn the cards that were found into the reading of a hand or of a whole table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardtally.deck import Deck
from cardtally.labels import BACK
from cardtally.notes import Note
from cardtally.vision.geometry import card_width, outside
from cardtally.vision.group import arrange
from cardtally.vision.imaging import View
from cardtally.vision.judge.verdicts import Doubt, Findings, Verdict, serious
from cardtally.vision.reading import SURE, Card, Place, Reading, TableHand
from cardtally.vision.seat import Seating, seat
from cardtally.vision.viewpoint import surroundings
from cardtally.vision.warnings import warnings

_MAX_DOUBT_DISTANCE = 2.6
"""Card widths from a card's middle within which a doubt is its hand's."""
_MIN_STRAY_CHANCE = 0.5
"""Far from every hand, a smaller chance of a card is not worth a warning."""


def _card(view: View, verdict: Verdict) -> Card:
    confidence = round(verdict.confidence, 3)
    return Card(verdict.label, confidence, verdict.alternatives, view.fractions(verdict.quad))


def _places(view: View, doubts: Sequence[Doubt]) -> tuple[Place, ...]:
    return tuple(Place("maybe_missed", view.fractions(doubt.at[None])[0]) for doubt in doubts)


def _hand(view: View, found: Findings, deck: Deck, unclear: bool = False) -> Reading:
    cards = found.cards
    laid = arrange([card.quad for card in cards], deck)
    # A full grid has no room for another card, and what lies on a pile is not of the hand.
    piles = [cards[place].quad for place in laid.ignored]
    doubts = serious([d for d in found.doubts if not laid.full and outside([d.at], piles)])
    order = [place for group in laid.groups for place in group]
    hand = [cards[place] for place in order]
    checks = {"maybe_missed": doubts, "broken_grid": laid.broken, "unclear_hand": unclear}
    return Reading(
        tuple(_card(view, card) for card in hand),
        tuple(tuple(map(order.index, group)) for group in laid.groups),
        tuple(_card(view, cards[place]) for place in laid.ignored),
        tuple(warnings(view, hand, deck, [code for code, failed in checks.items() if failed])),
        _places(view, doubts),
        deck=deck.name,
    )


def _nearest_card(cards: Sequence[Verdict], doubt: Doubt) -> int | None:
    gaps = np.linalg.norm([card.quad.mean(axis=0) - doubt.at for card in cards], axis=1)
    nearest = int(gaps.argmin())
    return (
        nearest if gaps[nearest] < _MAX_DOUBT_DISTANCE * card_width([cards[nearest].quad]) else None
    )


def _with_hand(table: Reading, hand: Reading) -> Reading:
    first, hands = len(table.cards), table.hands or ()
    groups = tuple(tuple(first + place for place in group) for group in hand.groups)
    named = (Note(each.code, each.values | {"hand": len(hands) + 1}) for each in hand.warnings)
    places = tuple(range(first, first + len(hand.cards)))
    return replace(
        table,
        cards=table.cards + hand.cards,
        groups=table.groups + groups,
        ignored=table.ignored + hand.ignored,
        warnings=(*table.warnings, *named),
        places=table.places + hand.places,
        hands=(*hands, TableHand(places, groups, hand.warnings, hand.places)),
    )


def _table(view: View, found: Findings, deck: Deck, seating: Seating) -> Reading:
    """Each hand answers for the doubts near it. Those at the piles do not matter."""
    cards = found.cards
    if not seating.hands:
        empty = _hand(view, Findings([], []), deck)
        return replace(empty, ignored=tuple(_card(view, card) for card in cards), hands=())
    nearest = {doubt: _nearest_card(cards, doubt) for doubt in found.doubts}
    far = [d for d in found.doubts if nearest[d] is None and d.chance > _MIN_STRAY_CHANCE]
    # What may be no card at all is nobody's hand, but is pointed out.
    strays = [hand for hand in seating.hands if all(cards[at].counts < SURE for at in hand)]
    strays *= len(seating.hands) - len(strays) >= 2
    far += (Doubt(cards[stray[0]].quad.mean(axis=0)) for stray in strays)
    lacking = (Note("maybe_missed"),) * (bool(far) or len(seating.hands) < 2)
    around = surroundings(view, [cards[at].quad for hand in seating.hands for at in hand])
    table = Reading((), (), (), lacking, _places(view, far), (), deck.name, around)
    for number, members in enumerate(seating.hands):
        own = Findings([cards[at] for at in members], [d for d in nearest if nearest[d] in members])
        if members not in strays:
            table = _with_hand(table, _hand(view, own, deck, number in seating.unclear))
    piles = sorted(seating.piles, key=lambda place: cards[place].label != BACK)
    aside = (_card(view, cards[place]) for heap in (piles, *strays) for place in heap)
    return replace(table, ignored=(*table.ignored, *aside))


def assemble(view: View, found: Findings, deck: Deck, table: bool | None) -> Reading:
    """With a `table` of None, it is one if several hands lie well apart."""
    if table is False:
        return _hand(view, found, deck)
    seating = seat([c.quad for c in found.cards], [c.label == BACK for c in found.cards], deck)
    return (
        _table(view, found, deck, seating) if table or seating.apart else _hand(view, found, deck)
    )
