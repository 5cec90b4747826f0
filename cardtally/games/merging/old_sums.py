"""Find the rounds that a changed rule would score otherwise, if their cards were known.

A link has only the hands' sums, worked out under the rules of the phone that sent it.
"""

from cardtally.games.copies import Copy
from cardtally.games.facts import split
from cardtally.games.merging.lining_up import Source, equal_rounds, is_news
from cardtally.games.merging.pair import Pair
from cardtally.games.merging.questions import Choice
from cardtally.notes import Note, note
from cardtally.scoring.rules import ENDS

_NEVER_IN_A_SUM = {*ENDS, "play_off", "deck", "decks", "jokers", "starter_wins_tie"}
_APPLIED_TO_SUMS = {
    *("penalty", "scoring", "best", "double_on_tie"),
    *("caller_wins_tie", "lowest_scores_zero", "kamikaze", "last_round_breaks_tie"),
    *("drop", "drop_at", "drop_to", "ends_at_target"),
    *("knock_limit", "undercut_bonus", "gin_bonus"),
}
"""An option in neither set is taken to change what a hand's cards are worth."""


def _unseen_sums(pair: Pair, copy: Copy) -> list[int]:
    """The places on a copy's sheet of the rounds with sums that the other copy does not have."""
    own, other = (
        [source for number in each.rounds if is_news(pair, source := Source(each, number))]
        for each in (copy, pair.other(copy))
    )
    unseen = {source.number for source in own} - equal_rounds(own, other).keys()
    places = []
    for place, (number, stored) in enumerate(copy.rounds.items(), 1):
        if number not in unseen or not stored.confirmed:
            continue
        hands = (seat.content for seat in stored.confirmed.seats)
        if any(hand.sum is not None or hand.points is not None for hand in hands):
            places.append(place)
    return places


def sums_warning(pair: Pair, fact: str, choice: Choice | None) -> Note | None:
    """For a setting that differs. It is taken from `choice`, or from either copy if None."""
    kind, option = split(fact)
    if kind != "option" or option in _NEVER_IN_A_SUM | _APPLIED_TO_SUMS:
        return None
    overruled = pair.both if choice is None else [pair.other(pair.copy(choice))]
    places = sorted({place for copy in overruled for place in _unseen_sums(pair, copy)})
    return note("sums_not_rescored", rounds=", ".join(map(str, places))) if places else None
