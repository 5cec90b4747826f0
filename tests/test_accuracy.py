"""Floors under the figures in docs/figures.md.

Sets are pooled, and each floor leaves room for chance, so that a better model or another
processor passes. Silent errors get none, except in scenes that are staged to cause them.
"""

import pytest

from benchmarks import hard_cards, points
from benchmarks.accuracy import backs_found
from benchmarks.sets import (
    COMPOSED_TABLES,
    REAL,
    SHARED_TABLES,
    folder_of,
    opened,
    read_set,
    read_tables,
)
from cardtally.datasets.evaluation import summarise, summarise_tables
from cardtally.datasets.labelled import load_set
from cardtally.deck import CABO, SKYJO, STANDARD
from cardtally.vision.pipeline import read

pytestmark = pytest.mark.slow
SEED = 201
"""The figures use others."""
# Each set, with how many of its scenes if it is composed here. Then the least share of exact
# hands, and the most share of the right ones that is flagged.
POOLS = {
    "real standard decks": (dict.fromkeys(REAL), 0.95, 0.13),
    "real UNO": ({"foreign-deck": None}, 0.85, 0.5),
    "number decks": (
        dict.fromkeys(("skyjo-composed", "cabo-composed", "cabo-rulebook")),
        0.97,
        0.05,
    ),
    "among clutter": (
        {"cabo-home": None, "skyjo-home": None, "cabo-clutter": 30, "skyjo-clutter": 15},
        0.93,
        0.12,
    ),
    "melds": ({"buraco-photographed": None, "buraco": 12}, 0.75, 0.4),
    "two decks": ({"two-deck": 60}, 0.8, 0.35),
}


def share(figure):
    return figure[0] / max(1, figure[1])


@pytest.mark.parametrize("pool", POOLS)
def test_hands(pool, shared, networks):
    sets, exact, flagged = POOLS[pool]
    compared = [
        c for name, count in sets.items() for c in read_set(networks, folder_of(name, SEED, count))
    ]
    figures = summarise(compared)
    assert [each.truth.photo.name for each in compared if each.silent] == []
    assert share(figures["exact_hands"]) >= exact
    assert share(figures["right_flagged"]) <= flagged
    if pool == "melds":
        assert share(figures["groups_right"]) >= 0.8


def counted(networks, sets):
    folders = {name: folder_of(name, SEED, count) for name, count in sets.items()}
    return [
        hand
        for name, folder in folders.items()
        for hand in points.counted(networks, folder, points.rules_of(name))
    ]


@pytest.mark.parametrize(
    ("sets", "right", "flagged"),
    [
        (dict.fromkeys(points.SHARED_SEATS), 0.94, 0.2),
        ({"standard-hands": None}, 0.95, 0.15),
        ({"cabo-chair": 10, "cambio-chair": 10, "skyjo-action-chair": 10}, 0.85, 0.3),
    ],
    ids=["shared seats", "real hands", "composed seats"],
)
def test_points(sets, right, flagged, shared, networks):
    hands = counted(networks, sets)
    figures = points.figures(hands)
    assert [each.truth.photo.name for each in hands if each.silent] == []
    assert share(figures["points_right"]) >= right
    assert share(figures["right_flagged"]) <= flagged


def test_no_back_and_no_card_under_a_hand_is_lost_silently(shared, networks):
    folders = (folder_of(name, SEED, 15) for name in ("face-down", "under-a-hand"))
    compared = [each for folder in folders for each in read_set(networks, folder)]
    found, backs = backs_found(compared)
    assert [each.truth.photo.name for each in compared if each.silent] == []
    assert share(summarise(compared)["exact_hands"]) >= 0.7
    assert backs >= 15
    assert found >= 0.7 * backs


@pytest.mark.parametrize(
    ("kind", "least_right", "most_silent"),
    [
        ("an edge that does not show against the cloth", 32, 2),
        ("a card buried under two others", 0, 5),
        ("a partly covered index in a fan", 10, 8),
        ("a corner on another card's corner", 28, 4),
        ("a covered suit sign", 16, 8),
        ("dark cards in dim light", 30, 2),
    ],
)
def test_cards_that_are_hard_to_see(kind, least_right, most_silent, networks):
    found = list(hard_cards.outcomes(networks, kind, range(SEED, SEED + 40)))
    assert sum(each.right for each in found) >= least_right
    assert sum(not (each.right or each.asked) for each in found) <= most_silent


def test_a_card_in_the_midst_of_a_tight_block_is_not_lost_unnoticed(shared, networks):
    *_, block = read_set(networks, folder_of("uno-clutter", 126, 17))
    assert len(block.truth.cards) == 12
    assert not block.silent


def test_whole_tables(shared, networks):
    folders = [folder_of(name, SEED, 4) for name in (*SHARED_TABLES, *COMPOSED_TABLES)]
    figures = summarise_tables(
        [each for folder in folders for each in read_tables(networks, folder)]
    )
    assert figures["wrong_unflagged"][0] == 0
    assert share(figures["exact_hands"]) >= 0.95
    assert share(figures["right_flagged"]) <= 0.15


@pytest.mark.parametrize("deck", [STANDARD, SKYJO, CABO], ids=lambda deck: deck.name)
def test_uno_is_flagged_as_any_other_deck(deck, shared, networks):
    truths = load_set(folder_of("foreign-deck"))
    assert [read(networks, opened(each), deck, quick=True).needs_review for each in truths] == [
        True
    ] * 14


def test_the_deck_and_a_table_are_told_from_the_photo(shared, networks):
    names = (
        "standard-hands",
        "foreign-deck",
        "cabo-home",
        "skyjo-home",
        "cabo-tables",
        "skyjo-tables",
    )
    truths = [each for name in names for each in load_set(folder_of(name))[:5]]
    readings = [read(networks, opened(each), table=None) for each in truths]
    assert [each.deck for each in readings] == [each.deck for each in truths]
    assert sum(bool(r.hands) != bool(t.hands) for r, t in zip(readings, truths, strict=True)) <= 1


@pytest.mark.parametrize("quarters", range(4))
def test_a_card_is_not_lost_unnoticed_however_the_photo_is_turned(quarters, shared, networks):
    compared = read_set(networks, folder_of("standard-more"), quarters=quarters)
    assert [each.truth.photo.name for each in compared if each.silent] == []
