"""Decks taught wholly, partly and wrongly, beside the same hands read untaught."""

import io
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from benchmarks.material import DATA, EVAL, hands, show
from benchmarks.sets import FONTS
from benchmarks.shapes import shape_deck
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_numbers import draw_number_deck, number_style
from cardtally.datasets.evaluation import Comparison, summarise
from cardtally.datasets.faces import Printing, load_printing
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.datasets.layouts import row
from cardtally.datasets.library import HELD_OUT_ART, Library
from cardtally.datasets.scenes import Shot, compose
from cardtally.datasets.staging import in_a_row, stage
from cardtally.deck import CABO, Deck
from cardtally.decks.archive import MOST_EXAMPLES, Example, TaughtDeck
from cardtally.decks.store import gallery_of
from cardtally.decks.teaching import Teacher
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.models.spec import Kind
from cardtally.vision.native.photos import PhotoFile, PillowCodec, to_jpeg
from cardtally.vision.pipeline import read
from cardtally.vision.taught.doubts import doubts
from cardtally.vision.taught.fit import Fit, Fitted
from cardtally.vision.taught.gallery import Gallery

_PAINTED = {"art": "full", "big_numeral": False, "shared_art": 1}
STYLES: dict[str, tuple[dict[str, object], Sequence[str]]] = {
    "any": ({}, CABO.labels),
    "one numeral": (_PAINTED | {"border": 0, "badge": "none", "indexed": (1,)}, CABO.labels[:11]),
    "pairs share their art": (_PAINTED | {"shared_art": 2}, CABO.labels),
    "pictures": (_PAINTED | {"mark": "none"}, [f"P{number}" for number in range(48)]),
    "104 numbers": ({"shared_art": 200, "big_numeral": True}, [*map(str, range(1, 105))]),
}
"""A look, and its labels. A deck with Cabo's labels is taught as Cabo, any other as its own."""
Lesson = Callable[[list[Example], Chance], list[Example]]
Photos = list[tuple[Labelled, bytes]]


def _one_wrong(examples: list[Example], chance: Chance) -> list[Example]:
    slip, other = chance.sample(examples, 2)
    return [replace(each, label=other.label) if each is slip else each for each in examples]


