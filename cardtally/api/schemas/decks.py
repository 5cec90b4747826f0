"""Taught decks."""

from pydantic import BaseModel, Field

from cardtally.api.schemas.common import Request
from cardtally.notes import Note

Doubted = dict[str, Note]


class ExampleOut(BaseModel):
    id: str
    label: str
    corrected: bool


class DeckOut(BaseModel):
    id: str
    name: str
    deck: str | None = Field(description="Null if its labels are its own.")
    labels: list[str]
    examples: list[ExampleOut]
    missing: list[str] = Field(description="The labels that have no example.")
    whole: bool = Field(description="If not, each hand is asked about.")
    called_whole: bool = Field(description="Its owner says that it has every card.")
    typed: dict[str, str] = Field(description="Labels of one's own, as they were typed.")


class Fitting(BaseModel):
    done: float = Field(description="The share of the examples that are fitted.")


class Wholeness(Request):
    called_whole: bool


class Relabelling(Request):
    label: str


class Face(Request):
    label: str
    jpeg: str = Field(json_schema_extra={"format": "base64"})
    whole: bool = True


class Lesson(Request):
    name: str
    deck: str | None = Field(default=None, description="Null for labels of one's own.")
    faces: list[Face]
    new: bool = Field(default=False, description="Give 409 if a deck has this name.")
