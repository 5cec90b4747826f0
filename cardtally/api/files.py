"""The game file as a schema. It only describes: `scoring.gamefile` reads, and forgives more."""

from typing import Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel, Field

from cardtally.scoring.hands import DeadPile

Label = str | int


class GameFileHand(BaseModel):
    """One of: cards and groups, a sum, points, or absent."""

    cards: list[Label] | None = None
    groups: list[list[Label]] | None = Field(None, description="Skyjo's columns or Buraco's melds.")
    sum: int | None = Field(None, description="The hand's value before any caller rule.")
    points: int | None = Field(None, description="The round's final score, as on paper.")
    absent: bool = False
    kamikaze: bool = Field(False, description="Cabo only.")
    dead_pile: DeadPile | None = Field(None, description="Buraco only, and required with cards.")
    dirty: list[int] | None = Field(None, description="Buraco only: places in `groups`.")


class GameFileRound(BaseModel):
    caller: str | None = None
    hands: dict[str, GameFileHand]
    dead_pile_gone: bool = False


class GameFile(BaseModel):
    """A game file, as `cardtally score` takes it, without photos."""

    version: Literal[1] = 1
    name: str | None = None
    created: str | None = Field(None, description="An ISO 8601 time.")
    rules: str
    options: dict[str, Any] = {}
    players: list[str]
    start: dict[str, int] = {}
    starter: str | None = None
    rounds: list[GameFileRound] = []
    later_rounds: list[GameFileRound] = Field([], description="Played after the end.")
    play_on: bool = False
    ended: bool = False


def describe_game_files(app: FastAPI) -> None:
    """Routes that take a game file get its bytes, so FastAPI does not know of these schemas."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        schema, own = (
            generate(),
            GameFile.model_json_schema(ref_template="#/components/schemas/{model}"),
        )
        schema["components"]["schemas"] |= own.pop("$defs") | {"GameFile": own}
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
