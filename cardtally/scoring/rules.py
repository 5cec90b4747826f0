"""What every game's rules have in common. A game's module adds its settings and its scoring."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, Self

from cardtally.errors import InputError
from cardtally.labels import DECKS, name_key, shown, whole_number
from cardtally.notes import Note
from cardtally.scoring.hands import Hand, Points, Round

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
            return typed
        number = whole_number(typed)
        if (
            self.kind in ("number", "limit")
            and number is not None
            and self.least <= number <= _LARGEST
        ):
            return number
        wanted = {
            "switch": "true or false",
            "choice": " or ".join(self.choices),
            "values": 'card values, as in {"J": 11, "KH": -2}',
        }.get(self.kind, f"a whole number from {self.least} to {_LARGEST}")
        raise InputError(f"the option {name} must be {wanted}, not {shown(typed)}")


def setting(default: object, described: Setting) -> Any:
    return field(default_factory=lambda: default, metadata={"setting": described})


@dataclass(frozen=True)
class Rules(ABC):
    """One edition's rules. A preset is an instance; a house rule is a changed field."""

    game: ClassVar[str]
    deck: ClassVar[str]
    highest_wins: ClassVar[bool] = False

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
    def value(self, hand: Hand) -> Points:
        """What a hand is worth before any caller rule."""

    @abstractmethod
    def settle(self, played: Round, values: Mapping[str, Points]) -> dict[str, Points]:
        """Each player's points for a round, given the value of every hand."""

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
    ) -> Sequence[str]:
        """Those of the players with the best total who win."""
        return tied

    def described(self) -> dict[str, Setting]:
        return {item.name: item.metadata["setting"] for item in fields(self) if item.metadata}

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.described()}

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "game": self.game,
            "deck": self.deck,
            "most_players": self.most_players,
            "highest_wins": self.highest_wins,
            "labels": [label for label in DECKS[self.deck] if self.copies(label)],
            "settings": {
                name: {"value": getattr(self, name)} | asdict(about)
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
        for given, other in (("rounds", "target"), ("target", "rounds")):
            if changes.get(given) is not None:
                changes.setdefault(other, None)
        return replace(self, **changes)


def lowest_rival(caller: str, values: Mapping[str, Points]) -> tuple[str, int] | None:
    """The other player with the lowest hand, if that hand is as low as the caller's or lower."""
    rivals = [(name, points.value) for name, points in values.items() if name != caller]
    rival = min(rivals, key=lambda pair: pair[1], default=None)
    return rival if rival and rival[1] <= values[caller].value else None
