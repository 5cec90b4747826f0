"""Readings of photos and frames."""

from typing import Any

from pydantic import BaseModel, Field

from cardtally.notes import Note


class CardOut(BaseModel):
    label: str
    confidence: float
    alternatives: list[str]
    corners: list[tuple[float, float]]


class PlaceOut(BaseModel):
    code: str
    at: tuple[float, float]


class Doubts(BaseModel):
    needs_review: bool
    warnings: list[str]
    notes: list[Note]
    places: list[PlaceOut] = Field(
        description="Where a card may have been missed or counted twice."
    )


class TableHandOut(Doubts):
    cards: list[int]
    groups: list[list[int]]


class ReadingOut(Doubts):
    deck: str | None
    surroundings: str = Field(default="", description="Of a whole table, for telling its side.")
    cards: list[CardOut]
    groups: list[list[int]]
    ignored: list[CardOut]
    hands: list[TableHandOut] | None = Field(
        default=None, description="Of a whole table, clockwise."
    )


class ReadOut(ReadingOut):
    photo: str


class FrameOut(BaseModel):
    reading: ReadingOut
    values: list[int | None] = Field(description="Of each hand that it shows.")
    rules: dict[str, Any] | None = Field(description="Those that gave them, as a rules file.")
    summary: str = Field(description="To be passed back with later frames, and with the photo.")
    new: bool = Field(description="These are other cards than those that were taken last.")
    steady: bool = Field(description="Enough frames agree, so it is time to take the photo.")
    advice: str | None = Field(description="The code of what would help.")
