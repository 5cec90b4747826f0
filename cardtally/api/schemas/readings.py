"""Readings of photos and frames."""

from typing import Any

from pydantic import BaseModel, Field

from cardtally.notes import Note


class CardOut(BaseModel):
    label: str
    confidence: float
    alternatives: list[str]
    corners: list[tuple[float, float]]
    odds: list[float] = Field(description="The probability of each alternative, where it is known.")
    phantom: float = Field(description="The probability that no card lies there.")


class PlaceOut(BaseModel):
    code: str
    at: tuple[float, float]


class Doubts(BaseModel):
    needs_review: bool
    warnings: list[str]
    notes: list[Note]
    places: list[PlaceOut] = Field(description="Where a card may have been missed.")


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
    hand: TableHandOut | None = Field(
        default=None, description="The hand that the photo is of. It alone is scored."
    )
    others: list[TableHandOut] = Field(
        default=[], description="What lies beside it, counted through `cards` and then `ignored`."
    )


class ReadOut(ReadingOut):
    photo: str


class FrameOut(BaseModel):
    reading: ReadingOut
    values: list[int | None] = Field(description="Of each hand that it shows.")
    doubtful: bool = Field(description="One of the values may be wrong.")
    frames: list[str] = Field(description="To be passed as `frame` with the next one.")
    taken: list[str] = Field(description="To be passed with the next one.")
    rules: dict[str, Any] | None = Field(description="Those that gave them, as a rules file.")
    summary: str = Field(description="Stands for this frame in `frame` and `taken`.")
    new: bool = Field(description="These are other cards than those of any hand that was taken.")
    steady: bool = Field(description="Enough frames agree, so it is time to take the photo.")
    advice: str | None = Field(description="The code of what would help.")
