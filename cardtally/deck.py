"""A deck as a value, and the decks that are built in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from cardtally.errors import InputError
from cardtally.labels import BACK, JOKER, RANKS, STAR, SUITS, UNREAD, plain, shown, whole_number
from cardtally.notes import note

LONGEST_LABEL = 24
_PRINTED_RANKS = {"1": "A", "V": "J", "B": "J", "D": "Q", "R": "K", "T": "10"}
_SUIT_SIGNS = str.maketrans("♣♧♦♢♥♡❤♠♤", "CCDDHHHSS", " ")
_OWN_LABEL = re.compile(rf"[^\s,;|/>#?]{{1,{LONGEST_LABEL}}}")
"""Without what separates cards in a typed hand."""


@dataclass(frozen=True)
class Deck:
    name: str
    labels: tuple[str, ...] = ()
    """With none, any label is taken: the deck is only known by its name."""
    copies: Mapping[str, int] = field(default_factory=dict, hash=False)
    """How many of each card a box holds, where that is known."""
    boxes: int = 1
    """The most boxes that one photo may show cards from."""
    layout: Literal["rows", "grid", "spreads"] = "rows"
    """How hands lie: singly, in columns of three, or overlapping as in fans and melds."""
    art: str | None = None
    """The art that the reader knows it by. With none it is recognised by taught pictures alone."""
    suited: bool = False
    """A label is a rank and a suit, and is read from the index rather than the face."""
    read_as: str | None = None
    """The built-in deck that stands in for it, where the reader never saw its own cards."""
    unseen: tuple[str, ...] = ()
    """The labels which that deck lacks. They are offered first for a card that is not known."""
    rows_leave: bool = False
    """The columns of a grid may have fewer than three cards."""

    def _spelt(self, typed: object) -> str:
        text = plain(typed)
        if self.suited:
            text = text.translate(_SUIT_SIGNS)
            return _PRINTED_RANKS.get(text[:-1], text[:-1]) + text[-1:]
        # In a deck of one's own, +2 and 2 may be different cards.
        if (number := whole_number(typed)) is not None and (self.art or text[0] != "+"):
            return str(number)
        return "_".join(text.split())

    def label(self, typed: object) -> str:
        """The label of a typed card: `10♥` is `10H`, and a French `vh` is `JH`."""
        if (text := self._spelt(typed)) in (BACK, UNREAD, *self.labels):
            return text
        if not self.labels and isinstance(typed, str | int | float):
            if _OWN_LABEL.fullmatch(text) and text.isprintable():
                return text
            cause = note("bad_label", most=LONGEST_LABEL)
            raise InputError(f"{shown(typed)}: {cause}", cause)
        cause = note("no_such_card", card=shown(typed), deck=self.name)
        some = f" ({self.labels[0]} to {self.labels[-1]})" if self.labels else ""
        raise InputError(f"{cause}{' (such as 10H, QS or JOKER)' if self.suited else some}", cause)

    def card(self, typed: object) -> str:
        """As `label`, but a card with a suit may be given by its rank alone."""
        rank = _PRINTED_RANKS.get(text := plain(typed), text)
        return rank if self.suited and rank in RANKS else self.label(typed)

    def too_many(self, label: str, count: int) -> bool:
        return count > self.copies.get(label, count) * self.boxes


def _built_in(name: str, copies: dict[str, int], **more: object) -> Deck:
    return Deck(name, tuple(copies), copies, art=name, **more)  # type: ignore[arg-type]


def _numbers(first: int, last: int, copies: int) -> dict[str, int]:
    return {str(number): copies for number in range(first, last + 1)}


STANDARD = _built_in(
    "standard",
    {rank + suit: 1 for rank in RANKS for suit in SUITS} | {JOKER: 3},
    boxes=2,
    layout="spreads",
    suited=True,
)
SKYJO = _built_in("skyjo", _numbers(-2, 12, 10) | {"-2": 5, "0": 15}, layout="grid")
SKYJO_ACTION = _built_in(
    "skyjo-action",
    dict(SKYJO.copies) | {STAR: 15},
    layout="grid",
    read_as=SKYJO.name,
    unseen=(STAR,),
    rows_leave=True,
)
CABO = _built_in("cabo", _numbers(0, 13, 4) | {"0": 2, "13": 2})
UNO = _built_in(
    "uno",
    _numbers(0, 9, 8) | {"0": 4, "SKIP": 8, "REVERSE": 8, "DRAW2": 8, "WILD": 4, "DRAW4": 4},
    layout="spreads",
)
DECKS = {deck.name: deck for deck in (STANDARD, SKYJO, CABO, UNO, SKYJO_ACTION)}


def built_in(name: str) -> Deck:
    if (deck := DECKS.get(name.strip().lower())) is None:
        raise InputError(f"there is no deck {shown(name)}; choose {', '.join(DECKS)}")
    return deck
