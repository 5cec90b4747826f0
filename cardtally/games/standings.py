"""Who has played, won and scored what, over many games."""

from collections.abc import Iterable
from dataclasses import dataclass

from cardtally.games.state import Json
from cardtally.labels import name_key
from cardtally.scoring.games import Game, GameScore


@dataclass(frozen=True)
class Share:
    """One player's part in one game."""

    game: str
    """The kind: points of Skyjo and of Buraco do not add up."""
    player: str
    won: bool
    rounds: int
    points: int


def shares(game: Game, scored: GameScore) -> list[Share]:
    """Of those who played a round that counts."""
    counted = [pair for pair in zip(game.rounds, scored.rounds, strict=True) if pair[1].counted]
    points = {
        name: [
            result.points[name] or 0 for played, result in counted if not played.hands[name].absent
        ]
        for name in game.players
    }
    return [
        Share(game.rules.game, name, name in scored.winners, len(own), sum(own))
        for name, own in points.items()
        if own
    ]


def standings(all_shares: Iterable[Share]) -> list[Json]:
    """For each kind of game its players, the most wins first. The first spelling stands."""
    kinds: dict[str, dict[str, Json]] = {}
    for share in all_shares:
        fresh = {"player": share.player, "played": 0, "won": 0, "rounds": 0, "points": 0}
        row = kinds.setdefault(share.game, {}).setdefault(name_key(share.player), fresh)
        for key, more in (
            ("played", 1),
            ("won", share.won),
            ("rounds", share.rounds),
            ("points", share.points),
        ):
            row[key] += more
    return [
        {
            "game": kind,
            "players": sorted(
                rows.values(), key=lambda row: (-row["won"], row["played"], row["player"])
            ),
        }
        for kind, rows in sorted(kinds.items())
    ]
