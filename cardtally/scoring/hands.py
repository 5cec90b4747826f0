"""What was on the table at the end of a round."""

import itertools
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from cardtally.deck import STANDARD
from cardtally.errors import RuleError
from cardtally.notes import Note, note

DeadPile = Literal["used", "unused", "not_taken"]
Role = Literal["table", "hand"]
"""What a photo shows: the cards laid on the table, or those that a side has left in hand."""
_NO_COINCIDENCE = 3
"""So many equal cards in two photos are more likely the same cards."""
_MAY_HOLD_A_MISREAD = 5


@dataclass(frozen=True)
class HandShape:
    """What a game's hand consists of. Files, the page and the batch all go by this."""

    groups: Literal["columns", "melds"] | None = None
    side: bool = False
    """Melds and cards in hand come from several photos, and a dead pile is accounted for."""
    group_size: int | None = None
    kamikaze_sum: int | None = None
    """The sum of the one hand that may be marked as a kamikaze."""
    needs_caller: bool = True
    """Who called, finished or went out can change a round's points or the winner."""
    out_is_empty: bool = False
    """Whoever went out has no cards, and so needs no photo."""
    doubling: bool = False
    """A round may be marked as doubled."""

    def grouped(self, role: Role) -> bool:
        return self.groups is not None and role == "table"

    def check_kamikaze(self, total: int | None) -> None:
        if total is None or total != self.kamikaze_sum:
            raise RuleError(note("no_kamikaze"))

    def blanks(self, melds: bool, cards: bool, went_out: bool) -> tuple[Note, ...]:
        """What a side has said nothing about. It must not silently count as nothing."""
        given = {"no_melds_given": melds, "no_cards_left_given": cards or went_out}
        return tuple(note(code) for code, said in given.items() if self.side and not said)


@dataclass(frozen=True)
class Sighting:
    """The cards of a hand that one photo shows."""

    photo: str
    groups: tuple[tuple[str, ...], ...]
    """Loose cards are one group."""
    mark: int | None = None
    """Equal for two readings of the same cards in the same picture."""
    melds: bool = False

    def shared_group(self, other: "Sighting") -> tuple[str, ...] | None:
        """Two decks can make melds that overlap, so one meld must be all but a part of another."""
        for own, theirs in itertools.product(filter(None, self.groups), other.groups):
            shorter, longer = sorted((len(own), len(theirs)))
            least = shorter - (shorter >= _MAY_HOLD_A_MISREAD) if self.melds and other.melds else 0
            if (Counter(own) & Counter(theirs)).total() >= max(least, min(_NO_COINCIDENCE, longer)):
                return own
        return None

    def same_cards(self, other: "Sighting") -> bool:
        """One photo may show only a part of the hand. Cards with suits seldom agree by chance."""
        fewer, more = sorted((Counter(sum(s.groups, ())) for s in (self, other)), key=Counter.total)
        least = _NO_COINCIDENCE - all(card in STANDARD.labels for card in fewer)
        contained = fewer <= more and fewer.total() >= max(least, more.total() / 2)
        return contained or (bool(fewer) and self.mark is not None and self.mark == other.mark)


@dataclass(frozen=True)
class Hand:
    """One player's cards, their typed sum, their points from paper, or their absence."""

    cards: tuple[str, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    """Skyjo's columns or Buraco's melds. No card is both here and in `cards`."""
    sum: int | None = None
    points: int | None = None
    """The round's final score, to which no rule applies."""
    absent: bool = False
    kamikaze: bool = False
    dead_pile: DeadPile | None = None
    dirty: frozenset[int] = frozenset()
    """The places in `groups` of canastas that count as dirty whatever they hold."""
    sightings: tuple[Sighting, ...] = ()
    """Where the cards were read from."""
    doubts: tuple[Note, ...] = ()
    unread: str | None = None
    """Why the hand has no value yet."""

    @property
    def all_cards(self) -> tuple[str, ...]:
        return (*(card for group in self.groups for card in group), *self.cards)

    @property
    def compared(self) -> bool:
        """Whether the rules weigh it against the other hands."""
        return self.points is None and not self.absent

    def joined(self, part: "Hand") -> "Hand":
        """This hand with the cards and doubts of one more photo."""
        return replace(
            self,
            cards=self.cards + part.cards,
            groups=self.groups + part.groups,
            sightings=self.sightings + part.sightings,
            doubts=self.doubts + part.doubts,
            unread="; ".join(filter(None, (self.unread, part.unread))) or None,
        )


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
