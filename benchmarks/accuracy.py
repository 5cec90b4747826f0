"""Accuracy on real photos and composed scenes. Arguments name parts; a number is a seed."""

import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np

from benchmarks.material import DATA, EVAL, show
from benchmarks.sets import REAL, SHARED, SHARED_TABLES, folder_of, read_set, read_tables
from cardtally import read_photo
from cardtally.datasets.evaluation import Comparison, summarise, summarise_tables
from cardtally.labels import BACK, JOKER, UNREAD
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.vision.reading import SURE

HELD_OUT = ("arnabdotorg", "foltysm", "geaxgx", "magnusbrok", "mspkvp")
"""Sources whose failures are never looked at, and which no setting is tuned on."""
_HEADING = (
    "| Set | Exact hands | Cards right | Wrong, not flagged | Right, flagged | Groups right |"
)


def backs_found(compared: Sequence[Comparison]) -> list[int]:
    counts = [(each.reading.labels.count(BACK), each.truth.face_down or 0) for each in compared]
    return [sum(map(min, counts)), sum(truth for _, truth in counts)]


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


def _shared(networks: Networks, _: int) -> None:
    print(_HEADING)
    read = {name: list(read_set(networks, EVAL / name)) for name in SHARED}
    for name, compared in read.items():
        show(name, summarise(compared))
    real = [each for name in REAL for each in read[name]]
    show(
        "held-out sources", summarise([c for c in real if c.truth.photo.name.startswith(HELD_OUT)])
    )
    _calibration(real)
    show("face-down cards in standard-more", {"": backs_found(read["standard-more"])})
    melds = [read_photo(path, "standard") for path in DATA.parent.glob("faults/jokers/*.jpg")]
    show("jokers in melds", {"": [sum(JOKER in each.labels for each in melds), len(melds)]})


def _turns(networks: Networks, _: int) -> None:
    print(_HEADING)
    real: list[Comparison] = []
    for name in REAL:
        turned = [c for turn in range(4) for c in read_set(networks, EVAL / name, quarters=turn)]
        show(f"{name}, four turns", summarise(turned))
        real += turned
    show("face-down cards, four turns", {"": backs_found(real)})


def _composed(networks: Networks, seed: int) -> None:
    print(_HEADING)
    for name in ("buraco", "two-deck"):
        show(name, summarise(list(read_set(networks, folder_of(name, seed)))))
    pairs = list(read_set(networks, folder_of("face-down-pairs", seed)))
    show("face-down cards in overlapping pairs", {"": backs_found(pairs)})


def _tables(networks: Networks, seed: int) -> None:
    print("| Set | Exact tables | Exact hands | Wrong, not flagged | Right hands, flagged |")
    for name in (*SHARED_TABLES, "skyjo-whole-tables", "cabo-whole-tables"):
        show(name, summarise_tables(list(read_tables(networks, folder_of(name, seed)))))


def main(arguments: Sequence[str]) -> None:
    parts = {"shared": _shared, "turns": _turns, "composed": _composed, "tables": _tables}
    networks, seed = load_networks(), next((int(each) for each in arguments if each.isdigit()), 1)
    for name in [each for each in arguments if not each.isdigit()] or parts:
        parts[name](networks, seed)


if __name__ == "__main__":
    main(sys.argv[1:])
