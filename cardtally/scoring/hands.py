"""What was on the table at the end of a round."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from cardtally.errors import RuleError
from cardtally.notes import Note, note
from cardtally.scoring.counts import Count
from cardtally.scoring.sightings import Sighting

DeadPile = Literal["used", "unused", "not_taken"]
Role = Literal["table", "hand", "partner"]
"""A part of a hand: the cards laid on the table, those still held, and those of a partner."""


@dataclass(frozen=True)
class HandShape:
    groups: Literal["columns", "melds"] | None = None
    group_size: int | None = None
    parts: tuple[Role, ...] = ("table",)
    """Where there are several, each may come from several photos."""
    dead_pile: bool = False
    """What became of it must be said."""
    teams: bool = False
    """Teams may play, whose members each hold cards."""
    counts: tuple[Count, ...] = ()
    tally: tuple[Count, ...] = ()
    """The numbers that may be given instead of the cards, as clubs write a round down."""
    kamikaze_sum: int | None = None
    """The sum of the one hand that may be marked as a kamikaze."""
    needs_caller: bool = True
    """Who called, finished or went out can change a round's points or the winner."""
    out_is_empty: bool = False
    """Whoever went out has no cards, and so needs no photo."""
    doubling: bool = False
    """A round may be marked as doubled."""

    @property
    def melds(self) -> bool:
        """In such a game a typed sum is the whole score of a round."""
        return self.groups == "melds"

    @property
    def in_parts(self) -> bool:
        return len(self.parts) > 1

    def of(self, team: bool) -> "HandShape":
        """That of a team, or of a single player."""
        if not (team and self.teams):
            return self
        parts: tuple[Role, ...] = self.parts if self.melds else ("hand",)
        return replace(self, parts=(*parts, "partner"), out_is_empty=False)

    def grouped(self, role: Role) -> bool:
        return self.groups is not None and role == "table"

    def check_kamikaze(self, total: int | None) -> None:
        if total is None or total != self.kamikaze_sum:
            raise RuleError(note("no_kamikaze"))

    def blanks(
        self, filled: Collection[Role], empty: Collection[Role], went_out: bool
    ) -> tuple[Note, ...]:
        """The parts that nothing was said about. They must not silently count as nothing.

        `filled` are those with cards, and `empty` those that are meant to have none.
        """
        blank = [part for part in self.parts if part not in filled and part not in empty]
        if not self.in_parts:
            return ()
        notes = [note("no_melds_given")] if "table" in blank else []
        held = [part for part in blank if part != "table"]
        if held and not went_out:
            one_member = "partner" in self.parts and len(held) == 1
            notes.append(note("no_partner_given" if one_member else "no_cards_left_given"))
        # Where one member's cards are given, it is the other who went out.
        elif held and "partner" in self.parts and set(filled) <= {"table"}:
            notes.append(note("no_partner_given"))
        return tuple(notes)


@dataclass(frozen=True)
class Hand:
    """One player's cards, their typed sum, their points from paper, or their absence."""

    cards: tuple[str, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    """Columns or melds. No card is both here and in `cards`."""
    sum: int | None = None
    points: int | None = None
    """The round's final score, to which no rule applies."""
    absent: bool = False
    kamikaze: bool = False
    dead_pile: DeadPile | None = None
    dirty: frozenset[int] = frozenset()
    """The places in `groups` of canastas that count as dirty whatever they hold."""
    counts: Mapping[str, int] = field(default_factory=dict)
    tally: Mapping[str, int] | None = None
    """Stands in for the cards. The game's `HandShape` names the numbers of both."""
    team: bool = False
    """It is that of several people."""
    went_out: bool = False
    """It is the caller's."""
    sightings: tuple[Sighting, ...] = ()
    """Where the cards were read from."""
    doubts: tuple[Note, ...] = ()
    accepted: frozenset[str] = frozenset()
    """The codes of doubts that somebody has dismissed."""
    unread: str | None = None
    """Why the hand has no value yet."""

    @property
    def all_cards(self) -> tuple[str, ...]:
        return (*(card for group in self.groups for card in group), *self.cards)

    @property
    def compared(self) -> bool:
        """Whether the rules weigh it against the other hands."""
        return self.points is None and not self.absent


@dataclass(frozen=True)
class Round:
    hands: Mapping[str, Hand]
    caller: str | None = None
    dead_pile_gone: bool = False
    """In Buraco: no dead pile was left to take."""
    doubled: bool = False


@dataclass(frozen=True)
class Worth:
    """A number and how it came about."""

    value: int
    reasons: tuple[Note, ...]
    warnings: tuple[Note, ...] = ()
    struck: tuple[int, ...] = ()
    """The places in `Hand.all_cards` of cards that left or cancelled."""
    doubts: tuple[Note, ...] = ()
    """Why the hand may have been meant otherwise. Unlike warnings, these need review."""

    @classmethod
    def of_parts(cls, parts: Mapping[str, int]) -> "Worth":
        """The sum of parts, by their notes' codes. After the first, none of 0 is mentioned."""
        first, *others = parts
        codes = [first, *(code for code in others if parts[code])]
        return cls(sum(parts.values()), tuple(note(code, value=abs(parts[code])) for code in codes))
