"""The judge's input, and what is made of its answers."""

import io
import shutil
from dataclasses import replace

import numpy as np
import pytest

from cardtally.datasets.layouts import Placement
from cardtally.datasets.staging import stage
from cardtally.deck import STANDARD
from cardtally.errors import InputError
from cardtally.models import spec
from cardtally.models.network import SHIPPED, fingerprint
from cardtally.models.runtime import load_networks
from cardtally.vision.classify.examine import CropReader, examine
from cardtally.vision.imaging import View
from cardtally.vision.judge.features import features
from cardtally.vision.judge.selection import Candidate, judge
from cardtally.vision.judge.verdicts import decide, serious, unoutlined
from cardtally.vision.locate.search import locate
from cardtally.vision.native.photos import PhotoFile
from tests.support import deck_of, photo, read

MELDS = "3H 4H 5H 6H 7H 8H | 9C 10C JC QC KC | 2S 3S 4S 5S 6S"


def examined(networks, data):
    seen = locate(networks.locator, View(PhotoFile(io.BytesIO(data))), table=False)
    return examine(CropReader(networks.reader, seen, STANDARD), seen.corners), seen


@pytest.mark.parametrize("count", [1, 2, spec.NEIGHBOURS + 2])
def test_any_number_of_outlines_gives_the_features_of_the_spec(networks, count):
    outlines, seen = examined(networks, photo(MELDS))
    rows = features(outlines[:count], seen)
    assert rows.shape == (count, spec.JUDGE_FEATURES)
    assert np.isfinite(rows).all()


def test_the_order_of_the_outlines_does_not_matter(networks):
    outlines, seen = examined(networks, photo(MELDS))
    forward, backward = (
        [card.counts for card in judge(networks.judge, outlines[::step], seen)] for step in (1, -1)
    )
    assert sum(share > 0.5 for share in forward) == 16
    assert forward == pytest.approx(backward[::-1], abs=1e-4)


@pytest.mark.parametrize(
    ("doubts", "missed"),
    [
        ([], False),
        ([(0.02, 0)], False),
        ([(0.45, 0)], True),
        ([(0.1, 0)] * 6, True),
        ([(0, 0, 0.6)], True),
    ],
    ids=["none", "a phantom", "a close call", "small chances add up", "a card is unreadable"],
)
def test_what_was_left_out_may_need_review(networks, doubts, missed):
    outlines, _ = examined(networks, photo("AS 7D"))
    cards = [Candidate(card, 1, 1) for card in outlines if card.presence > 4]
    others = [Candidate(cards[0].evidence, *doubt) for doubt in doubts]
    assert [card.kept for card in cards + others] == [True, True] + [False] * len(others)
    assert bool(serious(decide(cards + others).doubts)) == missed


def test_a_card_of_which_no_corner_was_found_is_pointed_out(networks):
    outlines, seen = examined(networks, photo("AS 7D 9C"))
    cards = {card.label: Candidate(card, 1, 1) for card in outlines if card.presence > 4}
    assert unoutlined(list(cards.values()), seen) == []
    lost = cards.pop("7D")
    (doubt,) = serious(unoutlined(list(cards.values()), seen))
    assert doubt.at == pytest.approx(lost.quad.mean(axis=0), abs=seen.card_width / 2)


@pytest.mark.parametrize(("area", "column"), [("cover", 53), ("hidden", 60)])
def test_the_judge_is_told_of_card_that_no_outline_explains(networks, area, column):
    outlines, seen = examined(networks, photo("AS 7D"))
    all_over = replace(seen, **{area: np.ones_like(seen.cover)})
    plain, covered = (features(outlines, each)[0, column] for each in (seen, all_over))
    assert plain < 0.1 < 1 < covered


def test_a_cards_other_corners_cast_no_doubt_on_a_clear_index(networks):
    (card,) = (each for each in examined(networks, photo("7D"))[0] if each.presence > 4)
    clear, corner = replace(card.index, weight=1.0), card.sightings[0][0]
    blank = replace(clear, labels=np.full_like(clear.labels, 1 / len(clear.labels)), weight=0.7)
    fanned = replace(card, sightings=((corner, clear), *[(corner, blank)] * 3), face=None)
    (verdict,) = decide([Candidate(fanned, 1, 1)]).cards
    assert fanned.labels.max() < 0.9
    assert (verdict.label, verdict.doubtful) == ("7D", False)


def test_a_card_whose_indices_are_both_covered_is_not_passed_over(networks):
    places = [Placement("8D", 0, 0), Placement("KS", -0.62, -0.85), Placement("4C", 0.62, 0.85)]
    reading = read(networks, stage(deck_of("standard"), places))
    assert sorted(reading.labels) == ["4C", "8D", "KS"]


def test_a_folder_of_models_may_leave_out_the_judge(tmp_path):
    for folder in ("without", "with"):
        (tmp_path / folder).mkdir()
        for name in ("locator.onnx", "reader.onnx"):
            shutil.copy(SHIPPED / name, tmp_path / folder)
    (tmp_path / "with/judge.onnx").write_bytes(b"another judge")
    assert fingerprint(tmp_path / "without") == fingerprint() != fingerprint(tmp_path / "with")
    assert read(load_networks(folder=tmp_path / "without"), photo("AS 7D")).labels == ("AS", "7D")


def test_a_judge_that_takes_other_features_is_refused(monkeypatch):
    monkeypatch.setattr(spec, "JUDGE_FEATURES", spec.JUDGE_FEATURES + 1)
    with pytest.raises(InputError, match="train the judge again"):
        load_networks()
