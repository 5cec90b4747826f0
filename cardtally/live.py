"""Weigh the frames of a viewfinder: when to take the photo, and what they add to its reading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cardtally.errors import InputError
from cardtally.labels import UNREAD
from cardtally.notes import note
from cardtally.vision.reading import Reading

MOST_FRAMES = 8
_LONGEST_FRAME = 4000
_CLEAR_FRAMES, _DOUBTFUL_FRAMES = 3, 6
"""So many in a row must agree: if the last needs no review, and if it does."""
ADVICE = ("too_far", "too_dark", "blurred", "cut_off")


class _Frame(NamedTuple):
    cards: Counter[str]
    clear: bool


def summary(reading: Reading) -> str:
    """A frame's labels, after `?` if it needs review. Clients pass these back as they are."""
    return " ".join([UNREAD if reading.needs_review else "=", *sorted(reading.labels)])


def checked_frames(frames: Sequence[str]) -> Sequence[str]:
    """The newest ones."""
    if any(len(frame) > _LONGEST_FRAME for frame in frames):
        raise InputError(f"a frame's summary has at most {_LONGEST_FRAME} characters")
    return frames[-MOST_FRAMES:]


def _parsed(frames: Sequence[str]) -> list[_Frame]:
    parts = (frame.split() or [UNREAD] for frame in checked_frames(frames))
    return [_Frame(Counter(labels), mark != UNREAD) for mark, *labels in parts]


def _contradicted(cards: Counter[str], frames: Sequence[_Frame]) -> bool:
    """A frame clearly showed these cards and more, or all but one of them and another."""
    return any(
        frame.clear
        and frame.cards - cards
        and (cards - frame.cards).total() <= 1
        and cards & frame.cards
        for frame in frames
    )


def steady(frames: Sequence[str]) -> bool:
    """Whether it is time to take the photo. The newest frame comes last."""
    *earlier, last = seen = _parsed(frames)
    clear = last.clear and not _contradicted(last.cards, earlier)
    needed = _CLEAR_FRAMES if clear else _DOUBTFUL_FRAMES
    agreeing = [frame.cards for frame in seen[-needed:]].count(last.cards) == needed
    return agreeing and bool(last.cards.keys() - {UNREAD})


def changed(taken: str | None, frame: str) -> bool:
    """Whether a frame shows other cards than the photo that was taken last.

    The same hand, misread by one card or partly hidden, is no other.
    """
    if not taken:
        return True
    before, now = (each.cards for each in _parsed([taken, frame]))
    return (now - before).total() >= min(2, now.total())


def with_frames(reading: Reading, frames: Sequence[str]) -> Reading:
    """Frames that disagree with a photo make a flag. They are too coarse to settle its doubts."""
    if not (seen := _parsed(frames)):
        return reading
    cards, last = Counter(reading.labels), seen[-1]
    # Where the frames never became sure, even a doubtful one's other label counts.
    swapped = any(
        (each.cards - cards).total() == (cards - each.cards).total() == 1 for each in seen
    )
    if _contradicted(cards, seen) or (last.cards != cards if last.clear else swapped):
        return replace(reading, warnings=(*reading.warnings, note("frames_differ")))
    return reading
