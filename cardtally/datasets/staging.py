"""Good photos of chosen cards, made from drawn decks alone: for the sample round and for tests."""

import json
from collections.abc import Sequence
from pathlib import Path

from cardtally.arrays import Pixels
from cardtally.datasets import patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_standard import draw_standard_deck
from cardtally.datasets.faces import Printing
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.layouts import Placement
from cardtally.datasets.scenery import Scenery
from cardtally.datasets.scenes import Shot, compose
from cardtally.files.saving import write_atomically
from cardtally.vision.native.photos import to_jpeg

SAMPLE_HANDS = {
    "Ana": ["AS", "10H", "KD", "4C"],
    "Ben": ["7C", "7D", "QS", "2H"],
    "Cy": ["9S", "6D", "3C", "5H"],
}
GOOD_SHOT = Shot((1200, 900), tilt=15, harshness=0, turn=0, bare=True)


def plain_deck(seed: int = 4) -> Printing:
    return draw_standard_deck(seed, [BUILT_IN], plain=True)


def in_a_row(labels: Sequence[str], gap: float = 0.15) -> list[Placement]:
    return [
        Placement(label, place * (1 + gap), 0.03 * (place % 2), 0.03 * (place % 3 - 1), place)
        for place, label in enumerate(labels)
    ]


def in_columns(groups: Sequence[Sequence[str]], step: float, gap: float = 0.3) -> list[Placement]:
    """A step of 1.6 card widths makes a Skyjo grid, and one of 0.45 makes melds."""
    return [
        Placement(label, group * (1 + gap), row * step, 0.01 * (row % 3 - 1), group)
        for group, labels in enumerate(groups)
        for row, label in enumerate(labels)
    ]


def stage(
    deck: Printing,
    places: Sequence[Placement],
    shot: Shot = GOOD_SHOT,
    seed: int = 0,
    table: tuple[int, int, int] = (60, 105, 85),
) -> Pixels:
    chance = Chance(seed)
    red, green, blue = table
    cloth = patterns.gradient(
        400, 400, (table, (red * 9 // 10, green * 9 // 10, blue * 9 // 10)), chance
    )
    return compose(deck, places, shot, Scenery([cloth]), chance).image


def write_sample(folder: Path) -> None:
    for seed, (player, cards) in enumerate(SAMPLE_HANDS.items()):
        write_atomically(
            folder / f"{player}.jpg",
            [to_jpeg(stage(plain_deck(), in_a_row(cards), seed=seed), quality=80)],
        )
    hands = {player: {"photo": f"{player}.jpg"} for player in SAMPLE_HANDS}
    game = {
        "version": 1,
        "rules": "cambio",
        "players": list(hands),
        "rounds": [{"caller": "Ana", "hands": hands}],
    }
    write_atomically(folder / "game.json", [json.dumps(game, indent=1).encode(), b"\n"])


if __name__ == "__main__":
    write_sample(Path(__file__).parents[1] / "sample")
