"""Decks taught wholly, partly and wrongly, beside the same hands read untaught."""

import io
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.material import DATA, EVAL, show
from benchmarks.sets import FONTS, read_set
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_numbers import draw_number_deck, number_style
from cardtally.datasets.evaluation import Comparison, summarise
from cardtally.datasets.faces import Deck
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.datasets.layouts import row
from cardtally.datasets.library import Library
from cardtally.datasets.scenes import View, compose
from cardtally.datasets.staging import in_a_row, stage
from cardtally.decks.archive import MOST_EXAMPLES, Example, TaughtDeck
from cardtally.decks.store import memory_of
from cardtally.decks.teaching import Teacher
from cardtally.labels import DECKS
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.vision.native.photos import PhotoFile, PillowCodec, to_jpeg
from cardtally.vision.pipeline import read
from cardtally.vision.taught.memory import Memory

STYLES: dict[str, dict[str, object]] = {
    "any": {},
    "borderless, one numeral": {"art": "full", "border": 0, "badge": "none", "big_numeral": False},
    "pairs share their art": {"art": "full", "shared_art": True, "big_numeral": False},
}
_UNO_ACTIONS = {
    "011": {(0.11, 0.45): ""},
    "013": {(0.3, 0.39): "10", (0.65, 0.09): "10", (0.79, 0.2): "10", (0.82, 0.7): "11"},
}
"""Model-labelled, by their middles: a skip is taught as 10, a reverse as 11, and no +2."""
Lesson = Callable[[list[Example], Chance], list[Example]]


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


def examples_in(networks: Networks, folder: Path) -> list[Example]:
    return Teacher(networks, PillowCodec()).examples_in(folder, "cabo", PhotoFile.at)


def memory_from(examples: Sequence[Example]) -> Memory | None:
    taught = TaughtDeck("benchmark", "cabo", tuple(examples))
    return memory_of(taught, PillowCodec()) if examples else None


def _drawn_deck(style: str, seed: int, library: Library) -> Deck:
    look = replace(number_style(seed, library.fonts), **STYLES[style])  # type: ignore[arg-type]
    look = replace(look, indexed=(1 + seed % 3,)) if style.startswith("borderless") else look
    return draw_number_deck(look, DECKS["cabo"], library.backgrounds)


def _taught(networks: Networks, deck: Deck, on_a_table: bool) -> list[Example]:
    with tempfile.TemporaryDirectory() as folder:
        for label in deck.labels:
            laid = stage(deck, in_a_row([label]), table=(190, 160, 120)) if on_a_table else None
            picture = deck.face(label) if laid is None else laid
            (Path(folder) / f"{label}.jpg").write_bytes(to_jpeg(picture))
        return examples_in(networks, Path(folder))


def drawn_decks(
    networks: Networks, seeds: range, hands: int
) -> Iterator[tuple[list[Example], list[tuple[Labelled, bytes]]]]:
    """Even seeds are taught from cropped faces, odd ones from photos of a card on a table."""
    library, view = Library([DATA], fonts=FONTS), View((1600, 1200), tilt=35, harshness=0.4)
    for style in STYLES:
        for seed in seeds:
            deck, chance, photos = _drawn_deck(style, seed, library), Chance(seed), []
            for number in range(hands):
                scene = compose(deck, row(deck, chance)[:6], view, library.backgrounds, chance)
                cards = tuple(card.label for card in scene.cards)
                truth = Labelled(Path(f"{style} {seed} {number}"), "cabo", cards, 0, None)
                photos.append((truth, to_jpeg(scene.image)))
            yield _taught(networks, deck, bool(seed % 2)), photos


def read_hands(
    networks: Networks, photos: Sequence[tuple[Labelled, bytes]], memory: Memory | None
) -> list[Comparison]:
    return [
        Comparison(truth, "cabo", read(networks, PhotoFile(io.BytesIO(jpeg)), "cabo", memory))
        for truth, jpeg in photos
    ]


