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
    advice: str | None = None
    """The code of what would help. A summary leaves it out."""

    @classmethod
    def of(cls, reading: Reading) -> "_Frame":
        hands = reading.each_hand()
        cards = [card for hand in hands for card in hand.cards]
        codes = {each.code for hand in hands or [reading] for each in hand.warnings}
        advice = next((code for code in _ADVICE if code in codes), None)
        labels = Counter(card.label for card in cards)
        if not cards:
            return cls(labels, _DOUBTFUL, advice=advice)
        mark = _UNFIT if advice in _WAIT_FOR else _DOUBTFUL if codes else _CLEAR
        x, y = (
            sum(at[axis] for c in cards for at in c.corners) / 4 / len(cards) for axis in (0, 1)
        )
        return cls(labels, mark, (x, y, math.dist(*cards[0].corners[:2])), advice)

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

    def contradicts(self, cards: Counter[str]) -> bool:
        """It clearly showed these cards and more, or all but one of them and another."""
        alike = bool(cards & self.cards) and (cards - self.cards).total() <= 1
        return self.clear and alike and not self.cards <= cards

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


def _steady(seen: Sequence[_Frame]) -> bool:
    *earlier, last = seen
    clear = last.clear and not any(frame.contradicts(last.cards) for frame in earlier)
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
    return Sight(
        str(now),
        new or not hands,
        new and _steady(seen),
        now.advice,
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


def _swap(cards: Counter[str], others: Counter[str]) -> tuple[str, str] | None:
    """A label of `cards` and the one that `others` has instead, if they differ in nothing else."""
    lacking, instead = list((cards - others).elements()), list((others - cards).elements())
    return (lacking[0], instead[0]) if len(lacking) == len(instead) == 1 else None


def _disagreeing(cards: Counter[str], seen: Sequence[_Frame]) -> list[Counter[str]]:
    """The cards of each frame that speaks against a photo's."""
    against = [frame.cards for frame in seen if frame.contradicts(cards)]
    if not seen[-1].clear:  # the frames never became sure, so even a doubtful one's label counts
        against += (frame.cards for frame in seen if _swap(cards, frame.cards))
    elif seen[-1].cards != cards:
        against.append(seen[-1].cards)
    return against


def with_frames(reading: Reading, frames: Sequence[str]) -> Reading:
    """Frames that disagree with a photo make a doubt. They are too coarse to settle one."""
    if not frames:
        return reading
    cards = _Frame.of(reading).cards
    if not (against := _disagreeing(cards, _parsed(frames))):
        return reading
    if reading.hands is None and all(each == against[0] for each in against):
        swap = _swap(cards, against[0])
        if swap and _HIDDEN.isdisjoint(swap):
            return _in_doubt(reading, *swap)
    return reading.warned(note("frames_differ"))
