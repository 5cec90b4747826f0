"""Buraco's melds: which are legal, and what they are worth."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cardtally.labels import JOKER, RANKS, SUITS, rank_of

Canasta = Literal["dirty", "clean", "royal", "ace_to_ace"]
_BONUS = {None: 0, "dirty": 100, "clean": 200, "royal": 500, "ace_to_ace": 1000}
_LADDER = (*RANKS, "A")
_POINTS = dict.fromkeys("34567", 5) | {"A": 15, JOKER: 20}


def card_points(card: str) -> int:
    return _POINTS.get(rank_of(card), 10)


@dataclass(frozen=True)
class Meld:
    kind: Literal["run", "set"]
    canasta: Canasta | None
    points: int
    """Of the cards alone."""

    @property
    def bonus(self) -> int:
        return _BONUS[self.canasta]


def _readings(
    cards: Sequence[str], sets: bool
) -> Iterator[tuple[Literal["run", "set"], list[str]]]:
    """Each meld that the cards might be, with the cards that have no natural place in it."""
    held = Counter(cards)
    for suit in SUITS:
        for start in range(len(_LADDER) - len(cards) + 1):
            natural = Counter(rank + suit for rank in _LADDER[start : start + len(cards)])
            yield "run", list((held - natural).elements())
    for rank in RANKS if sets else ():
        if rank != "2":
            yield "set", [card for card in cards if rank_of(card) != rank]


def best_meld(cards: Sequence[str], sets: bool, dirty: bool = False) -> Meld | None:
    """The legal reading that scores most, whatever the cards' order; None if there is none."""
    legal = [
        (len(wilds), kind)
        for kind, wilds in _readings(cards, sets)
        if len(wilds) <= 1 and all(rank_of(wild) in ("2", JOKER) for wild in wilds)
    ]
    if len(cards) < 3 or not legal:
        return None
    wild, kind = min(legal)
    canasta: Canasta | None = None
    if len(cards) >= 7:
        whole_suits: dict[int, Canasta] = {13: "royal", 14: "ace_to_ace"} if kind == "run" else {}
        canasta = "dirty" if wild or dirty else whole_suits.get(len(cards), "clean")
    return Meld(kind, canasta, sum(map(card_points, cards)))
