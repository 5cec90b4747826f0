"""What was read from one photo."""

from collections.abc import Mapping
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
        corners = tuple((x, y) for x, y in data["corners"])
        return cls(data["label"], data["confidence"], tuple(data["alternatives"]), corners)


@dataclass(frozen=True)
class Reading:
    cards: tuple[Card, ...]
    groups: tuple[tuple[int, ...], ...]
    """Places in `cards`: a Skyjo column, a fan, a meld, or a lone card."""
    ignored: tuple[Card, ...] = ()
    warnings: tuple[Note, ...] = ()

    @property
    def needs_review(self) -> bool:
        return bool(self.warnings)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(card.label for card in self.cards)

    def to_json(self) -> dict[str, Any]:
        """What `cardtally read --json` prints, less the photo's name."""
        return {
            "needs_review": self.needs_review,
            "warnings": [str(warning) for warning in self.warnings],
            "notes": [asdict(warning) for warning in self.warnings],
            "cards": [card.to_json() for card in self.cards],
            "groups": [list(group) for group in self.groups],
            "ignored": [card.to_json() for card in self.ignored],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Reading":
        return cls(
            tuple(map(Card.from_json, data["cards"])),
            tuple(map(tuple, data["groups"])),
            tuple(map(Card.from_json, data["ignored"])),
            tuple(Note(**warning) for warning in data["notes"]),
        )
