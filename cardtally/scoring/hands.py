"""What was on the table at the end of a round."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from cardtally.notes import Note, note

DeadPile = Literal["used", "unused", "not_taken"]


@dataclass(frozen=True)
class Hand:
    """One player's cards, or their typed sum."""

    cards: tuple[str, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    """Skyjo's columns or Buraco's melds. No card is both here and in `cards`."""
    sum: int | None = None
    kamikaze: bool = False
    dead_pile: DeadPile | None = None
    dirty: frozenset[int] = frozenset()
    """The places in `groups` of canastas that count as dirty whatever they hold."""
    photos: tuple[str, ...] = ()
    """Where the cards were read from."""
    doubts: tuple[Note, ...] = ()
    unread: str | None = None
    """Why the hand has no value yet."""

    @property
    def all_cards(self) -> tuple[str, ...]:
        return (*(card for group in self.groups for card in group), *self.cards)

    def joined(self, part: "Hand") -> "Hand":
        """This hand with the cards and doubts of one more photo."""
        seen = [sorted(cards) for cards in (*self.groups, self.cards) if cards and self.photos]
        again = part.photos and any(sorted(cards) in seen for cards in (*part.groups, part.cards))
        repeats = (
            note("doubtful", photo=photo, cause=str(note("repeated")))
            for photo in part.photos
            if again
        )
        return replace(
            self,
            cards=self.cards + part.cards,
            groups=self.groups + part.groups,
            photos=self.photos + part.photos,
            doubts=(*self.doubts, *part.doubts, *repeats),
            unread="; ".join(filter(None, (self.unread, part.unread))) or None,
        )


@dataclass(frozen=True)
class Round:
    hands: Mapping[str, Hand]
    caller: str | None = None
    dead_pile_gone: bool = False
    """In Buraco: no dead pile was left to take."""


@dataclass(frozen=True)
class Points:
    """A number and how it came about."""

    value: int
    reasons: tuple[Note, ...]
    warnings: tuple[Note, ...] = ()
    struck: tuple[int, ...] = ()
    """The places in `Hand.all_cards` of cards that left or cancelled."""
