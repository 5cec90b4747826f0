"""Joining, grouping, seating and voting, with no model."""

import cmath
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from cardtally.deck import CABO, SKYJO
from cardtally.models import spec
from cardtally.models.spec import Kind
from cardtally.vision.assemble import assemble
from cardtally.vision.classify.reader import Prediction, pooled
from cardtally.vision.group import grid, spreads
from cardtally.vision.imaging import View
from cardtally.vision.join import Outline, join
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.judge.verdicts import Doubt, Findings, Verdict, decide
from cardtally.vision.locate.corners import Corner, detect, suppress_duplicates
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.reading import SURE
from cardtally.vision.seat import seat
from cardtally.vision.taught.choice import Picture, choose
from cardtally.vision.taught.framing import as_one
from cardtally.vision.taught.gallery import Match
from cardtally.vision.taught.rectangles import rectangles

TIPS = np.array([-0.5 - 0.72j, 0.5 - 0.72j, 0.5 + 0.72j, -0.5 + 0.72j])


def quad(at=0, turn=1):
    tips = at + TIPS * turn
    return np.stack([tips.real, tips.imag], axis=1)


def corners(at=0, slots=range(4), turn=1):
    tips = at + TIPS * turn

    def towards(slot, step):
        edge = tips[(slot + step) % 4] - tips[slot]
        return complex(edge / abs(edge))

    return [
        Corner(
            complex(tips[slot]), towards(slot, 1), towards(slot, -1), 1, 1.44, 3 - slot % 2 * 6, 0.9
        )
        for slot in slots
    ]


def joined(found, agreement=0):
    leads = np.array([corner.leads for corner in found])
    outlines = join(found, leads, np.full((len(found),) * 2, float(agreement)))
    return sorted(sorted(found.index(corner) for _, corner in each.found) for each in outlines)


@pytest.mark.parametrize("turn", [1, 1j, cmath.rect(1, 2.2)])
def test_corners_join_into_their_own_cards(turn):
    touching = corners(0, turn=turn) + corners(turn, turn=turn)
    assert joined(touching) == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_a_covered_card_gets_its_hidden_corners():
    found = corners(0, (0, 1)) + corners(0.45j)
    assert joined(found) == [[0, 1], [2, 3, 4, 5]]
    (outline,) = join(found[:2], np.array([3, -3]), np.zeros((2, 2)))
    assert np.allclose(outline.quad.mean(axis=0), 0)


def test_two_indices_are_one_card_unless_they_read_differently():
    assert joined(corners(0, (0, 2))) == [[0, 1]]
    assert joined(corners(0, (0, 2)), agreement=-12) == [[0], [1]]


def test_overlapping_cards_are_a_group_and_neighbouring_melds_are_not():
    melds = [quad(column * 0.95 + row * 0.45j) for column in range(2) for row in range(3)]
    assert spreads([*melds, quad(5)]).groups == [[0, 1, 2], [3, 4, 5], [6]]


def skyjo(at=0, turn=1, columns=range(4)):
    places = ((x - 1.5) * 1.15 + (y - 1) * 1.6j for x in columns for y in range(3))
    return [quad(at + place * turn, turn) for place in places]


@pytest.mark.parametrize("turn", [1, 1j, cmath.rect(1, 4)])
def test_a_grid_gives_its_columns_and_leaves_a_pile_out(turn):
    laid = grid([*skyjo(turn=turn), quad(4.5 * turn, turn), quad(4.6 * turn, turn)])
    assert sorted(map(sorted, laid.groups)) == np.arange(12).reshape(4, 3).tolist()
    assert (laid.ignored, laid.broken, grid(skyjo(turn=turn)[1:]).broken) == ([12, 13], False, True)


@pytest.mark.parametrize("players", range(2, 9))
def test_hands_go_clockwise_from_the_nearest_without_the_piles(players):
    turns = [cmath.rect(1, cmath.tau * place / players) for place in range(players)]
    hands = [skyjo((4.5 + players * 0.8) * 1j * turn, turn, (0, 1, 3)) for turn in turns]
    quads = [quad(-0.6), quad(0.6), *(card for hand in hands[::-1] for card in hand)]
    seating = seat(quads, [place == 0 for place in range(len(quads))], SKYJO)
    assert [(min(hand), len(hand)) for hand in seating.hands] == [
        (2 + 9 * place, 9) for place in reversed(range(players))
    ]
    assert (sorted(seating.piles), seating.unclear) == ([0, 1], [])


