"""Rules and their scores as JSON."""

from typing import Any, cast

from cardtally.notes import Note
from cardtally.schemas.parsing import TypedDict
from cardtally.scoring.games import GameScore
from cardtally.scoring.hands import HandShape
from cardtally.scoring.rounds import HandScore
from cardtally.scoring.rules import Rules, Sentence


class HandScoreOut(TypedDict):
    value: int | None
    why: str
    reasons: list[Note]
    warnings: list[str]
    notes: list[Note]
    needs_review: bool


class RoundScoreOut(TypedDict):
    caller: str | None
    points: dict[str, int | None]
    totals: dict[str, int]
    why: dict[str, str]
    reasons: dict[str, list[Note]]
    counted: bool


class ScoreOut(TypedDict):
    rounds: list[RoundScoreOut]
    totals: dict[str, int]
    standings: list[str]
    finished: bool
    winners: list[str]
    warnings: list[str]
    notes: list[Note]
    needs_review: bool
    tie: Note | None
    """How the winner was found, where the totals do not say."""


class SettingOut(TypedDict):
    value: Any
    kind: str
    meaning: str
    choices: list[str]
    least: int


class RulesOut(TypedDict):
    name: str
    title: str
    saved_as: str
    game: str
    deck: str | None
    read_as: str | None
    """The deck that a photo of its cards is told as."""
    most_players: int
    highest_wins: bool
    labels: list[str]
    """The cards in play."""
    suitless: list[str]
    """Ranks whose suit cannot change their value."""
    hand: HandShape
    explained: list[Sentence]
    settings: dict[str, SettingOut]


def hand_score_out(scored: HandScore) -> HandScoreOut:
    return cast(HandScoreOut, scored.to_json())


def score_out(scored: GameScore) -> ScoreOut:
    return cast(ScoreOut, scored.to_json())


def rules_out(rules: Rules) -> RulesOut:
    return cast(RulesOut, rules.to_json())
