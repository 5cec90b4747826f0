"""From one round's hands to its points."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardtally.errors import RuleError
from cardtally.labels import BACK, UNREAD
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, Points, Round
from cardtally.scoring.rules import Rules


@dataclass(frozen=True)
class RoundPoints:
    points: Mapping[str, Points] | None
    """None while a hand has no value."""
    warnings: tuple[Note, ...]
    needs_review: bool


def hand_value(rules: Rules, hand: Hand) -> Points:
    """What a hand is worth by itself. Raises `RuleError` if it is not a hand of this game."""
    for card in hand.all_cards:
        if card in (BACK, UNREAD):
            raise RuleError(note("unsettled_card"))
        if rules.copies(card) == 0:
            raise RuleError(note("not_in_deck", card=card))
    return rules.value(hand)


def _value_or_cause(rules: Rules, name: str, hand: Hand) -> Points | Note:
    """A typed hand that breaks the rules is refused; a photographed one was probably misread."""
    if hand.unread is not None:
        return note("unread", cause=hand.unread)
    try:
        return hand_value(rules, hand)
    except RuleError as error:
        if not hand.photos and error.cause.code != "unsettled_card":
            raise RuleError(replace(error.cause, player=name)) from None
        source = f"{', '.join(hand.photos)}: " if hand.photos else ""
        return note("unread", cause=f"{source}{error.cause}")


def surplus_copies(rules: Rules, hands: Sequence[Hand]) -> list[Note]:
    counts = Counter(
        card for hand in hands for card in hand.all_cards if card not in (BACK, UNREAD)
    )
    return [
        note("copies", card=card, count=count, most=rules.copies(card))
        for card, count in counts.items()
        if count > rules.copies(card) > 0
    ]


def score_round(rules: Rules, players: Sequence[str], played: Round) -> RoundPoints:
    values: dict[str, Points] = {}
    doubts: list[Note] = []
    for name in players:
        if name not in played.hands:
            raise RuleError(Note("hand_missing", player=name))
        value = _value_or_cause(rules, name, played.hands[name])
        if isinstance(value, Note):
            doubts.append(replace(value, player=name))
        else:
            values[name] = value
        doubts += (replace(doubt, player=name) for doubt in played.hands[name].doubts)
    hands = list(played.hands.values())
    surplus = surplus_copies(rules, hands)
    warnings = [*doubts, *surplus, *rules.check(played)]
    points = rules.settle(played, values) if len(values) == len(players) else None
    for name, scored in (points or values).items():
        warnings += (replace(warning, player=name) for warning in scored.warnings)
    misread = bool(surplus) and any(hand.photos for hand in hands)
    return RoundPoints(points, tuple(warnings), bool(doubts) or misread)
