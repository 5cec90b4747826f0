"""House rules: how each is described, and how a typed one is checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from cardtally.deck import Deck
from cardtally.errors import InputError
from cardtally.labels import BACK, UNREAD, is_name, shown, whole_number
from cardtally.notes import note

_LARGEST = 100_000
_MOST_VALUES = 600
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Setting:
    meaning: str
    kind: Literal["number", "limit", "switch", "choice", "values", "deck"]
    """A `limit` is a number that may also be absent."""
    choices: tuple[str, ...] = ()
    least: int = 0

    def parse(self, name: str, typed: object, deck: Deck) -> object:
        word = str(typed).strip().lower()
        if self.kind == "switch" and word in _SWITCH:
            return _SWITCH[word]
        if self.kind == "choice" and word in self.choices:
            return word
        if self.kind in ("limit", "deck") and word in ("none", "null"):
            return None
        if self.kind == "deck" and isinstance(typed, str) and is_name(typed):
            return typed.strip() or None
        if self.kind == "values" and isinstance(typed, Mapping) and len(typed) <= _MOST_VALUES:
            return dict(_card_value(name, card, points, deck) for card, points in typed.items())
        if self.kind in ("number", "limit"):
            if (number := whole_number(typed)) is not None and self.least <= number <= _LARGEST:
                return number
            cause = note("bad_number", option=name, least=self.least, most=_LARGEST)
            raise InputError(f"{cause}, not {shown(typed)}", cause)
        wanted = {
            "switch": "true or false",
            "choice": " or ".join(self.choices),
            "values": f'up to {_MOST_VALUES} card values, as in {{"J": 11, "KH": -2}}',
            "deck": "a deck's name",
        }[self.kind]
        raise InputError(f"the option {name} must be {wanted}, not {shown(typed)}")


def _card_value(option: str, card: object, points: object, deck: Deck) -> tuple[str, int]:
    label, number = deck.card(card), whole_number(points)
    if number is None or abs(number) > _LARGEST or label in (BACK, UNREAD):
        raise InputError(
            f"the option {option} cannot give {shown(card)} {shown(points)} points",
            note("bad_points", most=_LARGEST),
        )
    return label, number


def setting(default: object, described: Setting, option: str | None = None) -> Any:
    """A field of a game's rules. Users know it by the field's name, unless `option` is given."""
    return field(default_factory=lambda: default, metadata={"setting": described, "option": option})
