"""A reading as a hand that the rules can score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from cardtally.errors import InputError
from cardtally.labels import BACK, UNREAD, is_name, name_key, shown
from cardtally.notes import Note, note
from cardtally.scoring.handfile import MOST_CARDS, parse_hand
from cardtally.scoring.hands import Hand, Role, Sighting
from cardtally.scoring.rounds import HandScore, score_alone
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Card, Reading, TableHand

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
    seen = (Sighting(photo, groups or (labels,), mark(reading.cards), bool(groups)),)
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
    return Reading(cards, groups, (), hand.warnings + strays, hand.places, deck=table.deck)


def check_table(rules: Rules) -> None:
    if rules.hand.side:
        raise InputError(note("no_table_photo"))


def check_camera(rules: Rules) -> None:
    if not rules.deck.name:
        raise InputError(note("no_deck"))


def seated(
    table: Reading, rules: Rules, seats: Sequence[str | None], out: str | None = None
) -> dict[str, Reading]:
    """`seats` go clockwise from the hand that lies lowest in the picture. `out` may have none."""
    check_table(rules)
    if out in seats and len(table.hands or ()) == len(seats) - 1 and out:
        seats = [name for name in seats if name != out]
    readings = [own_reading(table, number) for number in range(len(table.hands or ()))]
    if len(readings) != len(seats):
        cause = (note("hand_count", hands=len(readings), players=len(seats)),)
        return {name: Reading((), (), warnings=cause) for name in seats if name}
    lows = sorted(fmean(y for card in each.cards for _, y in card.corners) for each in readings)
    if len(lows) > 1 and lows[-1] - lows[-2] < _NEARER:
        readings[0] = replace(readings[0], warnings=(*readings[0].warnings, note("unclear_seat")))
    return {name: reading for name, reading in zip(seats, readings, strict=True) if name}


def _consistent(reading: Reading) -> Reading:
    """Raises `ValueError` unless every card is in one group, or whatever a bad note raises."""
    everything = range(len(reading.cards))
    for part in (
        TableHand(tuple(everything), reading.groups, reading.warnings),
        *(reading.hands or ()),
    ):
        grouped = sorted(place for group in part.groups for place in group)
        whole = all(type(place) is int and place in everything for place in grouped)
        if grouped != sorted(part.cards) or not (whole and all(map(str, part.warnings))):
            raise ValueError
    if len(reading.cards) > MOST_CARDS * (1 if reading.hands is None else 8):
        raise ValueError
    return reading


def parse_reading(source: object, rules: Rules) -> Reading:
    """A line of `read`, which may have come from anywhere."""
    data: Any = source.to_json() if isinstance(source, Reading) else source
    if isinstance(data, Mapping) and "error" in data:
        return Reading((), (), warnings=(note("photo_failed"),))
    try:
        reading = _consistent(Reading.from_json({"notes": [], "ignored": []} | data))
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(f"a reading must be a line of `read`, not {shown(source)}") from None
    unsure = any(card.confidence < SURE for card in reading.cards)
    if reading.deck is not None and name_key(str(reading.deck)) != name_key(rules.deck.name):
        deck = str(reading.deck) if is_name(str(reading.deck)) else "?"
        return Reading((), (), warnings=(note("wrong_deck", deck=deck),))
    cards = tuple(
        replace(
            card,
            label=rules.deck.label(card.label),
            alternatives=tuple(each for each in card.alternatives if each in rules.deck.labels),
        )
        for card in reading.cards
    )
    unexplained: tuple[Note, ...] = (note("doubtful_card"),) * bool(
        unsure or data.get("needs_review")
    )
    return replace(reading, cards=cards, warnings=reading.warnings or unexplained)


class Readings:
    """The sources of a game file that holds readings, but may name no photo."""

    _side: str | None = None
    """What lies round the first table."""

    def read(self, name: str, rules: Rules, table: bool) -> Reading:
        raise InputError(note("no_photos_here"))

    def _reading(self, source: object, rules: Rules, table: bool) -> tuple[Reading, str]:
        if isinstance(source, str):
            return self.read(source, rules, table), source
        reading = parse_reading(source, rules)
        if reading.cards and table != (reading.hands is not None):
            raise InputError("a reading of a whole table goes in a round's table, and only there")
        return reading, str(
            source.get("photo", "the reading") if isinstance(source, Mapping) else "the reading"
        )[:200]

    def hand(self, source: object, rules: Rules, role: Role) -> Hand:
        return hand_from(*self._reading(source, rules, False), rules, role)

    def table(
        self, source: object, rules: Rules, seats: Sequence[str | None], out: str | None, said: bool
    ) -> dict[str, Hand]:
        """The players' order holds for a game's first table, and for photos from that side."""
        from cardtally.vision.viewpoint import same_side  # typed hands need no numpy

        check_table(rules)
        table, name = self._reading(source, rules, True)
        if self._side is None:
            self._side = "" if said else table.surroundings
        elif not (said or same_side(table.surroundings, self._side)):
            table = replace(table, warnings=(*table.warnings, note("check_seats")))
        readings = seated(table, rules, seats, out)
        return {player: hand_from(each, name, rules, "table") for player, each in readings.items()}


def score_one(hand: object, rules: Rules, sources: Readings) -> HandScore:
    """`hand` is a hand of a game file, or a reading. A side's dead pile counts as used."""
    bare = isinstance(hand, Reading) or (isinstance(hand, Mapping) and "needs_review" in hand)
    given = {"reading": hand} if bare else hand
    if rules.hand.side and isinstance(given, Mapping):
        given = {"dead_pile": "used"} | dict(given)
    return score_alone(rules, parse_hand(given, rules, rules.hand.side, sources))


def format_cards(reading: Reading) -> str:
    if not reading.groups:
        return " ".join(reading.labels)
    groups = [" ".join(reading.labels[place] for place in group) for group in reading.groups]
    return " | ".join(groups) + " |" * (len(groups) == 1)
