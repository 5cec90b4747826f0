"""Cambio."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from cardtally.errors import InputError
from cardtally.labels import DECKS, JOKER, RANKS, parse_label, rank_of, shown, whole_number
from cardtally.notes import note
from cardtally.scoring.hands import Hand, Points, Round
from cardtally.scoring.rules import Rules, Setting, lowest_rival, setting

_FACE_VALUES = {rank: min(place + 1, 10) for place, rank in enumerate(RANKS)} | {JOKER: 0}


@dataclass(frozen=True)
class Cambio(Rules):
    game = "cambio"
    deck = "standard"

    penalty: int = setting(0, Setting("added to a caller who is not strictly lowest", "number"))
    decks: int = setting(1, Setting("standard decks in play", "number", least=1))
    jokers: int = setting(0, Setting("jokers in each deck", "number"))
    pairs_cancel: bool = setting(
        True, Setting("two or more of a rank count 0, except kings", "switch")
    )
    values: Mapping[str, int] = setting(
        _FACE_VALUES, Setting("points of a rank, or of one card", "values")
    )

    def with_options(self, options: Mapping[str, object]) -> Self:
        """Given values are laid over the preset's. Giving a joker a value puts two in the deck."""
        rules = super().with_options(options)
        given = {}
        for typed, value in rules.values.items():
            key, number = str(typed).strip().upper(), whole_number(value)
            key = key if key in RANKS else parse_label(key, "standard")
            if number is None or key not in RANKS + DECKS["standard"]:
                raise InputError(
                    f"the option values cannot give {shown(typed)} {shown(value)} points"
                )
            given[key] = number
        named = JOKER in given and rules.values is not self.values and "jokers" not in options
        kept = {key: value for key, value in self.values.items() if key[:-1] not in given}
        return replace(rules, values=kept | given, jokers=rules.jokers or 2 * named)

    def copies(self, card: str) -> int:
        return self.decks * (self.jokers if card == JOKER else 1)

    def value(self, hand: Hand) -> Points:
        if hand.sum is not None:
            odd = (note("odd_sum", value=hand.sum),) * (not -20 <= hand.sum <= 150)
            return Points(hand.sum, (note("hand", value=hand.sum),), odd)
        cards = hand.all_cards
        counts = Counter(map(rank_of, cards))
        cancelled = [
            rank
            for rank, count in counts.items()
            if self.pairs_cancel and count > 1 and rank != "K"
        ]
        struck = tuple(place for place, card in enumerate(cards) if rank_of(card) in cancelled)
        value = sum(
            self.values.get(card, self.values[rank_of(card)])
            for card in cards
            if rank_of(card) not in cancelled
        )
        pairs = (
            note("cancelled", cards=" ".join(card for card in cards if rank_of(card) == rank))
            for rank in cancelled
        )
        return Points(value, (note("hand", value=value), *pairs), struck=struck)

    def settle(self, played: Round, values: Mapping[str, Points]) -> dict[str, Points]:
        points = dict(values)
        if (
            self.penalty
            and played.caller is not None
            and (rival := lowest_rival(played.caller, values))
        ):
            own = values[played.caller]
            reason = note(
                "caller_beaten",
                value=own.value,
                penalty=self.penalty,
                other=rival[0],
                lowest=rival[1],
            )
            points[played.caller] = replace(
                own, value=own.value + self.penalty, reasons=(reason, *own.reasons[1:])
            )
        return points

    def break_tie(
        self, tied: Sequence[str], last: Round, points: Mapping[str, int], starter: str | None
    ) -> Sequence[str]:
        return [name for name in tied if name != last.caller] if self.rounds == 1 else tied


PRESETS = (
    Cambio("cambio", "Cambio (Danish)", 8, rounds=1, values=_FACE_VALUES | {"10": 0, "K": -1}),
    Cambio(
        "cambio-english",
        "Cambio (English)",
        8,
        rounds=1,
        jokers=2,
        pairs_cancel=False,
        values=_FACE_VALUES | {"KD": -1, "KH": -1},
    ),
)
