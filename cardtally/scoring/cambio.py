"""Cambio."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardtally.deck import STANDARD
from cardtally.labels import JOKER, RANKS, rank_of
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, Round, Worth
from cardtally.scoring.rules import Rules, card_value, lowest_rival, says
from cardtally.scoring.settings import Setting, setting

_FACE_VALUES = {rank: min(place + 1, 10) for place, rank in enumerate(RANKS)} | {JOKER: 0}


@dataclass(frozen=True)
class Cambio(Rules):
    game = "cambio"
    deck = STANDARD
    usual_jokers = 2
    explained = (
        says("cambio.cards"),
        says("cambio.pairs", pairs_cancel=True),
        says("cambio.penalty", penalty=True),
        says("cambio.tie", rounds=1),
    )

    penalty: int = setting(0, Setting("added to a caller who is not strictly lowest", "number"))
    decks: int = setting(1, Setting("standard decks in play", "number", least=1))
    jokers: int = setting(0, Setting("jokers in each deck", "number"))
    pairs_cancel: bool = setting(
        True, Setting("two or more of a rank count 0, except kings", "switch")
    )
    values: Mapping[str, int] = setting(
        _FACE_VALUES, Setting("points of a rank, or of one card", "values")
    )

    def copies(self, card: str) -> int:
        return self.decks * (self.jokers if card == JOKER else 1)

    def value(self, hand: Hand) -> Worth:
        if hand.sum is not None:
            odd = () if -20 <= hand.sum <= 150 else (note("odd_sum", value=hand.sum),)
            return Worth(hand.sum, (note("hand", value=hand.sum),), odd)
        cards = hand.all_cards
        counts = Counter(map(rank_of, cards))
        cancelled = [
            rank
            for rank, count in counts.items()
            if self.pairs_cancel and count > 1 and rank != "K"
        ]
        struck = tuple(place for place, card in enumerate(cards) if rank_of(card) in cancelled)
        value = sum(
            card_value(self.values, card) for card in cards if rank_of(card) not in cancelled
        )
        pairs = (
            note("cancelled", cards=" ".join(card for card in cards if rank_of(card) == rank))
            for rank in cancelled
        )
        return Worth(value, (note("hand", value=value), *pairs), struck=struck)

    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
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
    ) -> tuple[Sequence[str], Note]:
        if self.rounds != 1:
            return super().break_tie(tied, last, points, starter)
        return [name for name in tied if name != last.caller], note("tie_caller")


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
