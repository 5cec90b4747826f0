"""Floors under the figures in docs/figures.md. Raise them whenever the models improve."""

import pytest

from benchmarks.sets import folder_of, opened, read_set, read_tables
from benchmarks.teaching import examples_in, memory_from
from cardtally.datasets.evaluation import Comparison, summarise, summarise_tables
from cardtally.datasets.labelled import load_set
from cardtally.vision.pipeline import read

# At least: exact hands, cards right, groups right. At most: wrong unflagged, right flagged.
FLOORS = {
    "standard-hands": (89, 0.997, 0, 0, 10),
    "standard-singles": (96, 0.979, 0, 0, 5),
    "standard-overlaps": (17, 0.997, 103, 0, 3),
    "standard-more": (22, 0.99, 0, 0, 2),
    "skyjo-composed": (40, 1.0, 131, 0, 1),
    "cabo-composed": (40, 1.0, 0, 0, 1),
    "cabo-rulebook": (1, 1.0, 0, 0, 0),
    "buraco": (35, 0.99, 358, 0, 11),
    "two-deck": (181, 0.96, 131, 1, 26),
}

# At least: exact tables, exact hands. At most: wrong unflagged, right hands flagged.
TABLE_FLOORS = {
    "skyjo-tables": (10, 37, 0, 1),
    "cabo-tables": (10, 38, 0, 1),
    "standard-more": (8, 28, 0, 15),
}


@pytest.mark.parametrize("name", FLOORS)
def test_hands(name, shared, networks):
    exact, cards, groups, silent, flagged = FLOORS[name]
    figures = summarise(list(read_set(networks, folder_of(name))))
    assert figures["exact_hands"][0] >= exact
    assert figures["cards_right"][0] / figures["cards_right"][1] >= cards
    assert figures["groups_right"][0] >= groups
    assert figures["wrong_unflagged"][0] <= silent
    assert figures["right_flagged"][0] <= flagged


@pytest.mark.parametrize("name", TABLE_FLOORS)
def test_whole_tables(name, shared, networks):
    tables, hands, silent, flagged = TABLE_FLOORS[name]
    figures = summarise_tables(list(read_tables(networks, folder_of(name))))
    assert figures["exact_tables"][0] >= tables
    assert figures["exact_hands"][0] >= hands
    assert figures["wrong_unflagged"][0] <= silent
    assert figures["right_flagged"][0] <= flagged


def test_a_foreign_deck_is_flagged_as_each_of_ours(shared, networks):
    compared = list(read_set(networks, folder_of("foreign-deck")))
    assert len(compared) == 3 * 14
    assert all(each.reading.needs_review for each in compared)


def test_the_unseen_deck_is_flagged_until_it_is_taught(shared, networks):
    folder = folder_of("unseen-deck")
    memory = memory_from(examples_in(networks, folder / "teach"))
    assert all(each.reading.needs_review for each in read_set(networks, folder))
    assert all(each.exact for each in read_set(networks, folder, memory))


@pytest.mark.parametrize("quarters", range(4))
def test_a_card_is_not_lost_however_the_photo_is_turned(quarters, shared, networks):
    truths = load_set(folder_of("standard-more"))
    (truth,) = (each for each in truths if each.photo.stem == "notanumber11-001")
    reading = read(networks, opened(truth, quarters), truth.deck)
    assert Comparison(truth, truth.deck, reading).exact


def test_borderless_backs_are_seen_far_from_small_faces(shared, networks):
    truths = [each for each in load_set(folder_of("standard-more")) if each.face_down]
    readings = [read(networks, opened(truth), truth.deck) for truth in truths]
    assert len(readings) == 2
    assert all(each.needs_review for each in readings)
