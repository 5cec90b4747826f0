"""The judge's input, and what is made of its answers."""

import io
import shutil
from dataclasses import replace

import numpy as np
import pytest

from cardtally.datasets.layouts import Place
from cardtally.datasets.staging import stage
from cardtally.models import spec
from cardtally.models.loader import SHIPPED, Network, fingerprint
from cardtally.vision.cues import cues
from cardtally.vision.evidence import Judgement
from cardtally.vision.examine import Examination, image_to_read
from cardtally.vision.native.photos import PhotoFile, to_jpeg
from cardtally.vision.scanner import Scanner
from cardtally.vision.search import first_look
from cardtally.vision.sift import judged, sift
from tests.support import deck_of, photo

MELDS = "3H 4H 5H 6H 7H 8H | 9C 10C JC QC KC | 2S 3S 4S 5S 6S"


def examined(data):
    picture = PhotoFile(io.BytesIO(data))
    seen = first_look(Network(SHIPPED / "locator.onnx", 1), picture)
    image = image_to_read(picture, seen, "standard")
    outlines = Examination(Network(SHIPPED / "reader.onnx", 1), image, "standard")
    return outlines.cards(seen.corners), seen, image.shape


@pytest.mark.parametrize("count", [1, 2, spec.NEIGHBOURS + 2])
def test_any_number_of_outlines_gives_the_cues_of_the_spec(count):
    outlines, seen, shape = examined(photo(MELDS))
    rows = cues(outlines[:count], seen, shape)
    assert rows.shape == (count, spec.OWN_CUES + spec.NEIGHBOURS * (1 + spec.PAIR_CUES))
    assert np.isfinite(rows).all()


def test_the_order_of_the_outlines_does_not_matter():
    outlines, seen, shape = examined(photo(MELDS))
    judge = Network(SHIPPED / "judge.onnx", 1)
    forward, backward = (
        [card.counts for card in judged(judge, outlines[::step], seen, shape)] for step in (1, -1)
    )
    assert sum(share > 0.5 for share in forward) == 16
    assert forward == pytest.approx(backward[::-1], abs=1e-4)


@pytest.mark.parametrize(
    ("doubts", "missed"),
    [
        ([], False),
        ([Judgement(0.02)], False),
        ([Judgement(0.45)], True),
        ([Judgement(0.1)] * 6, True),
        ([Judgement(0, 0, 0.6)], True),
    ],
    ids=["none", "a phantom", "a close call", "small chances add up", "a card is unreadable"],
)
def test_what_was_left_out_may_need_review(doubts, missed):
    outlines, seen, _ = examined(photo("AS 7D"))
    cards = [replace(card, judgement=Judgement(1, 1)) for card in outlines if card.presence > 4]
    sifted = sift(cards + [replace(cards[0], judgement=doubt) for doubt in doubts], seen)
    assert (len(sifted.cards), sifted.missed) == (2, missed)


@pytest.mark.parametrize("printed", [False, True])
def test_a_card_like_patch_needs_review_unless_it_is_bare(printed):
    outlines, seen, _ = examined(photo("AS 7D"))
    cards = [replace(card, judgement=Judgement(1, 1)) for card in outlines if card.presence > 4]
    all_over = replace(
        seen, cover=np.ones_like(seen.cover), detail=np.full_like(seen.cover, printed)
    )
    assert sift(cards, all_over).missed == printed


def test_a_card_whose_indices_are_both_covered_is_not_passed_over(scanner):
    places = [Place("8D", 0, 0), Place("KS", -0.62, -0.85), Place("4C", 0.62, 0.85)]
    data = to_jpeg(stage(deck_of("standard"), places))
    reading = scanner.read(PhotoFile(io.BytesIO(data)), "standard")
    assert reading.needs_review or sorted(reading.labels) == ["4C", "8D", "KS"]


def test_a_folder_of_models_may_leave_out_the_judge(tmp_path):
    for folder in ("without", "with"):
        (tmp_path / folder).mkdir()
        for name in ("locator.onnx", "reader.onnx"):
            shutil.copy(SHIPPED / name, tmp_path / folder)
    (tmp_path / "with/judge.onnx").write_bytes(b"another judge")
    assert fingerprint(tmp_path / "without") == fingerprint() != fingerprint(tmp_path / "with")
    scanner = Scanner(models=tmp_path / "without")
    assert scanner.read(PhotoFile(io.BytesIO(photo("AS 7D"))), "standard").labels == ("AS", "7D")
