"""Game and rules files as schemas. They only describe: `scoring` reads them, and forgives more."""

from typing import Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel, Field

from cardtally.scoring.hands import DeadPile

Label = str | int


class GameFileHand(BaseModel):
    """One of: cards and groups, a reading, a sum, points, or absent."""

    cards: list[Label] | None = None
    groups: list[list[Label]] | None = Field(None, description="Skyjo's columns or Buraco's melds.")
    reading: dict[str, Any] | None = Field(None, description="An answer of `/read`.")
    table_readings: list[dict[str, Any]] | None = Field(None, description="Buraco's melds.")
    hand_readings: list[dict[str, Any]] | None = Field(None, description="Its cards in hand.")
    sum: int | None = Field(None, description="The hand's value before any caller rule.")
    points: int | None = Field(None, description="The round's final score, as on paper.")
    absent: bool = False
    kamikaze: bool = Field(False, description="Cabo only.")
    dead_pile: DeadPile | None = Field(None, description="Buraco only, and required with cards.")
    dirty: list[int] | None = Field(None, description="Buraco only: places in `groups`.")
    tally: dict[str, int] | None = Field(None, description="Instead of melds; see `/rules`.")
    concealed: bool = Field(False, description="Canasta only.")
    big_gin: bool = Field(False, description="Gin Rummy only, with a sum of 0.")
    action_cards: int = Field(0, description="Skyjo Action only.")
    bonus: int = Field(0, description="Skyjo Action only: what lines of stars have earned.")


class GameFileRound(BaseModel):
    caller: str | None = None
    hands: dict[str, GameFileHand]
    table: dict[str, Any] | None = Field(None, description="A reading of the whole table.")
    seats: list[str | None] | None = None
    dead_pile_gone: bool = False
    doubled: bool = False


class GameFile(BaseModel):
    """A game file, as `cardtally score` takes it, without photos."""

    version: Literal[1] = 1
    name: str | None = None
    created: str | None = Field(None, description="An ISO 8601 time.")
    rules: str
    rules_name: str | None = Field(None, description="What these rules were saved as.")
    options: dict[str, Any] = {}
    players: list[str]
    start: dict[str, int] = {}
    teams: dict[str, list[str]] = Field({}, description="The people behind entries of `players`.")
    starter: str | None = None
    winner: str | None = Field(None, description="Ends the game, with this winner.")
    rounds: list[GameFileRound] = []
    later_rounds: list[GameFileRound] = Field([], description="Played after the end.")
    play_on: bool = False
    ended: bool = False
    link: str | None = Field(None, description="In an export: which game it is, for merging.")


class HandFile(BaseModel):
    rules: str
    options: dict[str, Any] = {}
    hand: GameFileHand


class RulesFile(BaseModel):
    version: Literal[1] = 1
    name: str
    rules: str = "custom"
    options: dict[str, Any] = {}


def describe_files(app: FastAPI) -> None:
    """Routes that take a file get its bytes, so FastAPI does not know of these schemas."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        schema = generate()
        for model in (GameFile, HandFile, RulesFile):
            own = model.model_json_schema(ref_template="#/components/schemas/{model}")
            schema["components"]["schemas"] |= own.pop("$defs", {}) | {model.__name__: own}
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
