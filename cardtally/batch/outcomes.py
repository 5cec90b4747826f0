"""Score a planned game from its readings, and list what a person should look at."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cardtally.batch.cache import Cache
from cardtally.batch.folders import plain_name
from cardtally.batch.plan import Part, PlannedGame, PlannedRound, Seat
from cardtally.errors import InputError
from cardtally.notes import note
from cardtally.scoring.gamefile import parse_players
from cardtally.scoring.games import Game, GameScore, score
from cardtally.scoring.hands import Hand, Round
from cardtally.scoring.rules import Rules
from cardtally.tally import format_cards, hand_from, in_game, typed_hand


@dataclass(frozen=True)
class Item:
    """One part of a hand, or with no player a round, as the report and the corrections list it."""

    round: str
    player: str = ""
    part: Part = ""
    photos: tuple[Path, ...] = ()
    read: str = ""
    question: str = ""


@dataclass
class Outcome:
    plan: PlannedGame
    game: Game | None = None
    scored: GameScore | None = None
    errors: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    @property
    def without_caller(self) -> list[str]:
        return [
            played.name
            for played in self.plan.rounds
            if played.caller is None and not played.nobody_called
        ]

    def to_json(self) -> dict[str, Any]:
        if self.scored is None:
            return {"game": self.plan.name, "error": "; ".join(self.errors)}
        data: dict[str, Any] = {"game": self.plan.name} | self.scored.to_json()
        data["warnings"] += self.plan.remarks
        data["needs_review"] |= bool(self.plan.remarks)
        return data | {"rounds_without_caller": self.without_caller}


class Scorer:
    def __init__(self, rules: Rules, cache: Cache, folder: Path, play_on: bool) -> None:
        self._rules, self._cache, self._folder, self._play_on = rules, cache, folder, play_on

    def name_of(self, path: Path) -> str:
        return plain_name(Path(os.path.relpath(path, self._folder)).as_posix())

    def _part(self, seat: Seat, item: Item, outcome: Outcome) -> Hand:
        grouped = item.part == "table" or self._rules.game == "skyjo"
        if item.part in seat.typed:
            outcome.items.append(item)
            return typed_hand(seat.typed[item.part], self._rules, item.part == "table")
        hand, texts, failures = Hand(), [], []
        for path in seat.photos[item.part]:
            result = self._cache.get(path)
            if result.reading is None:
                failures.append(f"{self.name_of(path)}: {result.error}")
                continue
            hand = hand.joined(hand_from(result.reading, self.name_of(path), self._rules, grouped))
            texts.append(format_cards(in_game(result.reading, self._rules, grouped), grouped))
        read = (" | " if grouped else " ").join(texts).replace("| |", "|")
        if item.part in seat.accepted and seat.accepted[item.part].split() in ([], read.split()):
            hand = replace(hand, doubts=())
        causes = [
            *failures,
            *filter(None, [hand.unread]),
            *(str(doubt.values["cause"]) for doubt in hand.doubts),
        ]
        outcome.errors += failures
        outcome.items.append(
            replace(
                item, photos=tuple(seat.photos[item.part]), read=read, question="; ".join(causes)
            )
        )
        return hand

    def _hand(self, played: PlannedRound, player: str, outcome: Outcome) -> Hand:
        seat = played.seats.get(player, Seat())
        if seat.outdated:
            outcome.plan.remarks.append(
                f"{played.title}: {player}'s photo was replaced after it was corrected; "
                "check that row of corrections.csv and empty its file cell"
            )
        if seat.sum is not None:
            outcome.items.append(Item(played.name, player))
            return Hand(sum=seat.sum)
        sides = self._rules.game == "buraco"
        parts: tuple[Part, ...] = ("table", "hand") if sides else ("",)
        if not seat.photos and not seat.typed:
            outcome.errors.append(f"{played.title}: {player}'s hand is missing")
            outcome.items += (
                Item(played.name, player, part, question="there is no photo") for part in parts
            )
            return Hand(unread="there is no photo")
        hand = Hand(dead_pile=seat.dead_pile)
        for part in parts:
            item = Item(played.name, player, part)
            if part in seat.photos or part in seat.typed:
                hand = hand.joined(self._part(seat, item, outcome))
            elif part not in seat.accepted and (part == "table" or player != played.caller):
                doubt = note("no_melds_given" if part == "table" else "no_cards_left_given")
                hand = hand.joined(Hand(doubts=(doubt,)))
                outcome.items.append(replace(item, question=str(doubt)))
        if sides and seat.dead_pile is None:
            hand = hand.joined(Hand(unread=str(note("dead_pile_missing"))))
            outcome.items.append(Item(played.name, player, question=str(note("dead_pile_missing"))))
        return hand

    def score(self, plan: PlannedGame) -> Outcome:
        outcome = Outcome(plan, errors=list(plan.errors))
        if outcome.errors:
            return outcome
        rounds = tuple(
            Round(
                {player: self._hand(played, player, outcome) for player in plan.players},
                played.caller,
            )
            for played in plan.rounds
        )
        outcome.items += (
            Item(name, question="who called? Give a name, or nobody")
            for name in outcome.without_caller
        )
        try:
            outcome.game = Game(
                self._rules, parse_players(plan.players), rounds, plan.starter, self._play_on
            )
            outcome.scored = None if outcome.errors else score(outcome.game, keep_late=True)
        except InputError as error:
            outcome.errors.append(str(error))
        if outcome.scored and any(
            warning.code == "after_end" for warning in outcome.scored.warnings
        ):
            plan.remarks.append("to count rounds after the end, use --play-on")
        return outcome