@pytest.mark.parametrize(("face_down", "piles", "held"), [(True, [0, 1], 0), (False, [], 2)])
def test_skyjo_piles_need_not_lie_in_the_middle(face_down, piles, held):
    grids = [card for at in (-4 + 4j, 4 + 4j) for card in skyjo(at, 1, (0, 1, 2, 3))]
    backs = [face_down, False] + [False] * len(grids)
    seating = seat([quad(-0.6 - 2j), quad(0.6 - 2j), *grids], backs, SKYJO)
    assert sorted(seating.piles) == piles
    assert sum(len(hand) for hand in seating.hands if len(hand) != 12) == held


def row(at, count):
    return [quad(at + (place - (count - 1) / 2) * 1.1) for place in range(count)]


def test_piles_are_found_beside_a_hand_of_two_cards():
    quads = [quad(-0.8, 1j), quad(0.8, 1j), *row(2.4j, 2), *row(-3j, 4)]
    seating = seat(quads, [place == 0 for place in range(len(quads))], CABO)
    assert (sorted(seating.piles), list(map(len, seating.hands))) == ([0, 1], [2, 4])
    assert seating.unclear == []


def table_of(*hands):
    """Each hand is (place, count, the chance that those are cards), in a photo 20 cards wide."""
    cards = [
        Verdict("7", chance, (), each / 20, Kind.CABO, True, counts=chance)
        for at, count, chance in hands
        for each in row(at, count)
    ]
    view = View(ArrayPicture(np.full((400, 400, 3), 200, np.uint8)))
    reading = assemble(view, Findings(cards, []), CABO, table=True)
    whole = [warning.code for warning in reading.warnings if "hand" not in warning.values]
    return [len(hand.cards) for hand in reading.hands], len(reading.ignored), whole


def test_scraps_are_no_hands_but_are_pointed_out():
    near, far = (10 + 16j, 4, 1), (10 + 4j, 3, 1)
    assert table_of(near, far) == ([4, 3], 0, [])
    assert table_of(near, far, (17 + 10j, 2, 0.2)) == ([4, 3], 2, ["maybe_missed"])
    assert table_of(near, far, (19.9 + 10j, 1, 0.7)) == ([4, 3], 1, ["maybe_missed"])
    assert table_of(near, (10 + 4j, 3, 0.2)) == ([4, 3], 0, [])


def test_a_table_with_one_hand_is_doubted():
    assert table_of((10 + 16j, 4, 1)) == ([4], 0, ["maybe_missed"])


@pytest.mark.parametrize(
    ("columns", "at", "doubted"),
    [(3, 1.7, True), (3, 4.55, False), (4, 3, False)],
    ids=["where a column is missing", "on the pile", "beside a full grid"],
)
def test_a_doubt_counts_only_where_the_grid_has_room(columns, at, doubted):
    quads = [*skyjo(10 + 10j, columns=range(columns)), quad(14.5 + 10j), quad(14.6 + 10j)]
    cards = [Verdict(str(n % 12), 1, (), q / 20, Kind.SKYJO, True) for n, q in enumerate(quads)]
    view = View(ArrayPicture(np.full((400, 400, 3), 200, np.uint8)))
    found = Findings(cards, [Doubt(np.array([10 + at, 10]) / 20)])
    assert assemble(view, found, SKYJO, table=False).needs_review == doubted


@pytest.mark.parametrize("turn", [1, cmath.rect(1, 2.2)])
def test_corners_with_misjudged_edges_still_make_a_rectangle(turn):
    halved = [replace(each, short=0.7, long=1) for each in corners(turn=turn)]
    (whole,) = rectangles(halved[::-1] + corners(3 * turn, (0, 1, 2), turn))
    assert any(np.allclose(whole, quad(turn=turn * way)) for way in (1, -1))


def test_two_halves_are_one_taught_card_and_two_neighbours_are_not():
    halves = [quad(y, 0.69j) for y in (-0.36j, 0.36j)]
    assert len(as_one(halves, [quad()])) == 1
    assert np.allclose(as_one([quad()], [quad(turn=2)]), [quad()])  # on a mat
    assert len(as_one([quad(-0.5), quad(0.5)], [quad(turn=1.44j)])) == 2


def test_a_corner_that_two_regions_find_counts_once():
    assert len(suppress_duplicates(corners(0) + corners(0.02) + corners(1.02))) == 8


def test_a_dropped_corner_drops_no_other():
    fan = [replace(corners(0.07 * at, [0])[0], heat=0.9 - at / 10) for at in range(3)]
    assert suppress_duplicates(fan) == fan[::2]


