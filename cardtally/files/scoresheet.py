"""A scored game as rows of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardtally.notes import Note, sentences
from cardtally.scoring.games import GameScore

COLUMNS = ("game", "round", "player", "caller", "points", "total", "why", "warnings", "winner")


def columns(language: str) -> list[str]:
    return [sentences(language)[f"column_{name}"] for name in COLUMNS]


def delimiter(language: str) -> str:
    """Spreadsheets expect semicolons wherever the comma marks decimals."""
    return "," if language == "en" else ";"


def score_rows(
    name: str, scored: GameScore, rounds: Sequence[str] = (), language: str = "en"
) -> Iterator[tuple[object, ...]]:
    """A winner is marked in the last round that counts."""
    yes, last = sentences(language)["yes"], sum(played.counted for played in scored.rounds)
    warnings: dict[int | None, list[Note]] = {}
    for warning in scored.warnings:
        warnings.setdefault(warning.round, []).append(warning)
    for number, played in enumerate(scored.rounds, 1):
        name_of_round = rounds[number - 1] if rounds else str(number)
        shown = (
            int(name_of_round) if name_of_round.isdecimal() and len(name_of_round) < 9 else number
        )
        for player, points in played.points.items():
            own = (each for each in warnings.get(number, ()) if each.player in (player, None))
            yield (
                name,
                rounds[number - 1] if rounds else number,
                player,
                yes if player == played.caller else "",
                points,
                played.totals[player] if played.counted else None,
                "; ".join(reason.text(language) for reason in played.reasons[player]),
                "; ".join(replace(warning, round=shown).text(language) for warning in own),
                yes if player in scored.winners and number == last else "",
            )
