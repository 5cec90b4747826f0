"""Game and rules files. These types only describe: `scoring` reads them, and forgives more."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Required

from cardtally.schemas.parsing import TypedDict
from cardtally.scoring.hands import DeadPile
from cardtally.vision.reading import Reading, TableHand

Label = str | int
AnyReading = Reading | TableHand | Mapping[str, Any]


class _Hand(TypedDict, total=False):
    cards: Sequence[Label] | None
    groups: Sequence[Sequence[Label]] | None
    """Skyjo's columns or Buraco's melds."""
    sum: int | None
    """The hand's value before any caller rule."""
    points: int | None
    """The round's final score, as on paper."""
    absent: bool
    kamikaze: bool
    """Cabo only."""
    dead_pile: DeadPile | None
    """Buraco only, and required with cards."""
    dirty: Sequence[int] | None
    """Buraco only: places in `groups`."""
    tally: Mapping[str, int] | None
    """Instead of melds; see `/rules`."""
    concealed: bool
    """Canasta only."""
    big_gin: bool
    """Gin Rummy only, with a sum of 0."""
    action_cards: int
    """Skyjo Action only."""
    bonus: int
    """Skyjo Action only: what lines of stars have earned."""


class _Round(TypedDict, total=False):
    caller: str | None
    seats: Sequence[str | None] | None
    dead_pile_gone: bool
    doubled: bool


class _Game(TypedDict, total=False):
    version: Literal[1]
    name: str | None
    created: str | None
    """An ISO 8601 time."""
    rules_name: str | None
    """What these rules were saved as."""
    options: Mapping[str, Any]
    players: Required[Sequence[str]]
    start: Mapping[str, int]
    teams: Mapping[str, Sequence[str]]
    """The people behind entries of `players`."""
    starter: str | None
    winner: str | None
    """Ends the game, with this winner."""
    play_on: bool
    ended: bool
    link: str | None
    """In an export: which game it is, for merging."""


class GameFileHand(_Hand, total=False):
    """One of: cards and groups, a reading, a sum, points, or absent."""

    reading: dict[str, Any] | None
    """An answer of `/read`."""
    table_readings: list[dict[str, Any]] | None
    """Buraco's melds."""
    hand_readings: list[dict[str, Any]] | None
    """Its cards in hand."""


class GameFileRound(_Round):
    hands: dict[str, GameFileHand]
    table: NotRequired[dict[str, Any] | None]
    """A reading of the whole table."""


class GameFile(_Game):
    """A game file, as `cardtally score` takes it, without photos."""

    rules: str
    rounds: NotRequired[list[GameFileRound]]
    later_rounds: NotRequired[list[GameFileRound]]
    """Played after the end."""


class HandFile(TypedDict):
    rules: str
    options: NotRequired[dict[str, Any]]
    hand: GameFileHand


class RulesFile(TypedDict):
    version: NotRequired[Literal[1]]
    name: str
    rules: NotRequired[str]
    options: NotRequired[dict[str, Any]]


class HandDict(_Hand, total=False):
    """A hand as `score_hand` and `score_game` take it."""

    reading: AnyReading
    table_readings: Sequence[AnyReading]
    hand_readings: Sequence[AnyReading]
    photo: str
    table_photos: Sequence[str]
    hand_photos: Sequence[str]


class RoundDict(_Round, total=False):
    hands: Mapping[str, HandDict | Reading | TableHand]
    table: Reading | Mapping[str, Any] | str
    """A reading of the whole table, or its photo."""


class GameDict(_Game):
    """A game as `score_game` takes it."""

    rules: str | os.PathLike[str]
    """A preset, or the path of a rules file."""
    rounds: NotRequired[Sequence[RoundDict]]
    later_rounds: NotRequired[Sequence[RoundDict]]
