"""Scenes in which one card is hard to see. Each must be read right or asked about.

The arguments are the first seed and the number of scenes of each kind.
"""

import cmath
import itertools
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.material import show
from cardtally.arrays import Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_standard import draw_standard_deck
from cardtally.datasets.faces import Printing
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.layouts import Placement, moved
from cardtally.datasets.staging import GOOD_SHOT, in_a_row, in_columns, plain_deck, stage
from cardtally.deck import STANDARD
from cardtally.labels import BACK, JOKER
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.pipeline import read

_SHOT = replace(GOOD_SHOT, harshness=0.2, tilt=30, turn=None, fill=(0.55, 0.8))
_Staged = tuple[Pixels, list[Placement]]


def _deal(deck: Printing, count: int, chance: Chance) -> list[str]:
    return chance.sample([label for label in deck.labels if label not in (BACK, JOKER)], count)


def _edge_against_the_cloth(deck: Printing, chance: Chance) -> _Staged:
    """A cloth of the cards' own colour, under even light. One card may lie face down."""
    labels = _deal(deck, 4, chance)
    if chance.hit(0.5):
        labels[chance.randrange(4)] = BACK
    red, green, blue = np.median(deck.face("AS"), axis=(0, 1)).astype(int).tolist()
    places, shot = in_a_row(labels), replace(_SHOT, shadow=(0.02, 0.05))
    return stage(deck, places, shot, chance.getrandbits(30), (red, green, blue)), places


def _on_a_cloth(deck: Printing, places: list[Placement], chance: Chance) -> _Staged:
    return stage(deck, places, _SHOT, chance.getrandbits(30)), places


def _buried(deck: Printing, chance: Chance) -> _Staged:
    """A card lies across under two others, and only its middle shows."""
    under, left, right = _deal(deck, 3, chance)
    apart = chance.uniform(0.68, 0.85)
    places = [
        Placement(under, 0, chance.gauss(0, 0.05), math.pi / 2),
        Placement(left, -apart, 0, chance.gauss(0, 0.08)),
        Placement(right, apart, 0, chance.gauss(0, 0.08)),
    ]
    return _on_a_cloth(deck, places, chance)


def _tight_fan(deck: Printing, chance: Chance) -> _Staged:
    """The next card covers a part of one index."""
    labels, pivot = _deal(deck, 7, chance), 1.2
    whole = deck.index.x + deck.index.width / 2
    steps = [whole + 0.04] * len(labels)
    steps[chance.randint(1, 6)] = whole - deck.index.width * chance.uniform(0.15, 0.4)
    radius = pivot + 0.5 / deck.aspect - deck.index.y
    places = [
        moved([Placement(label, 0, -pivot)], 0, 0, along / radius)[0]
        for label, along in zip(labels, itertools.accumulate(steps), strict=True)
    ]
    return _on_a_cloth(deck, places, chance)


def _corner_on_corner(deck: Printing, chance: Chance) -> _Staged:
    """A card of a meld shows one index, and another card's corner lies on that corner."""
    *meld, other = _deal(deck, 4, chance)
    places = [Placement(label, 0.3 * at, 0) for at, label in enumerate(meld)]
    to_tip, angle = complex(-0.5, -0.5 / deck.aspect), math.pi + chance.uniform(-0.7, 0.7)
    middle = 0.3 + to_tip + (0.015 + 0.015j) - to_tip * cmath.rect(1, angle)
    return _on_a_cloth(deck, [*places, Placement(other, middle.real, middle.imag, angle)], chance)


def _covered_suit(deck: Printing, chance: Chance) -> _Staged:
    """A card shows its rank, and the next one's index lies where its suit sign should be."""
    step = (deck.index.y + deck.index.height / 2) / deck.aspect + chance.uniform(0, 0.03)
    labels = _deal(deck, 3, chance)
    downs = (0, 0.5, 0.5 + step)
    return _on_a_cloth(deck, list(map(Placement, labels, (0, 0, 0), downs)), chance)


def _dark_cards_in_dim_light(_: Printing, chance: Chance) -> _Staged:
    decks = (draw_standard_deck(chance.randrange(10_000), [BUILT_IN]) for _ in itertools.count())
    deck = next(deck for deck in decks if np.median(deck.face("AS")) < 70)
    labels = _deal(deck, 8, chance)
    image, places = _on_a_cloth(deck, in_columns([labels[:4], labels[4:]], 0.6), chance)
    dim = image * chance.uniform(0.2, 0.4) + chance.noise(*image.shape) * 2
    return dim.clip(0, 255).astype(np.uint8), places


KINDS: dict[str, Callable[[Printing, Chance], _Staged]] = {
    "an edge that does not show against the cloth": _edge_against_the_cloth,
    "a card buried under two others": _buried,
    "a partly covered index in a fan": _tight_fan,
    "a corner on another card's corner": _corner_on_corner,
    "a covered suit sign": _covered_suit,
    "dark cards in dim light": _dark_cards_in_dim_light,
}


@dataclass(frozen=True)
class Outcome:
    seed: int
    right: bool
    asked: bool


def outcomes(networks: Networks, kind: str, seeds: Sequence[int]) -> Iterator[Outcome]:
    for seed in seeds:
        image, places = KINDS[kind](plain_deck(seed), Chance(f"{kind} {seed}"))
        reading = read(networks, ArrayPicture(image), STANDARD)
        right = sorted(reading.labels) == sorted(place.label for place in places)
        yield Outcome(seed, right, reading.needs_review)


def main(first: int = 1000, count: int = 50) -> None:
    networks = load_networks()
    print("| Kind | Right | Wrong, and asked about | Silently wrong |")
    for kind in KINDS:
        found = list(outcomes(networks, kind, range(first, first + count)))
        wrong = [each for each in found if not each.right]
        asked = sum(each.asked for each in wrong)
        parts = {"right": count - len(wrong), "asked": asked, "silent": len(wrong) - asked}
        show(kind, {name: [part, count] for name, part in parts.items()})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
