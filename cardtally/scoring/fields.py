"""Check the objects, lists, numbers and names of a typed file."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardtally.errors import InputError
from cardtally.labels import LONGEST_NAME, is_name, name_key, shown, whole_number
from cardtally.notes import note

LARGEST_SUM = 100_000


def fields_of(data: object, what: str, known: Sequence[str]) -> dict[str, Any]:
    """An object's fields by their plain names. A null field is an absent one."""
    if not isinstance(data, Mapping):
        raise InputError(f"{what} must be an object with {', '.join(known)}, not {shown(data)}")
    fields: dict[str, Any] = {}
    for key, value in data.items():
        name = name_key(str(key)).replace(" ", "_").replace("-", "_")
        if name not in known:
            raise InputError(f"{what} has no field {shown(key)}; it takes {', '.join(known)}")
        if name in fields:
            raise InputError(f"{what} gives {name} twice")
        fields[name] = value
    return {name: value for name, value in fields.items() if value is not None}


def list_of(data: object, what: str, most: int) -> Sequence[Any]:
    if not isinstance(data, list | tuple):
        raise InputError(f"{what} must be a list, not {shown(data)}")
    if len(data) > most:
        raise InputError(f"{what} has {len(data)} entries; the limit is {most}")
    return data


def switch(fields: Mapping[str, Any], name: str) -> bool:
    value = fields.get(name, False)
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {shown(value)}")
    return value


def parse_points(typed: object, what: str) -> int:
    value = whole_number(typed)
    if value is None or abs(value) > LARGEST_SUM:
        raise InputError(
            f"{what} must be a whole number within ±{LARGEST_SUM}, not {shown(typed)}",
            note("bad_points", most=LARGEST_SUM),
        )
    return value


def parse_name(typed: object) -> str:
    """Of a game or a rule set. It may be empty."""
    if not is_name(name := " ".join(str(typed or "").split())):
        raise InputError(note("bad_name", most=LONGEST_NAME))
    return name
