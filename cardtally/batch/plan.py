"""What a batch holds: games, their rounds, and each player's photos and facts."""

import hashlib
import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from cardtally.errors import InputError
from cardtally.files.photo_names import natural
from cardtally.labels import name_key
from cardtally.scoring.hands import DeadPile

Part = Literal["", "table", "hand"]
"""Buraco has a table and a hand per side; the other games have one part, with no name."""


def files_stamp(paths: Sequence[Path]) -> str:
    """Changes when a photo is replaced, but not when it is moved or copied."""
    digest = hashlib.sha256()
    for path in paths:
        with suppress(OSError, ValueError):
            if path.is_file():
                with path.open("rb") as file:
                    digest.update(file.read(65_536) + str(path.stat().st_size).encode())
    return f"#{digest.hexdigest()[:8]}" if paths else ""


@dataclass
class Seat:
    """One player in one round."""

    photos: dict[Part, list[Path]] = field(default_factory=dict)
    typed: dict[Part, list[list[str]]] = field(default_factory=dict)
    """Cards that stand in for a part's photos."""
    accepted: dict[Part, str] = field(default_factory=dict)
    """The reading that somebody marked as right."""
    outdated: bool = False
    """A photo was replaced after its correction was typed."""
    sum: int | None = None
    dead_pile: DeadPile | None = None


@dataclass
class PlannedRound:
    name: str
    seats: dict[str, Seat] = field(default_factory=dict)
    caller: str | None = None
    nobody_called: bool = False

    @property
    def title(self) -> str:
        return f"round {self.name}" if self.name.isdigit() else self.name

    def called_by(self, player: str) -> None:
        if self.caller not in (None, player):
            raise InputError(f"both {self.caller} and {player} are marked as the caller")
        self.caller = player


@dataclass
class PlannedGame:
    name: str
    players: list[str] = field(default_factory=list)
    rounds: list[PlannedRound] = field(default_factory=list)
    starter: str | None = None
    errors: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def player(self, name: str) -> str:
        """The name as it was first spelt, which a new name becomes."""
        for known in self.players:
            if name_key(known) == name_key(name):
                return known
        self.players.append(name)
        return name

    def order_rounds(self) -> None:
        """Where each round has one number, go by those, and remark on a gap or a repeat."""
        numbers = [re.findall(r"[0-9]{1,9}", played.name) for played in self.rounds]
        if all(numbers):
            self.rounds.sort(key=lambda played: natural(played.name)[1::2])
        if all(len(found) == 1 and len(found[0]) < 4 for found in numbers):
            ordered = sorted(int(found[0]) for found in numbers)
            self.remarks += (
                f"round {low} is followed by round {high}"
                for low, high in itertools.pairwise(ordered)
                if high != low + 1
            )

    def photos(self) -> Iterator[Path]:
        for played in self.rounds:
            for seat in played.seats.values():
                for part, paths in seat.photos.items():
                    if seat.sum is None and part not in seat.typed:
                        yield from paths
