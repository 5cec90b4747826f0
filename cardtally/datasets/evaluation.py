"""Measure readings against a labelled set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardtally.datasets.labelled import Labelled
from cardtally.labels import BACK, RANKS, rank_of
from cardtally.vision.reading import Reading, TableHand


def _bags(groups: Sequence[Sequence[str]]) -> Counter[tuple[str, ...]]:
    return Counter(tuple(sorted(group)) for group in groups if group)


@dataclass(frozen=True)
class Comparison:
    """One photo's truth beside its reading as some deck."""

    truth: Labelled
    deck: str
    reading: Reading

    @classmethod
    def of(cls, truth: Labelled, deck: str, reading: Reading) -> "Comparison":
        """A label may list every card in the photo, or those of the hand that it is of."""
        both = (cls(truth, deck, each) for each in (reading, *reading.each_hand()[:1]))
        return min(both, key=lambda each: (each.missed + each.extra).total())

    def _face_up(self, labels: Sequence[str]) -> list[str]:
        ranks_only = self.deck == "standard" and any(card in RANKS for card in self.truth.cards)
        return [rank_of(label) if ranks_only else label for label in labels if label != BACK]

    @property
    def missed(self) -> Counter[str]:
        return Counter(self.truth.cards) - Counter(self._face_up(self.reading.labels))

    @property
    def extra(self) -> Counter[str]:
        return Counter(self._face_up(self.reading.labels)) - Counter(self.truth.cards)

    @property
    def groups_right(self) -> int:
        labels = self.reading.labels
        read = [self._face_up([labels[place] for place in group]) for group in self.reading.groups]
        return (_bags(self.truth.groups or ()) & _bags(read)).total()

    @property
    def exact(self) -> bool:
        """The right face-up cards, no face-down one where there is none, and Skyjo's columns."""
        columns = self.deck != "skyjo" or self.groups_right == len(self.truth.groups or ())
        backs = self.truth.face_down != 0 or BACK not in self.reading.labels
        return (
            self.deck == self.truth.deck
            and not self.missed
            and not self.extra
            and columns
            and backs
        )

    @property
    def silent(self) -> bool:
        """A face-down card that goes unnoticed makes the score wrong too."""
        return (not self.exact or bool(self.truth.face_down)) and not self.reading.needs_review

    @property
    def fault(self) -> str:
        parts = [
            f"{what} {' '.join(cards.elements())}"
            for what, cards in (("missed", self.missed), ("extra", self.extra))
            if cards
        ]
        flag = "flagged" if self.reading.needs_review else "NOT FLAGGED"
        return f"{', '.join(parts) or 'wrong columns, deck or face-down cards'} ({flag})"


def summarise(compared: Sequence[Comparison]) -> dict[str, Any]:
    """Each figure as [count, out of]."""
    right = [o for o in compared if o.exact and o.truth.face_down == 0]
    grouped = [o for o in compared if o.truth.groups is not None]
    matched = sum(len(o.truth.cards) - o.missed.total() for o in compared)
    larger = sum(len(o.truth.cards) + max(0, o.extra.total() - o.missed.total()) for o in compared)
    return {
        "exact_hands": [sum(o.exact for o in compared), len(compared)],
        "cards_right": [matched, larger],
        "wrong_unflagged": [
            sum(o.silent for o in compared),
            len(compared),
        ],
        "right_flagged": [sum(o.reading.needs_review for o in right), len(right)],
        "groups_right": [
            sum(o.groups_right for o in grouped),
            sum(len(o.truth.groups or ()) for o in grouped),
        ],
    }


def _as_labelled(reading: Reading, hand: TableHand, deck: str) -> Counter[tuple[str, ...]]:
    groups = hand.groups if deck == "skyjo" else [hand.cards]
    return _bags(
        [[reading.labels[c] for c in group if reading.labels[c] != BACK] for group in groups]
    )


@dataclass(frozen=True)
class TableComparison:
    """A whole table's truth beside its reading. Hands that lie all face down do not count."""

    truth: Labelled
    reading: Reading

    @cached_property
    def hands(self) -> list[tuple[TableHand, int | None]]:
        """Each hand that was read, and the place of the labelled one that it equals."""
        deck = self.truth.deck
        left = {
            place: _bags(hand.groups if deck == "skyjo" else [hand.cards])
            for place, hand in enumerate(self.truth.hands)
        }
        found = []
        for hand in self.reading.hands or ():
            if read := _as_labelled(self.reading, hand, deck):
                found.append((hand, place := next((p for p in left if left[p] == read), None)))
                left = {other: bags for other, bags in left.items() if other != place}
        return found

    @property
    def exact(self) -> bool:
        order, count = [place for _, place in self.hands], len(self.truth.hands)
        if len(order) != count or None in order:
            return False
        clockwise = [((order[0] or 0) + step) % count for step in range(count)]
        return order == clockwise or not self.truth.clockwise

    @property
    def silent(self) -> bool:
        """A wrong hand has no flag of its own, or the table is wrong and has none at all."""
        whole = any("hand" not in warning.values for warning in self.reading.warnings)
        unflagged = any(place is None and not hand.needs_review for hand, place in self.hands)
        return not self.exact and not whole and (unflagged or not self.reading.needs_review)

    @property
    def fault(self) -> str:
        right = sum(place is not None for _, place in self.hands)
        flag = "NOT FLAGGED" if self.silent else "flagged"
        return f"{right} of {len(self.truth.hands)} hands right, {len(self.hands)} found ({flag})"


def summarise_tables(compared: Sequence[TableComparison]) -> dict[str, list[int]]:
    """Each figure as [count, out of]."""
    right = [hand for each in compared for hand, place in each.hands if place is not None]
    return {
        "exact_tables": [sum(each.exact for each in compared), len(compared)],
        "exact_hands": [len(right), sum(len(each.truth.hands) for each in compared)],
        "wrong_unflagged": [sum(each.silent for each in compared), len(compared)],
        "right_flagged": [sum(hand.needs_review for hand in right), len(right)],
    }
