"""Accuracy on the shared sets, on composed scenes of unseen drawn decks, and with taught decks."""

import io
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.material import DATA, EVAL
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_numbers import draw_number_deck, number_style
from cardtally.datasets.evaluation import Outcome, summarise
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.datasets.layouts import row
from cardtally.datasets.library import Library
from cardtally.datasets.scenes import View, compose
from cardtally.datasets.sets import Recipe, write_set
from cardtally.datasets.staging import in_a_row, stage
from cardtally.labels import DECKS
from cardtally.taught.archive import TaughtDeck
from cardtally.taught.lessons import examples_in
from cardtally.vision.memory import Memory
from cardtally.vision.photos import Photo, to_jpeg
from cardtally.vision.reading import SURE
from cardtally.vision.scanner import Scanner

SETS = (
    "standard-hands",
    "standard-singles",
    "standard-overlaps",
    "skyjo-composed",
    "cabo-composed",
    "cabo-rulebook",
    "skyjo-screens",
    "foreign-deck",
)
HELD_OUT = ("arnabdotorg", "foltysm", "geaxgx", "magnusbrok", "mspkvp")
"""Sources whose failures are never looked at, and which no setting is tuned on."""
TAUGHT_STYLES = {
    "any": {},
    "borderless, one numeral": {"art": "full", "border": 0, "badge": "none", "big_numeral": False},
    "pairs share their art": {"art": "full", "shared_art": True, "big_numeral": False},
}


def read_set(scanner: Scanner, folder: Path, memory: Memory | None = None) -> list[Outcome]:
    outcomes = []
    for truth in load_set(folder):
        for deck in [truth.deck] if truth.deck in DECKS else DECKS:
            with Photo.at(truth.photo) as photo:
                outcomes.append(Outcome(truth, deck, scanner.read(photo, deck, memory)))
    return outcomes


def composed(scanner: Scanner, layouts: tuple[str, ...], size: int, count: int) -> list[Outcome]:
    """Drawn standard decks that training never saw, dealt with repeats as from two decks."""
    with tempfile.TemporaryDirectory() as folder:
        write_set(Recipe("standard", layouts, size, harshness=0.3), Path(folder), count, seed=1)
        return read_set(scanner, Path(folder))


def teach(scanner: Scanner, folder: Path) -> Memory:
    return TaughtDeck("benchmark", "cabo", tuple(examples_in(folder, "cabo", scanner))).memory


def drawn_hands(
    scanner: Scanner, kind: str, decks: int, hands: int, library: Library
) -> Iterator[tuple[Memory, Labelled, bytes]]:
    """Even decks are taught from cropped faces, odd ones from photos of a card on a table."""
    for seed in range(500, 500 + decks):
        style = replace(number_style(seed, library.fonts), **TAUGHT_STYLES[kind])
        style = replace(style, indexed=(1 + seed % 3,)) if kind.startswith("borderless") else style
        deck, chance = draw_number_deck(style, DECKS["cabo"], library.backgrounds), Chance(seed)
        with tempfile.TemporaryDirectory() as folder:
            for label in deck.labels:
                picture = (
                    stage(deck, in_a_row([label]), table=(190, 160, 120))
                    if seed % 2
                    else deck.face(label)
                )
                (Path(folder) / f"{label}.jpg").write_bytes(to_jpeg(picture))
            memory = teach(scanner, Path(folder))
        for _ in range(hands):
            scene = compose(
                deck,
                row(deck, chance)[:6],
                View((1600, 1200), tilt=35, harshness=0.4),
                library.backgrounds,
                chance,
            )
            truth = Labelled(
                Path(f"{seed}.jpg"), "cabo", tuple(card.label for card in scene.cards), 0, None
            )
            yield memory, truth, to_jpeg(scene.image)


def taught_drawn(
    scanner: Scanner, kind: str, decks: int, hands: int, library: Library
) -> list[Outcome]:
    return [
        Outcome(truth, "cabo", scanner.read(Photo(io.BytesIO(jpeg)), "cabo", memory))
        for memory, truth, jpeg in drawn_hands(scanner, kind, decks, hands, library)
    ]


def _show(name: str, outcomes: Sequence[Outcome]) -> None:
    cells = (f"{count}/{whole}" if whole else "" for count, whole in summarise(outcomes).values())
    print("|", name, "|", " | ".join(cells), "|", flush=True)


def _calibration(outcomes: Sequence[Outcome]) -> None:
    cards = []
    for outcome in outcomes:
        left = Counter(outcome.truth.cards)
        for card in sorted(outcome.reading.cards, key=lambda card: -card.confidence):
            if card.label not in ("BACK", "?"):
                cards.append((card.confidence, left[card.label] > 0))
                left[card.label] -= 1
    for low, high in ((0, 0.6), (0.6, SURE), (SURE, 0.99), (0.99, 1.01)):
        band = np.array([card for card in cards if low <= card[0] < high]).reshape(-1, 2)
        print(f"confidence {low} to {min(high, 1)}: {band[:, 1].sum():.0f}/{len(band)} right")


def main(parts: Sequence[str]) -> None:
    scanner = Scanner()
    print(
        "| Set | Exact hands | Cards right | Wrong, not flagged | Right, flagged | Groups right |"
    )
    if "shared" in parts:
        read = {name: read_set(scanner, EVAL / name) for name in SETS}
        for name, outcomes in read.items():
            _show(name, outcomes)
        standard = [outcome for name in SETS[:3] for outcome in read[name]]
        _show("held-out sources", [o for o in standard if o.truth.photo.name.startswith(HELD_OUT)])
        _calibration(standard)
    if "composed" in parts:
        _show("Buraco tables", composed(scanner, ("table",), 4000, 40))
        _show("two-deck hands", composed(scanner, ("crossed", "row", "fan"), 1600, 200))
    if "taught" in parts:
        start = time.perf_counter()
        memory = teach(scanner, EVAL / "unseen-deck/teach")
        print(f"taught in {time.perf_counter() - start:.1f} s")
        _show("unseen-deck, untaught", read_set(scanner, EVAL / "unseen-deck"))
        _show("unseen-deck, taught", read_set(scanner, EVAL / "unseen-deck", memory))
        library = Library([DATA])
        for kind in TAUGHT_STYLES:
            _show(f"drawn: {kind}", taught_drawn(scanner, kind, 10, 8, library))


if __name__ == "__main__":
    main(sys.argv[1:] or ("shared", "composed", "taught"))
