"""Guess whose each hand of a table photo is, from where the players sat before."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from cardtally.games.records import Records
from cardtally.games.state import StoredGame
from cardtally.vision.reading import Card, Reading
from cardtally.vision.viewpoint import same_side

_SAME_SEAT = 0.3
"""Hands may lie this share of the way to the next seat from where they lay before."""


@dataclass(frozen=True)
class Seats:
    directions: Mapping[int, float]
    """Of each player's hand from the middle of them all."""
    surroundings: str = ""


def directions(hands: Sequence[Sequence[Card]]) -> list[float]:
    places = [complex(*np.mean([card.corners for card in hand], axis=(0, 1))) for hand in hands]
    return [cmath.phase(place - sum(places) / len(places)) for place in places]


def remembered(records: Records, game: StoredGame) -> Seats:
    """As in the last table photo that counts, or else in the game before."""
    for stored in reversed(records.rounds(game)):
        if (draft := stored.confirmed) and draft.table:
            (photo,) = records.photos([draft.table.photo])
            held = {at: p.cards for p in draft.parts if (at := draft.player_of(p.hand)) is not None}
            if photo.reading and held:
                cards = (*photo.reading.cards, *photo.reading.ignored)
                ways = directions([[cards[card] for card in hand] for hand in held.values()])
                return Seats(dict(zip(held, ways, strict=True)), photo.reading.surroundings)
    return Seats({at: way for at, way in enumerate(game.extras.seating) if way is not None})


def guess(reading: Reading, present: Sequence[int], before: Seats) -> tuple[Sequence[int], bool]:
    """A player for each hand, and whether the photo shows that this is right."""
    hands = [[reading.cards[card] for card in hand.cards] for hand in reading.hands or ()]
    if not (0 < len(hands) == len(present) and set(present) <= before.directions.keys()):
        return present, False
    order, ways = sorted(present, key=before.directions.__getitem__), directions(hands)

    def miss(players: list[int]) -> float:
        turns = (way - before.directions[at] for way, at in zip(ways, players, strict=True))
        return fmean(abs(math.remainder(turn, math.tau)) for turn in turns)

    best = min((order[turn:] + order[:turn] for turn in range(len(order))), key=miss)
    in_place = miss(best) < _SAME_SEAT * math.tau / len(order)
    return best, in_place and same_side(reading.surroundings, before.surroundings)
