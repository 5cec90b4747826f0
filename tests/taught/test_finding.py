"""Finding the edges of cards of unknown art, when teaching and when reading."""

import io
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.teaching import examples_in, gallery_from
from cardtally.datasets.drawn_numbers import draw_number_deck, number_style
from cardtally.datasets.faces import load_printing
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.staging import in_a_row, stage
from cardtally.deck import DECKS, Deck
from cardtally.models.spec import Kind
from cardtally.vision.classify.examine import CropReader, examine
from cardtally.vision.geometry import UNIT, on_card
from cardtally.vision.imaging import View
from cardtally.vision.judge.selection import judge
from cardtally.vision.judge.verdicts import decide, serious
from cardtally.vision.locate.search import locate
from cardtally.vision.native.photos import PhotoFile, to_jpeg
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.taught.alignment import aligned
from cardtally.vision.taught.choice import Picture
from cardtally.vision.taught.matching import match_examples
from tests.support import read, save


def drawn(**style):
    plain = {"art": "full", "border": 0, "badge": "none", "big_numeral": False, "shared_art": 1}
    return draw_number_deck(
        replace(number_style(21, [BUILT_IN]), **plain | style), DECKS["cabo"].labels
    )


def taught(networks, folder, pictures):
    for label, picture in pictures.items():
        save(folder / f"{label}.jpg", to_jpeg(picture))
    return examples_in(networks, folder)


def likeness(example, face):
    kept = PhotoFile(io.BytesIO(example.jpeg)).image(1000)
    small = [cv2.resize(each, (10, 14), interpolation=cv2.INTER_AREA) for each in (kept, face)]
    return np.corrcoef(np.reshape(small, (2, -1)))[0, 1]


@pytest.mark.parametrize("border", [14, 18, 22])
def test_a_cropped_card_keeps_its_printed_border(networks, tmp_path, border):
    faces = {label: drawn(border=border).face(label) for label in "0123456789"}
    for example in taught(networks, tmp_path, faces):
        assert likeness(example, faces[example.label]) > 0.99


@pytest.mark.parametrize("place", [0.3, 0.4, 0.5, 0.6, 0.7])
def test_a_shadow_does_not_swap_cards_that_share_their_art(networks, tmp_path, place):
    deck = drawn(shared_art=2)
    gallery = gallery_from(
        networks, taught(networks, tmp_path, {label: deck.face(label) for label in "234567"})
    )
    image = stage(deck, in_a_row("3265"))
    shadow = 1 - 0.6 * np.exp(-np.square((np.linspace(0, 1, image.shape[1]) - place) / 0.025))
    shaded = to_jpeg((image * shadow[:, None]).astype(np.uint8))
    assert read(networks, shaded, "cabo", gallery).labels == tuple("3265")


def test_a_line_across_the_art_does_not_halve_the_example(networks, tmp_path):
    deck = drawn()

    def halved(label):
        face = deck.face(label).copy()
        if label in "79":
            face[156:164] = 20
        return face

    lined = replace(deck, paint=halved, _painted={})
    pictures = {label: stage(lined, in_a_row([label])) for label in "3456789"}
    for example in taught(networks, tmp_path, pictures):
        assert likeness(example, lined.face(example.label)) > 0.85


def test_a_card_whose_banners_look_like_cards_is_cut_out_whole(shared, networks, tmp_path):
    deck, label = load_printing(shared / "data/other-decks/flip7", Kind.OTHER), "SECOND_CHANCE"
    laid = stage(deck, in_a_row([label]), table=(190, 160, 120))
    save(tmp_path / f"{label}.jpg", to_jpeg(laid))
    (example,) = examples_in(networks, tmp_path, Deck("own"))
    assert likeness(example, deck.face(label)) > 0.7


@pytest.mark.parametrize("corner", range(4))
def test_a_card_is_lined_up_with_an_example_that_was_cut_askew(corner):
    face = cv2.copyMakeBorder(drawn().face("6"), *[40] * 4, cv2.BORDER_CONSTANT, value=(90,) * 3)
    view = View(ArrayPicture(face))
    true = (40 + UNIT * (np.array(face.shape[1::-1]) - 80)) / max(face.shape)
    askew = true.copy()
    askew[corner] = on_card(true, np.abs(UNIT[corner] - (0.1, 0)))
    example = ArrayPicture(view.cut([askew], (200, 280), 1000)[0])
    found = aligned(view, true, Picture("6", "6", "6", False, True, False, lambda: example))
    assert np.abs(found - askew).max() < 0.01


def test_what_is_like_no_card_of_a_whole_deck_is_asked_about_and_not_counted(networks, tmp_path):
    deck, other = drawn(), drawn(art="colour", big_numeral=True, border=14)
    examples = taught(networks, tmp_path, {label: deck.face(label) for label in deck.labels})
    mixed = replace(
        deck, paint=lambda each: (other if each == "9" else deck).face(each), _painted={}
    )
    view = View(ArrayPicture(stage(mixed, in_a_row("2359"))))
    survey = locate(networks.locator, view, False)
    outlines = examine(CropReader(networks.reader, survey, DECKS["cabo"]), survey.corners)
    unsure = [replace(c, counts=0.7) for c in judge(networks.judge, outlines, survey) if c.kept]
    found = decide(match_examples(gallery_from(networks, examples), view, unsure))
    assert sorted(card.label for card in found.cards) == ["2", "3", "5"]
    assert len(serious(found.doubts)) == 1
