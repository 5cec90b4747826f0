"""Cabo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardtally.deck import CABO
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, HandShape, Round, Worth
from cardtally.scoring.rules import Rules, lowest_rival, says
from cardtally.scoring.settings import Setting, setting

_KAMIKAZE = ["12", "12", "13", "13"]
_KAMIKAZE_POINTS = 50


@dataclass(frozen=True)
class Cabo(Rules):
    game = "cabo"
    deck = CABO
    hand = HandShape(kamikaze_sum=sum(map(int, _KAMIKAZE)))
    first_turn = "lowest_starts"
    explained = (
        says("cabo.cards"),
        says("cabo.caller_tie", caller_wins_tie=True),
        says("cabo.caller_strict", caller_wins_tie=False),
        says("cabo.lowest", lowest_scores_zero=True),
        says("cabo.kamikaze", kamikaze=True),
        says("cabo.drop_once", drop="once", rounds=False),
        says("cabo.drop_always", drop="always", rounds=False),
    )
    ending = (
        says("target", target=True, ends_at_target=True),
        says("past_target", target=True, ends_at_target=False),
    )

    penalty: int = setting(10, Setting("added to a beaten caller's hand", "number"))
    caller_wins_tie: bool = setting(
        True, Setting("a caller who ties for lowest scores 0", "switch")
    )
    lowest_scores_zero: bool = setting(
        False, Setting("the lowest hands score 0 when the caller is beaten", "switch")
    )
    kamikaze: bool = setting(True, Setting("12, 12, 13, 13 scores 0, and all others 50", "switch"))
    drop: str = setting(
        "once",
        Setting("how often a player's total may drop", "choice", ("once", "always", "never")),
    )
    drop_at: int = setting(100, Setting("the exact total that drops", "number", least=1))
    drop_to: int = setting(50, Setting("what it drops to", "number"))
    ends_at_target: bool = setting(
        False, Setting("reaching the target ends the game, not only passing it", "switch")
    )
    last_round_breaks_tie: bool = setting(
        True, Setting("a tie for the win goes to the lower last round", "switch")
    )

    def copies(self, card: str) -> int:
        return self.deck.copies.get(card, 0)

    def value(self, hand: Hand) -> Worth:
        value = sum(map(int, hand.all_cards)) if hand.sum is None else hand.sum
        odd = hand.sum is not None and not 0 <= value <= 100
        warnings = (note("odd_sum", value=value),) if odd else ()
        return Worth(value, (note("hand", value=value),), warnings)

    def is_kamikaze(self, hand: Hand) -> bool:
        return hand.kamikaze or sorted(hand.all_cards) == _KAMIKAZE

    def at_stake(self, hand: Hand) -> object:
        return self.value(hand).value, self.kamikaze and self.is_kamikaze(hand)

    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        points = dict(values)

        def award(name: str, value: int, reason: Note) -> None:
            points[name] = replace(values[name], value=value, reasons=(reason,))

        pilots = [name for name, hand in played.hands.items() if self.is_kamikaze(hand)]
        if self.kamikaze and pilots:
            for name in values:
                award(
                    name,
                    _KAMIKAZE_POINTS,
                    note("kamikaze_other", points=_KAMIKAZE_POINTS, other=pilots[0]),
                )
            for name in pilots:
                award(name, 0, note("kamikaze"))
            return points
        if (caller := played.caller) is None:
            return points
        own, rival = values[caller].value, lowest_rival(caller, values)
        if rival is None:
            award(caller, 0, note("caller_lowest", value=own))
        elif rival[1] == own and self.caller_wins_tie:
            award(caller, 0, note("caller_tied", value=own, other=rival[0]))
        else:
            for name, hand in values.items():
                if self.lowest_scores_zero and hand.value == rival[1]:
                    award(name, 0, note("beat_caller", value=hand.value))
            reason = note(
                "caller_beaten", value=own, penalty=self.penalty, other=rival[0], lowest=rival[1]
            )
            award(caller, own + self.penalty, reason)
        return points

    def carry(self, total: int, drops: int) -> int:
        allowed = self.drop == "always" or (self.drop == "once" and drops == 0)
        return self.drop_to if allowed and self.rounds is None and total == self.drop_at else total

    def reached(self, total: int) -> bool:
        return super().reached(total if self.ends_at_target else total - 1)

    def break_tie(
        self, tied: Sequence[str], last: Round, points: Mapping[str, int], starter: str | None
    ) -> tuple[Sequence[str], Note]:
        if not self.last_round_breaks_tie or not set(tied) <= set(points):
            return super().break_tie(tied, last, points, starter)
        best = min(points[name] for name in tied)
        return [name for name in tied if points[name] == best], note("tie_last_round")


PRESETS = (
    Cabo("cabo", "Cabo (Bezier Games, 2019)", 4, target=100),
    Cabo(
        "cabo-first",
        "Cabo (first edition, 2010)",
        5,
        target=100,
        penalty=5,
        lowest_scores_zero=True,
        drop="always",
        last_round_breaks_tie=False,
    ),
    Cabo(
        "cabo-strict",
        "Cabo (strict, from a French rule text)",
        4,
        target=100,
        caller_wins_tie=False,
        drop="always",
        ends_at_target=True,
        last_round_breaks_tie=False,
    ),
)
