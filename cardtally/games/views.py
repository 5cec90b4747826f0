"""A game as the page shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cardtally.checking.sources import Readings
from cardtally.games.ids import derived_id
from cardtally.games.records import Records
from cardtally.games.round_state import OPEN, RoundState, as_round
from cardtally.games.state import StoredGame, StoredRound
from cardtally.notes import Note
from cardtally.schemas.parsing import TypedDict
from cardtally.schemas.scores import RulesOut, ScoreOut, rules_out, score_out
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import Game, GameScore, score
from cardtally.scoring.hands import Round
from cardtally.scoring.turns import round_notes


class WaitingRound(TypedDict):
    id: str
    number: int
    cause: Note | None
    """Null if it only needs confirming."""


class RoundBrief(TypedDict):
    id: str
    confirmed: bool
    edited: bool


class _Heading(TypedDict):
    id: str
    name: str
    created: str
    players: list[str]
    teams: dict[str, list[str]]
    taught: str | None
    waiting: list[WaitingRound]
    remarks: list[str]
    """What a batch found wrong."""
    stale_reports: bool
    """It has changed since a batch wrote its reports."""


class GameOut(_Heading):
    rules: RulesOut
    starter: str | None
    play_on: bool
    ended: bool
    rounds: list[RoundBrief]
    """In order. The score covers those up to the last confirmed one."""
    open_round: str | None
    round_notes: list[Note]
    """For the open round: who deals, and the like."""
    stamp: str
    start: dict[str, int]
    deck_gone: bool
    """The taught deck has been deleted."""
    seated: bool
    """A table photo has shown where the players sit."""
    score: ScoreOut


class GameBrief(_Heading):
    rules: str
    title: str
    saved_as: str
    totals: dict[str, int]
    rounds: int
    finished: bool
    winners: list[str]


def setup_stamp(game: StoredGame) -> str:
    return derived_id(game.name, game.setup, game.taught)


@dataclass(frozen=True)
class Sheet:
    """A game with all its rounds."""

    game: StoredGame
    rounds: Sequence[StoredRound]

    @classmethod
    def load(cls, records: Records, key: str) -> "Sheet":
        return cls(game := records.game(key), records.rounds(game))

    @cached_property
    def played(self) -> Game:
        """The rounds up to the last confirmed one. An open round among them holds up the totals."""
        states, players = [stored.confirmed for stored in self.rounds], self.game.setup.players
        while states and states[-1] is None:
            states.pop()
        rounds = (
            as_round(state, players, self.game.setup.teams)
            if state
            else Round(dict.fromkeys(players, OPEN))
            for state in states
        )
        return replace(self.game.setup, rounds=tuple(rounds))

    @cached_property
    def scored(self) -> GameScore:
        return score(self.played, keep_late=True)

    def check(self) -> None:
        """Refuse rules or players that a confirmed round does not fit."""
        confirmed = (each for each in self.played.rounds if OPEN not in each.hands.values())
        game = replace(self.played, rounds=tuple(confirmed))
        score(self.played, keep_late=True)
        parse_game(game_to_json(game, len(game.rounds)), Readings())

    def _waiting(self, records: Records) -> list[WaitingRound]:
        """The rounds that were begun and do not count yet, and why."""
        return [
            {
                "id": stored.id,
                "number": number,
                "cause": RoundState(records, self.game, stored).obstacle,
            }
            for number, stored in enumerate(self.rounds, 1)
            if not stored.confirmed and not stored.draft.blank
        ]

    def _heading(self, records: Records) -> _Heading:
        game = self.game
        return {
            "id": game.id,
            "name": game.name,
            "created": game.created,
            "players": list(game.setup.players),
            "teams": {team: list(people) for team, people in game.setup.teams.items()},
            "taught": game.taught,
            "waiting": self._waiting(records),
            "remarks": game.extras.remarks,
            "stale_reports": game.extras.reported is not None
            and records.revision_of(game.id) > game.extras.reported,
        }

    def view(self, records: Records, deck_gone: bool = False, seated: bool = False) -> GameOut:
        game, setup = self.game, self.game.setup
        open_rounds = (
            each.id for each in self.rounds if not each.confirmed and not self.scored.finished
        )
        open_round = next(open_rounds, None)
        before = self.scored.rounds[: [*(each.id for each in self.rounds), None].index(open_round)]
        return {
            **self._heading(records),
            "deck_gone": deck_gone,
            "seated": seated,
            "stamp": setup_stamp(game),
            "rules": rules_out(setup.rules),
            "start": dict(setup.start),
            "starter": setup.starter,
            "play_on": setup.play_on,
            "ended": setup.ended,
            "rounds": [
                {"id": r.id, "confirmed": r.confirmed is not None, "edited": r.edited}
                for r in self.rounds
            ],
            "open_round": open_round,
            "round_notes": list(round_notes(setup, before)) if open_round else [],
            "score": score_out(self.scored),
        }

    def brief(self, records: Records) -> GameBrief:
        return {
            **self._heading(records),
            "rules": self.game.setup.rules.name,
            "title": self.game.setup.rules.title,
            "saved_as": self.game.setup.rules.saved_as,
            "totals": dict(self.scored.totals),
            "rounds": len(self.scored.rounds),
            "finished": self.scored.finished,
            "winners": list(self.scored.winners),
        }
