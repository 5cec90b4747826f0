"""What every game's rules have in common. A game's module adds its settings and its scoring."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, Self

from cardtally.errors import InputError, RuleError
from cardtally.labels import (
    BACK,
    DECKS,
    JOKER,
    RANKS,
    SUITS,
    UNREAD,
    name_key,
    parse_card,
    rank_of,
    shown,
    whole_number,
)
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, HandShape, Round, Worth

_LARGEST = 100_000
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Setting:
    """Describes one house rule, for checking it and for offering it."""

    meaning: str
    kind: Literal["number", "limit", "switch", "choice", "values"]
    """A `limit` is a number that may also be absent."""
    choices: tuple[str, ...] = ()
    least: int = 0

    def parse(self, name: str, typed: object) -> object:
        word = str(typed).strip().lower()
        if self.kind == "switch" and word in _SWITCH:
            return _SWITCH[word]
        if self.kind == "choice" and word in self.choices:
            return word
        if self.kind == "limit" and word in ("none", "null"):
            return None
        if self.kind == "values" and isinstance(typed, Mapping):
            return dict(_card_value(name, *entry) for entry in typed.items())
        number = whole_number(typed)
        if (
            self.kind in ("number", "limit")
            and number is not None
            and self.least <= number <= _LARGEST
        ):
            return number
        if self.kind in ("number", "limit"):
            cause = note("bad_number", option=name, least=self.least, most=_LARGEST)
            raise InputError(f"{cause}, not {shown(typed)}", cause)
        wanted = {
            "switch": "true or false",
            "choice": " or ".join(self.choices),
            "values": 'card values, as in {"J": 11, "KH": -2}',
        }[self.kind]
        raise InputError(f"the option {name} must be {wanted}, not {shown(typed)}")


def _card_value(option: str, card: object, points: object) -> tuple[str, int]:
    label, number = parse_card(card, "standard"), whole_number(points)
    if number is None or abs(number) > _LARGEST or label in (BACK, UNREAD):
        raise InputError(
            f"the option {option} cannot give {shown(card)} {shown(points)} points",
            note("bad_points", most=_LARGEST),
        )
    return label, number


def card_value(values: Mapping[str, int], card: str) -> int:
    """Raises `RuleError` for a rank alone, if its suit could change the answer."""
    if card in RANKS:
        first, *others = {card_value(values, card + suit) for suit in SUITS}
        if others:
            raise RuleError(note("suit_needed", card=card))
        return first
    return values.get(card, values[rank_of(card)])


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


def setting(default: object, described: Setting) -> Any:
    return field(default_factory=lambda: default, metadata={"setting": described})


@dataclass(frozen=True)
class Rules(ABC):
    """One edition's rules. A preset is an instance; a house rule is a changed field."""

    game: ClassVar[str]
    deck: ClassVar[str]
    hand: ClassVar[HandShape] = HandShape()
    explained: ClassVar[tuple[Sentence, ...]]
    ending: ClassVar[tuple[Sentence, ...]] = (says("target", target=True),)
    highest_wins: ClassVar[bool] = False
    usual_jokers: ClassVar[int] = 0

    name: str
    title: str
    most_players: int
    rounds: int | None = setting(
        None, Setting("the game ends after this many rounds", "limit", least=1)
    )
    target: int | None = setting(None, Setting("the total that ends the game", "limit", least=1))

    @abstractmethod
    def copies(self, card: str) -> int:
        """How many of a card are in play."""

    @abstractmethod
    def value(self, hand: Hand) -> Worth:
        """What a hand is worth before any caller rule."""

    @abstractmethod
    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        """Each player's points for a round, given the value of every hand."""

    def in_play(self, card: str) -> int:
        """As `copies`, for a rank alone too."""
        suitless = self.deck == "standard" and card in RANKS
        return sum(self.copies(card + suit) for suit in SUITS) if suitless else self.copies(card)

    def melds_legal(self, cards: Sequence[str]) -> bool:
        """Whether cards may lie together as one group."""
        return True

    def check(self, played: Round) -> tuple[Note, ...]:
        """Warnings about a round as a whole."""
        return ()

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

    def described(self) -> dict[str, Setting]:
        return {item.name: item.metadata["setting"] for item in fields(self) if item.metadata}

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.described()}

    def _sentences(self) -> tuple[Sentence, ...]:
        rounds = (
            says("one_round", rounds=1),
            says("rounds", rounds="several"),
            says("endless", rounds=False, target=False),
        )
        best = says("highest" if self.highest_wins else "lowest")
        return (*self.explained, *rounds, *self.ending, best)

    def _suitless(self) -> list[str]:
        values = self.settings().get("values")
        return [
            rank
            for rank in RANKS
            if values and len({card_value(values, rank + suit) for suit in SUITS}) == 1
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "game": self.game,
            "deck": self.deck,
            "most_players": self.most_players,
            "highest_wins": self.highest_wins,
            "labels": [label for label in DECKS[self.deck] if self.copies(label)],
            "suitless": self._suitless(),
            "hand": asdict(self.hand),
            "explained": [asdict(sentence) for sentence in self._sentences()],
            "settings": {
                name: {"value": getattr(self, name)} | asdict(about) | {"choices": [*about.choices]}
                for name, about in self.described().items()
            },
        }

    def with_options(self, options: Mapping[str, object]) -> Self:
        described = self.described()
        changes: dict[str, Any] = {}
        for typed, value in options.items():
            name = name_key(typed).replace("-", "_").replace(" ", "_")
            if name not in described:
                raise InputError(
                    f"{self.name} has no option {shown(typed)}; it has {', '.join(described)}"
                )
            changes[name] = described[name].parse(name, value)
        # Naming one way to end the game replaces the preset's way.
        for named, other in (("rounds", "target"), ("target", "rounds")):
            if changes.get(named) is not None:
                changes.setdefault(other, None)
        if given := changes.get("values"):
            # Given values are laid over the preset's. A joker's value puts jokers in the deck.
            own = self.settings()
            kept = {
                card: value
                for card, value in own["values"].items()
                if card[:-1] not in given or card in RANKS
            }
            changes["values"] = kept | given
            if JOKER in given and not own["jokers"]:
                changes.setdefault("jokers", self.usual_jokers)
        elif "values" in changes:
            del changes["values"]
        return replace(self, **changes)


def lowest_rival(caller: str, values: Mapping[str, Worth]) -> tuple[str, int] | None:
    """The other player with the lowest hand, if that hand is as low as the caller's or lower."""
    rivals = [(name, points.value) for name, points in values.items() if name != caller]
    rival = min(rivals, key=lambda pair: pair[1], default=None)
    return rival if rival and rival[1] <= values[caller].value else None
