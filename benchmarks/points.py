"""Points and questions for each game: what a player gets, where `accuracy` counts exact cards.

Arguments name sets; numbers are seeds. `pictures` draws each wrong hand into `runs/wrong`.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from benchmarks import sets
from benchmarks.material import ROOT, show
from cardtally import InputError, score_hand
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.deck import DECKS
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.scoring.presets import PRESETS
from cardtally.scoring.rounds import HandScore
from cardtally.vision.native.annotate import annotate
from cardtally.vision.pipeline import read
from cardtally.vision.reading import Reading

SHARED_SEATS = ("cabo-seat", "skyjo-seat", "cambio-seat", "romme-seat")
OTHER_SETS = {"standard-hands": "romme", "buraco-photographed": "buraco", "buraco": "buraco"}


def rules_of(name: str) -> str:
    return OTHER_SETS.get(name) or name.rpartition("-")[0]


@dataclass(frozen=True)
class Counted:
    truth: Labelled
    reading: Reading
    points: int | None
    """None where a card lies face down."""
    scored: HandScore

    @property
    def right(self) -> bool:
        return self.scored.value == self.points

    @property
    def silent(self) -> bool:
        return not self.right and not self.scored.needs_review


def counted(networks: Networks, folder: Path, rules: str) -> Iterator[Counted]:
    """A scene whose labels are no hand of the game, as where a card is hidden, is left out."""
    for truth in load_set(folder):
        grouped = PRESETS[rules].hand.groups and truth.groups
        with suppress(InputError):
            typed = score_hand(
                {"groups": truth.groups} if grouped else {"cards": truth.cards}, rules
            )
            reading = read(networks, sets.opened(truth), DECKS[truth.deck])
            points = None if truth.face_down else typed.value
            yield Counted(truth, reading, points, score_hand(reading, rules))


def figures(hands: Sequence[Counted]) -> dict[str, list[int]]:
    """Each as [count, out of]."""
    right = [each for each in hands if each.right and each.points is not None]
    return {
        "points_right": [len(right), sum(each.points is not None for each in hands)],
        "right_flagged": [sum(each.scored.needs_review for each in right), len(right)],
        "silent": [sum(each.silent for each in hands), len(hands)],
    }


def _draw(name: str, hand: Counted) -> None:
    causes = "; ".join(each.code for each in hand.scored.warnings) or "SILENT"
    caption = f"{hand.scored.value} for {hand.points}: {causes}"
    picture = annotate(sets.opened(hand.truth).image(1400), hand.reading, caption=caption)
    (folder := ROOT / "runs/wrong").mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(folder / f"{name}-{hand.truth.photo.stem}.jpg")


def main(arguments: Sequence[str]) -> None:
    networks, seeds = load_networks(), [int(each) for each in arguments if each.isdigit()]
    names = [each for each in arguments if not each.isdigit() and each != "pictures"]
    print("| Set | Points right | Of those, asked about | Silently wrong |")
    composed: list[Counted] = []
    for name in names or (*SHARED_SEATS, *OTHER_SETS, *sets.COMPOSED_SEATS):
        folders = dict.fromkeys(sets.folder_of(name, seed) for seed in seeds or sets.FRESH_SEEDS)
        hands = [hand for folder in folders for hand in counted(networks, folder, rules_of(name))]
        show(name, figures(hands))
        for hand in hands if "pictures" in arguments else ():
            if not hand.right:
                _draw(name, hand)
        if name in sets.COMPOSED | sets.COMPOSED_SEATS:
            composed += hands
    show("All that were composed from the seeds", figures(composed))


if __name__ == "__main__":
    main(sys.argv[1:])
