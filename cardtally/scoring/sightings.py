"""Tell when two photos show the same cards."""

from collections import Counter
from dataclasses import dataclass

from cardtally.deck import STANDARD

_NO_COINCIDENCE = 3
"""So many equal cards in two photos are more likely the same cards."""
_MAY_HOLD_A_MISREAD = 5


@dataclass(frozen=True)
class Sighting:
    """The cards of a hand that one photo shows."""

    photo: str
    groups: tuple[tuple[str, ...], ...]
    """Loose cards are one group."""
    mark: int | None = None
    """Equal for two readings of the same cards in the same picture."""
    melds: bool = False
    checked: bool = False
    """Somebody has compared it with the cards."""

    def repeats(self, own: tuple[str, ...], theirs: tuple[str, ...], other: "Sighting") -> bool:
        """Two decks can make melds that overlap, so one meld must be all but a part of another."""
        shorter, longer = sorted((len(own), len(theirs)))
        least = min(_NO_COINCIDENCE, longer)
        if self.melds and other.melds:
            least = max(least, shorter - 1 if shorter >= _MAY_HOLD_A_MISREAD else shorter)
        return bool(own) and (Counter(own) & Counter(theirs)).total() >= least

    def shared_groups(self, other: "Sighting") -> list[tuple[str, ...]]:
        return [
            own
            for own in self.groups
            if any(self.repeats(own, theirs, other) for theirs in other.groups)
        ]

    def same_cards(self, other: "Sighting") -> bool:
        """One photo may show only a part of the hand. Cards with suits seldom agree by chance."""
        fewer, more = sorted((Counter(sum(s.groups, ())) for s in (self, other)), key=Counter.total)
        least = 2 if all(card in STANDARD.labels for card in fewer) else _NO_COINCIDENCE
        contained = fewer <= more and fewer.total() >= max(least, more.total() / 2)
        return contained or (bool(fewer) and self.mark is not None and self.mark == other.mark)
