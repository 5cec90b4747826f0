"""Buraco."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from cardtally.deck import STANDARD
from cardtally.errors import RuleError
from cardtally.labels import JOKER, RANKS
from cardtally.notes import Note, note
from cardtally.scoring.counts import CARD_POINTS, HAND_POINTS, TABLE_POINTS, Count, tally_doubts
from cardtally.scoring.hands import Hand, HandShape, Round, Worth
from cardtally.scoring.melds import Canasta, shapes
from cardtally.scoring.rules import Rules, card_value, says
from cardtally.scoring.settings import Setting, setting

_VALUES = dict.fromkeys(RANKS, 10) | dict.fromkeys("34567", 5) | {"A": 15, JOKER: 20}
_DEAD_PILE_CARDS = 11


@dataclass(frozen=True)
class Meld:
    kind: Literal["run", "set"]
    canasta: Canasta | None
    points: int
    """Of the cards alone."""
    bonus: int


@dataclass(frozen=True)
class Buraco(Rules):
    game = "buraco"
    deck = STANDARD
    hand = HandShape(
        "melds",
        parts=("table", "hand"),
        dead_pile=True,
        teams=True,
        tally=(*(Count(f"{kind}_canastas", 12) for kind in get_args(Canasta)), *CARD_POINTS),
    )
    first_turn = "deal_passes"
    highest_wins = True
    explained = (
        says("buraco.cards"),
        says("buraco.sets", sets=True),
        says("buraco.runs", sets=False),
        says("buraco.jokers", jokers=True),
        says("buraco.canastas"),
        says("buraco.semi_clean", semi_clean_bonus=True),
        says("buraco.royal", royal_bonus=True),
        says("buraco.ace_to_ace", ace_to_ace_bonus=True),
        says("buraco.out_clean", clean_to_go_out=True),
        says("buraco.out_any", clean_to_go_out=False),
        says("buraco.dead_pile", unused_pile_is_hand=False),
        says("buraco.dead_pile_cards", unused_pile_is_hand=True),
    )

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
    unused_pile_is_hand: bool = setting(
        False,
        Setting("a dead pile taken but not played costs its cards, not the penalty", "switch"),
    )
    dirty_bonus: int = setting(100, Setting("for a canasta with a wild", "number"))
    semi_clean_bonus: int | None = setting(
        None, Setting("for seven natural cards together, and a wild", "limit")
    )
    clean_bonus: int = setting(200, Setting("for a canasta without a wild", "number"))
    royal_bonus: int | None = setting(500, Setting("for a clean run of 13 cards", "limit"))
    ace_to_ace_bonus: int | None = setting(1000, Setting("for a clean run of 14 cards", "limit"))
    values: Mapping[str, int] = setting(
        _VALUES, Setting("points of a rank, or of one card", "values")
    )

    def copies(self, card: str) -> int:
        return self.jokers if card == JOKER else 2

    def _points(self, cards: Sequence[str]) -> int:
        return sum(card_value(self.values, card) for card in cards)

    def _paid_as(self, canasta: Canasta | None, dirty: bool) -> tuple[Canasta | None, int]:
        """A kind of canasta that this table does not pay for counts as the next lower one."""
        if canasta is None:
            return None, 0
        bonus: int | None = getattr(self, f"{'dirty' if dirty else canasta}_bonus")
        lower: dict[Canasta, Canasta] = {"semi_clean": "dirty", "ace_to_ace": "royal"}
        if bonus is None:
            return self._paid_as(lower.get(canasta, "clean"), dirty)
        return "dirty" if dirty else canasta, bonus

    def meld(self, cards: Sequence[str], dirty: bool = False) -> Meld | None:
        """The legal reading that scores most; None if there is none."""
        options = (
            (shape.kind, *self._paid_as(shape.canasta, dirty)) for shape in shapes(cards, self.sets)
        )
        best = max(options, key=lambda option: (option[2], option[1] != "dirty"), default=None)
        return Meld(best[0], best[1], self._points(cards), best[2]) if best else None

    def melds_legal(self, cards: Sequence[str]) -> bool:
        return any(shapes(cards, self.sets))

    def meld_json(self, cards: Sequence[str], dirty: bool) -> dict[str, Any]:
        if (meld := self.meld(cards, dirty)) is None:
            return {"kind": "illegal", "canasta": None, "points": 0}
        return {"kind": meld.kind, "canasta": meld.canasta, "points": meld.points + meld.bonus}

    def melds(self, hand: Hand) -> list[Meld]:
        melds = []
        for place, cards in enumerate(hand.groups):
            if (meld := self.meld(cards, place in hand.dirty)) is None:
                if suitless := [card for card in cards if card in RANKS]:
                    raise RuleError(note("suit_needed", card=suitless[0]))
                raise RuleError(note("illegal_meld", cards=" ".join(cards) or "an empty group"))
            melds.append(meld)
        return melds

    def _canastas(self, hand: Hand) -> list[tuple[Canasta | None, int]]:
        """Each with its bonus."""
        if hand.tally is None:
            return [(meld.canasta, meld.bonus) for meld in self.melds(hand) if meld.canasta]
        return [
            self._paid_as(kind, dirty=False)
            for kind in get_args(Canasta)
            for _ in range(hand.tally.get(f"{kind}_canastas", 0))
        ]

    def _card_points(self, hand: Hand) -> tuple[int, int]:
        """On the table, and in hand."""
        if hand.tally is None:
            return sum(map(self._points, hand.groups)), self._points(hand.cards)
        return hand.tally.get(TABLE_POINTS, 0), hand.tally.get(HAND_POINTS, 0)

    def value(self, hand: Hand) -> Worth:
        if hand.sum is not None:
            return Worth(hand.sum, (note("typed", value=hand.sum),))
        canastas, (melded, held) = self._canastas(hand), self._card_points(hand)
        if hand.dead_pile is None:
            raise RuleError(note("dead_pile_missing"))
        free = hand.dead_pile == "used" or (hand.dead_pile == "unused" and self.unused_pile_is_hand)
        parts = {
            "melded": melded,
            "canastas": sum(bonus for _, bonus in canastas),
            "left_in_hand": -held,
            f"dead_pile_{hand.dead_pile}": 0 if free else -self.dead_pile_penalty,
        }
        worth, pile_in_hand = Worth.of_parts(parts), len(hand.cards) >= _DEAD_PILE_CARDS
        # An unused pile would be charged twice, or not at all.
        if hand.dead_pile == "unused" and hand.tally is None and free != pile_in_hand:
            return replace(worth, doubts=(note("pile_not_in_hand" if free else "pile_in_hand"),))
        return replace(worth, doubts=tally_doubts(hand.tally))

    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        points = dict(values)
        if played.caller is None or (hand := played.hands[played.caller]).sum is not None:
            return points
        canastas = {kind for kind, _ in self._canastas(hand)}
        warnings = []
        if not (canastas - {"dirty", "semi_clean"} if self.clean_to_go_out else canastas):
            warnings.append(
                note("out_without_clean_canasta" if self.clean_to_go_out else "out_without_canasta")
            )
        if hand.dead_pile == "unused" or (
            hand.dead_pile == "not_taken" and not played.dead_pile_gone
        ):
            warnings.append(note("out_without_dead_pile"))
        if self._card_points(hand)[1] and not hand.team:
            warnings.append(note("out_with_cards"))
        own = values[played.caller]
        reasons = (*own.reasons, note("went_out", value=self.going_out))
        points[played.caller] = replace(
            own, value=own.value + self.going_out, reasons=reasons, warnings=tuple(warnings)
        )
        return points

    def break_tie(
        self, tied: Sequence[str], last: Round, points: Mapping[str, int], starter: str | None
    ) -> tuple[Sequence[str], Note]:
        if self.starter_wins_tie and starter is None:
            return tied, note("tie_no_starter")
        if self.starter_wins_tie and starter in tied:
            return [name for name in tied if name == starter], note("tie_starter")
        return super().break_tie(tied, last, points, starter)


PRESETS = (
    Buraco("buraco", "Buraco (open)", 3, rounds=1),
    Buraco("buraco-closed", "Buraco (closed)", 3, rounds=1),
    Buraco(
        "buraco-italian", "Buraco (Italian mode)", 3, rounds=1, sets=True, clean_to_go_out=False
    ),
    Buraco(
        "buraco-brazilian",
        "Buraco (with jokers, to 3000)",
        3,
        target=3000,
        jokers=4,
        starter_wins_tie=False,
    ),
    Buraco(
        "burraco",
        "Burraco (Italian, to 2005)",
        3,
        target=2005,
        sets=True,
        clean_to_go_out=False,
        jokers=4,
        starter_wins_tie=False,
        unused_pile_is_hand=True,
        semi_clean_bonus=150,
        royal_bonus=None,
        ace_to_ace_bonus=None,
        values=_VALUES | {"2": 20, JOKER: 30},
    ),
)
