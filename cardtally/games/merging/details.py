"""Fit a round to a merged game: to its players, and with the cards and photos that a copy has."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from cardtally.checking import contents
from cardtally.checking.contents import HandContent
from cardtally.games.hand_values import UNKNOWN, hand_values
from cardtally.games.ids import new_id
from cardtally.games.state import Draft, StoredHand
from cardtally.scoring.rules import Rules

_NUMBERS = ("sum", "points", "kamikaze", "tally", "counts")
"""The fields that give a hand its value without its cards."""


def reseated(draft: Draft, players: Sequence[str], wanted: Sequence[str], absent: bool) -> Draft:
    """From one list of players' ids to another. A new player is `absent`, or has a blank hand."""
    draft = copy.deepcopy(draft)
    keys = dict(zip(players, draft.owners, strict=True))
    newcomers = [player for player in wanted if player not in keys]
    draft.seat_players(len(players) + len(newcomers), absent)
    keys |= dict(zip(newcomers, draft.owners[len(players) :], strict=True))
    draft.owners = [keys[player] for player in wanted]
    caller = None if draft.caller is None else players[draft.caller]
    draft.caller = wanted.index(caller) if caller is not None and caller in wanted else None
    return draft


def _has_parts(content: HandContent) -> bool:
    """Whether it has a tally or counts, which a link adds up to one sum."""
    return content.tally is not None or (content.sum is not None and any(content.counts.values()))


def _spells_out(content: HandContent, short: HandContent) -> bool:
    """Whether it says more about how a value comes about."""
    if short.has_cards:
        return False
    if content.has_cards:
        return bool(content.entries)
    return _has_parts(content) and not _has_parts(short)


def _detail(draft: Draft, place: int) -> tuple[bool, bool, bool]:
    """A photo is more than only cards, those are more than a tally, and that is more than a sum."""
    content = draft.seats[place].content
    return bool(draft.photos_of(draft.owners[place])), bool(content.entries), _has_parts(content)


def _put(draft: Draft, place: int, content: HandContent, photos: list[str]) -> None:
    if any(part.hand == draft.owners[place] for part in draft.parts):
        draft.owners[place] = new_id()  # its part of the table photo becomes nobody's
    draft.hands[draft.owners[place]] = StoredHand(content, list(photos))


def same_hands(draft: Draft, other: Draft, rules: Sequence[Rules]) -> list[int]:
    """The places where `other` has the hand of `draft`, or cards or a tally that come to it.

    A sum may have been worked out under any of the `rules`.
    """
    trial = replace(other, caller=draft.caller, doubled=draft.doubled)
    if draft.caller is not None and other.seats[draft.caller].content.absent:
        trial.caller = None
    values = [(hand_values(each, draft), hand_values(each, trial)) for each in rules]
    places = []
    for place, (hand, theirs) in enumerate(zip(draft.seats, other.seats, strict=True)):
        if _spells_out(theirs.content, hand.content):
            same = any(own[place] == given[place] != UNKNOWN for own, given in values)
        else:
            same = contents.to_hand(hand.content) == contents.to_hand(theirs.content)
        if same:
            places.append(place)
    return places


def with_details(draft: Draft, other: Draft, rules: Sequence[Rules]) -> Draft:
    """The same scores, with the cards, tallies and photos of `other` where it has more."""
    same = same_hands(draft, other, rules)
    richer = [place for place in same if _detail(other, place) > _detail(draft, place)]
    if not richer:
        return draft
    result = copy.deepcopy(draft)
    if any(draft.seats[place].content.sum is not None for place in richer):
        result.dead_pile_gone = other.dead_pile_gone  # a sum does not say
    if other.table and other.table.settled and not draft.photos:
        result.table, result.owners = other.table, list(other.owners)
        result.hands = copy.deepcopy(other.hands)
        for place, hand in enumerate(draft.seats):
            if place not in richer:
                _put(result, place, hand.content, [])
    else:
        for place in richer:
            _put(result, place, other.seats[place].content, other.photos_of(other.owners[place]))
    if all(hand_values(each, result) != hand_values(each, draft) for each in rules):
        # Cards may score otherwise beside a sum, as with Gin's lay-offs. So the numbers stand in.
        for place in richer:
            hand, typed = result.seats[place], draft.seats[place].content
            numbers = {name: getattr(typed, name) for name in _NUMBERS}
            hand.content = replace(hand.content, **numbers)
    return result
