"""From one round's hands to its points."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from cardtally.errors import RuleError
from cardtally.labels import BACK, RANKS, SUITS, UNREAD
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, Round, Worth
from cardtally.scoring.rules import Rules


@dataclass(frozen=True)
class RoundPoints:
    points: Mapping[str, Worth] | None
    """None while a hand has no value."""
    warnings: tuple[Note, ...]
    needs_review: bool


def hand_value(rules: Rules, hand: Hand) -> Worth:
    """What a hand is worth by itself. Raises `RuleError` if it is not a hand of this game."""
    if hand.absent:
        return Worth(0, (note("absent"),))
    if hand.points is not None:
        return Worth(hand.points, (note("from_paper", value=hand.points),))
    for card in hand.all_cards:
        if card in (BACK, UNREAD):
            raise RuleError(note("unsettled_card"))
        if rules.in_play(card) == 0:
            raise RuleError(note("not_in_deck", card=card))
    return rules.value(hand)


def _value_or_cause(rules: Rules, name: str | None, hand: Hand) -> Worth | Note:
    """A typed hand that breaks the rules is refused; a photographed one was probably misread."""
    if hand.unread is not None:
        return note("unread", cause=hand.unread)
    try:
        return hand_value(rules, hand)
    except RuleError as error:
        if not hand.sightings and error.cause.code != "unsettled_card":
            raise RuleError(replace(error.cause, player=name)) from None
        source = "".join(f"{sighting.photo}: " for sighting in hand.sightings)
        return note("unread", cause=f"{source}{error.cause}")


@dataclass(frozen=True)
class HandScore:
    """One hand's value, before any caller rule."""

    value: int | None
    """None if a card is face down or unread."""
    reasons: tuple[Note, ...]
    warnings: tuple[Note, ...]
    needs_review: bool

    @property
    def why(self) -> str:
        return "; ".join(map(str, self.reasons))

    def to_json(self) -> dict[str, Any]:
        notes = {"warnings": [*map(str, self.warnings)], "notes": [*map(asdict, self.warnings)]}
        return asdict(self) | {"why": self.why, "reasons": [*map(asdict, self.reasons)]} | notes


def score_alone(rules: Rules, hand: Hand) -> HandScore:
    worth, surplus = _value_or_cause(rules, None, hand), _surplus_copies(rules, [hand])
    if isinstance(worth, Note):
        return HandScore(None, (note("no_value"),), (worth,), True)
    doubts = (*hand.doubts, *worth.doubts, *surplus * bool(hand.sightings))
    warnings = (*hand.doubts, *worth.doubts, *surplus, *worth.warnings)
    return HandScore(worth.value, worth.reasons, warnings, bool(doubts))


def _surplus_copies(rules: Rules, hands: Sequence[Hand]) -> list[Note]:
    counts = Counter(
        card for hand in hands for card in hand.all_cards if card not in (BACK, UNREAD)
    )
    for rank in counts.keys() & RANKS if rules.deck.suited else ():
        counts[rank] += sum(counts[rank + suit] for suit in SUITS)
    return [
        note("copies", card=card, count=count, most=rules.in_play(card))
        for card, count in counts.items()
        if count > rules.in_play(card) > 0
    ]


def seen_twice(hands: Mapping[str, Hand]) -> list[Note]:
    """A note for each player whose cards also show in another photo, theirs or a rival's."""
    seen = [(name, sighting) for name, hand in hands.items() for sighting in hand.sightings]
    notes: list[Note] = []
    for (name, first), (other, second) in itertools.permutations(seen, 2):
        if name == other and (group := first.shared_group(second)):
            found = Note("repeated", {"cards": " ".join(group)}, player=name)
        elif name != other and first.same_cards(second):
            found = Note("same_hand", {"other": other}, player=name)
        else:
            continue
        said = (each for each in notes if (each.code, each.player) == (found.code, name))
        notes += [found] * (found not in notes if name != other else not any(said))
    return notes


def _settled(rules: Rules, played: Round, values: dict[str, Worth]) -> dict[str, Worth]:
    hands = {name: played.hands[name] for name in values if played.hands[name].compared}
    among = replace(played, hands=hands, caller=played.caller if played.caller in hands else None)
    return values | rules.settle(among, {name: values[name] for name in hands})


def score_round(rules: Rules, players: Sequence[str], played: Round) -> RoundPoints:
    values: dict[str, Worth] = {}
    doubts: list[Note] = []
    for name in players:
        if name not in played.hands:
            raise RuleError(Note("hand_missing", player=name))
        if name == played.caller and played.hands[name].absent:
            raise RuleError(Note("absent_caller", player=name))
        value = _value_or_cause(rules, name, played.hands[name])
        if isinstance(value, Note):
            doubts.append(replace(value, player=name))
        else:
            values[name] = value
            doubts += (replace(doubt, player=name) for doubt in value.doubts)
        doubts += (replace(doubt, player=name) for doubt in played.hands[name].doubts)
    doubts += seen_twice(played.hands)
    hands = list(played.hands.values())
    # One hand in two photos explains its surplus cards.
    twice = any(doubt.code == "same_hand" for doubt in doubts)
    surplus = [] if twice else _surplus_copies(rules, hands)
    warnings = [*doubts, *surplus, *rules.check(played)]
    points = _settled(rules, played, values) if len(values) == len(players) else None
    for name, scored in (points or values).items():
        warnings += (replace(warning, player=name) for warning in scored.warnings)
    misread = bool(surplus) and any(hand.sightings for hand in hands)
    return RoundPoints(points, tuple(warnings), bool(doubts) or misread)
