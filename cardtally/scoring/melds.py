"""Buraco's melds: which are legal, and which are canastas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from cardtally.labels import JOKER, RANKS, rank_of

Canasta = Literal["dirty", "semi_clean", "clean", "royal", "ace_to_ace"]
_CANASTA = 7
_WHOLE_SUITS: dict[int, Canasta] = {13: "royal", 14: "ace_to_ace"}
_LADDER = (*RANKS, "A")


@dataclass(frozen=True)
class Shape:
    """One legal way of reading some cards."""

    kind: Literal["run", "set"]
    canasta: Canasta | None


def _canasta(cards: int, unbroken: int, run: bool) -> Canasta | None:
    """`unbroken` is the most natural cards with no wild between them."""
    if cards < _CANASTA:
        return None
    if unbroken < cards:
        return "semi_clean" if unbroken >= _CANASTA else "dirty"
    return _WHOLE_SUITS.get(cards, "clean") if run else "clean"


def _allowed(wilds: Sequence[str]) -> bool:
    return len(wilds) <= 1 and all(rank_of(wild) in ("2", JOKER) for wild in wilds)


def shapes(cards: Sequence[str], sets: bool) -> tuple[Shape, ...]:
    """Each meld that the cards may be, whatever their order. A run needs its cards' suits."""
    return _remembered_shapes(tuple(sorted(cards)), sets)


@lru_cache(maxsize=4096)
def _remembered_shapes(cards: tuple[str, ...], sets: bool) -> tuple[Shape, ...]:
    """A doubtful card is tried as every other one, and the melds beside it stay the same."""
    return tuple(_shapes(cards, sets))


def _shapes(cards: Sequence[str], sets: bool) -> Iterator[Shape]:
    count, held = len(cards), Counter(cards)
    if count < 3:
        return
    suits = {card[-1] for card in cards if rank_of(card) not in ("2", JOKER)}
    for suit in suits if len(suits) == 1 and held.keys().isdisjoint(RANKS) else ():
        for start in range(len(_LADDER) - count + 1):
            natural = [rank + suit for rank in _LADDER[start : start + count]]
            if _allowed(list((held - Counter(natural)).elements())):
                gaps = [natural.index(card) for card in Counter(natural) - held]
                unbroken = max(gaps[0], count - 1 - gaps[0]) if gaps else count
                yield Shape("run", _canasta(count, unbroken, run=True))
    for rank in RANKS if sets else ():
        if rank != "2" and _allowed(wilds := [card for card in cards if rank_of(card) != rank]):
            yield Shape("set", _canasta(count, count - len(wilds), run=False))
