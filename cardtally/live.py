"""Weigh the frames of a viewfinder: when to take the photo, and what they add to its reading."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from cardtally.errors import InputError
from cardtally.labels import BACK, UNREAD
from cardtally.notes import note
from cardtally.vision.reading import Reading

MOST_FRAMES, MOST_TAKEN = 8, 24
_LONGEST_FRAME = 4000
_CLEAR_FRAMES, _DOUBTFUL_FRAMES = 3, 6
"""So many in a row must agree: if the last needs no review, and if it does."""
_WAIT_FOR = ("cut_off", "at_edge", "face_down", "blurred")
"""Nothing is taken while one of these holds. The first is the one to mend first."""
_ADVICE = (*_WAIT_FOR, "too_far", "too_dark", "no_cards")
_MOVED = 0.25
"""In card widths."""
_TELLING_CARDS = 5
"""So many cards are seldom all in another hand by chance."""
_CLEAR, _DOUBTFUL, _UNFIT, _PLACE = "=", "?", "!", "@,"
_EVEN_ODDS = 0.5
_HIDDEN = {BACK, UNREAD}


@dataclass(frozen=True)
class _Frame:
    """Its summary is a mark, then its labels, and then where the cards lie."""

    cards: Counter[str]
    mark: str
    place: tuple[float, ...] = ()
    """The hand's middle and a card's width, in fractions of the frame."""

    @classmethod
    def of(cls, reading: Reading) -> "_Frame":
        hands = reading.each_hand()
        cards = [card for hand in hands for card in hand.cards]
        codes = {each.code for hand in hands for each in hand.warnings}
        mark = _UNFIT if codes.intersection(_WAIT_FOR) else _DOUBTFUL if codes else _CLEAR
        labels = Counter(card.label for card in cards)
        if not cards:
            return cls(labels, _DOUBTFUL)
        x, y = (
            sum(at[axis] for c in cards for at in c.corners) / 4 / len(cards) for axis in (0, 1)
        )
        return cls(labels, mark, (x, y, math.dist(*cards[0].corners[:2])))

    @classmethod
    def parse(cls, summary: str) -> "_Frame":
        mark, *words = summary.split() or [_DOUBTFUL]
        place: tuple[float, ...] = ()
        if words and words[-1].startswith(_PLACE):
            with suppress(ValueError):
                x, y, width = map(float, words.pop().removeprefix(_PLACE).split(","))
                place = (x, y, width)
        return cls(Counter(words), mark, place)

    def __str__(self) -> str:
        words = [self.mark, *sorted(self.cards.elements())]
        if self.place:
            words.append(_PLACE + ",".join(f"{number:.3f}" for number in self.place))
        return " ".join(words)

    @property
    def clear(self) -> bool:
        return self.mark == _CLEAR

    def moved_from(self, before: "_Frame") -> bool:
        if not (self.place and before.place):
            return True
        return math.dist(self.place, before.place) > _MOVED * before.place[2]

    def _part_of(self, other: "_Frame") -> bool:
        """As where a column of a grid was missed. A doubtful frame may have one card wrong too."""
        read = Counter({label: n for label, n in self.cards.items() if label not in _HIDDEN})
        shared, misread = (read & other.cards).total(), 0 if self.clear and other.clear else 1
        return shared >= _TELLING_CARDS and read.total() - shared <= misread

    def is_other_than(self, taken: "_Frame") -> bool:
        """The same hand may be misread by a card, or have had one face down.

        Only once the camera has moved can a hand that is much alike be another.
        """
        if self._part_of(taken) or taken._part_of(self):
            return False
        unknown = Counter({label: self.cards[label] for label in _HIDDEN})
        hidden = sum(taken.cards[label] for label in _HIDDEN)
        new_cards = (self.cards - unknown - taken.cards).total() - hidden
        if not self.moved_from(taken):
            return self.clear and new_cards >= 2
        return new_cards >= 2 or (self.clear and taken.clear and self.cards != taken.cards)


def checked_frames(frames: Sequence[str], most: int = MOST_FRAMES) -> list[str]:
    """The newest ones."""
    if any(len(frame) > _LONGEST_FRAME for frame in frames):
        raise InputError(f"a frame's summary has at most {_LONGEST_FRAME} characters")
    return list(frames[-most:])


def _parsed(frames: Sequence[str], most: int = MOST_FRAMES) -> list[_Frame]:
    return [_Frame.parse(frame) for frame in checked_frames(frames, most)]


def _contradicted(cards: Counter[str], frames: Sequence[_Frame]) -> bool:
    """A frame clearly showed these cards and more, or all but one of them and another."""
    return any(
        frame.clear
        and frame.cards - cards
        and (cards - frame.cards).total() <= 1
        and cards & frame.cards
        for frame in frames
    )


def _steady(seen: Sequence[_Frame]) -> bool:
    *earlier, last = seen
    clear = last.clear and not _contradicted(last.cards, earlier)
    needed = _CLEAR_FRAMES if clear else _DOUBTFUL_FRAMES
    agreeing = [each for each in seen[-needed:] if each.cards == last.cards and each.mark != _UNFIT]
    return len(agreeing) == needed and bool(last.cards.keys() - {UNREAD})


@dataclass(frozen=True)
class Sight:
    """What a viewfinder makes of its newest frame."""

    summary: str
    new: bool
    """These are other cards than those of any hand that was taken."""
    steady: bool
    """It is time to take the photo."""
    advice: str | None
    """The code of what would help."""
    frames: list[str]
    taken: list[str]
    """These two are passed on with the next frame."""


def weigh(reading: Reading, frames: Sequence[str] = (), taken: Sequence[str] = ()) -> Sight:
    """`frames` and `taken` are the summaries of the frames before it, and of the hands so far."""
    now, hands = _Frame.of(reading), _parsed(taken, MOST_TAKEN)
    new = bool(now.cards) and all(now.is_other_than(hand) for hand in hands)
    # A hand that stays in view is followed, so that a slow drift does not count as a move.
    followed = []
    for hand in hands:
        if now.cards == hand.cards:
            followed.append(replace(hand, place=now.place))
        else:
            followed.append(replace(hand, place=()) if now.moved_from(hand) else hand)
    seen = [*_parsed(frames), now][-MOST_FRAMES:] if new else []
    codes = {each.code for hand in reading.each_hand() or [reading] for each in hand.warnings}
    return Sight(
        str(now),
        new or not hands,
        new and _steady(seen),
        next((code for code in _ADVICE if code in codes), None),
        list(map(str, seen)),
        list(map(str, followed)),
    )


def _in_doubt(reading: Reading, label: str, rival: str) -> Reading:
    cards = list(reading.cards)
    for place in reading.own.cards:
        if (card := cards[place]).label == label:
            others = (rival, *(each for each in card.alternatives if each != rival))
            confidence = card.confidence * _EVEN_ODDS
            cards[place] = replace(
                card, confidence=confidence, alternatives=others, odds=(_EVEN_ODDS,)
            )
    return replace(reading, cards=tuple(cards)).warned(note("doubtful_card"))


def with_frames(reading: Reading, frames: Sequence[str]) -> Reading:
    """Frames that disagree with a photo make a doubt. They are too coarse to settle one."""
    if not (seen := _parsed(frames)):
        return reading
    cards, last = _Frame.of(reading).cards, seen[-1]
    # Where the frames never became sure, even a doubtful one's other label counts.
    disagreeing = [
        frame
        for frame in seen
        if _contradicted(cards, [frame])
        or (frame is last and last.clear and last.cards != cards)
        or (not last.clear and (frame.cards - cards).total() == (cards - frame.cards).total() == 1)
    ]
    if not disagreeing:
        return reading
    lacking, instead = cards - disagreeing[0].cards, disagreeing[0].cards - cards
    one_label = lacking.total() == instead.total() == 1 and not (lacking + instead).keys() & _HIDDEN
    if (
        one_label
        and reading.hands is None
        and all(f.cards == disagreeing[0].cards for f in disagreeing)
    ):
        return _in_doubt(reading, *lacking, *instead)
    return reading.warned(note("frames_differ"))
