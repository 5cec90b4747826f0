"""Skyjo."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from cardtally.deck import SKYJO
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, HandShape, Round, Worth
from cardtally.scoring.rules import Rules, Sentence, lowest_rival, says
from cardtally.scoring.settings import Setting, setting

_POSSIBLE_SUMS = range(-17, 143)


@dataclass(frozen=True)
class Skyjo(Rules):
    game = "skyjo"
    deck = SKYJO
    hand = HandShape("columns", group_size=3)
    first_turn = "caller_starts"
    explained: ClassVar[tuple[Sentence, ...]] = (
        says("cabo.cards"),
        says("skyjo.columns", columns_leave=True),
        says("skyjo.double_tie", double_on_tie=True),
        says("skyjo.double", double_on_tie=False),
    )

    columns_leave: bool = setting(
        True, Setting("three equal cards in a column leave the hand", "switch")
    )
    double_on_tie: bool = setting(
        True, Setting("a finisher who ties for lowest is doubled", "switch")
    )

    def copies(self, card: str) -> int:
        return self.deck.copies.get(card, 0)

    def value(self, hand: Hand) -> Worth:
        if hand.sum is not None:
            odd = () if hand.sum in _POSSIBLE_SUMS else (note("odd_sum", value=hand.sum),)
            return Worth(hand.sum, (note("hand", value=hand.sum),), odd)
        struck: list[int] = []
        left: list[Note] = []
        place = 0
        for column in hand.groups:
            if self.columns_leave and len(column) == 3 and len(set(column)) == 1:
                struck += range(place, place + 3)
                left.append(note("column_left", card=column[0]))
            place += len(column)
        value = sum(int(card) for place, card in enumerate(hand.all_cards) if place not in struck)
        broken = len(hand.all_cards) > 12 or any(
            len(column) not in (0, 3) for column in hand.groups
        )
        loose = [*hand.cards, *(c for group in hand.groups if len(group) != 3 for c in group)]
        triples = [card for card, count in Counter(loose).items() if count >= 3]
        return Worth(
            value,
            (note("hand", value=value), *left),
            (note("odd_grid"),) if broken else (),
            tuple(struck),
            tuple(note("maybe_column", card=card) for card in triples if self.columns_leave),
        )

    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        points = dict(values)
        if played.caller is None:
            return points
        own, rival = values[played.caller], lowest_rival(played.caller, values)
        if rival is None or (rival[1] == own.value and not self.double_on_tie):
            return points
        if own.value > 0:
            reason = note("doubled", value=own.value, other=rival[0], lowest=rival[1])
            # The reason gives the hand's value anew, unless that is only a part of the sum.
            plain = own.reasons[0].values["value"] == own.value
            reasons = (reason, *(own.reasons[1:] if plain else own.reasons))
            points[played.caller] = replace(own, value=own.value * 2, reasons=reasons)
        else:
            points[played.caller] = replace(own, reasons=(*own.reasons, note("not_doubled")))
        return points

    def check(self, played: Round) -> tuple[Note, ...]:
        compared = any(hand.compared for hand in played.hands.values())
        return (note("no_finisher"),) if compared and played.caller is None else ()


PRESETS = (Skyjo("skyjo", "Skyjo", 8, target=100),)
