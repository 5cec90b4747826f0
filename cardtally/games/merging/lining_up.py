"""Find which rounds of two copies are one round.

Mostly those with one number are. But two phones may give one round different numbers, as when one
of them has missed a round, or has deleted one that the other never saw.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from cardtally.games.copies import Copy
from cardtally.games.facts import of_kind, round_fact
from cardtally.games.merging.pair import Pair
from cardtally.games.state import Json, StoredRound
from cardtally.games.versions import Version, follows

NO_ROUND = 0


@dataclass(frozen=True, eq=False)
class Source:
    """A round of one of the copies, by its number there."""

    copy: Copy
    number: int
    other_number: int = NO_ROUND
    """That of the same round in the other copy."""

    @property
    def exists(self) -> bool:
        return self.number in self.copy.rounds

    @property
    def stored(self) -> StoredRound:
        return self.copy.rounds[self.number]

    @property
    def outcome(self) -> Json | None:
        """None unless it is confirmed."""
        return self.copy.facts.get(round_fact(self.number))

    @property
    def version(self) -> Version:
        return self.copy.round_version(self.number)


@dataclass(frozen=True)
class Row:
    """One round as each copy has it, under its number in the merged game."""

    number: int
    mine: Source
    theirs: Source

    @property
    def both(self) -> tuple[Source, Source]:
        return self.mine, self.theirs

    @property
    def moved(self) -> bool:
        """Then its two versions say nothing about which is the later."""
        return any(source.number != self.number for source in self.both)

    def other(self, source: Source) -> Source:
        return self.theirs if source is self.mine else self.mine


def is_news(pair: Pair, source: Source) -> bool:
    """Whether the other copy has not seen a round as it is now."""
    seen = pair.other(source.copy).round_version(source.number)
    return source.exists and not follows(seen, source.version)


def _preference(match: tuple[Source, Source]) -> tuple[bool, list[int], str]:
    """The same on both phones. Rounds with one number come first."""
    own, other = match
    numbers = sorted((own.number, other.number))
    return own.number != other.number, numbers, json.dumps(own.outcome, sort_keys=True)


def equal_rounds(mine: Sequence[Source], theirs: Sequence[Source]) -> dict[int, int]:
    """From my numbers to theirs, for confirmed rounds. Each round is matched at most once."""
    matched: dict[int, int] = {}
    candidates = [
        (own, other)
        for own in mine
        for other in theirs
        if own.outcome and own.outcome == other.outcome
    ]
    for own, other in sorted(candidates, key=_preference):
        if own.number not in matched and other.number not in matched.values():
            matched[own.number] = other.number
    return matched


def _changed_apart(pair: Pair, copy: Copy) -> tuple[list[Source], list[Source]]:
    """The rounds that a copy has added, and those that both copies had and have changed."""
    other = pair.other(copy)
    outcomes_there = [Source(other, number).outcome for number in other.rounds]
    added: list[Source] = []
    disputed: list[Source] = []
    for number in copy.rounds:
        source, there = Source(copy, number), Source(other, number)
        if not is_news(pair, source):
            continue
        if there.exists:
            writers = source.version.keys() & there.version.keys()
            is_new = is_news(pair, there) and writers <= pair.history.base.keys()
        elif pair.never_had(other, round_fact(number), source.version):
            is_new = True
        else:  # the other copy knows its number only as that of a deleted round
            is_new = follows(source.version, there.version) and source.outcome not in outcomes_there
        if is_new:
            added.append(source)
        elif not there.exists or is_news(pair, there):
            disputed.append(source)
    return added, disputed


def _side_by_side(
    mine: Sequence[int], theirs: Sequence[int], equal: dict[int, int]
) -> list[tuple[int, int]]:
    """Equal rounds stand together, and those between them are paired in their order."""
    own_left = [number for number in mine if number not in equal]
    their_left = [number for number in theirs if number not in equal.values()]
    pairs: list[tuple[int, int]] = []
    for own, other in sorted(equal.items(), key=sorted):
        own_before = [number for number in own_left if number < own]
        their_before = [number for number in their_left if number < other]
        pairs += [*zip_longest(own_before, their_before, fillvalue=NO_ROUND), (own, other)]
        own_left, their_left = own_left[len(own_before) :], their_left[len(their_before) :]
    return [*pairs, *zip_longest(own_left, their_left, fillvalue=NO_ROUND)]


def _added_by_both(pair: Pair) -> list[tuple[int, int]]:
    """My numbers beside theirs. It is empty unless both copies have new rounds.

    A round that both have changed counts as new if the other copy has it in another place.
    """
    (own, own_disputed), (other, other_disputed) = (_changed_apart(pair, c) for c in pair.both)
    equal = equal_rounds([*own, *own_disputed], [*other, *other_disputed])
    matched = {*equal, *equal.values()}
    own += (source for source in own_disputed if source.number in matched)
    other += (source for source in other_disputed if source.number in matched)
    mine, theirs = (sorted(source.number for source in each) for each in (own, other))
    return _side_by_side(mine, theirs, equal) if mine and theirs else []


def line_up(pair: Pair) -> list[Row]:
    """In order, with a row for each deleted round too."""
    deleted_too = map(int, of_kind(pair.history.versions, "round"))
    numbers = {*deleted_too, *pair.mine.rounds, *pair.theirs.rounds}
    pairs = {number: (number, number) for number in numbers}
    added = _added_by_both(pair)
    places = sorted({number for both in added for number in both} - {NO_ROUND})
    while len(places) < len(added):
        places.append(max(*numbers, *places) + 1)
    for place, number in enumerate(places):
        own, other = added[place] if place < len(added) else (NO_ROUND, NO_ROUND)
        in_both = all(number in copy.rounds for copy in pair.both)
        if in_both or {own, other} != {number, NO_ROUND}:  # otherwise it stays where it is
            pairs[number] = (own, other)
    return [
        Row(number, Source(pair.mine, own, other), Source(pair.theirs, other, own))
        for number, (own, other) in sorted(pairs.items())
    ]
