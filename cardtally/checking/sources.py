"""The readings and photos of a game file, as hands."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardtally.checking import contents
from cardtally.checking.contents import GivenHand, HandPhoto
from cardtally.checking.hands import check_hand
from cardtally.checking.rounds import check_table
from cardtally.checking.seating import Tables
from cardtally.errors import InputError
from cardtally.labels import is_name, name_key, shown
from cardtally.notes import note
from cardtally.scoring.games import Game
from cardtally.scoring.handfile import MOST_CARDS, MOST_GROUPS, parse_hand
from cardtally.scoring.hands import Hand, Role
from cardtally.scoring.rounds import HandScore, score_alone
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Card, Reading, TableHand

_MOST_HANDS = 8
"""A photo may show so many times the cards of one hand."""


def _check_shape(reading: Reading) -> None:
    """Raises `ValueError` unless each hand's cards are grouped, or whatever a bad note raises."""
    whole = TableHand(tuple(range(len(reading.cards))), reading.groups, reading.warnings)
    for part in (whole, reading.own, *reading.others, *(reading.hands or ())):
        grouped = sorted(place for group in part.groups for place in group)
        known = range(len(reading.all_cards if part in reading.others else reading.cards))
        if grouped != sorted(part.cards) or any(type(at) is not int for at in grouped):
            raise ValueError
        if not (set(grouped) <= set(known) and all(map(str, part.warnings))):
            raise ValueError
    if len(reading.all_cards) > MOST_CARDS * _MOST_HANDS:
        raise ValueError
    for card in reading.all_cards:
        if not all(0 <= chance <= 1 for chance in (card.confidence, card.phantom, *card.odds)):
            raise ValueError


def _in_deck(card: Card, rules: Rules) -> Card:
    labels = rules.deck.labels
    known = [at for at, each in enumerate(card.alternatives) if each in labels]
    return replace(
        card,
        label=rules.deck.label(card.label),
        alternatives=tuple(card.alternatives[at] for at in known),
        odds=tuple(card.odds[at] for at in known if at < len(card.odds)),
    )


def parse_reading(source: object, rules: Rules) -> Reading:
    """A line of `read`, which may have come from anywhere."""
    source = source.reading if isinstance(source, TableHand) else source
    data: Any = source.to_json() if isinstance(source, Reading) else source
    if isinstance(data, Mapping) and "error" in data:
        return Reading((), (), warnings=(note("photo_failed"),))
    try:
        reading = Reading.from_json({"ignored": []} | data)
        _check_shape(reading)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(f"a reading must be a line of `read`, not {shown(source)}") from None
    if reading.hands is None and len(reading.own.cards) > MOST_CARDS:
        raise InputError(note("too_many_cards", most=MOST_CARDS, groups=MOST_GROUPS))
    if reading.deck is not None and name_key(str(reading.deck)) not in (
        name_key(rules.deck.name),
        rules.deck.read_as,
    ):
        deck = str(reading.deck) if is_name(str(reading.deck)) else "?"
        return Reading((), (), warnings=(note("wrong_deck", deck=deck),))
    reading = replace(reading, cards=tuple(_in_deck(card, rules) for card in reading.cards))
    doubtful = any(reading.cards[place].confidence < SURE for place in reading.own.cards)
    flagged = data.get("needs_review") and not reading.warnings
    hand_flagged = reading.hand and data["hand"].get("needs_review") and not reading.own.warnings
    if (flagged or hand_flagged) and not doubtful:  # by somebody who gave no reason
        return reading.warned(note("doubtful_card"))
    return reading


def photographed(
    typed: Hand, said: Collection[Role], photos: Sequence[HandPhoto], rules: Rules
) -> Hand:
    """The melds of photos follow the typed ones, and `dirty` counts through them all."""
    content = contents.current(contents.from_hand(typed, said), photos, rules)
    numbers = list(contents.layout(content)[0])
    dirty = [numbers[place] for place in typed.dirty if 0 <= place < len(numbers)]
    given = GivenHand(replace(content, dirty=dirty), photos)
    hand = check_hand(given, rules, typed.team, typed.went_out).hand
    return replace(hand, doubts=typed.doubts + hand.doubts)


class Readings:
    """The sources of a game file that holds readings, but may name no photo."""

    _tables: Tables | None = None

    def read(self, name: str, rules: Rules, table: bool) -> Reading:
        raise InputError(note("no_photos_here"))

    def _reading(self, source: object, rules: Rules, table: bool) -> tuple[Reading, str]:
        if isinstance(source, str):
            return self.read(source, rules, table), source
        reading = parse_reading(source, rules)
        if reading.cards and table != (reading.hands is not None):
            raise InputError("a reading of a whole table goes in a round's table, and only there")
        name = source.get("photo") if isinstance(source, Mapping) else None
        return reading, str(name or "the reading")[:200]

    def hand(
        self,
        typed: Hand,
        said: Collection[Role],
        photos: Sequence[tuple[object, Role]],
        rules: Rules,
    ) -> Hand:
        read = []
        for number, (source, role) in enumerate(photos):
            reading, name = self._reading(source, rules, False)
            read.append(HandPhoto(str(number), role, "read", reading, name=name))
        return photographed(typed, said, read, rules)

    def table(
        self,
        source: object,
        game: Game,
        seats: Sequence[str | None] | None,
        absent: Collection[str],
        caller: str | None,
    ) -> dict[str, Hand]:
        """The players' order holds for a game's first table, and for photos from that side."""
        check_table(game)
        table, name = self._reading(source, game.rules, True)
        first, tables = self._tables is None, self._tables or Tables(game)
        self._tables = tables
        order = tables.seats(table, absent, caller)
        if seats is not None and list(seats) != order:
            tables.forget()
        elif first or seats is not None or tables.confirmed(table, order):
            tables.remember(table, order)
        else:
            table = table.warned(note("check_seats"))
        return {
            player: photographed(
                Hand(went_out=player == caller),
                (),
                [HandPhoto("table", "table", "read", reading, name=name)],
                game.rules,
            )
            for player, reading in tables.deal(table, seats or order, caller).items()
        }


def as_hand(hand: object) -> object:
    """A reading, or one of a table's hands, as a hand of a game file. Anything else as it is."""
    is_a_line_of_read = isinstance(hand, Mapping) and "needs_review" in hand
    return {"reading": hand} if is_a_line_of_read or isinstance(hand, Reading | TableHand) else hand


def score_one(hand: object, rules: Rules, sources: Readings) -> HandScore:
    """`hand` is a hand of a game file, or a reading. A dead pile counts as used."""
    given = as_hand(hand)
    if rules.hand.dead_pile and isinstance(given, Mapping):
        given = {"dead_pile": "used"} | dict(given)
    # Melds by themselves are a whole hand only for whoever went out.
    return score_alone(rules, parse_hand(given, rules, Hand(went_out=rules.hand.melds), sources))
