"""What was read from one photo."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from cardtally.notes import Note

SURE = 0.9
"""A card whose confidence is below this needs review."""


@dataclass(frozen=True)
class Card:
    """One physical card."""

    label: str
    confidence: float
    alternatives: tuple[str, ...]
    corners: tuple[tuple[float, float], ...]
    """Fractions of the upright photo's size, clockwise from the card's own top left."""
    odds: tuple[float, ...] = ()
    """The probability of each alternative, where that is known."""
    phantom: float = 0.0
    """The probability that no card lies there."""

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "confidence": self.confidence,
            "alternatives": list(self.alternatives),
            "corners": [list(corner) for corner in self.corners],
            "odds": list(self.odds),
            "phantom": self.phantom,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Card":
        return cls(
            data["label"],
            float(data["confidence"]),
            tuple(data["alternatives"]),
            tuple((float(x), float(y)) for x, y in data["corners"]),
            tuple(map(float, data.get("odds", ()))),
            float(data.get("phantom", 0)),
        )


@dataclass(frozen=True)
class Place:
    """Where a warning arose that is about no card that was found."""

    code: str
    at: tuple[float, float]
    """Fractions of the upright photo's size."""


def _doubts_to_json(warnings: Sequence[Note], places: Sequence[Place]) -> dict[str, Any]:
    return {
        "needs_review": bool(warnings),
        "warnings": [str(warning) for warning in warnings],
        "notes": [asdict(warning) for warning in warnings],
        "places": [{"code": place.code, "at": list(place.at)} for place in places],
    }


def _doubts_from_json(data: Mapping[str, Any]) -> tuple[tuple[Note, ...], tuple[Place, ...]]:
    places = (Place(place["code"], tuple(place["at"])) for place in data.get("places", ()))
    return tuple(Note(**warning) for warning in data.get("notes", ())), tuple(places)


@dataclass(frozen=True)
class TableHand:
    """One player's cards among all those in a photo."""

    cards: tuple[int, ...]
    groups: tuple[tuple[int, ...], ...]
    """Like `cards`, places in the reading's cards and then its ignored ones."""
    warnings: tuple[Note, ...] = ()
    places: tuple[Place, ...] = ()
    reading: "Reading | None" = field(default=None, compare=False, repr=False)
    """Of a hand at a whole table: as if it had been photographed alone."""

    @property
    def needs_review(self) -> bool:
        return bool(self.warnings)

    def to_json(self) -> dict[str, Any]:
        cards = {"cards": list(self.cards), "groups": [list(group) for group in self.groups]}
        return cards | _doubts_to_json(self.warnings, self.places)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "TableHand":
        groups = tuple(map(tuple, data["groups"]))
        return cls(tuple(data["cards"]), groups, *_doubts_from_json(data))


@dataclass(frozen=True)
class Reading:
    cards: tuple[Card, ...]
    groups: tuple[tuple[int, ...], ...]
    """Places in `cards`: a Skyjo column, a fan, a meld, or a lone card."""
    ignored: tuple[Card, ...] = ()
    warnings: tuple[Note, ...] = ()
    places: tuple[Place, ...] = ()
    hands: tuple[TableHand, ...] | None = None
    """Clockwise, if the photo was read as a whole table."""
    deck: str | None = None
    """The name of the deck that it was read as."""
    surroundings: str = ""
    """Of a whole table: what lies round it, for telling whether it is seen from the same side."""
    hand: TableHand | None = None
    """The hand that the photo is of. It alone is scored. With none, all cards are the hand."""
    others: tuple[TableHand, ...] = ()
    """The hands and piles that lie beside `hand`."""

    def __post_init__(self) -> None:
        if self.hands:
            own = tuple(replace(hand, reading=self._of_table(hand)) for hand in self.hands)
            object.__setattr__(self, "hands", own)

    def _only(self, hand: TableHand) -> "Reading":
        groups = tuple(tuple(map(hand.cards.index, group)) for group in hand.groups)
        cards = tuple(self.cards[place] for place in hand.cards)
        return Reading(cards, groups, (), hand.warnings, hand.places, deck=self.deck)

    def _of_table(self, hand: TableHand) -> "Reading":
        """A doubt about the table as a whole is one about each hand."""
        shared = tuple(each for each in self.warnings if "hand" not in each.values)
        return replace(self._only(hand), warnings=hand.warnings + shared)

    @property
    def own(self) -> TableHand:
        """The cards that are scored when the photo is given as one hand."""
        everything = tuple(range(len(self.cards)))
        return self.hand or TableHand(everything, self.groups, self.warnings, self.places)

    def each_hand(self) -> list["Reading"]:
        """Those of a table, or else the one, each as if it had been photographed alone."""
        if self.hands is None:
            return [self._only(self.own)]
        return [self._of_table(hand) for hand in self.hands]

    def warned(self, *warnings: Note) -> "Reading":
        """With more doubts about the photo as a whole."""
        hand = self.hand and replace(self.hand, warnings=self.hand.warnings + warnings)
        return replace(self, warnings=self.warnings + warnings, hand=hand)

    @property
    def all_cards(self) -> tuple[Card, ...]:
        return self.cards + self.ignored

    @property
    def needs_review(self) -> bool:
        return bool(self.warnings)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(card.label for card in self.cards)

    def to_json(self) -> dict[str, Any]:
        """What `cardtally read --json` prints, less the photo's name."""
        data = {"deck": self.deck} | _doubts_to_json(self.warnings, self.places)
        data["cards"] = [card.to_json() for card in self.cards]
        data["groups"] = [list(group) for group in self.groups]
        data["ignored"] = [card.to_json() for card in self.ignored]
        if self.hand is not None:
            data["hand"] = self.hand.to_json()
            data["others"] = [other.to_json() for other in self.others]
        if self.hands is not None:
            data["hands"] = [hand.to_json() for hand in self.hands]
        if self.surroundings:
            data["surroundings"] = self.surroundings
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Reading":
        return cls(
            tuple(map(Card.from_json, data["cards"])),
            tuple(map(tuple, data["groups"])),
            tuple(map(Card.from_json, data["ignored"])),
            *_doubts_from_json(data),
            tuple(map(TableHand.from_json, data["hands"])) if "hands" in data else None,
            data.get("deck"),
            data.get("surroundings", ""),
            TableHand.from_json(data["hand"]) if data.get("hand") else None,
            tuple(map(TableHand.from_json, data.get("others", ()))),
        )
