"""A round as the values of its hands, which is all that a link carries of it."""

from contextlib import suppress

from cardtally.errors import RuleError
from cardtally.games.round_state import as_round
from cardtally.games.state import Draft, Json
from cardtally.scoring.hands import Hand, Round
from cardtally.scoring.rounds import hand_value, score_round
from cardtally.scoring.rules import Rules

KAMIKAZE, UNKNOWN = "k", "?"
Value = int | str | list[int] | None
"""A hand's sum, `KAMIKAZE`, `UNKNOWN`, its points from paper in a list, or None if it sat out."""


def _value(rules: Rules, hand: Hand) -> Value:
    if hand.absent:
        return None
    if hand.points is not None:
        return [hand.points]
    if rules.is_kamikaze(hand):
        return KAMIKAZE
    if hand.sum is not None and not hand.counts:
        return hand.sum
    try:
        return hand_value(rules, hand).value
    except RuleError:
        return UNKNOWN


def _beside_the_others(rules: Rules, played: Round) -> dict[str, Hand]:
    """The hands whose values depend on the whole round, as numbers that score the same alone."""
    if not rules.hand.melds:
        short = rules.for_link(played).hands
        return {name: hand for name, hand in short.items() if hand is not played.hands[name]}
    points = score_round(rules, list(played.hands), played).points or {}
    return {  # with melds, a sum is the whole score for the round
        name: Hand(sum=worth.value) for name, worth in points.items() if played.hands[name].compared
    }


def hand_values(rules: Rules, draft: Draft) -> list[Value]:
    played = as_round(draft, draft.owners)
    values = {key: _value(rules, hand) for key, hand in played.hands.items()}
    if UNKNOWN not in values.values():
        with suppress(RuleError):  # only a round that is not confirmed can break the rules
            short = _beside_the_others(rules, played)
            values |= {key: _value(rules, hand) for key, hand in short.items()}
    return list(values.values())


def as_file_hand(value: Value) -> Json:
    """As a game file has it. A hand with no value yet has no field."""
    if value is None:
        return {"absent": True}
    if value == UNKNOWN:
        return {}
    if value == KAMIKAZE:
        return {"kamikaze": True}
    return {"points": value[0]} if isinstance(value, list) else {"sum": value}
