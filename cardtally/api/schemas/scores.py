"""Rules, and the scores that they give."""

from typing import Any

from pydantic import BaseModel, Field

from cardtally.notes import Note
from cardtally.scoring.hands import HandShape
from cardtally.scoring.rules import Sentence


class HandScoreOut(BaseModel):
    value: int | None
    why: str
    reasons: list[Note]
    warnings: list[str]
    notes: list[Note]
    needs_review: bool


class RoundScoreOut(BaseModel):
    caller: str | None
    points: dict[str, int | None]
    totals: dict[str, int]
    why: dict[str, str]
    reasons: dict[str, list[Note]]
    counted: bool


class ScoreOut(BaseModel):
    rounds: list[RoundScoreOut]
    totals: dict[str, int]
    standings: list[str]
    finished: bool
    winners: list[str]
    warnings: list[str]
    notes: list[Note]
    needs_review: bool
    tie: Note | None = Field(description="How the winner was found, where the totals do not say.")


class SettingOut(BaseModel):
    value: Any
    kind: str
    meaning: str
    choices: list[str]
    least: int


class RulesOut(BaseModel):
    name: str
    title: str
    saved_as: str
    game: str
    deck: str | None
    most_players: int
    highest_wins: bool
    labels: list[str] = Field(description="The cards in play.")
    suitless: list[str] = Field(description="Ranks whose suit cannot change their value.")
    hand: HandShape
    explained: list[Sentence]
    settings: dict[str, SettingOut]


class PlayerStanding(BaseModel):
    player: str
    played: int
    won: int
    rounds: int
    points: int = Field(description="The sum of their totals.")
    win_share: float | None = Field(description="This and the next two are of finished games.")
    average: float | None
    best: int | None


class Standings(BaseModel):
    game: str
    saved_as: str
    players: list[PlayerStanding]
    teams: list[PlayerStanding]
