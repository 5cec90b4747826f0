"""From one round's hands to its points."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from cardtally.errors import RuleError
from cardtally.labels import BACK, RANKS, SUITS, UNREAD
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, Round, Worth
from cardtally.scoring.rules import Rules
from cardtally.scoring.sightings import Sighting

EarlierRound = Callable[[Sighting], int | None]
"""The number of an earlier round that has the same photo."""


@dataclass(frozen=True)
class RoundPoints:
    points: Mapping[str, Worth] | None
    """None while a hand has no value."""
    doubts: tuple[Note, ...]
    """What somebody should look at, each with its player."""
    remarks: tuple[Note, ...]
    """What the rules find odd."""
    needs_review: bool

    @property
    def warnings(self) -> tuple[Note, ...]:
        return self.doubts + self.remarks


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
    doubts = (*hand.doubts, *worth.doubts, *_repeated_in(hand))
    misread = bool(surplus and hand.sightings)
    warnings = (*doubts, *surplus, *worth.warnings)
    return HandScore(worth.value, worth.reasons, warnings, bool(doubts) or misread)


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


def _repeated_in(hand: Hand) -> list[Note]:
    """Cards that show in two of a hand's photos."""
    pairs = itertools.combinations(hand.sightings, 2)
    groups = [group for first, second in pairs for group in first.shared_groups(second)]
    named = " | ".join(" ".join(group) for group in dict.fromkeys(groups))
    return [note("repeated", cards=named)] if groups else []


def _repeats(name: str, hands: Mapping[str, Hand], earlier_round: EarlierRound) -> list[Note]:
    """A player's cards that also show in another photo: theirs, a rival's or an earlier one."""
    own = hands[name].sightings
    notes = _repeated_in(hands[name])
    for other, hand in hands.items():
        pairs = itertools.product(own, hand.sightings)
        if other != name and any(first.same_cards(second) for first, second in pairs):
            notes.append(note("same_hand", other=other))
    if numbers := [number for each in own if (number := earlier_round(each))]:
        notes.append(note("same_photo", number=min(numbers)))
    return notes


def _settled(rules: Rules, played: Round, values: dict[str, Worth]) -> dict[str, Worth]:
    hands = {name: played.hands[name] for name in values if played.hands[name].compared}
    among = replace(played, hands=hands, caller=played.caller if played.caller in hands else None)
    return values | rules.settle(among, {name: values[name] for name in hands})


def score_round(
    rules: Rules,
    players: Sequence[str],
    played: Round,
    earlier_round: EarlierRound = lambda _: None,
) -> RoundPoints:
    """Game files, stored games and batches all get their points and doubts here."""
    for name in players:
        if name not in played.hands:
            raise RuleError(Note("hand_missing", player=name))
        if name == played.caller and played.hands[name].absent:
            raise RuleError(Note("absent_caller", player=name))
    hands = {name: replace(played.hands[name], went_out=name == played.caller) for name in players}
    played = replace(played, hands=hands)
    found = {name: _value_or_cause(rules, name, hand) for name, hand in hands.items()}
    values = {name: value for name, value in found.items() if isinstance(value, Worth)}
    points = _settled(rules, played, values) if len(values) == len(players) else None
    doubts: list[Note] = []
    for name, hand in hands.items():
        value = found[name]
        own = [value] if isinstance(value, Note) else list(value.doubts)
        if points:  # some doubts arise only beside the other hands
            own += [doubt for doubt in points[name].doubts if doubt not in own]
        own += (*hand.doubts, *_repeats(name, hands, earlier_round))
        doubts += (replace(doubt, player=name) for doubt in own if doubt.code not in hand.accepted)
    # One hand in two photos explains its surplus cards.
    twice = any(doubt.code == "same_hand" for doubt in doubts)
    surplus = [] if twice else _surplus_copies(rules, list(hands.values()))
    remarks = [*surplus, *rules.check(played)]
    for name, scored in (points or values).items():
        remarks += (replace(warning, player=name) for warning in scored.warnings)
    sightings = [each for hand in hands.values() for each in hand.sightings]
    misread = bool(surplus) and not all(each.checked for each in sightings)
    return RoundPoints(points, tuple(doubts), tuple(remarks), bool(doubts) or misread)
