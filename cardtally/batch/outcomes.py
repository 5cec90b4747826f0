"""Score a planned game from its readings, and list what a person should look at."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cardtally.batch.plan import Part, PlannedGame, PlannedHand, PlannedRound
from cardtally.batch.readings import Readings
from cardtally.errors import InputError
from cardtally.files.photo_names import plain_name
from cardtally.hands import format_cards, hand_from, in_game, seated
from cardtally.notes import note
from cardtally.scoring.gamefile import parse_players
from cardtally.scoring.games import Game, GameScore, lengths, score
from cardtally.scoring.hands import Hand, Role, Round
from cardtally.scoring.rounds import score_round, seen_twice
from cardtally.scoring.typed import swapped, typed_hand
from cardtally.vision.reading import Reading
from cardtally.vision.viewpoint import same_side

NO_CALLER = "a caller could change the score of"


@dataclass(frozen=True)
class Item:
    """One part of a hand, or with no player a round, as the report and the corrections list it."""

    round: str
    player: str = ""
    part: Part = ""
    photos: tuple[Path, ...] = ()
    read: str = ""
    question: str = ""
    table: bool = False
    dealt_to: str = ""
    """Whose the photo was before any swap."""
    by_person: str = ""
    """What somebody did to it, in a sheet or in the page."""


@dataclass(frozen=True)
class Seen:
    """A photo whose reading stands in a hand as it is."""

    path: Path
    role: Role
    reading: Reading
    accepted: bool


@dataclass
class Outcome:
    plan: PlannedGame
    game: Game | None = None
    scored: GameScore | None = None
    errors: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    seen: dict[tuple[str, str], list[Seen]] = field(default_factory=dict)
    """By round and player. Only a review needs it."""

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


def name_in(folder: Path, path: Path) -> str:
    return plain_name(Path(os.path.relpath(path, folder)).as_posix())


class _RoundScorer:
    """One round's hands, with the errors and the items that arise on the way."""

    def __init__(
        self,
        plan: PlannedGame,
        played: PlannedRound,
        readings: Readings,
        folder: Path,
        surroundings: str,
    ) -> None:
        """`surroundings` are those of the last table photo, if its names were settled."""
        self._plan, self._played, self._readings, self._folder = plan, played, readings, folder
        self._rules, self.notes, self.surroundings = plan.rules, Outcome(plan), surroundings
        self._at_table = self._table() if played.table else {}
        lacking = [
            p
            for p in plan.players
            if p not in self._at_table and played.seats.get(p, PlannedHand()) == PlannedHand()
        ]
        if (
            self._rules.hand.out_is_empty
            and len(lacking) == 1
            and not (played.caller_known or plan.splits)
        ):
            played.caller = lacking[0]
        hands = {player: self._hand(player) for player in plan.players}
        for doubt in seen_twice(hands):
            self.notes.items = [
                replace(
                    item,
                    question="; ".join(
                        filter(None, (item.question, str(replace(doubt, player=None))))
                    ),
                )
                if item.player == doubt.player and item.photos
                else item
                for item in self.notes.items
            ]
        if not played.caller_known and self._rules.hand.needs_caller:
            self.notes.items.append(
                Item(played.name, question="who called? Give a name, or nobody")
            )
        self.round = Round(hands, played.caller, played.dead_pile_gone, played.doubled)

    def _table(self) -> dict[str, Reading | str]:
        """For each player who sits at it, their hand's reading or why there is none."""
        played = self._played
        assert played.table is not None
        present = [p for p in self._plan.players if not played.seats.get(p, PlannedHand()).absent]
        now_of = {old: new for new, old in played.dealt_to.items()}
        seats = played.table_seats or [now_of.get(name, name) for name in present]
        result = self._readings.get(played.table, self._rules.deck.name, True)
        out = played.caller if self._rules.hand.out_is_empty else None
        try:
            if result.reading is None:
                raise InputError(result.error)
            hands = seated(result.reading, self._rules, seats, out)
        except InputError as error:
            return {name: str(error) for name in seats if name}
        self._check_seats(hands, result.reading.surroundings)
        self._check_typed_hands(hands)
        return dict(hands)

    def _check_seats(self, hands: dict[str, Reading], surroundings: str) -> None:
        """The question stands in the first hand's row. Mending that hand does not answer it."""
        played, first = self._played, next(iter(hands))
        seat, moved = played.seats.get(first, PlannedHand()), played.table_seats or played.dealt_to
        mended = seat.swaps or seat.typed or seat.given
        checked = moved or seat.reviewed or (seat.accepted and not mended)
        settled = checked or same_side(surroundings, self.surroundings)
        self.surroundings = surroundings if settled and not moved else ""
        if not settled and mended:
            self._plan.remarks.append(f"{played.title}: {note('check_seats')}, and give seats")
        elif not settled and hands[first].cards:
            warnings = (*hands[first].warnings, note("check_seats"))
            hands[first] = replace(hands[first], warnings=warnings)

    def _check_typed_hands(self, hands: dict[str, Reading]) -> None:
        """New seats may give the cards that somebody typed over to another player."""
        reads = {n: format_cards(in_game(each, self._rules, "table")) for n, each in hands.items()}
        for player, seat in self._played.seats.items():
            owners = [name for name, read in reads.items() if read and read == seat.typed_over]
            if owners and player not in owners:
                self._plan.remarks.append(
                    f"{self._played.title}: {player}'s correction was typed for the hand that is "
                    f"now {owners[0]}'s; move it in corrections.csv, or empty its read cell"
                )

    def _read(self, player: str, path: Path) -> Reading | str:
        if path == self._played.table:
            return self._at_table[player]
        result = self._readings.get(path, self._rules.deck.name, False)
        return result.reading or result.error

    def _part(self, seat: PlannedHand, item: Item, paths: list[Path]) -> Hand:
        role: Role = item.part or "table"
        if item.part in seat.typed:
            self.notes.items.append(replace(item, by_person="typed in a sheet"))
            return typed_hand(seat.typed[item.part], self._rules, role)
        hand, texts, failures, seen = Hand(), [], [], []
        for path in paths:
            name, reading = name_in(self._folder, path), self._read(item.player, path)
            if isinstance(reading, str):
                failures.append(f"{name}: {reading}")
                continue
            hand = hand.joined(hand_from(reading, name, self._rules, role))
            texts.append(format_cards(in_game(reading, self._rules, role)))
            seen.append((path, reading))
        read = (" | " if self._rules.hand.grouped(role) else " ").join(texts).replace("| |", "|")
        as_answered = seat.accepted.get(item.part, "").split() in ([], read.split())
        by_person = ""
        if item.part in seat.swaps and not failures:
            by_person = f"changed by {seat.swaps[item.part]}"
            if not as_answered:
                self._plan.remarks.append(
                    f"{self._played.title}: {item.player}'s photo now reads {read}; "
                    "check that row of corrections.csv and empty its read cell"
                )
            try:
                hand, seen = (
                    typed_hand(
                        swapped(read, seat.swaps[item.part], self._rules), self._rules, role
                    ),
                    [],
                )
            except InputError as error:
                failures.append(f"{self._played.title}: {item.player}: {error}")
        elif item.part in seat.accepted and as_answered:
            by_person = "marked as right"
            hand = replace(hand, doubts=(), sightings=() if hand.unread is None else hand.sightings)
        causes = list(failures)
        if hand.unread:
            causes.append(hand.unread)
        causes += (str(doubt.values["cause"]) for doubt in hand.doubts)
        self.notes.errors += failures
        self.notes.seen.setdefault((item.round, item.player), []).extend(
            Seen(path, role, reading, not causes) for path, reading in seen
        )
        table = paths == [self._played.table]
        self.notes.items.append(
            replace(
                item,
                photos=tuple(paths),
                read=read,
                question="; ".join(causes),
                table=table,
                by_person=by_person,
                dealt_to=self._played.dealt_to.get(item.player, item.player),
            )
        )
        return replace(hand, unread="; ".join(failures)) if failures else hand

    def _hand(self, player: str) -> Hand:
        played, shape = self._played, self._rules.hand
        seat, whole = played.seats.get(player, PlannedHand()), Item(played.name, player)
        if seat.outdated and not seat.absent:
            self._plan.remarks.append(
                f"{played.title}: {player}'s photo was replaced after it was corrected; "
                "check that row of corrections.csv and empty its file cell"
            )
        if given := seat.reviewed or seat.given:
            by_person = "corrected in the page" if seat.reviewed else "typed in a sheet"
            read = by_person if seat.reviewed else ""
            self.notes.items.append(replace(whole, read=read, by_person=by_person))
            return given
        photos = seat.photos or (
            {"": [played.table]} if played.table and player in self._at_table else {}
        )
        parts: tuple[Part, ...] = ("table", "hand") if shape.side else ("",)
        if not photos and not seat.typed and shape.out_is_empty and player == played.caller:
            return Hand()
        if not photos and not seat.typed:
            self.notes.errors.append(f"{played.title}: {player}'s hand is missing")
            self.notes.items += (
                replace(whole, part=part, question="there is no photo") for part in parts
            )
            return Hand(unread="there is no photo")
        hand = Hand(dead_pile=seat.dead_pile)
        for part in (part for part in parts if part in photos or part in seat.typed):
            hand = hand.joined(self._part(seat, replace(whole, part=part), photos.get(part, [])))
        said = {*photos, *seat.typed, *seat.accepted}
        for doubt in shape.blanks("table" in said, "hand" in said, player == played.caller):
            hand = hand.joined(Hand(doubts=(doubt,)))
            blank: Part = "table" if doubt.code == "no_melds_given" else "hand"
            self.notes.items.append(replace(whole, part=blank, question=str(doubt)))
        if shape.side and seat.dead_pile is None:
            question = (
                f"{note('dead_pile_missing')} dead_pile must be given: used, unused or not_taken"
            )
            hand = hand.joined(Hand(unread=question))
            self.notes.items.append(replace(whole, question=question))
        return hand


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


def _outcome(plan: PlannedGame, game: Game, rounds: list[_RoundScorer]) -> Outcome:
    outcome = Outcome(
        plan, replace(game, rounds=tuple(each.round for each in rounds)), errors=list(plan.errors)
    )
    for each in rounds:
        outcome.errors += each.notes.errors
        outcome.items += each.notes.items
        outcome.seen |= each.notes.seen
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
        game = Game(plan.rules, parse_players(plan.players), (), plan.starter, play_on)
    except InputError as error:
        yield Outcome(plan, errors=plan.errors or [str(error)])
        return
    rounds: list[_RoundScorer] = []
    for played in plan.rounds:
        surroundings = rounds[-1].surroundings if rounds else ""
        scorer = _RoundScorer(plan, played, readings, folder, surroundings)
        if not review:
            scorer.notes.seen.clear()  # the readings of a large batch take much memory
        rounds.append(scorer)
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
