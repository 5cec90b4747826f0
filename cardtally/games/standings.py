"""Who has played, won and scored what, over many games."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cardtally.games.state import Json
from cardtally.labels import name_key
from cardtally.scoring.games import Game, GameScore
from cardtally.scoring.rules import Rules


@dataclass(frozen=True)
class Share:
    """One player's part in one game."""

    rules: Rules
    player: str
    won: bool
    finished: bool
    rounds: int
    total: int
    """As on the sheet."""


def shares(game: Game, scored: GameScore) -> list[Share]:
    """Of those who played a round that counts."""
    counted = [p for p, result in zip(game.rounds, scored.rounds, strict=True) if result.counted]
    rounds = {name: sum(not p.hands[name].absent for p in counted) for name in game.players}
    return [
        Share(game.rules, name, name in scored.winners, scored.finished, own, scored.totals[name])
        for name, own in rounds.items()
        if own
    ]


def _row(own: Sequence[Share]) -> Json:
    """A game that goes on has no winner and no final total yet."""
    totals, won = [each.total for each in own if each.finished], sum(each.won for each in own)
    best = max if own[0].rules.highest_wins else min
    return {
        "player": own[0].player,
        "played": len(own),
        "won": won,
        "rounds": sum(each.rounds for each in own),
        "points": sum(each.total for each in own),
        "win_share": round(won / len(totals), 2) if totals else None,
        "average": round(sum(totals) / len(totals), 1) if totals else None,
        "best": best(totals, default=None),
    }


def standings(all_shares: Iterable[Share]) -> list[Json]:
    """For each kind of game and each saved set of rules, its players with the most wins first.

    The first spelling of a name stands.
    """
    kinds: dict[tuple[str, str], dict[str, list[Share]]] = {}
    for share in all_shares:
        kind = kinds.setdefault((share.rules.game, name_key(share.rules.saved_as)), {})
        kind.setdefault(name_key(share.player), []).append(share)
    return [
        {
            "game": game,
            "saved_as": next(iter(players.values()))[0].rules.saved_as,
            "players": sorted(
                map(_row, players.values()), key=lambda r: (-r["won"], r["played"], r["player"])
            ),
        }
        for (game, _), players in sorted(kinds.items())
    ]
