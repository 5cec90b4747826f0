import json
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import with_margin
from cardtally.datasets.glyphs import BUILT_IN, typeset_pip
from cardtally.datasets.layouts import LAYOUTS
from cardtally.datasets.library import HELD_OUT_STYLES, TRAINING_STYLES
from cardtally.datasets.scenery import Scenery
from cardtally.datasets.scenes import Shot, compose
from cardtally.scoring.presets import PRESETS
from cardtally.vision.native.photos import to_jpeg
from tests.support import deck_of, save


@pytest.mark.parametrize("deck", ["standard", "skyjo", "cabo", "uno"])
def test_a_seed_gives_the_same_set_with_no_outside_art(cli, tmp_path, deck):
    def generate(name, seed):
        assert (
            cli(
                "dataset",
                "generate",
                tmp_path / name,
                "--deck",
                deck,
                "--count",
                2,
                "--size",
                400,
                "--seed",
                seed,
            ).status
            == 0
        )
        return [path.read_bytes() for path in sorted((tmp_path / name).iterdir())]

    assert generate("a", 1) == generate("b", 1) != generate("c", 2)
    assert (
        "not an empty folder" in cli("dataset", "generate", tmp_path / "a", "--deck", deck).refusal
    )


def test_yolo_boxes_from_a_folder_of_faces(cli, tmp_path):
    save(tmp_path / "faces/qh.jpg", to_jpeg(deck_of("standard").face("QH")))
    cli(
        "dataset",
        "generate",
        tmp_path / "set",
        "--deck",
        "standard",
        "--faces",
        tmp_path / "faces",
        "--layout",
        "single",
        "--count",
        2,
        "--harshness",
        0,
        "--yolo",
    )
    names = json.loads((tmp_path / "set/data.yaml").read_text().split("names: ")[1])
    number, x, y, *size = map(float, (tmp_path / "set/labels/val/000001.txt").read_text().split())
    image = Image.open(tmp_path / "set/images/val/000001.jpg")
    assert (names[int(number)], image.size) == ("QH", (1600, 1200))
    assert all(
        0 <= middle - side / 2 < middle + side / 2 <= 1
        for middle, side in zip((x, y), size, strict=True)
    )
    assert cli("evaluate", tmp_path / "set", "--json").json["exact_hands"] == [2, 2]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_card_is_mirrored_and_the_top_one_shows(layout):
    chance, deck = Chance(layout), deck_of("standard")
    scene = compose(deck, LAYOUTS[layout](deck, chance), Shot((480, 360)), Scenery(), chance)
    assert all(np.linalg.det(card.quad[[1, 3]] - card.quad[0]) > 0 for card in scene.cards)
    assert scene.face_shown(len(scene.cards) - 1) == 1


def test_buraco_tables_hold_legal_melds_from_two_decks():
    for seed in range(20):
        places = LAYOUTS["table"](deck_of("standard"), Chance(seed))
        assert 25 <= len(places) <= 70
        assert max(Counter(p.label for p in places if p.label != "JOKER").values()) <= 2
        assert all(
            PRESETS["buraco"].meld([p.label for p in places if p.group == group])
            for group in {p.group for p in places}
        )


def test_a_font_without_suit_symbols_lends_none():
    assert [typeset_pip(suit, BUILT_IN) for suit in "CDHS"] == [None] * 4


def test_written_sets_share_no_drawn_deck_with_training():
    assert HELD_OUT_STYLES.stop <= TRAINING_STYLES.start


def test_any_margin_gives_a_whole_face():
    assert {
        with_margin(deck_of("standard"), Chance(seed)).face("2H").shape for seed in range(400)
    } == {(320, 224, 3)}
