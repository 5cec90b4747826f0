"""When a viewfinder takes a photo, and what its frames add to it. No model is involved."""

import pytest

from cardtally import live, score_hand
from cardtally.notes import note
from cardtally.vision.reading import Card, Reading


def reading(labels, *warnings, x=0.3):
    corners = ((x, 0.4), (x + 0.1, 0.4), (x + 0.1, 0.6), (x, 0.6))
    cards = tuple(Card(label, 0.95, (), corners) for label in labels.split())
    groups = tuple((place,) for place in range(len(cards)))
    return Reading(cards, groups, warnings=tuple(map(note, warnings)))


def taken_from(*views):
    """Each view stays for eight frames."""
    frames, taken, found = [], [], []
    for view in (view for view in views for _ in range(8)):
        sight = live.weigh(view, frames, taken)
        frames, taken = sight.frames, sight.taken
        if sight.steady:
            frames, taken = [], [*taken, sight.summary]
            found.append(" ".join(view.labels))
    return found


@pytest.mark.parametrize("cause", ["face_down", "blurred", "at_edge", "cut_off"])
def test_it_waits_and_says_why(cause):
    assert taken_from(reading("3 5", cause)) == []
    assert live.weigh(reading("3 5", cause)).advice == cause
    assert taken_from(reading("3 5", cause), reading("3 5")) == ["3 5"]


def test_a_doubtful_hand_is_taken_in_the_end():
    assert taken_from(reading("3 5", "maybe_missed")) == ["3 5"]


@pytest.mark.parametrize(
    ("then", "is_another"),
    [
        ([reading("3 5 7 8")], False),
        ([reading("3 5 7 8", x=0.5)], False),
        ([reading("3 5 7 9")], False),
        ([reading("3 5 7")], False),
        ([reading("3 5 7 9", "doubtful_card", x=0.5)], False),
        (
            [reading("3 5 7 8", x=0.32), reading("3 5 7 8", x=0.34), reading("3 5 7 9", x=0.35)],
            False,
        ),
        ([reading("3 5 7 9", x=0.5)], True),
        ([reading("3 5", x=0.5)], True),
        ([reading("", "no_cards"), reading("3 5 7 9")], True),
        ([reading("1 2 7 8")], True),
    ],
    ids=[
        "the same",
        "the same from elsewhere",
        "misread once",
        "partly covered",
        "misread in motion",
        "a slow drift",
        "a like hand elsewhere",
        "a smaller hand elsewhere",
        "a like hand after a pan",
        "other cards in its place",
    ],
)
def test_the_next_hand_is_told_by_its_cards_and_by_the_camera_moving(then, is_another):
    assert len(taken_from(reading("3 5 7 8"), *then)) == 1 + is_another


@pytest.mark.parametrize("doubts", [(), ("maybe_missed",)])
def test_a_grid_is_not_taken_again_when_a_column_comes_or_goes(doubts):
    part, whole = reading("0 0 11 12 3 4", *doubts), reading("0 0 11 12 3 4 1 10 7", x=0.5)
    for first, then in ((part, whole), (whole, part)):
        assert not live.weigh(then, [], [live.weigh(first).summary]).new


def test_no_earlier_hand_is_taken_again():
    first = reading("3 5 7 8")
    assert taken_from(first, reading("1 2", x=0.6), first) == ["3 5 7 8", "1 2"]


def test_a_hand_that_was_taken_with_cards_face_down_is_not_taken_again():
    taken = [live.weigh(reading("3 BACK BACK 8", "face_down")).summary]
    assert not live.weigh(reading("3 5 7 8", x=0.5), [], taken).new


@pytest.mark.parametrize(
    ("frames", "flagged"),
    [
        (["= 3S 5H"] * 3, False),
        (["? 5H", "? 3S 5H"], False),
        (["? 8S 5H", "= 3S 5H"], False),
        (["? 8S 5H", "? 3S 5H"], True),
        (["= 8S 5H", "= 3S 5H"], True),
        (["= 3C 5H", "= 3S 5H"], False),
        (["= 3S 5H 9D", "= 3S 5H"], True),
    ],
    ids=[
        "agree",
        "a passing hand",
        "became sure",
        "never sure",
        "another rank",
        "another suit",
        "one more card",
    ],
)
def test_frames_that_disagree_about_the_points_make_a_question(frames, flagged):
    assert score_hand(live.with_frames(reading("3S 5H"), frames), "romme").needs_review == flagged


@pytest.mark.parametrize("doubt", ["doubtful_card", "maybe_missed"])
def test_frames_do_not_settle_a_photos_doubt(doubt):
    assert live.with_frames(reading("QS 5H", doubt), ["= 5H QS"] * 6).needs_review
