"""Numbers that players give beside the cards, or instead of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from cardtally.errors import InputError
from cardtally.labels import shown, whole_number
from cardtally.notes import Note, note
from cardtally.scoring.fields import LARGEST_SUM

TABLE_POINTS, HAND_POINTS = "table_points", "hand_points"


@dataclass(frozen=True)
class Count:
    """A number that bears on a hand's value, and that no photo shows."""

    name: str
    most: int = LARGEST_SUM
    """With 1, it is yes or no."""
    least: int = 0
    steps: tuple[int, ...] = (1,)
    """What one tap may add. With none, it is typed."""

    def parse(self, typed: object) -> int:
        number = int(typed) if isinstance(typed, bool) else whole_number(typed)
        if number is None or not self.least <= number <= self.most:
            cause = note("bad_count", count=self.name, least=self.least, most=self.most)
            raise InputError(f"{cause}, not {shown(typed)}", cause)
        return number


CARD_POINTS = (Count(TABLE_POINTS, steps=()), Count(HAND_POINTS, steps=()))


def tally_doubts(tally: Mapping[str, int] | None) -> tuple[Note, ...]:
    """The cards of a canasta count too, beside its bonus."""
    if tally is None or tally.get(TABLE_POINTS) != 0:
        return ()
    canastas = any(count for name, count in tally.items() if name.endswith("_canastas"))
    return (note("no_table_points"),) if canastas else ()


def parse_counts(typed: Mapping[str, object], known: Collection[Count]) -> dict[str, int]:
    by_name = {count.name: count for count in known}
    if unknown := [name for name in typed if name not in by_name]:
        raise InputError(f"this game does not count {shown(unknown[0])}")
    return {name: by_name[name].parse(number) for name, number in typed.items()}