@pytest.mark.parametrize(
    ("heats", "tips", "found"),
    [
        ((0.8, 0.7, 0.6), (21, 21, 29), [21, 29]),
        ((0.8, 0.7, 0.3), (21, 21, 29), [21]),
        ((0.5, 0.8, 0.5), (24, 25, 26), [25]),
        ((0.8, 0.8, 0.05), (23, 25, 40), [24]),
    ],
)
def test_a_ridge_of_heat_is_as_many_corners_as_it_points_to(heats, tips, found):
    maps = np.zeros((spec.LOCATOR_CHANNELS, 16, 16), np.float32)
    maps[spec.HEAT] = -9
    maps[spec.AHEAD.start] = maps[spec.BEHIND.start + 1] = 1
    maps[spec.LENGTHS] = np.log(60 / spec.LENGTH_UNIT)
    for column, heat, tip in zip((5, 6, 7), heats, tips, strict=True):
        maps[spec.HEAT, 8, column] = np.log(heat / (1 - heat))
        maps[spec.OFFSET.start, 8, column] = (tip - (column + 0.5) * spec.STRIDE) / spec.OFFSET_UNIT
    view = View(ArrayPicture(np.zeros((64, 64, 3), np.uint8)))
    seen = detect(lambda image: maps[None], view, 64)
    assert [corner.tip.real * 64 for corner in seen.corners] == pytest.approx(found)


def prediction(labels, weight):
    rest = dict.fromkeys(("turned", "mirrored", "window", "shifts", "shift", "colour"), 0)
    kinds = np.eye(7)[Kind.STANDARD]
    return Prediction(kinds, np.array(labels), weight, real=1, weight=weight, **rest)


@pytest.mark.parametrize(("weight", "best"), [(1, 1), (0.05, 0)])
def test_two_further_crops_outvote_the_first_if_they_are_legible(weight, best):
    read = pooled(prediction([0.8, 0.2], 1), [prediction([0.1, 0.9], weight)] * 2)
    assert read.labels.argmax() == best
    assert read.clarity < SURE


def seven(strength, familiar=True, heat=0.9):
    labels = np.full(len(CABO.labels), (1 - strength) / 13)
    labels[7] = strength
    kind = Kind.CABO if familiar else Kind.OTHER
    read = {"labels": labels, "best": 7, "label": "7", "strength": strength, "legible": 1}
    read["certainty"] = strength
    read["outline"] = Outline.lone(replace(corners()[0], heat=heat), 0)
    return SimpleNamespace(
        deck=CABO, kind=kind, kinds=np.eye(7)[kind], quad=quad(), mirrored=0, face=None, **read
    )


def test_a_card_that_only_the_judge_is_sure_of_needs_review():
    assert decide([Candidate(seven(0.7), 1, 0.97)]).cards[0].confidence == pytest.approx(0.7)


@pytest.mark.parametrize(("heat", "sure"), [(0.45, False), (0.6, True)])
def test_a_card_with_only_faint_corners_needs_review(heat, sure):
    (card,) = decide([Candidate(seven(0.99, heat=heat), 0.99, 0.99)]).cards
    assert (card.confidence >= SURE) == sure


def labelled(strength, examples, familiar=False, odds=9):
    """The reader says 7, and the card is equally like each example. ! marks a correction."""
    pictures = [Picture(e, e, e.strip("!"), "!" in e, True, False, None) for e in examples.split()]
    taught = {each.label for each in pictures if not each.corrected}
    match = Match(choose(pictures, np.zeros((len(pictures),) * 2), taught), odds, quad())
    (verdict,) = decide([Candidate(seven(strength, familiar), 1, strength, match=match)]).cards
    return verdict.label, verdict.confidence >= SURE


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((0.99, "7", True), ("7", True)),
        ((0.99, "1", True), ("7", False)),
        ((0.99, "1!", True), ("7", False)),
        ((0.99, "1! 1!", True), ("1", True)),
        ((0.99, "1! 1!", True, 5), ("1", False)),
        ((0.99, "1! 1!", True, 1), ("7", True)),
        ((0.99, "1! 7!", True), ("7", True)),
        ((0.99, "1! 7! 1!", True), ("7", False)),
        ((0.99, "1"), ("1", True)),
        ((0.3, "1!"), ("1", False)),
        ((0.3, "1! 1!"), ("1", True)),
        ((0.3, "1 4!"), ("4", False)),
        ((0.3, "1 4! 1!"), ("1", True)),
        ((0.3, "1 4! 4!"), ("4", True)),
        ((0.3, "1 4 4! 4!"), ("4", False)),
        ((0.3, "1 4"), ("4", False)),
        ((0.3, "1", False, 1), ("1", False)),
    ],
)
def test_which_label_wins(arguments, expected):
    assert labelled(*arguments) == expected
