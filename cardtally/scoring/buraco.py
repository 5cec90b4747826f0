"""Buraco."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardtally.errors import RuleError
from cardtally.labels import JOKER
from cardtally.notes import note
from cardtally.scoring.hands import Hand, Points, Round
from cardtally.scoring.melds import Meld, best_meld, card_points
from cardtally.scoring.rules import Rules, Setting, setting


@dataclass(frozen=True)
class Buraco(Rules):
    game = "buraco"
    deck = "standard"
    highest_wins = True

    sets: bool = setting(False, Setting("sets of one rank are melds too", "switch"))
    clean_to_go_out: bool = setting(
        True, Setting("going out needs a clean canasta, not just any", "switch")
    )
    jokers: int = setting(0, Setting("jokers in play", "number"))
    going_out: int = setting(100, Setting("the bonus for going out", "number"))
    dead_pile_penalty: int = setting(
        100, Setting("the cost of a dead pile not taken or not used", "number")
    )
    starter_wins_tie: bool = setting(True, Setting("a tie goes to whoever started", "switch"))

    def copies(self, card: str) -> int:
        return self.jokers if card == JOKER else 2

    def melds(self, hand: Hand) -> list[Meld]:
        melds = []
        for place, cards in enumerate(hand.groups):
            meld = best_meld(cards, self.sets, place in hand.dirty)
            if meld is None:
                raise RuleError(note("illegal_meld", cards=" ".join(cards) or "an empty group"))
            melds.append(meld)
        return melds

    def value(self, hand: Hand) -> Points:
        if hand.sum is not None:
            return Points(hand.sum, (note("typed", value=hand.sum),))
        melds = self.melds(hand)
        if hand.dead_pile is None:
            raise RuleError(note("dead_pile_missing"))
        parts = {
            "melded": sum(meld.points for meld in melds),
            "canastas": sum(meld.bonus for meld in melds),
            "left_in_hand": -sum(map(card_points, hand.cards)),
            f"dead_pile_{hand.dead_pile}": 0
            if hand.dead_pile == "used"
            else -self.dead_pile_penalty,
        }
        reasons = (
            note(code, value=abs(value))
            for code, value in parts.items()
            if value or code == "melded"
        )
        return Points(sum(parts.values()), tuple(reasons))

    def settle(self, played: Round, values: Mapping[str, Points]) -> dict[str, Points]:
        points = dict(values)
        if played.caller is None or (hand := played.hands[played.caller]).sum is not None:
            return points
        canastas = {meld.canasta for meld in self.melds(hand)} - {None}
        warnings = []
        if not (canastas - {"dirty"} if self.clean_to_go_out else canastas):
            warnings.append(
                note("out_without_clean_canasta" if self.clean_to_go_out else "out_without_canasta")
            )
        if hand.dead_pile == "unused" or (
            hand.dead_pile == "not_taken" and not played.dead_pile_gone
        ):
            warnings.append(note("out_without_dead_pile"))
        own = values[played.caller]
        reasons = (*own.reasons, note("went_out", value=self.going_out))
        points[played.caller] = replace(
            own, value=own.value + self.going_out, reasons=reasons, warnings=tuple(warnings)
        )
        return points

    def break_tie(
        self, tied: Sequence[str], last: Round, points: Mapping[str, int], starter: str | None
    ) -> Sequence[str]:
        return [name for name in tied if name == starter and self.starter_wins_tie] or tied


PRESETS = (
    Buraco("buraco", "Buraco (open)", 2, rounds=1),
    Buraco("buraco-closed", "Buraco (closed)", 2, rounds=1),
    Buraco(
        "buraco-italian", "Buraco (Italian mode)", 2, rounds=1, sets=True, clean_to_go_out=False
    ),
    Buraco(
        "buraco-brazilian",
        "Buraco (with jokers, to 3000)",
        2,
        target=3000,
        jokers=4,
        starter_wins_tie=False,
    ),
)
