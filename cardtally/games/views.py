"""A game as the page shows it. The API's schemas describe each field."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from cardtally.checking.sources import Readings
from cardtally.games.ids import derived_id
from cardtally.games.records import Records
from cardtally.games.round_state import OPEN, RoundState, as_round
from cardtally.games.round_view import note_json
from cardtally.games.state import Json, StoredGame, StoredRound
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import Game, GameScore, score
from cardtally.scoring.hands import Round
from cardtally.scoring.turns import round_notes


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

    def _waiting(self, records: Records) -> list[Json]:
        """The rounds that were begun and do not count yet, and why."""
        return [
            {
                "id": stored.id,
                "number": number,
                "cause": note_json(RoundState(records, self.game, stored).obstacle),
            }
            for number, stored in enumerate(self.rounds, 1)
            if not stored.confirmed and not stored.draft.blank
        ]

    def _heading(self, records: Records) -> Json:
        game = self.game
        return {
            "id": game.id,
            "name": game.name,
            "created": game.created,
            "players": list(game.setup.players),
            "teams": {team: list(people) for team, people in game.setup.teams.items()},
            "waiting": self._waiting(records),
            "remarks": game.extras.remarks,
            "stale_reports": game.extras.reported is not None
            and records.revision_of(game.id) > game.extras.reported,
        }

    def view(self, records: Records) -> Json:
        game, setup = self.game, self.game.setup
        open_rounds = (
            each.id for each in self.rounds if not each.confirmed and not self.scored.finished
        )
        open_round = next(open_rounds, None)
        before = self.scored.rounds[: [*(each.id for each in self.rounds), None].index(open_round)]
        return self._heading(records) | {
            "stamp": setup_stamp(game),
            "rules": setup.rules.to_json(),
            "start": dict(setup.start),
            "starter": setup.starter,
            "taught": game.taught,
            "play_on": setup.play_on,
            "ended": setup.ended,
            "rounds": [
                {"id": r.id, "confirmed": r.confirmed is not None, "edited": r.edited}
                for r in self.rounds
            ],
            "open_round": open_round,
            "round_notes": list(map(asdict, round_notes(setup, before) if open_round else ())),
            "score": self.scored.to_json(),
        }

    def brief(self, records: Records) -> Json:
        return self._heading(records) | {
            "rules": self.game.setup.rules.name,
            "title": self.game.setup.rules.title,
            "saved_as": self.game.setup.rules.saved_as,
            "totals": dict(self.scored.totals),
            "taught": self.game.taught,
            "rounds": len(self.scored.rounds),
            "finished": self.scored.finished,
            "winners": list(self.scored.winners),
        }
