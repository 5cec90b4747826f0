"""What a batch holds: games, their rounds, and each player's photos and facts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from cardtally.errors import InputError
from cardtally.labels import name_key
from cardtally.scoring.hands import DeadPile

Part = Literal["", "table", "hand"]
"""Buraco has a table and a hand per side; the other games have one part, with no name."""


@dataclass
class Seat:
    """One player in one round."""

    photos: dict[Part, list[Path]] = field(default_factory=dict)
    typed: dict[Part, list[list[str]]] = field(default_factory=dict)
    """Cards that stand in for a part's photos."""
    accepted: dict[Part, str] = field(default_factory=dict)
    """The reading that somebody marked as right."""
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

    def photos(self) -> Iterator[Path]:
        for played in self.rounds:
            for seat in played.seats.values():
                for part, paths in seat.photos.items():
                    if seat.sum is None and part not in seat.typed:
                        yield from paths
