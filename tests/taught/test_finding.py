"""Finding the edges of cards of unknown art, when teaching and when reading."""

import io
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cardtally.datasets.drawn_numbers import draw_number_deck, number_style
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.staging import in_a_row, stage
from cardtally.labels import DECKS
from cardtally.taught.archive import TaughtDeck
from cardtally.taught.lessons import examples_in
from cardtally.vision.arrange import overlap
from cardtally.vision.crops import UNIT
from cardtally.vision.native.photos import PhotoFile, to_jpeg
from tests.support import save


def drawn(**style):
    plain = {"art": "full", "border": 0, "badge": "none", "big_numeral": False, "shared_art": False}
    return draw_number_deck(replace(number_style(21, [BUILT_IN]), **plain | style), DECKS["cabo"])


def taught(scanner, folder, pictures):
    for label, picture in pictures.items():
        save(folder / f"{label}.jpg", to_jpeg(picture))
    return TaughtDeck("ours", "cabo", tuple(examples_in(folder, "cabo", scanner)))


def likeness(example, face):
    kept = PhotoFile(io.BytesIO(example.jpeg)).image(1000)
    small = [cv2.resize(each, (10, 14), interpolation=cv2.INTER_AREA) for each in (kept, face)]
    return np.corrcoef(np.reshape(small, (2, -1)))[0, 1]


@pytest.mark.parametrize("border", [14, 18, 22])
def test_a_cropped_card_keeps_its_printed_border(scanner, tmp_path, border):
    faces = {label: drawn(border=border).face(label) for label in "0123456789"}
    for example in taught(scanner, tmp_path, faces).examples:
        assert likeness(example, faces[example.label]) > 0.99


def test_a_card_with_no_visible_edge_is_found_by_its_details(scanner, tmp_path):
    deck = drawn()
    memory = taught(scanner, tmp_path, {label: deck.face(label) for label in "456789"}).memory
    face = deck.face("7")
    quad = (UNIT * face.shape[1::-1] + 400).astype(np.float32)
    # The card's outermost colours run on over the whole table.
    image = cv2.copyMakeBorder(face, 400, 280, 400, 576, cv2.BORDER_REPLICATE)
    (card,) = (
        card
        for card in scanner.read(PhotoFile(io.BytesIO(to_jpeg(image))), "cabo", memory).cards
        if card.confidence > 0.9
    )
    assert card.label == "7"
    assert overlap(quad / 1200, np.array(card.corners) * (1, 1000 / 1200)) > 0.9
    assert not memory.places(np.full_like(image, 128), 0.2, [])


@pytest.mark.parametrize("place", [0.3, 0.4, 0.5, 0.6, 0.7])
def test_a_shadow_does_not_swap_cards_that_share_their_art(scanner, tmp_path, place):
    deck = drawn(shared_art=True)
    memory = taught(scanner, tmp_path, {label: deck.face(label) for label in "234567"}).memory
    image = stage(deck, in_a_row("3265"))
    shadow = 1 - 0.6 * np.exp(-np.square((np.linspace(0, 1, image.shape[1]) - place) / 0.025))
    shaded = to_jpeg((image * shadow[:, None]).astype(np.uint8))
    assert scanner.read(PhotoFile(io.BytesIO(shaded)), "cabo", memory).labels == tuple("3265")


def test_a_line_across_the_art_does_not_halve_the_example(scanner, tmp_path):
    deck = drawn()

    def halved(label):
        face = deck.face(label).copy()
        if label in "79":
            face[156:164] = 20
        return face

    lined = replace(deck, paint=halved, _painted={})
    pictures = {label: stage(lined, in_a_row([label])) for label in "3456789"}
    for example in taught(scanner, tmp_path, pictures).examples:
        assert likeness(example, lined.face(example.label)) > 0.85
