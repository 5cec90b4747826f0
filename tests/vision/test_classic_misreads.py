"""Composed scenes of the faults that card readers are known for."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_standard import draw_standard_deck
from cardtally.datasets.faces import with_margin
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.layouts import Placement
from cardtally.datasets.staging import GOOD_SHOT, in_a_row, in_columns, stage
from cardtally.vision.imaging import cut
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.reading import SURE
from tests import support
from tests.support import deck_of, photo

GRID = [["-2", "2", "12"], ["-1", "1", "11"], ["6", "9", "0"], ["10", "7", "4"]]


@pytest.fixture
def read(networks):
    return partial(support.read, networks)


def groups(reading):
    return sorted(sorted(reading.labels[place] for place in group) for group in reading.groups)


def codes(reading):
    return {warning.code for warning in reading.warnings}


def with_indices(count):
    decks = (draw_standard_deck(seed, [BUILT_IN], plain=True) for seed in range(20))
    return next(deck for deck in decks if len(deck.indexed) == count)


@pytest.mark.parametrize("turn", range(0, 360, 30))
@pytest.mark.parametrize(
    ("deck", "cards"),
    [("standard", ["6H", "9H", "9S"]), ("skyjo", ["6", "6", "9"]), ("cabo", ["6", "9", "9"])],
)
def test_six_and_nine_at_every_rotation(read, request, deck, cards, turn):
    if deck != "standard":
        request.getfixturevalue("shared")
    assert (
        sorted(
            read(
                stage(deck_of(deck), in_a_row(cards), replace(GOOD_SHOT, turn=turn), seed=turn),
                deck,
            ).labels
        )
        == cards
    )


@pytest.mark.parametrize("turn", [0, 90, 160, 305])
def test_minus_signs_twelves_and_columns_however_the_photo_is_turned(shared, read, turn):
    reading = read(
        stage(deck_of("skyjo"), in_columns(GRID, 1.65), replace(GOOD_SHOT, turn=turn)), "skyjo"
    )
    assert (groups(reading), reading.needs_review) == (sorted(map(sorted, GRID)), False)


def test_a_whole_grid_in_a_dim_320_by_240_frame(shared, read):
    image = stage(
        deck_of("skyjo"), in_columns(GRID, 1.65, 0.15), replace(GOOD_SHOT, size=(320, 240))
    )
    dim = image * (0.3, 0.26, 0.2) + np.random.default_rng(0).normal(0, 2, image.shape)
    assert groups(read(dim.clip(0, 255).astype(np.uint8), "skyjo")) == sorted(map(sorted, GRID))


@pytest.mark.parametrize("columns", [3, 4])
def test_a_pile_beside_the_grid_is_left_out(shared, read, columns):
    pile = [Placement("8", 6.2, 1.5, 0.3), Placement("5", 6.25, 1.55, 0.2)]
    reading = read(stage(deck_of("skyjo"), in_columns(GRID[:columns], 1.65) + pile), "skyjo")
    assert groups(reading) == sorted(map(sorted, GRID[:columns]))
    assert "5" in [card.label for card in reading.ignored]


def test_a_gap_in_the_grid_is_flagged(shared, read):
    assert "broken_grid" in codes(
        read(stage(deck_of("skyjo"), in_columns(GRID, 1.65)[1:]), "skyjo")
    )


def test_dark_red_is_not_black(read):
    def darkened(label):
        face = deck_of("standard").face(label).copy()
        face[..., 0] = np.minimum(face[..., 0], 85 + face[..., 1].astype(int) * 2 // 3)
        return face

    deck = replace(deck_of("standard"), paint=darkened, _painted={})
    assert read(stage(deck, in_a_row(["KH", "KS", "8D", "8C"]))).labels == ("KH", "KS", "8D", "8C")


def test_white_cards_on_a_white_table(read):
    assert read(
        stage(deck_of("standard"), in_a_row(["AS", "4D", "JC"]), table=(248, 246, 240))
    ).labels == ("AS", "4D", "JC")


def test_touching_cards(read):
    places = [Placement(label, place, 0) for place, label in enumerate(["5H", "5H", "5D", "QC"])]
    assert read(stage(deck_of("standard"), places)).labels == ("5H", "5H", "5D", "QC")


def test_a_card_that_fills_the_frame(read):
    image = stage(deck_of("standard"), in_a_row(["10C"]))
    quad = np.array(read(image).cards[0].corners) * (1, 0.75)
    window = (quad - quad.mean(axis=0)) * 1.06 + quad.mean(axis=0)
    assert read(cut(ArrayPicture(image), [window], (900, 1280))[0]).labels == ("10C",)


@pytest.mark.parametrize("indices", [2, 4])
@pytest.mark.parametrize(
    "others",
    [
        [],
        [Placement("9H", 0.35, 0.05)],
        [Placement("9H", 0.03, 0.5)],
        [Placement("9H", 0, 0, 1.57)],
    ],
    ids=["one", "beside", "below", "across"],
)
def test_physical_cards_are_counted(read, indices, others):
    assert read(stage(with_indices(indices), [Placement("9H", 0, 0), *others])).labels == (
        "9H",
    ) * (1 + len(others))


@pytest.mark.parametrize("indices", [2, 4])
def test_a_card_across_a_canasta_is_one_card_of_it(read, indices):
    melds = [["3H", "4H", "5H", "6H", "7H", "8H", "9H"], ["9H", "10H", "JH"]]
    places = in_columns(melds, 0.48, gap=0.7)
    places[6] = replace(places[6], angle=1.57)
    assert groups(read(stage(with_indices(indices), places))) == sorted(map(sorted, melds))


def test_corners_run_clockwise_from_the_cards_own_top_left(shared, read):
    for turn, first in ((0, np.argmin), (180, np.argmax)):
        image = stage(deck_of("cabo"), in_a_row(["3"]), replace(GOOD_SHOT, turn=turn))
        assert first(np.sum(read(image, "cabo").cards[0].corners, axis=1)) == 0


def test_no_cards_and_face_down_cards_need_review(read):
    assert "no_cards" in codes(read(np.full((600, 800, 3), 120, np.uint8)))
    reading = read(photo("AS BACK 3D"))
    assert (reading.labels, reading.needs_review) == (("AS", "BACK", "3D"), True)


@pytest.mark.parametrize(
    ("shown", "asked"),
    [
        ("standard", "cabo"),
        ("standard", "skyjo"),
        ("cabo", "skyjo"),
        ("skyjo", "cabo"),
        ("skyjo", "standard"),
        ("drawn", "cabo"),
    ],
)
def test_the_wrong_deck_is_flagged(shared, read, shown, asked):
    assert codes(read(photo("2S 5H 7C" if shown == "standard" else "2 5 7", shown), asked)) & {
        "wrong_deck",
        "unfamiliar",
    }


@pytest.mark.parametrize("hint", ["too_dark", "blurred", "too_far", "cut_off"])
def test_a_doubtful_photo_says_what_would_help(read, hint):
    image = stage(deck_of("standard"), in_a_row(["AS", "BACK", "8D", "7C"]))
    right = int(read(image).cards[-1].corners[0][0] * 1200) + 90
    spoilt = {
        "too_dark": lambda: image // 5,
        "blurred": lambda: cv2.GaussianBlur(image, (0, 0), 5),
        "too_far": lambda: cv2.resize(image, (260, 195), interpolation=cv2.INTER_AREA),
        "cut_off": lambda: image[:, :right],
    }
    assert hint not in codes(read(image))
    assert hint in codes(read(spoilt[hint]()))


@pytest.mark.parametrize("smear", [(25, 1), (1, 25)])
def test_a_shaken_photo_is_called_blurred(read, smear):
    image = stage(deck_of("standard"), in_a_row(["AS", "BACK", "8D", "7C"]))
    assert "blurred" in codes(read(cv2.blur(image, smear)))


def test_indices_far_from_the_edge(read):
    deck = with_margin(with_indices(2), Chance(5))
    assert deck.index.x > 0.14
    assert read(stage(deck, in_a_row(["6S", "9D", "10C"]))).labels == ("6S", "9D", "10C")


@pytest.mark.parametrize(("name", "cards"), [("b11", "7C 7D QS 2H"), ("c11", "9S 6D 3C 5H")])
def test_under_a_lamp_that_flickers(shared, read, name, cards):
    """A card whose suit signs all lie in dark bands may be asked about, with the right one next."""
    reading = read((shared / f"faults/flicker/{name}.jpg").read_bytes())
    asked = [card for card in reading.cards if card.label not in cards.split()]
    assert [c.alternatives[0] if c in asked else c.label for c in reading.cards] == cards.split()
    assert len(asked) <= 1
    assert all(card.confidence < SURE for card in asked)


def test_a_mirrored_photo(shared, read):
    reading = read((shared / "faults/mirrored.jpg").read_bytes(), "cabo")
    assert sorted(reading.labels) == ["2", "5", "6", "9"]
    flipped = read(stage(deck_of("standard"), in_a_row(["2S", "5H", "JD", "9C"]))[:, ::-1])
    assert flipped.labels in (("2S", "5H", "JD", "9C"), ("9C", "JD", "5H", "2S"))
    places = {card.label: np.mean(card.corners, axis=0)[0] for card in flipped.cards}
    assert places["9C"] < places["2S"]  # as they lie in the photo that was given


@pytest.mark.parametrize("name", ["bellot-2", "kennard-1", "kennard-2"])
def test_a_joker_in_a_meld_with_or_without_an_index(shared, read, name):
    reading = read((shared / f"faults/jokers/{name}.jpg").read_bytes())
    assert reading.labels == ("4C", "JOKER", "6C", "7C")


def test_cards_that_overlap_at_an_angle_are_one_group(read):
    places = [Placement("8D", 0, 0), Placement("KS", 0.62, -0.6, 0.35), Placement("4C", 3, 0)]
    assert groups(read(stage(deck_of("standard"), places))) == [["4C"], ["8D", "KS"]]


def test_a_plain_card_is_not_taken_for_a_mirror_image(read):
    """In a mirror, this 6's index reads as a clear 8."""
    assert read(photo("6H", seed=4)).labels == ("6H",)
