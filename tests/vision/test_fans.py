"""Cards of a fan whose corner the locator does not find, or finds in a neighbour's place."""

import cmath
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from cardtally.datasets.layouts import Placement
from cardtally.datasets.staging import GOOD_SHOT, stage
from cardtally.deck import STANDARD
from cardtally.vision.classify.examine import CropReader, _agreement, examine
from cardtally.vision.imaging import View
from cardtally.vision.join import join
from cardtally.vision.locate.corners import FIRM_HEAT, Corner
from cardtally.vision.locate.gaps import corners_in_gaps
from cardtally.vision.locate.search import locate
from cardtally.vision.native.pictures import ArrayPicture
from tests.support import deck_of
from tests.vision.test_stages import corners

CARDS = ["4S", "9H", "KC", "2D", "7S", "QH"]


def index_at(tip, turn):
    return Corner(tip * turn, turn, turn * 1j, 1, 1.44, 3, 0.9)


@pytest.mark.parametrize("turn", [1, cmath.rect(1, 2.2)])
@pytest.mark.parametrize(
    ("tips", "suggested"),
    [
        ([0, 0.2, 0.6, 0.8], [0.4]),
        ([0, 0.2, 0.8, 1.0], [0.4, 0.6]),
        ([0, 0.3j, 0.9j, 1.2j], [0.6j]),
        ([0, 0.2, 0.42, 0.6], []),
        ([0, 0.2, 0.4, 1.6, 1.8], []),
        ([0], []),
    ],
    ids=["one lacks", "two lack", "in a column", "even", "two melds", "one card"],
)
def test_a_wide_step_between_indices_suggests_corners(tips, suggested, turn):
    found = corners_in_gaps([index_at(tip, turn) for tip in tips])
    assert [corner.tip / turn for corner in found] == pytest.approx(suggested)


def surveyed(networks, places):
    image = stage(deck_of("standard"), places, replace(GOOD_SHOT, tilt=0))
    return locate(networks.locator, View(ArrayPicture(image)), False)


def test_a_card_whose_corner_is_not_found_is_read_in_its_gap(networks):
    survey = surveyed(networks, [Placement(label, at * 0.25, 0) for at, label in enumerate(CARDS)])
    top_lefts = [each for each in survey.corners if each.ahead.real > 0.9 and each.heat > FIRM_HEAT]
    assert len(top_lefts) == len(CARDS)
    lost = sorted(top_lefts, key=lambda corner: corner.tip.real)[2]
    rest = [corner for corner in survey.corners if corner is not lost]
    outlines = examine(CropReader(networks.reader, survey, STANDARD), rest)
    assert {outline.label for outline in outlines if outline.index.clarity > 0.9} == set(CARDS)


@pytest.mark.parametrize(("step", "indices_read"), [(0.2, 2), (0.6, 1)])
def test_a_corner_that_could_be_a_neighbours_is_always_read(networks, step, indices_read):
    survey = surveyed(networks, [Placement("4S", 0, 0)])
    beside = [replace(each, tip=each.tip - step * each.short) for each in survey.corners]
    crops = CropReader(networks.reader, replace(survey, corners=survey.corners + beside), STANDARD)
    (card,) = examine(crops, survey.corners)
    assert len(card.corners) == indices_read


@pytest.mark.parametrize(("other", "outlines"), [(0, 1), (1, 2)])
def test_two_clear_indices_that_differ_part_an_outline_however_well_it_fits(other, outlines):
    def index(label):
        return SimpleNamespace(labels=np.eye(53)[label], weight=0.99)

    found = corners()
    leads = np.array([corner.leads for corner in found])
    assert len(join(found, leads, _agreement([index(0), None, index(other), None]))) == outlines
