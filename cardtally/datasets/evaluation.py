"""Measure readings against a labelled set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardtally.datasets.labelled import Labelled
from cardtally.labels import BACK, RANKS, rank_of
from cardtally.vision.reading import Reading


def _bags(groups: Sequence[Sequence[str]]) -> Counter[tuple[str, ...]]:
    return Counter(tuple(sorted(group)) for group in groups if group)


@dataclass(frozen=True)
class Outcome:
    """One photo's truth beside its reading as some deck."""

    truth: Labelled
    deck: str
    reading: Reading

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
    def fault(self) -> str:
        parts = [
            f"{what} {' '.join(cards.elements())}"
            for what, cards in (("missed", self.missed), ("extra", self.extra))
            if cards
        ]
        flag = "flagged" if self.reading.needs_review else "NOT FLAGGED"
        return f"{', '.join(parts) or 'wrong columns, deck or face-down cards'} ({flag})"


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Each figure as [count, out of]."""
    right = [o for o in outcomes if o.exact and o.truth.face_down == 0]
    grouped = [o for o in outcomes if o.truth.groups is not None]
    matched = sum(len(o.truth.cards) - o.missed.total() for o in outcomes)
    larger = sum(len(o.truth.cards) + max(0, o.extra.total() - o.missed.total()) for o in outcomes)
    return {
        "exact_hands": [sum(o.exact for o in outcomes), len(outcomes)],
        "cards_right": [matched, larger],
        "wrong_unflagged": [
            sum(not o.exact and not o.reading.needs_review for o in outcomes),
            len(outcomes),
        ],
        "right_flagged": [sum(o.reading.needs_review for o in right), len(right)],
        "groups_right": [
            sum(o.groups_right for o in grouped),
            sum(len(o.truth.groups or ()) for o in grouped),
        ],
    }
