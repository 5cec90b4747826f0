"""Any simple game, as data. Rommé, Rummy and UNO are instances of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from cardtally.deck import DECKS, STANDARD, Deck
from cardtally.labels import JOKER, name_key
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, HandShape, Round, Worth
from cardtally.scoring.rules import Rules, card_value, lowest_rival, says
from cardtally.scoring.settings import Setting, setting

_ANY_NUMBER = 10**6
_PICTURES = dict.fromkeys("JQK", 10)


@dataclass(frozen=True)
class Custom(Rules):
    explained = (
        says("custom.cards", deck=True),
        says("custom.own_hand", scoring="own_hand"),
        says("custom.winner", scoring="winner"),
        says("custom.caller", scoring="caller"),
    )

    deck_name: str | None = setting(
        None, Setting("a built-in or taught deck; with none, hands are typed", "deck"), "deck"
    )
    decks: int | None = setting(None, Setting("decks in play, if that is fixed", "limit", least=1))
    values: Mapping[str, int] = setting(
        {}, Setting("points of a card or a rank; other cards score their number", "values")
    )
    scoring: str = setting(
        "own_hand", Setting("who scores what", "choice", ("own_hand", "winner", "caller"))
    )
    penalty: int = setting(0, Setting("added to a beaten caller's hand", "number"))
    best: str = setting("lowest", Setting("the total that wins", "choice", ("lowest", "highest")))

    @property
    def game(self) -> str:
        return self.name

    @property
    def deck(self) -> Deck:
        return DECKS.get(name_key(self.deck_name or "")) or Deck(self.deck_name or "")

    @property
    def hand(self) -> HandShape:
        return HandShape(
            needs_caller=self.scoring != "own_hand",
            out_is_empty=self.scoring == "winner"
            or (self.scoring == "own_hand" and bool(self.deck_name)),
            doubling=True,
            teams=True,
        )

    @property
    def highest_wins(self) -> bool:
        return self.best == "highest"

    def copies(self, card: str) -> int:
        if card == JOKER and self.deck.suited and card not in self.values:
            return 0
        known = self.deck.copies.get(card)
        return known * self.decks if known and self.decks else _ANY_NUMBER

    def value(self, hand: Hand) -> Worth:
        cards = (card_value(self.values, card) for card in hand.all_cards)
        value = sum(cards) if hand.sum is None else hand.sum
        return Worth(value, (note("hand" if self.deck_name else "typed", value=value),))

    def _winner_takes_all(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        points = {
            name: replace(own, value=0, reasons=(note("not_out", value=own.value),))
            for name, own in values.items()
        }
        if played.caller is not None:
            taken = sum(own.value for name, own in values.items() if name != played.caller)
            odd = values[played.caller].value and not played.hands[played.caller].team
            left = (note("out_with_cards"),) if odd else ()
            points[played.caller] = Worth(taken, (note("took_hands", value=taken),), left)
        return points

    def _called(self, caller: str, values: Mapping[str, Worth]) -> Worth:
        own, rival = values[caller], lowest_rival(caller, values)
        if rival is None or rival[1] == own.value:
            return replace(own, value=0, reasons=(note("caller_lowest", value=own.value),))
        facts = {"value": own.value, "penalty": self.penalty, "lowest": rival[1]}
        reason = note("caller_beaten", other=rival[0], **facts)
        return replace(own, value=own.value + self.penalty, reasons=(reason,))

    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        points = dict(values)
        if self.scoring == "winner":
            points = self._winner_takes_all(played, values)
        elif self.scoring == "caller" and played.caller is not None:
            points[played.caller] = self._called(played.caller, values)
        if not played.doubled:
            return points
        return {
            name: replace(own, value=2 * own.value, reasons=(*own.reasons, note("round_doubled")))
            for name, own in points.items()
        }

    def check(self, played: Round) -> tuple[Note, ...]:
        compared = any(hand.compared for hand in played.hands.values())
        unclaimed = self.scoring == "winner" and compared and not played.caller
        return (note("no_winner"),) if unclaimed else ()


PRESETS = (
    Custom("custom", "Another game", 24),
    Custom(
        "romme",
        "Rommé",
        6,
        target=501,
        deck_name=STANDARD.name,
        decks=2,
        values=_PICTURES | {"A": 11, JOKER: 20},
    ),
    Custom(
        "rummy",
        "Rummy",
        6,
        target=100,
        deck_name=STANDARD.name,
        decks=1,
        values=_PICTURES | {"A": 1},
        scoring="winner",
        best="highest",
    ),
    Custom(
        "uno",
        "UNO",
        10,
        target=500,
        deck_name="uno",
        decks=1,
        values={"SKIP": 20, "REVERSE": 20, "DRAW2": 20, "WILD": 50, "DRAW4": 50},
        scoring="winner",
        best="highest",
    ),
)
