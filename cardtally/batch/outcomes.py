"""Score a planned game from its readings, and list what a person should look at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cardtally.batch.hands import GatheredHand
from cardtally.batch.items import Item
from cardtally.batch.plan import PlannedGame, PlannedRound
from cardtally.batch.readings import Readings
from cardtally.batch.rounds import RoundChecker, ScoredRound
from cardtally.errors import InputError
from cardtally.scoring.gamefile import parse_players, parse_teams
from cardtally.scoring.games import Game, GameScore, lengths, score
from cardtally.scoring.hands import Round
from cardtally.scoring.rounds import score_round

NO_CALLER = "a caller could change the score of"


@dataclass
class Outcome:
    plan: PlannedGame
    game: Game | None = None
    scored: GameScore | None = None
    errors: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    hands: list[dict[str, GatheredHand]] = field(default_factory=list)
    """Of each round. Only a review needs them."""

    @property
    def without_caller(self) -> list[str]:
        return [
            played.name
            for played in self.plan.rounds
            if not played.caller_known and self.plan.rules.hand.needs_caller
        ]

    @property
    def as_named(self) -> GameScore | None:
        """The score, with its warnings about rounds numbered as the sitting numbers them."""
        names = [played.name for played in self.plan.rounds]
        if self.scored is None or not all(name.isdecimal() and len(name) < 9 for name in names):
            return self.scored
        named = (
            replace(w, round=w.round and int(names[w.round - 1])) for w in self.scored.warnings
        )
        return replace(self.scored, warnings=tuple(named))

    def to_json(self) -> dict[str, Any]:
        if (scored := self.as_named) is None:
            return {"game": self.plan.name, "error": "; ".join(self.errors)}
        data: dict[str, Any] = {"game": self.plan.name} | scored.to_json()
        data["warnings"] += self.plan.remarks
        if self.plan.remarks:
            data["needs_review"] = True
        return data | {"rules": self.plan.rules.name, "rounds_without_caller": self.without_caller}


def _callers_matter(game: Game, rounds: Sequence[PlannedRound]) -> list[str]:
    """The rounds with no caller where one would change the points, or who wins a tie."""

    def result(played: Round) -> object:
        points = score_round(game.rules, game.players, played).points or {}
        values = {name: worth.value for name, worth in points.items()}
        return values, len(game.rounds) == 1 and score(replace(game, rounds=(played,))).winners

    return [
        planned.title
        for planned, played in zip(rounds, game.rounds, strict=True)
        if not planned.caller_known and game.rules.hand.needs_caller
        if any(
            result(replace(played, caller=name)) != result(played)
            for name, hand in played.hands.items()
            if not hand.absent
        )
    ]


def _outcome(plan: PlannedGame, game: Game, rounds: list[ScoredRound]) -> Outcome:
    outcome = Outcome(
        plan, replace(game, rounds=tuple(each.round for each in rounds)), errors=list(plan.errors)
    )
    for each in rounds:
        outcome.errors += each.errors
        outcome.items += each.items
        outcome.hands.append(each.hands)
    try:
        outcome.scored = (
            None if outcome.errors or not outcome.game else score(outcome.game, keep_late=True)
        )
    except InputError as error:
        outcome.errors.append(str(error))
    if outcome.game and outcome.scored and (titles := _callers_matter(outcome.game, plan.rounds)):
        plan.remarks.append(f"{NO_CALLER} {', '.join(titles)}; say who, or nobody")
    if outcome.scored and any(warning.code == "after_end" for warning in outcome.scored.warnings):
        plan.remarks.append("to count rounds after the end, use --play-on")
    return outcome


def score_plan(
    plan: PlannedGame, readings: Readings, folder: Path, play_on: bool, review: bool
) -> Iterator[Outcome]:
    """One game, or several where it is a sitting of a camera roll that the rules divide."""
    try:
        players = parse_players(plan.players)
        plan.teams = parse_teams(plan.teams, players)
        game = Game(plan.rules, players, (), plan.starter, play_on, teams=plan.teams)
    except InputError as error:
        yield Outcome(plan, errors=plan.errors or [str(error)])
        return
    checker, rounds = RoundChecker(plan, game, readings, folder), []
    for played in plan.rounds:
        scored = checker.check(played)
        rounds.append(scored if review else replace(scored, hands={}))  # readings take much memory
    sizes = (
        list(lengths(replace(game, rounds=tuple(each.round for each in rounds))))
        if plan.splits
        else []
    )
    first = 0
    for number, size in enumerate(sizes or [len(rounds)], 1):
        own = slice(first, first + size)
        first += size
        last = number >= len(sizes)
        name = plan.name if number == 1 else f"{plan.name} #{number}"
        part = replace(
            plan, name=name, number=number, rounds=plan.rounds[own], remarks=list(plan.remarks)
        )
        outcome = _outcome(part, game, rounds[own])
        if not last and outcome.without_caller and plan.rules.rounds is None:
            part.remarks.append(
                f"the totals end this game after {part.rounds[-1].title}, "
                "but callers are missing, so it may have ended at another round"
            )
        if last and plan.paused and outcome.scored and not outcome.scored.finished and not play_on:
            part.remarks.append(
                "a long pause was taken as its end, though the rules would go on; "
                "if the next game is its second half, raise --pause"
            )
        yield outcome
