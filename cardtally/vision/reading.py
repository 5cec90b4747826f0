"""What was read from one photo."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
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

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "confidence": self.confidence,
            "alternatives": list(self.alternatives),
            "corners": [list(corner) for corner in self.corners],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Card":
        corners = tuple((float(x), float(y)) for x, y in data["corners"])
        return cls(data["label"], float(data["confidence"]), tuple(data["alternatives"]), corners)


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
    return tuple(Note(**warning) for warning in data["notes"]), tuple(places)


@dataclass(frozen=True)
class TableHand:
    """One player's cards in a photo of the whole table."""

    cards: tuple[int, ...]
    groups: tuple[tuple[int, ...], ...]
    """Like `cards`, places in the reading's cards."""
    warnings: tuple[Note, ...] = ()
    places: tuple[Place, ...] = ()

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

    @property
    def needs_review(self) -> bool:
        return bool(self.warnings)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(card.label for card in self.cards)

    def to_json(self) -> dict[str, Any]:
        """What `cardtally read --json` prints, less the photo's name."""
        hands = {} if self.hands is None else {"hands": [hand.to_json() for hand in self.hands]}
        around = {"surroundings": self.surroundings} if self.surroundings else {}
        cards = {
            "cards": [card.to_json() for card in self.cards],
            "groups": [list(group) for group in self.groups],
            "ignored": [card.to_json() for card in self.ignored],
        }
        return (
            {"deck": self.deck}
            | _doubts_to_json(self.warnings, self.places)
            | cards
            | hands
            | around
        )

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
        )
