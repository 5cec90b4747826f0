"""A scored game as rows of a table."""

from collections.abc import Iterator, Sequence

from cardtally.scoring.games import GameScore

COLUMNS = ("game", "round", "player", "caller", "points", "total", "why", "warnings")


def score_rows(
    name: str, scored: GameScore, rounds: Sequence[str] = ()
) -> Iterator[tuple[object, ...]]:
    for number, played in enumerate(scored.rounds, 1):
        for player, points in played.points.items():
            warnings = (
                str(note)
                for note in scored.warnings
                if note.round == number and note.player in (player, None)
            )
            caller = "yes" if player == played.caller else ""
            total = played.totals[player] if played.counted else None
            yield (
                name,
                rounds[number - 1] if rounds else number,
                player,
                caller,
                points,
                total,
                played.why[player],
                "; ".join(warnings),
            )
