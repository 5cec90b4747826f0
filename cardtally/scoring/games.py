"""From rounds to totals, the end of the game and its winners."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from cardtally.errors import InputError, RuleError
from cardtally.notes import Note, note
from cardtally.scoring.hands import HandShape, Round
from cardtally.scoring.rounds import score_round
from cardtally.scoring.rules import Rules


@dataclass(frozen=True)
class Game:
    rules: Rules
    players: tuple[str, ...]
    rounds: tuple[Round, ...] = ()
    starter: str | None = None
    play_on: bool = False
    ended: bool = False
    start: Mapping[str, int] = field(default_factory=dict)
    """The totals that players begin with."""
    teams: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The people behind those players that are teams."""
    named_winner: str | None = None
    """Whom the players named as they ended the game."""

    def shape_of(self, player: str) -> HandShape:
        return self.rules.hand.of(player in self.teams)


@dataclass(frozen=True)
class RoundScore:
    caller: str | None
    points: Mapping[str, int | None]
    """The round's own, before any drop. All None while a hand has no value."""
    totals: Mapping[str, int]
    reasons: Mapping[str, tuple[Note, ...]]
    counted: bool
    """Whether the totals include this round."""

    @property
    def why(self) -> dict[str, str]:
        return {name: "; ".join(map(str, reasons)) for name, reasons in self.reasons.items()}


@dataclass(frozen=True)
class GameScore:
    rounds: tuple[RoundScore, ...]
    totals: Mapping[str, int]
    standings: tuple[str, ...]
    """The players, best first."""
    finished: bool
    winners: tuple[str, ...]
    warnings: tuple[Note, ...]
    needs_review: bool
    tie: Note | None = None
    """How the winner was found, where the totals do not say, or that a tie is being played off."""

    def to_json(self) -> dict[str, Any]:
        """What `cardtally score --json` prints."""
        return {
            "rounds": [asdict(scored) | {"why": scored.why} for scored in self.rounds],
            "totals": dict(self.totals),
            "standings": list(self.standings),
            "finished": self.finished,
            "winners": list(self.winners),
            "warnings": [str(warning) for warning in self.warnings],
            "notes": [asdict(warning) for warning in self.warnings],
            "needs_review": self.needs_review,
            "tie": asdict(self.tie) if self.tie else None,
        }


class _Tally:
    """The running totals."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.totals = {name: game.start.get(name, 0) for name in game.players}
        self._played: set[str] = set()
        self._drops = dict.fromkeys(game.players, 0)
        self.counted = 0
        self._end_reached = False
        self._last: tuple[Round, Mapping[str, int]] | None = None

    def add(self, played: Round, points: Mapping[str, int]) -> dict[str, Note]:
        """Count a round, and return a note for each total that drops."""
        drops, points = {}, {n: value for n, value in points.items() if not played.hands[n].absent}
        self._played.update(points)
        for name, value in points.items():
            total = self.totals[name] + value
            self.totals[name] = self._game.rules.carry(total, self._drops[name])
            if self.totals[name] != total:
                self._drops[name] += 1
                drops[name] = note("dropped", total=total, to=self.totals[name])
        self.counted += 1
        self._last = played, points
        rules = self._game.rules
        reached = any(rules.reached(self.totals[name]) for name in self._played)
        if (reached or self.counted == rules.rounds) and not self._game.play_on:
            self._end_reached = True  # and stays so, if a total falls again in a play-off
        return drops

    @property
    def playing_off(self) -> bool:
        return self._end_reached and self._game.rules.play_off and len(self.winners()[0]) > 1

    @property
    def over(self) -> bool:
        return self._end_reached and not self.playing_off

    def standings(self) -> list[str]:
        sign = -1 if self._game.rules.highest_wins else 1
        return sorted(self.totals, key=lambda n: (n not in self._played, sign * self.totals[n]))

    def winners(self) -> tuple[Sequence[str], Note | None]:
        """With the reason, if the best totals are equal."""
        if self._last is None:
            return (), None
        best = self.totals[self.standings()[0]]
        tied = [n for n, total in self.totals.items() if total == best and n in self._played]
        if len(tied) < 2:
            return tied, None
        rules = self._game.rules
        if rules.rounds == 1 and self.counted > 1:  # playing on has made it a match
            rules = replace(rules, rounds=self.counted)
        winners, reason = rules.break_tie(tied, *self._last, self._game.starter)
        undecided = len(winners) == len(tied) and reason.code != "tie_no_starter"
        return winners, note("tie_shared") if undecided else reason


def score(game: Game, keep_late: bool = False) -> GameScore:
    """Derive every total from the rounds.

    A round after the end is refused, or with `keep_late` shown but not counted.
    """
    tally, rounds, warnings = _Tally(game), [], []
    first_rounds: dict[int | None, int] = {}
    needs_review = stalled = False
    if not 2 <= len(game.players) <= game.rules.most_players:
        warnings.append(
            note("player_count", least=2, most=game.rules.most_players, count=len(game.players))
        )
    for number, played in enumerate(game.rounds, 1):
        late = tally.over
        if late and not keep_late:
            raise InputError(Note("game_over", {"last": tally.counted}, number))
        try:
            result = score_round(
                game.rules, game.players, played, lambda seen: first_rounds.get(seen.mark)
            )
        except RuleError as error:
            raise RuleError(replace(error.cause, round=number)) from None
        for hand in played.hands.values():
            for seen in hand.sightings:
                if seen.mark is not None and any(seen.groups):
                    first_rounds.setdefault(seen.mark, number)
        warnings += (replace(warning, round=number) for warning in result.warnings)
        if late:
            warnings.append(Note("after_end", {"last": tally.counted}, number))
        needs_review |= result.needs_review
        stalled |= result.points is None and not late
        points = {name: scored.value for name, scored in (result.points or {}).items()}
        reasons = {name: scored.reasons for name, scored in (result.points or {}).items()}
        if counted := not (stalled or late):
            for name, drop in tally.add(played, points).items():
                reasons[name] += (drop,)
        rounds.append(
            RoundScore(
                played.caller,
                {name: points.get(name) for name in game.players},
                dict(tally.totals),
                {name: reasons.get(name, (note("no_value"),)) for name in game.players},
                counted,
            )
        )
    finished = (tally.over or game.ended) and not stalled
    winners, tie = tally.winners() if finished else ((), None)
    if finished and game.ended and game.named_winner:
        winners, tie = [game.named_winner], note("winner_named")
    if tie and tie.code == "tie_no_starter":
        warnings.append(tie)
    if tally.playing_off and not finished:
        tie = note("tie_play_off")
    standings = sorted(tally.standings(), key=lambda name: name not in winners)
    return GameScore(
        tuple(rounds),
        tally.totals,
        tuple(standings),
        finished,
        tuple(winners),
        tuple(warnings),
        needs_review,
        tie,
    )


def lengths(game: Game) -> Iterator[int]:
    """The rounds of each game, if a new one begins whenever the rules end one."""
    tally, count, stalled = _Tally(game), 0, False
    for played in game.rounds:
        count += 1
        try:
            points = score_round(game.rules, game.players, played).points
        except RuleError:
            points = None
        stalled |= points is None
        tally.add(
            played, {name: each.value for name, each in (points or {}).items() if not stalled}
        )
        if tally.over:
            yield count
            tally, count, stalled = _Tally(game), 0, False
    if count:
        yield count