def by_lesson(networks: Networks, seeds: range, hands: int) -> dict[str, list[Comparison]]:
    compared: dict[str, list[Comparison]] = {name: [] for name in LESSONS}
    for number, (examples, photos) in enumerate(drawn_decks(networks, seeds, hands)):
        for name, lesson in LESSONS.items():
            memory = memory_from(lesson(examples, Chance(number)))
            compared[name] += read_hands(networks, photos, memory)
    return compared


def uno_examples(networks: Networks) -> list[Example]:
    """As a user teaches two real photos: the numerals as they were read, and the others mended."""
    teacher, examples = Teacher(networks, PillowCodec()), []
    for number, actions in _UNO_ACTIONS.items():
        with PhotoFile.at(EVAL / f"foreign-deck/andreaspagnolo17-{number}.jpg") as photo:
            cards, faces = read(networks, photo, "cabo").cards, teacher.faces_in(photo, "cabo")
        for card, face in zip(cards, faces, strict=True):
            middle = np.mean(card.corners, axis=0)
            near = (label for at, label in actions.items() if np.abs(middle - at).max() < 0.04)
            if label := next(near, face.label):
                examples.append(Example(str(len(examples)), label, face.jpeg, whole=face.whole))
    return examples


def uno_cards_right(networks: Networks, memory: Memory | None) -> tuple[int, int]:
    """The number cards of three real photos."""
    names = [f"andreaspagnolo17-{number}.jpg" for number in ("002", "007", "010")]
    truths = [each for each in load_set(EVAL / "foreign-deck") if each.photo.name in names]
    compared = read_hands(networks, [(each, each.photo.read_bytes()) for each in truths], memory)
    cards = sum(len(truth.cards) for truth in truths)
    return cards - sum(each.missed.total() for each in compared), cards


def _cost(networks: Networks) -> None:
    """A full deck: every card taught once, and corrected from other photos until no more fit."""
    examples, photos = next(drawn_decks(networks, range(600, 601), 130))
    teacher, tried, photos = Teacher(networks, PillowCodec()), photos[:10], photos[10:] * 2
    for compared, (_, jpeg) in zip(read_hands(networks, photos, None), photos, strict=True):
        for place, card in enumerate(compared.reading.cards if compared.exact else ()):
            face = teacher.face_at(PillowCodec().decode(jpeg), compared.reading, place, card.label)
            examples.append(Example(str(len(examples)), card.label, face.jpeg, True, face.whole))
    memory, seconds = memory_from(examples[:MOST_EXAMPLES]), []
    for each in (None, memory) * 3:
        start = time.process_time()
        read_hands(networks, tried, each)
        seconds.append((time.process_time() - start) / len(tried))
    untaught, taught = np.reshape(seconds, (-1, 2))[1:].min(axis=0) * 1000
    print(f"{len(memory or ())} examples: {taught:.0f} ms a hand, against {untaught:.0f} untaught")
    print(f"the first ten hands, which decode the examples: {seconds[1] * 1000:.0f} ms each")


def main(first_seed: int) -> None:
    networks = load_networks()
    print("| Deck | Exact hands | Cards right | Wrong, not flagged | Right, flagged |")
    for name, compared in by_lesson(networks, range(first_seed, first_seed + 8), 6).items():
        show(f"drawn, {name}", summarise(compared))
    unseen = examples_in(networks, EVAL / "unseen-deck/teach")
    for name, lesson in LESSONS.items():
        memory = memory_from(lesson(unseen, Chance(0)))
        compared = list(read_set(networks, EVAL / "unseen-deck", memory))
        show(f"unseen-deck, {name}", summarise(compared))
    for name, memory in (("untaught", None), ("taught", memory_from(uno_examples(networks)))):
        print("UNO, {}: {}/{} cards".format(name, *uno_cards_right(networks, memory)))
    _cost(networks)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 700)
