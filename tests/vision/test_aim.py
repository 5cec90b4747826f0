"""Which cards of a photo are the hand."""

import numpy as np
import pytest

from cardtally.deck import CABO, DECKS, SKYJO, STANDARD
from cardtally.vision.aim import aim
from cardtally.vision.geometry import UNIT
from cardtally.vision.seat import seat
from tests.support import read

FRAME = (UNIT * (0.75, 1)).astype(np.float32)


def row(count, x, y, width=0.1, gap=0.01):
    """Centred on `x` and `y`."""
    left = x - (count * (width + gap) - gap) / 2
    corners = [(left + place * (width + gap), y - width * 0.7) for place in range(count)]
    return [(UNIT * (width, width * 1.4) + corner).astype(np.float32) for corner in corners]


def aimed(*rows, backs=()):
    quads = [quad for each in rows for quad in each]
    return aim(quads, [card in backs for card in range(len(quads))], FRAME, CABO)


@pytest.mark.parametrize("backs", [(), (5,)], ids=["no draw pile", "a draw pile"])
def test_the_piles_and_the_hand_across_the_table_are_left_out(backs):
    found = aimed(
        row(4, 0.375, 0.6), row(2, 0.375, 0.3, 0.08), row(4, 0.375, 0.08, 0.06), backs=backs
    )
    assert (found.hand, found.clear) == ([0, 1, 2, 3], True)
    assert sorted(map(sorted, found.others)) == [[4, 5], [6, 7, 8, 9]]


def test_a_loosely_laid_hand_keeps_every_card():
    found = aimed(row(4, 0.375, 0.5, gap=0.08))
    assert (found.hand, found.clear) == ([0, 1, 2, 3], True)


def test_a_table_strewn_with_cards_is_one_unclear_hand():
    quads = [quad for y in range(1, 13) for quad in row(12, 0.375, y / 13, 0.02, 0.03)]
    found, seating = aimed(quads), seat(quads, [False] * len(quads), CABO)
    assert (len(found.hand), found.others, found.clear) == (144, [], False)
    assert (seating.hands, seating.unclear) == ([found.hand], [0])


def test_a_neighbours_row_that_lies_crosswise_is_not_counted_unasked():
    turned = [quad[:, ::-1] * (-1, 1) + (0.62, 0) for quad in row(4, 0.48, 0, 0.07)]
    found = aimed(row(5, 0.3, 0.55, 0.07), turned)
    assert found.hand == [0, 1, 2, 3, 4] or not found.clear


@pytest.mark.parametrize("slant", [0, 0.04])
def test_a_column_beyond_a_wide_gap_is_not_dropped_unasked(slant):
    levels = (0.35, 0.5, 0.65)
    grid = [quad for y in levels for quad in row(2, 0.48, y, 0.08)]
    column = [quad for y in levels for quad in row(1, 0.16, y + slant, 0.08)]
    found = aim(grid + column + row(2, 0.375, 0.1, 0.07), [False] * 10 + [True], FRAME, SKYJO)
    assert found.hand == list(range(9)) or not found.clear


@pytest.mark.parametrize(
    ("near", "far"),
    [
        (row(4, 0.375, 0.64), row(4, 0.41, 0.4, 0.08)),
        (row(2, 0.5, 0.46, 0.11), row(1, 0.17, 0.41, 0.11)),
    ],
    ids=["a row", "a card"],
)
def test_what_lies_beyond_a_line_that_left_is_not_dropped_unasked(near, far):
    quads = [*near, *far, *row(2, 0.5, 0.15, 0.07)]
    backs = [card == len(quads) - 1 for card in range(len(quads))]
    found = aim(quads, backs, FRAME, DECKS["skyjo-action"])
    assert len(found.hand) == len(near + far) or not found.clear


def test_a_far_row_is_not_dropped_unasked_where_perspective_widens_the_gap():
    quads = [*row(3, 0.375, 0.6, 0.11), *row(3, 0.33, 0.24, 0.075), *row(1, 0.2, 0.06, 0.06)]
    found = aim(quads, [False] * 7, FRAME, DECKS["skyjo-action"])
    assert len(found.hand) == 6 or not found.clear


@pytest.mark.parametrize(
    ("hand", "pile"),
    [
        (row(2, 0.375, 0.6, 0.13, gap=-0.09), row(1, 0.375, 0.29, 0.12)),
        (row(1, 0.41, 0.62, 0.16), row(2, 0.41, 0.14, 0.14, gap=-0.1)),
    ],
    ids=["two cards", "one card"],
)
def test_the_discard_pile_is_not_counted_unasked_with_a_small_hand(hand, pile):
    found = aim(hand + pile, [False] * 3, FRAME, STANDARD)
    assert found.hand == list(range(len(hand))) or not found.clear


def canasta(x, y, width):
    """Spread sideways, with its last card across."""
    *cards, last = row(7, x, y, width, gap=-0.75 * width)
    middle = last.mean(axis=0)
    return [*cards, ((last - middle)[:, ::-1] * (-1, 1) + middle).astype(np.float32)]


def test_cards_laid_across_do_not_tie_the_other_sides_canasta_to_ours():
    own = [*canasta(0.265, 0.6, 0.07), *canasta(0.485, 0.6, 0.07)]
    theirs = [*canasta(0.28, 0.15, 0.06), *canasta(0.47, 0.15, 0.06)]
    found = aim(own + theirs, [False] * 28, FRAME, STANDARD)
    assert (found.hand, found.clear) == (list(range(14)), True)


def test_two_like_hands_side_by_side_are_a_question():
    assert not aimed(row(3, 0.16, 0.5, 0.07), row(3, 0.59, 0.5, 0.07)).clear


@pytest.mark.parametrize(
    ("name", "deck"), [("column-out-of-frame.jpg", SKYJO), ("half-a-hand.jpg", STANDARD)]
)
def test_a_hand_that_may_go_on_beyond_the_frame_is_a_question(name, deck, shared, networks):
    reading = read(networks, (shared / "faults/viewfinder" / name).read_bytes(), deck.name)
    assert "at_edge" in [warning.code for warning in reading.own.warnings]
