"""What every game's rules have in common. A game's module adds its settings and its scoring."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import Field, asdict, dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, Self

from cardtally.deck import STANDARD, Deck
from cardtally.errors import InputError, RuleError
from cardtally.labels import JOKER, RANKS, SUITS, name_key, rank_of, shown, whole_number
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, HandShape, Round, Worth
from cardtally.scoring.settings import Setting, setting

ENDS = {"rounds", "target"}
"""The options that end a game."""
FirstTurn = Literal["deal_passes", "loser_deals", "caller_starts", "lowest_starts"]
"""Who deals or starts a round, by what happened in the one before."""


def card_value(values: Mapping[str, int], card: str) -> int:
    """What is listed for the card or its rank, or else its number.

    Raises `RuleError` if it has none of those, or for a rank alone whose suit would matter.
    """
    if card in RANKS and any(card + suit in values for suit in SUITS):
        first, *others = {card_value(values, card + suit) for suit in SUITS}
        if others:
            raise RuleError(note("suit_needed", card=card))
        return first
    rank = rank_of(card) if card in STANDARD.labels else card
    if (value := values.get(card, values.get(rank, whole_number(rank)))) is None:
        raise RuleError(note("no_card_value", card=card))
    return value


@dataclass(frozen=True)
class Sentence:
    """A line of the page's "How is this scored?", and the settings under which it holds.

    True and False stand for any setting that is on or off, such as a number and none.
    "several" stands for any number above 1.
    """

    key: str
    when: Mapping[str, object] = field(default_factory=dict)


def says(key: str, **when: object) -> Sentence:
    return Sentence(key, when)


@dataclass(frozen=True)
class Rules(ABC):
    """One edition's rules. A preset is an instance; a house rule is a changed field."""

    explained: ClassVar[tuple[Sentence, ...]]
    ending: ClassVar[tuple[Sentence, ...]] = (says("target", target=True),)
    usual_jokers: ClassVar[int] = 0
    first_turn: ClassVar[FirstTurn | None] = None

    name: str
    title: str
    most_players: int
    rounds: int | None = setting(
        None, Setting("the game ends after this many rounds", "limit", least=1)
    )
    target: int | None = setting(None, Setting("the total that ends the game", "limit", least=1))
    play_off: bool = setting(False, Setting("a shared win is played off", "switch"))
    saved_as: str = ""
    """The name that a user gave these rules."""

    @property
    @abstractmethod
    def game(self) -> str:
        """What its editions have in common."""

    @property
    @abstractmethod
    def deck(self) -> Deck:
        """Its name is empty if hands can only be typed."""

    @property
    def hand(self) -> HandShape:
        return HandShape()

    @property
    def highest_wins(self) -> bool:
        return False

    @abstractmethod
    def copies(self, card: str) -> int:
        """How many of a card are in play."""

    @abstractmethod
    def value(self, hand: Hand) -> Worth:
        """What a hand is worth before any caller rule."""

    @abstractmethod
    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        """Each player's points for a round, given the value of every hand."""

    def at_stake(self, hand: Hand) -> object:
        """Two readings of a hand that agree in this give every player the same points."""
        return self.value(hand).value

    def before_round(self, total: int) -> Note | None:
        """What a player with this total should know as a round begins."""
        return None

    def in_play(self, card: str) -> int:
        """As `copies`, for a rank alone too."""
        suitless = self.deck.suited and card in RANKS
        return sum(self.copies(card + suit) for suit in SUITS) if suitless else self.copies(card)

    def melds_legal(self, cards: Sequence[str]) -> bool:
        """Whether cards may lie together as one group."""
        return True

    def is_kamikaze(self, hand: Hand) -> bool:
        return False

    def meld_json(self, cards: Sequence[str], dirty: bool) -> dict[str, Any] | None:
        """What the page says of a group, in a game that has melds."""
        return None

    def check(self, played: Round) -> tuple[Note, ...]:
        """Warnings about a round as a whole."""
        return ()

    def for_link(self, played: Round) -> Round:
        """The round with hands that score the same when only their values are passed on."""
        return played

    def carry(self, total: int, drops: int) -> int:
        """The total that a player takes into the next round, after `drops` earlier drops."""
        return total

    def reached(self, total: int) -> bool:
        return self.target is not None and total >= self.target

    def break_tie(
        self, tied: Sequence[str], last: Round, points: Mapping[str, int], starter: str | None
    ) -> tuple[Sequence[str], Note]:
        """Those of the players with the best total who win, and why.

        `points` are those of the last round, for whoever played it.
        """
        return tied, note("tie_shared")

    def _fields(self) -> dict[str, Field[Any]]:
        return {
            item.metadata["option"] or item.name: item for item in fields(self) if item.metadata
        }

    def described(self) -> dict[str, Setting]:
        return {option: item.metadata["setting"] for option, item in self._fields().items()}

    def settings(self) -> dict[str, Any]:
        return {option: getattr(self, item.name) for option, item in self._fields().items()}

    def _sentences(self) -> tuple[Sentence, ...]:
        rounds = (
            says("one_round", rounds=1),
            says("rounds", rounds="several"),
            says("endless", rounds=False, target=False),
        )
        best = says("highest" if self.highest_wins else "lowest")
        return (*self.explained, *rounds, *self.ending, best, says("play_off", play_off=True))

    def suitless(self) -> list[str]:
        """The ranks whose suit cannot change a score."""
        values = self.settings().get("values", {})
        return [
            rank
            for rank in (RANKS if self.deck.suited else ())
            if len({values.get(rank + suit, values.get(rank)) for suit in SUITS}) == 1
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "game": self.game,
            "saved_as": self.saved_as,
            "deck": self.deck.name or None,
            "read_as": self.deck.read_as,
            "most_players": self.most_players,
            "highest_wins": self.highest_wins,
            "labels": [label for label in self.deck.labels if self.copies(label)],
            "suitless": self.suitless(),
            "hand": asdict(self.hand),
            "explained": [asdict(sentence) for sentence in self._sentences()],
            "settings": {
                name: {"value": self.settings()[name]}
                | asdict(about)
                | {"choices": [*about.choices]}
                for name, about in self.described().items()
            },
        }

    def with_options(self, options: Mapping[str, object]) -> Self:
        described = self.described()
        given = {name_key(str(n)).replace("-", "_").replace(" ", "_"): n for n in options}
        if unknown := [typed for name, typed in given.items() if name not in described]:
            raise InputError(
                f"{self.name} has no option {shown(unknown[0])}; it has {', '.join(described)}"
            )
        rules = self
        for name in sorted(given, key=lambda name: name == "values"):  # those depend on the deck
            value: Any = described[name].parse(name, options[given[name]], rules.deck)
            changes = {self._fields()[name].name: value}
            if name in ENDS and value is not None:  # it replaces the preset's way to end
                changes |= dict.fromkeys(ENDS - given.keys())
            if name == "deck" and value != self.settings()["deck"]:
                changes["values"] = _values_in(
                    replace(rules, **changes).deck, rules.settings()["values"]
                )
            if name == "values":
                changes = rules._with_values(value, "jokers" in given)
            rules = replace(rules, **changes)
        return rules

    def _with_values(self, given: Mapping[str, int], jokers_given: bool) -> dict[str, Any]:
        """They are laid over the present ones. A joker's value puts jokers in the deck."""
        own = self.settings()
        kept = {
            card: value
            for card, value in own["values"].items()
            if not (self.deck.suited and rank_of(card) in given)
        }
        jokers = JOKER in given and own.get("jokers") == 0 and not jokers_given
        return {"values": kept | dict(given)} | ({"jokers": self.usual_jokers} if jokers else {})


def _values_in(deck: Deck, values: Mapping[str, int]) -> dict[str, int]:
    known = (*deck.labels, *RANKS) if deck.suited else deck.labels or values
    return {card: value for card, value in values.items() if card in known}


def lowest_rival(caller: str, values: Mapping[str, Worth]) -> tuple[str, int] | None:
    """The other player with the lowest hand, if that hand is as low as the caller's or lower."""
    rivals = [(name, points.value) for name, points in values.items() if name != caller]
    rival = min(rivals, key=lambda pair: pair[1], default=None)
    return rival if rival and rival[1] <= values[caller].value else None
