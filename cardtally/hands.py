"""The one place where a reading becomes a hand."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from cardtally.errors import InputError
from cardtally.labels import BACK, UNREAD
from cardtally.notes import note
from cardtally.scoring.hands import Hand, Role, Sighting
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Card, Reading

_NEARER = 0.06
"""The share of a photo's height by which the first hand must lie lower than any other."""
_CLOSE_CALL = 2
"""How many of a doubtful card's alternatives the rules may choose from."""


def _relabelled(reading: Reading, place: int, label: str) -> Reading:
    card = reading.cards[place]
    others = (card.label, *(other for other in card.alternatives if other != label))
    changed = replace(card, label=label, alternatives=others)
    return replace(reading, cards=(*reading.cards[:place], changed, *reading.cards[place + 1 :]))


def _options(reading: Reading, places: tuple[int, ...]) -> list[tuple[int, str]]:
    cards = ((place, reading.cards[place]) for place in places)
    return [
        (place, label)
        for place, card in cards
        if card.confidence < SURE and card.label not in (BACK, UNREAD)
        for label in card.alternatives[:_CLOSE_CALL]
    ]


def in_game(reading: Reading, rules: Rules, role: Role) -> Reading:
    """Let the rules settle close calls, which stay in doubt. A clear card never changes.

    The groups that are left are those that the rules know: columns, melds, or none.
    """
    for place, label in _options(reading, tuple(range(len(reading.cards)))):
        if rules.copies(reading.labels[place]) == 0:
            reading = _relabelled(reading, place, label)
    if not rules.hand.grouped(role):
        return replace(reading, groups=())

    def legal(candidate: Reading, group: tuple[int, ...]) -> bool:
        return rules.melds_legal([candidate.labels[place] for place in group])

    for group in reading.groups:
        if not legal(reading, group):
            mended = (_relabelled(reading, *option) for option in _options(reading, group))
            reading = next((candidate for candidate in mended if legal(candidate, group)), reading)
    if all(legal(reading, group) for group in reading.groups):
        return reading
    return replace(reading, warnings=(*reading.warnings, note("odd_meld")))


def mark(cards: Sequence[Card]) -> int:
    """The `Sighting.mark` of cards as they were read."""
    return hash(frozenset(card.corners for card in cards))


def hand_from(reading: Reading, photo: str, rules: Rules, role: Role) -> Hand:
    reading = in_game(reading, rules, role)
    labels, causes = reading.labels, "; ".join(map(str, reading.warnings))
    groups = tuple(tuple(labels[place] for place in group) for group in reading.groups)
    seen = (Sighting(photo, groups or (labels,), mark(reading.cards)),)
    if not labels or BACK in labels or UNREAD in labels:
        return Hand(sightings=seen, unread=f"{photo}: {causes}")
    doubts = (note("doubtful", photo=photo, cause=causes),) * reading.needs_review
    return Hand(() if groups else labels, groups, sightings=seen, doubts=doubts)


def own_reading(table: Reading, number: int) -> Reading:
    """One hand of a table, as if it had been photographed alone."""
    hand = (table.hands or ())[number]
    groups = tuple(tuple(map(hand.cards.index, group)) for group in hand.groups)
    cards = tuple(table.cards[place] for place in hand.cards)
    strays = tuple(each for each in table.warnings if "hand" not in each.values)
    return Reading(cards, groups, (), hand.warnings + strays, hand.places)


def check_table(rules: Rules) -> None:
    if rules.hand.side:
        raise InputError(note("no_table_photo"))


def seated(table: Reading, rules: Rules, seats: Sequence[str | None]) -> dict[str, Reading]:
    """`seats` go clockwise from the hand that lies lowest in the picture."""
    check_table(rules)
    readings = [own_reading(table, number) for number in range(len(table.hands or ()))]
    if len(readings) != len(seats):
        cause = (note("hand_count", hands=len(readings), players=len(seats)),)
        return {name: Reading((), (), warnings=cause) for name in seats if name}
    lows = sorted(fmean(y for card in each.cards for _, y in card.corners) for each in readings)
    if len(lows) > 1 and lows[-1] - lows[-2] < _NEARER:
        readings[0] = replace(readings[0], warnings=(*readings[0].warnings, note("unclear_seat")))
    return {name: reading for name, reading in zip(seats, readings, strict=True) if name}


def format_cards(reading: Reading) -> str:
    if not reading.groups:
        return " ".join(reading.labels)
    groups = [" ".join(reading.labels[place] for place in group) for group in reading.groups]
    return " | ".join(groups) + " |" * (len(groups) == 1)
