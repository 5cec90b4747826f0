"""Classic Canasta."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from cardtally.deck import STANDARD
from cardtally.errors import RuleError
from cardtally.labels import JOKER, RANKS, rank_of
from cardtally.notes import Note, note
from cardtally.scoring.counts import CARD_POINTS, HAND_POINTS, TABLE_POINTS, Count, tally_doubts
from cardtally.scoring.hands import Hand, HandShape, Round, Worth
from cardtally.scoring.rules import Rules, card_value, says
from cardtally.scoring.settings import Setting, setting

_VALUES = dict.fromkeys(RANKS, 10) | dict.fromkeys("34567", 5) | {"A": 20, "2": 20, JOKER: 50}
_RED_THREES = {"3H", "3D"}
_ALL_RED_THREES, _CANASTA, _MOST_WILDS = 4, 7, 3
_OPENING_MINIMUMS = ((0, 15), (1500, 50), (3000, 90))
"""Below each total. From the last one on, it is `_HIGHEST_MINIMUM`."""
_HIGHEST_MINIMUM = 120

_Kind = Literal["red_threes", "set", "clean", "dirty"]


def _naturals(cards: Sequence[str]) -> list[str]:
    return [rank_of(card) for card in cards if rank_of(card) not in ("2", JOKER)]


def _kind(cards: Sequence[str]) -> _Kind | None:
    """None if the cards may not lie together."""
    if cards and set(cards) <= _RED_THREES:
        return "red_threes"
    naturals = _naturals(cards)
    wilds = len(cards) - len(naturals)
    if len(cards) < 3 or len(naturals) < 2 or len(set(naturals)) > 1 or wilds > _MOST_WILDS:
        return None
    if naturals[0] == "3" and not set(cards) <= {"3C", "3S"}:
        return None
    if len(cards) < _CANASTA:
        return "set"
    return "dirty" if wilds else "clean"


def _checked_kind(cards: Sequence[str], went_out: bool) -> _Kind:
    named = " ".join(cards) or "an empty group"
    if "3" in cards:
        raise RuleError(note("suit_needed", card="3"))
    if (kind := _kind(cards)) is None:
        # Of a canasta that was closed into a pile, little more than the top card shows.
        raise RuleError(note("closed_pile" if 0 < len(cards) < 3 else "illegal_meld", cards=named))
    if kind == "set" and _naturals(cards)[0] == "3" and not went_out:
        raise RuleError(note("black_threes", cards=named))
    return kind


@dataclass(frozen=True)
class Canasta(Rules):
    game = "canasta"
    deck = STANDARD
    hand = HandShape(
        "melds",
        parts=("table", "hand"),
        teams=True,
        counts=(Count("concealed", 1),),
        tally=(
            Count("clean_canastas", 12),
            Count("dirty_canastas", 12),
            Count("red_threes", _ALL_RED_THREES),
            *CARD_POINTS,
        ),
    )
    highest_wins = True
    first_turn = "deal_passes"
    explained = (
        says("canasta.cards"),
        says("canasta.melds"),
        says("canasta.canastas"),
        says("canasta.red_threes"),
        says("canasta.out"),
        says("canasta.opening"),
    )

    jokers: int = setting(4, Setting("jokers in play", "number"))
    going_out: int = setting(100, Setting("the bonus for going out", "number"))
    concealed_bonus: int = setting(200, Setting("instead, for going out concealed", "number"))
    dirty_bonus: int = setting(300, Setting("for a canasta with a wild", "number"))
    clean_bonus: int = setting(500, Setting("for a canasta without a wild", "number"))
    red_three: int = setting(100, Setting("for each red three; all four count double", "number"))
    values: Mapping[str, int] = setting(
        _VALUES, Setting("points of a rank, or of one card", "values")
    )

    def copies(self, card: str) -> int:
        return self.jokers if card == JOKER else 2

    def suitless(self) -> list[str]:
        return [rank for rank in super().suitless() if rank != "3"]

    def _points(self, cards: Sequence[str]) -> int:
        return sum(card_value(self.values, card) for card in cards)

    def _for_red_threes(self, count: int) -> int:
        return count * self.red_three * (2 if count >= _ALL_RED_THREES else 1)

    def melds_legal(self, cards: Sequence[str]) -> bool:
        return _kind(cards) is not None

    def meld_json(self, cards: Sequence[str], dirty: bool) -> dict[str, Any]:
        kind = _kind(cards)
        if kind is None:
            return {"kind": "illegal", "canasta": None, "points": 0}
        if kind == "red_threes":
            return {"kind": kind, "canasta": None, "points": self._for_red_threes(len(cards))}
        bonus = {"clean": self.clean_bonus, "dirty": self.dirty_bonus}.get(kind, 0)
        canasta = None if kind == "set" else kind
        return {"kind": "set", "canasta": canasta, "points": self._points(cards) + bonus}

    def _tally(self, hand: Hand) -> Counter[str]:
        if hand.tally is not None:
            return Counter(hand.tally)
        tally = Counter({HAND_POINTS: self._points(hand.cards)})
        for cards in hand.groups:
            kind = _checked_kind(cards, hand.went_out)
            if kind == "red_threes":
                tally[kind] += len(cards)
            else:
                tally[TABLE_POINTS] += self._points(cards)
                tally[f"{kind}_canastas"] += 1
        return tally

    def _doubts(self, hand: Hand) -> tuple[Note, ...]:
        """Two melds of one rank may be a canasta that lies in two parts."""
        melds = (_naturals(cards) for cards in hand.groups if _kind(cards) != "red_threes")
        ranks = Counter(naturals[0] for naturals in melds)
        doubts = [note("rank_melded_twice", card=rank) for rank in ranks if ranks[rank] > 1]
        if _RED_THREES.intersection(hand.cards):
            doubts.append(note("red_three_in_hand"))
        return (*doubts, *tally_doubts(hand.tally))

    def value(self, hand: Hand) -> Worth:
        if hand.sum is not None:
            return Worth(hand.sum, (note("typed", value=hand.sum),))
        tally = self._tally(hand)
        canastas = (
            tally["clean_canastas"] * self.clean_bonus + tally["dirty_canastas"] * self.dirty_bonus
        )
        parts = {"melded": tally[TABLE_POINTS], "canastas": canastas}
        if tally[TABLE_POINTS] or canastas:
            parts["red_threes"] = self._for_red_threes(tally["red_threes"])
        else:
            parts["red_threes_against"] = -self._for_red_threes(tally["red_threes"])
        parts["left_in_hand"] = -tally[HAND_POINTS]
        return replace(Worth.of_parts(parts), doubts=self._doubts(hand))

    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        points = dict(values)
        for name, hand in played.hands.items():
            if hand.counts.get("concealed") and name != played.caller:
                points[name] = replace(values[name], warnings=(note("concealed_not_out"),))
        if played.caller is None or (hand := played.hands[played.caller]).sum is not None:
            return points
        tally, own, warnings = self._tally(hand), values[played.caller], []
        if not (tally["clean_canastas"] or tally["dirty_canastas"]):
            warnings.append(note("out_without_canasta"))
        if tally[HAND_POINTS] and not hand.team:
            warnings.append(note("out_with_cards"))
        bonus = self.concealed_bonus if hand.counts.get("concealed") else self.going_out
        reasons = (*own.reasons, note("went_out", value=bonus))
        points[played.caller] = replace(
            own, value=own.value + bonus, reasons=reasons, warnings=tuple(warnings)
        )
        return points

    def before_round(self, total: int) -> Note:
        minimums = (minimum for below, minimum in _OPENING_MINIMUMS if total < below)
        return note("opening_minimum", value=next(minimums, _HIGHEST_MINIMUM))


PRESETS = (Canasta("canasta", "Canasta", 3, target=5000),)
