"""A reading as JSON."""

from typing import NotRequired, cast

from cardtally.notes import Note
from cardtally.schemas.parsing import TypedDict
from cardtally.vision.reading import Reading


class CardOut(TypedDict):
    label: str
    confidence: float
    alternatives: list[str]
    corners: list[tuple[float, float]]
    odds: list[float]
    """The probability of each alternative, where it is known."""
    phantom: float
    """The probability that no card lies there."""


class PlaceOut(TypedDict):
    code: str
    at: tuple[float, float]


class Doubts(TypedDict):
    needs_review: bool
    warnings: list[str]
    notes: list[Note]
    places: list[PlaceOut]
    """Where a card may have been missed."""


class TableHandOut(Doubts):
    cards: list[int]
    groups: list[list[int]]


class ReadingOut(Doubts):
    deck: str | None
    surroundings: NotRequired[str]
    """Of a whole table, for telling its side."""
    cards: list[CardOut]
    groups: list[list[int]]
    ignored: list[CardOut]
    hands: NotRequired[list[TableHandOut] | None]
    """Of a whole table, clockwise."""
    hand: NotRequired[TableHandOut | None]
    """The hand that the photo is of. It alone is scored."""
    others: NotRequired[list[TableHandOut]]
    """What lies beside it, counted through `cards` and then `ignored`."""


def reading_out(reading: Reading) -> ReadingOut:
    return cast(ReadingOut, reading.to_json())
