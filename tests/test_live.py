"""What a viewfinder's frames add to the photo, with no model."""

import pytest

from cardtally import live
from cardtally.notes import note
from cardtally.vision.reading import Card, Reading


def reading(labels, *warnings):
    cards = tuple(Card(label, 0.95, (), ()) for label in labels.split())
    return Reading(cards, (), warnings=tuple(map(note, warnings)))


@pytest.mark.parametrize(
    ("frames", "flagged"),
    [
        (["= 3S 5H"] * 3, False),
        (["? 5H", "? 3S 5H"], False),
        (["? 3C 5H", "= 3S 5H"], False),
        (["? 3C 5H", "? 3S 5H"], True),
        (["= 3C 5H", "= 3S 5H"], True),
        (["= 3S 5H 9D", "= 3S 5H"], True),
    ],
    ids=["agree", "a passing hand", "became sure", "never sure", "another label", "one more card"],
)
def test_frames_that_disagree_make_a_flag(frames, flagged):
    assert live.with_frames(reading("3S 5H"), frames).needs_review == flagged


@pytest.mark.parametrize("doubt", ["doubtful_card", "maybe_missed"])
def test_frames_do_not_settle_a_photos_doubt(doubt):
    assert live.with_frames(reading("QS 5H", doubt), ["= 5H QS"] * 6).needs_review
