"""Taught decks."""

from typing import NotRequired

from cardtally.notes import Note
from cardtally.schemas.parsing import TypedDict

Doubted = dict[str, Note]


class ExampleOut(TypedDict):
    id: str
    label: str
    corrected: bool


class DeckOut(TypedDict):
    id: str
    name: str
    deck: str | None
    """Null if its labels are its own."""
    labels: list[str]
    examples: list[ExampleOut]
    missing: list[str]
    """The labels that have no example."""
    whole: bool
    """If not, each hand is asked about."""
    called_whole: bool
    """Its owner says that it has every card."""
    typed: dict[str, str]
    """Labels of one's own, as they were typed."""


class Fitting(TypedDict):
    done: float
    """The share of the examples that are fitted."""


class Wholeness(TypedDict):
    called_whole: bool


class Relabelling(TypedDict):
    label: str


class Face(TypedDict):
    label: str
    jpeg: str
    whole: NotRequired[bool]


class Lesson(TypedDict):
    name: str
    deck: NotRequired[str | None]
    """Null for labels of one's own."""
    faces: list[Face]
    new: NotRequired[bool]
    """Give 409 if a deck has this name."""
