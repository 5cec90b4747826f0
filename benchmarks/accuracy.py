"""Accuracy on real photos and composed scenes. Arguments name parts; numbers are seeds."""

import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np

from benchmarks import sets
from benchmarks.material import show
from benchmarks.sets import folder_of, opened, read_set, read_tables
from cardtally.datasets.evaluation import Comparison, summarise, summarise_tables
from cardtally.datasets.labelled import load_set
from cardtally.labels import BACK, UNREAD
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.vision.pipeline import read
from cardtally.vision.reading import SURE

_HEADING = "| Set | Exact hands | Cards right | Silent | Flagged | Groups |"
_ORDINARY = ("cabo-clutter", "skyjo-clutter", "uno-clutter", "buraco", "two-deck")
"""No card is face down, or lies under a thing."""


def backs_found(compared: Sequence[Comparison]) -> list[int]:
    counts = [(each.reading.labels.count(BACK), each.truth.face_down or 0) for each in compared]
    return [sum(map(min, counts)), sum(truth for _, truth in counts)]


def with_their_melds(compared: Sequence[Comparison]) -> list[int]:
    whole = (c.exact and c.groups_right == len(c.truth.groups or ()) for c in compared)
    return [sum(whole), len(compared)]


def _calibration(compared: Sequence[Comparison]) -> None:
    cards = []
    for each in compared:
        left = Counter(each.truth.cards)
        for card in sorted(each.reading.cards, key=lambda card: -card.confidence):
            if card.label not in (BACK, UNREAD):
                cards.append((card.confidence, left[card.label] > 0))
                left[card.label] -= 1
    for low, high in ((0, 0.6), (0.6, SURE), (SURE, 0.99), (0.99, 1.01)):
        band = np.array([card for card in cards if low <= card[0] < high]).reshape(-1, 2)
        print(f"confidence {low} to {min(high, 1)}: {band[:, 1].sum():.0f}/{len(band)} right")


def _shared(networks: Networks, _: Sequence[int]) -> None:
    print(_HEADING)
    for name in sets.SHARED:
        show(name, summarise(list(read_set(networks, folder_of(name)))))


def _turns(networks: Networks, _: Sequence[int]) -> None:
    folders = map(folder_of, sets.REAL)
    real = [
        c for folder in folders for turn in range(4) for c in read_set(networks, folder, None, turn)
    ]
    show("the real standard sets, in four turns", summarise(real))
    show("their face-down cards", {"": backs_found(real)})
    _calibration(real)


def _composed(networks: Networks, seeds: Sequence[int]) -> None:
    print(_HEADING)
    for name in sets.COMPOSED:
        compared = [c for seed in seeds for c in read_set(networks, folder_of(name, seed))]
        show(name, summarise(compared))
        if name == "buraco":
            show("with their melds", {"": with_their_melds(compared)})
        if name == "face-down":
            show("face-down cards", {"": backs_found(compared)})


def _ordinary(networks: Networks, seeds: Sequence[int]) -> None:
    """The rate of silent errors, which takes thousands of scenes. Each seed gives 500."""
    print(_HEADING)
    everything = []
    for name in _ORDINARY:
        compared = [c for seed in seeds for c in read_set(networks, folder_of(name, seed))]
        show(name, summarise(compared))
        everything += compared
    show("In all", summarise(everything))
    for each in everything:
        if each.silent:
            lost, extra = list(each.missed.elements()), list(each.extra.elements())
            print(f"silent: {each.truth.photo} lacks {lost} and has {extra}")


def _tables(networks: Networks, seeds: Sequence[int]) -> None:
    print("| Set | Exact tables | Exact hands | Silent | Flagged |")
    for name in (*sets.SHARED_TABLES, *sets.COMPOSED_TABLES):
        folders = dict.fromkeys(folder_of(name, seed) for seed in seeds)
        show(name, summarise_tables([t for each in folders for t in read_tables(networks, each)]))


def _unnamed(networks: Networks, _: Sequence[int]) -> None:
    """With no deck named. A photo of a table's corner may go either way, so those are left out."""
    print("| Set | Deck told | Hand or table told |")
    for name in dict.fromkeys((*sets.SHARED, *sets.SHARED_TABLES)):
        truths = load_set(folder_of(name))
        pairs = [(each, read(networks, opened(each), table=None)) for each in truths]
        decks = sum(truth.deck == reading.deck for truth, reading in pairs)
        tables = sum(bool(truth.hands) == bool(reading.hands) for truth, reading in pairs)
        show(name, {"decks": [decks, len(pairs)], "tables": [tables, len(pairs)]})


def main(arguments: Sequence[str]) -> None:
    parts = {"shared": _shared, "turns": _turns, "composed": _composed, "tables": _tables}
    parts |= {"unnamed": _unnamed, "ordinary": _ordinary}
    networks, seeds = load_networks(), [int(each) for each in arguments if each.isdigit()]
    for name in [each for each in arguments if not each.isdigit()] or parts:
        parts[name](networks, seeds or sets.FRESH_SEEDS)


if __name__ == "__main__":
    main(sys.argv[1:])
