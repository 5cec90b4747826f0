"""Floors under the figures in docs/figures.md. Raise them whenever the models improve."""

import pytest

from benchmarks.accuracy import TAUGHT_STYLES, composed, read_set, taught_drawn, teach
from cardtally.datasets.evaluation import summarise
from cardtally.datasets.library import Library

# At least: exact hands, cards right, groups right. At most: wrong unflagged, right flagged.
FLOORS = {
    "standard-hands": (89, 0.997, 0, 0, 10),
    "standard-singles": (96, 0.979, 0, 0, 5),
    "standard-overlaps": (17, 0.997, 103, 0, 3),
    "skyjo-composed": (40, 1.0, 131, 0, 1),
    "cabo-composed": (40, 1.0, 0, 0, 1),
    "cabo-rulebook": (1, 1.0, 0, 0, 0),
}


@pytest.mark.parametrize("name", FLOORS)
def test_the_shared_sets(name, shared, scanner):
    exact, cards, groups, silent, flagged = FLOORS[name]
    figures = summarise(read_set(scanner, shared / "data/eval" / name))
    assert figures["exact_hands"][0] >= exact
    assert figures["cards_right"][0] / figures["cards_right"][1] >= cards
    assert figures["groups_right"][0] >= groups
    assert figures["wrong_unflagged"][0] <= silent
    assert figures["right_flagged"][0] <= flagged


def test_a_foreign_deck_is_flagged_as_each_of_ours(shared, scanner):
    outcomes = read_set(scanner, shared / "data/eval/foreign-deck")
    assert len(outcomes) == 3 * 14
    assert all(outcome.reading.needs_review for outcome in outcomes)


def test_the_unseen_deck_is_flagged_until_it_is_taught(shared, scanner):
    folder = shared / "data/eval/unseen-deck"
    assert all(outcome.reading.needs_review for outcome in read_set(scanner, folder))
    assert all(
        outcome.exact for outcome in read_set(scanner, folder, teach(scanner, folder / "teach"))
    )


def test_drawn_decks_that_were_not_trained_on_are_read_once_taught(shared, scanner):
    library = Library([shared / "data"])
    outcomes = [o for kind in TAUGHT_STYLES for o in taught_drawn(scanner, kind, 4, 4, library)]
    figures = summarise(outcomes)
    assert figures["exact_hands"][0] >= 0.95 * len(outcomes)
    assert figures["wrong_unflagged"][0] == 0


def test_buraco_tables_of_decks_that_were_not_trained_on(scanner):
    right, melds = summarise(composed(scanner, ("table",), 4000, 8))["groups_right"]
    assert right / melds >= 0.9
