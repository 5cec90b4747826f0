"""What every route's schemas share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from cardtally.games.records import ID_PATTERN
from cardtally.notes import Note

Id = Annotated[str, Field(pattern=ID_PATTERN)]
Place = Annotated[int, Field(ge=0)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Refusal(BaseModel):
    error: str
    note: Note | None = Field(
        default=None, description="The cause as a code and values, for translating."
    )
