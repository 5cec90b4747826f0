"""Whose each hand of a table photo is, from where the players sat before."""

import cmath
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from cardtally.checking.rounds import check_table
from cardtally.notes import note
from cardtally.scoring.games import Game
from cardtally.vision.reading import Reading

_SAME_SEAT = 0.3
"""Hands may lie this share of the way to the next seat from where they lay before."""
_NEARER = 0.06
"""The share of a photo's height by which the first hand must lie lower than any other."""


def _middle(table: Reading, cards: Sequence[int]) -> complex:
    corners = [complex(*corner) for card in cards for corner in table.all_cards[card].corners]
    return sum(corners) / len(corners)


def _directions(table: Reading, hands: Collection[Sequence[int]]) -> list[float]:
    places = [_middle(table, cards) for cards in hands]
    return [cmath.phase(place - sum(places) / len(places)) for place in places]


@dataclass(frozen=True)
class Seats:
    """As in the last table photo whose names were known. Players are places in the game's."""

    directions: Mapping[int, float] = field(default_factory=dict)
    """Of each player's hand from the middle of them all."""
    surroundings: str = ""

    @classmethod
    def of(cls, table: Reading, held: Mapping[int, Sequence[int]]) -> "Seats":
        ways = _directions(table, held.values())
        return cls(dict(zip(held, ways, strict=True)), table.surroundings)

    def guess(self, table: Reading, present: Sequence[int]) -> tuple[Sequence[int], bool]:
        """A player for each hand, and whether the photo shows that this is right."""
        from cardtally.vision.viewpoint import same_side  # typed hands need no numpy

        hands = [hand.cards for hand in table.hands or ()]
        if not (0 < len(hands) == len(present) and set(present) <= self.directions.keys()):
            return present, False
        order, ways = sorted(present, key=self.directions.__getitem__), _directions(table, hands)

        def miss(players: list[int]) -> float:
            turns = (way - self.directions[at] for way, at in zip(ways, players, strict=True))
            return fmean(abs(math.remainder(turn, math.tau)) for turn in turns)

        best = min((order[turn:] + order[:turn] for turn in range(len(order))), key=miss)
        in_place = miss(best) < _SAME_SEAT * math.tau / len(order)
        return best, in_place and same_side(table.surroundings, self.surroundings)


def at_the_table(game: Game, absent: Collection[str], caller: str | None, hands: int) -> list[int]:
    """Those who have a hand in a photo of so many. Whoever went out may have none."""
    present = [name for name in game.players if name not in absent]
    if game.rules.hand.out_is_empty and hands < len(present):
        present = [name for name in present if name != caller]
    return [game.players.index(name) for name in present]


class Tables:
    """The table photos of one game, in order, where nobody can be asked as they are read.

    Hands go to the players in their order, clockwise from the one that lies lowest in the picture,
    unless seats are given.
    """

    def __init__(self, game: Game) -> None:
        self._game, self._seats = game, Seats()

    def seats(self, table: Reading, absent: Collection[str], caller: str | None) -> list[str]:
        check_table(self._game)
        present = at_the_table(self._game, absent, caller, len(table.hands or ()))
        return [self._game.players[place] for place in present]

    def confirmed(self, table: Reading, seats: Sequence[str]) -> bool:
        """Whether an earlier photo shows that these seats are right."""
        present = [self._game.players.index(name) for name in seats]
        players, known = self._seats.guess(table, present)
        return known and list(players) == present

    def remember(self, table: Reading, seats: Sequence[str]) -> None:
        if len(seats) == len(table.hands or ()) > 0:
            held = zip(seats, table.hands or (), strict=True)
            self._seats = Seats.of(table, {self._game.players.index(n): h.cards for n, h in held})

    def forget(self) -> None:
        self._seats = Seats()

    def deal(
        self, table: Reading, seats: Sequence[str | None], caller: str | None
    ) -> dict[str, Reading]:
        check_table(self._game)
        hands = table.each_hand() if table.hands else []
        if self._game.rules.hand.out_is_empty and caller and len(hands) == len(seats) - 1:
            seats = [name for name in seats if name != caller]
        if len(hands) != len(seats):
            cause = note("hand_count", hands=len(hands), players=len(seats))
            return {name: Reading((), (), warnings=(cause,)) for name in seats if name}
        lows = sorted(_middle(table, hand.cards).imag for hand in table.hands or ())
        if len(lows) > 1 and lows[-1] - lows[-2] < _NEARER:
            hands[0] = hands[0].warned(note("unclear_seat"))
        return {name: hand for name, hand in zip(seats, hands, strict=True) if name}
