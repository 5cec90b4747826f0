"""Who has played, won and scored what, over many games."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from cardtally.labels import name_key
from cardtally.schemas.parsing import TypedDict
from cardtally.scoring.games import Game, GameScore
from cardtally.scoring.rules import Rules


@dataclass(frozen=True)
class Result:
    """How one player or team did in one game."""

    rules: Rules
    people: tuple[str, ...]
    won: bool
    finished: bool
    rounds: int
    total: int
    """As on the sheet."""

    def includes(self, person: str) -> bool:
        return name_key(person) in map(name_key, self.people)

    def beat(self, other: "Result") -> bool:
        lead = (self.total - other.total) * (1 if self.rules.highest_wins else -1)
        return self.finished and (self.won, lead) > (other.won, 0)


class PlayerStanding(TypedDict):
    player: str
    played: int
    won: int
    rounds: int
    points: int
    """The sum of their totals."""
    win_share: float | None
    """This and the next two are of finished games."""
    average: float | None
    best: int | None


class Standings(TypedDict):
    game: str
    saved_as: str
    players: list[PlayerStanding]
    teams: list[PlayerStanding]


def results(game: Game, scored: GameScore) -> list[Result]:
    """Of those who played a round that counts."""
    counted = [p for p, result in zip(game.rounds, scored.rounds, strict=True) if result.counted]
    rounds = {name: sum(not p.hands[name].absent for p in counted) for name in game.players}
    return [
        Result(
            game.rules,
            game.teams.get(name, (name,)),
            name in scored.winners,
            scored.finished,
            own,
            scored.totals[name],
        )
        for name, own in rounds.items()
        if own
    ]


def _row(name: str, own: Sequence[Result]) -> PlayerStanding:
    """A game that goes on has no winner and no final total yet."""
    totals, won = [each.total for each in own if each.finished], sum(each.won for each in own)
    best = max if own[0].rules.highest_wins else min
    return {
        "player": name,
        "played": len(own),
        "won": won,
        "rounds": sum(each.rounds for each in own),
        "points": sum(each.total for each in own),
        "win_share": round(won / len(totals), 2) if totals else None,
        "average": round(sum(totals) / len(totals), 1) if totals else None,
        "best": best(totals, default=None),
    }


def _rows(
    games: Iterable[Sequence[Result]], names: Callable[[Result], Sequence[str]]
) -> list[PlayerStanding]:
    """With the most wins first. The first spelling of a name stands."""
    found: dict[str, tuple[str, list[Result]]] = {}
    for result in (result for game in games for result in game):
        for name in names(result):
            found.setdefault(name_key(name), (name, []))[1].append(result)
    rows = (_row(*each) for each in found.values())
    return sorted(rows, key=lambda row: (-row["won"], row["played"], row["player"]))


def _team_name(result: Result) -> list[str]:
    return [" & ".join(sorted(result.people, key=name_key))] if len(result.people) > 1 else []


def _by_kind(games: Iterable[Sequence[Result]]) -> list[list[Sequence[Result]]]:
    """Each kind of game, and each saved set of rules, has standings of its own."""
    kinds: dict[tuple[str, str], list[Sequence[Result]]] = {}
    for game in filter(None, games):
        kinds.setdefault((game[0].rules.game, name_key(game[0].rules.saved_as)), []).append(game)
    return [kinds[kind] for kind in sorted(kinds)]


def standings(games: Iterable[Sequence[Result]]) -> list[Standings]:
    """A team's result counts for the team, and for each of its people."""
    return [
        {
            "game": own[0][0].rules.game,
            "saved_as": own[0][0].rules.saved_as,
            "players": _rows(own, lambda each: each.people),
            "teams": _rows(own, _team_name),
        }
        for own in _by_kind(games)
    ]


def head_to_head(games: Iterable[Sequence[Result]], first: str, second: str) -> list[Standings]:
    """Only the games in which the two played against each other. To win is to finish ahead."""
    met = []
    for game in games:
        own, theirs = ([each for each in game if each.includes(name)] for name in (first, second))
        if own and theirs and own[0] is not theirs[0]:
            met.append(
                [
                    replace(own[0], people=(first,), won=own[0].beat(theirs[0])),
                    replace(theirs[0], people=(second,), won=theirs[0].beat(own[0])),
                ]
            )
    return standings(met)
