"""What a batch holds: games, their rounds, and each player's photos and facts."""

import hashlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from cardtally.checking.contents import GivenHand
from cardtally.errors import InputError
from cardtally.files.photo_names import numbers_in
from cardtally.labels import name_key
from cardtally.scoring.hands import DeadPile, Hand
from cardtally.scoring.rules import Rules

Part = Literal["", "table", "hand"]
"""A game with melds has a table and a hand for each side. Others have one part, with no name."""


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
class PlannedHand:
    """One player in one round."""

    photos: dict[Part, list[Path]] = field(default_factory=dict)
    typed: dict[Part, list[list[str]]] = field(default_factory=dict)
    """Cards that stand in for a part's photos."""
    accepted: dict[Part, str] = field(default_factory=dict)
    """The reading that somebody marked as right."""
    typed_over: str = ""
    """The reading that stood in the row where cards or a sum were typed."""
    outdated: bool = False
    """A photo was replaced after its correction was typed."""
    swaps: dict[Part, str] = field(default_factory=dict)
    """Single cards to change, as in `7>1`, in the reading that `accepted` holds."""
    given: Hand | None = None
    """A sum, points or an absence, which stand in for the whole hand."""
    reviewed: GivenHand | None = None
    """As it was corrected in the page."""
    dead_pile: DeadPile | None = None
    counts: dict[str, int] = field(default_factory=dict, repr=False)
    """Left out of its text, by which a review tells that a stored hand's rows have changed."""

    @property
    def absent(self) -> bool:
        return bool(self.given and self.given.absent)


@dataclass
class PlannedRound:
    name: str
    seats: dict[str, PlannedHand] = field(default_factory=dict)
    caller: str | None = None
    nobody_called: bool = False
    caller_corrected: bool = False
    """The corrections file says who called."""
    dead_pile_gone: bool = False
    table: Path | None = None
    """One photo of every hand."""
    table_seats: list[str | None] | None = None
    dealt_to: dict[str, str] = field(default_factory=dict)
    """For each player whose hand the corrections have swapped, whose it was at first."""
    doubled: bool = False
    taken: datetime | None = None

    @property
    def caller_known(self) -> bool:
        return self.caller is not None or self.nobody_called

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
    rules: Rules
    players: list[str] = field(default_factory=list)
    rounds: list[PlannedRound] = field(default_factory=list)
    starter: str | None = None
    teams: Mapping[str, Sequence[str]] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    splits: bool = False
    """It is a sitting: photos of a camera roll with one deck and no long pause between them.
    In a sitting a new game begins whenever the rules end one."""
    paused: bool = False
    """Only a pause divides it from the next."""
    identity: str = ""
    """What a review knows a sitting by, since its name changes as the roll grows."""
    number: int = 1
    """Among the games of its sitting."""
    asked: Rules | None = None
    """The rules that the batch was given, where the page has changed them since."""

    def use(self, rules: Rules) -> None:
        """Other rules than were first assumed, with the photos as their parts."""
        for seat in (seat for played in self.rounds for seat in played.seats.values()):
            if seat.photos and rules.hand.melds != self.rules.hand.melds:
                paths = [path for paths in seat.photos.values() for path in paths]
                seat.photos = {"table" if rules.hand.melds else "": paths}
        self.rules = rules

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
            self.rounds.sort(key=lambda played: numbers_in(played.name))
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
                    if seat.given is None and part not in seat.typed:
                        yield from paths


@dataclass
class Plan:
    games: list[PlannedGame] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    """Photos that count in no game, and why."""