LESSONS: dict[str, Lesson] = {
    "untaught": lambda examples, chance: [],
    "wholly": lambda examples, chance: examples,
    "by half": lambda examples, chance: chance.sample(examples, len(examples) // 2),
    "two values missing": lambda examples, chance: chance.sample(examples, len(examples) - 2),
    "one wrong label": _one_wrong,
}
CALLED_WHOLE = ("wholly", "one wrong label")
"""The lessons after which an owner would say that the deck has every card."""


@dataclass(frozen=True)
class Trial:
    name: str
    base: str | None
    examples: list[Example]
    photos: Photos
    fitted: dict[str, Fitted] = field(default_factory=dict)
    """Kept from lesson to lesson, to save time."""

    def gallery(self, networks: Networks, taught: TaughtDeck) -> Gallery:
        fit = Fit(networks.embedder, dict(self.fitted))
        (gallery := gallery_of(taught, PillowCodec(), networks.embedder, fit)).prepare()
        self.fitted.update(fit.examples)
        return gallery

    def called_wrong(self, networks: Networks) -> list[str]:
        """The labels that are doubted, although all are right."""
        taught = TaughtDeck("benchmark", self.base, tuple(self.examples))
        found = doubts(self.gallery(networks, taught), networks.reader, taught.as_deck)
        return [f"{each.label}: {found[each.id]}" for each in self.examples if each.id in found]

    def read(
        self, networks: Networks, examples: Sequence[Example], whole: bool = False
    ) -> list[Comparison]:
        taught = TaughtDeck("benchmark", self.base, tuple(examples), called_whole=whole)
        deck = taught.as_deck if examples else CABO
        gallery = self.gallery(networks, taught) if examples else None
        return [
            Comparison(
                truth, truth.deck, read(networks, PhotoFile(io.BytesIO(jpeg)), deck, gallery)
            )
            for truth, jpeg in self.photos
        ]


def examples_in(networks: Networks, folder: Path, deck: Deck = CABO) -> list[Example]:
    return Teacher(networks, PillowCodec()).examples_in(folder, deck, PhotoFile.at)


def gallery_from(networks: Networks, examples: Sequence[Example]) -> Gallery | None:
    taught = TaughtDeck("benchmark", "cabo", tuple(examples))
    return gallery_of(taught, PillowCodec(), networks.embedder) if examples else None


def from_folder(networks: Networks, teach: Path, base: str | None, photos: Path | None) -> Trial:
    examples = examples_in(networks, teach, CABO if base else Deck("own"))
    truths = load_set(photos) if photos else []
    return Trial(teach.name, base, examples, [(each, each.photo.read_bytes()) for each in truths])


def _trial(
    networks: Networks, name: str, deck: Printing, seed: int, count: int, library: Library
) -> Trial:
    """Even seeds are taught from cropped faces, odd ones from photos of a card on a table."""
    base = "cabo" if set(deck.labels) <= set(CABO.labels) else None
    with tempfile.TemporaryDirectory() as folder:
        for label in deck.labels:
            laid = stage(deck, in_a_row([label]), table=(190, 160, 120)) if seed % 2 else None
            (Path(folder) / f"{label}.jpg").write_bytes(
                to_jpeg(deck.face(label) if laid is None else laid)
            )
        examples = examples_in(networks, Path(folder), CABO if base else Deck("own"))
    shot, chance, photos = Shot((1600, 1200), tilt=35, harshness=0.4), Chance(f"{name} {seed}"), []
    for number in range(count):
        scene = compose(deck, row(deck, chance)[:6], shot, library.scenery, chance)
        cards = tuple(card.label for card in scene.cards)
        truth = Labelled(Path(f"{name} {seed} {number}"), "cabo", cards, 0, None)
        photos.append((truth, to_jpeg(scene.image)))
    return Trial(name, base, examples, photos)


def trials(
    networks: Networks, seeds: range, count: int, styles: Sequence[str] = ()
) -> Iterator[Trial]:
    """Drawn decks and real art that no network was trained on."""
    library = Library([DATA], fonts=FONTS)
    for name in styles or (*STYLES, "shapes", *HELD_OUT_ART):
        for seed in seeds:
            if name in STYLES:
                look = replace(number_style(seed, library.fonts), **STYLES[name][0])  # type: ignore[arg-type]
                deck = draw_number_deck(look, tuple(STYLES[name][1]), library.scenery)
            elif name == "shapes":
                deck = shape_deck(seed)
            else:
                deck = load_printing(DATA / "other-decks" / name, Kind.OTHER)
            yield _trial(networks, name, deck, seed, count, library)


def by_lesson(networks: Networks, tried: Sequence[Trial], lesson: str) -> list[Comparison]:
    return [
        compared
        for number, trial in enumerate(tried)
        for compared in trial.read(
            networks, LESSONS[lesson](trial.examples, Chance(number)), lesson in CALLED_WHOLE
        )
    ]


def _cost(networks: Networks) -> None:
    """The same 12 MP Cabo hands, with and without a full deck of examples."""
    faces, photos = examples_in(networks, DATA / "faces/cabo/bezier"), hands("cabo-composed", 10)
    faces += examples_in(networks, DATA / "faces/cabo/original")
    many = [
        replace(faces[n % len(faces)], id=str(n), corrected=n >= len(faces))
        for n in range(MOST_EXAMPLES)
    ]
    gallery, seconds = gallery_from(networks, many), []
    for each in (None, gallery) * 4:
        start = time.process_time()
        for photo in photos:
            read(networks, PhotoFile(io.BytesIO(photo)), CABO, each)
        seconds.append(time.process_time() - start)
    plain, taught = np.reshape(seconds, (-1, 2))[1:].min(axis=0) * 1000 / len(photos)
    print(f"{MOST_EXAMPLES} examples: {taught:.0f} ms a hand, against {plain:.0f} with none")
    print(f"fitting them, once: {seconds[1] - taught * len(photos) / 1000:.1f} s")


def main(first_seed: int) -> None:
    networks = load_networks()
    print("| Taught | Exact hands | Cards right | Silent | Flagged |")
    tried = list(trials(networks, range(first_seed, first_seed + 2), 10))
    for lesson in LESSONS:
        show(lesson, summarise(compared := by_lesson(networks, tried, lesson)))
        for name in dict.fromkeys(trial.name for trial in tried if lesson == "wholly"):
            own = [each for each in compared if each.truth.photo.name.startswith(name)]
            show(f"wholly: {name}", summarise(own))
    for name, base in (("unseen-deck", "cabo"), ("set-deck", None)):
        tried.append(from_folder(networks, EVAL / name / "teach", base, EVAL / name))
        for lesson in ("wholly", "two values missing"):
            show(f"{name}, {lesson}", summarise(by_lesson(networks, tried[-1:], lesson)))
    wrong = [each for trial in tried for each in trial.called_wrong(networks)]
    print(f"called wrong: {len(wrong)} of {sum(len(trial.examples) for trial in tried)}", *wrong)
    _cost(networks)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8000)
