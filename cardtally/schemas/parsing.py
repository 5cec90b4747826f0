"""Check JSON against a type, for the server and for the phone app, which has no pydantic."""

import dataclasses
import re
import sys
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin

from cardtally.errors import InputError
from cardtally.labels import shown

if sys.version_info >= (3, 12):
    from typing import TypedDict as TypedDict
else:  # pydantic cannot describe the standard library's
    from typing_extensions import TypedDict as TypedDict

ID_PATTERN = r"^[A-Za-z0-9_-]{8,64}$"
_IN_WORDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
"""JSON can spell one, but no store can keep it."""


@dataclasses.dataclass(frozen=True)
class Limit:
    """Narrows a type, as in `Annotated[list[int], Limit(most=20)]`."""

    least: int | None = None
    """Of a number."""
    most: int | None = None
    """Of a list's entries."""
    pattern: str | None = None

    def check(self, value: object, where: str) -> None:
        if self.least is not None and isinstance(value, int) and value < self.least:
            raise InputError(f"{where} must be at least {self.least}, not {shown(value)}")
        if self.most is not None and isinstance(value, list) and len(value) > self.most:
            raise InputError(f"{where} has {len(value)} entries; the limit is {self.most}")
        if self.pattern and isinstance(value, str) and not re.fullmatch(self.pattern, value):
            raise InputError(f"{where} must match {self.pattern}, not {shown(value)}")

    def __get_pydantic_json_schema__(
        self, schema: object, describe: Callable[[object], dict[str, Any]]
    ) -> dict[str, Any]:
        limits = {"minimum": self.least, "maxItems": self.most, "pattern": self.pattern}
        return describe(schema) | {name: at for name, at in limits.items() if at is not None}


Id = Annotated[str, Limit(pattern=ID_PATTERN)]
Place = Annotated[int, Limit(least=0)]
Label = Annotated[str, "or a number"]


def parse(kind: Any, value: Any, where: str) -> Any:
    """`value` as a `kind`, or else an `InputError` that says `where` it is wrong.

    Only two things are converted: an object to its dataclass, and a number to a card's label.
    """
    origin, inner = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if kind is Label:
        return parse(str, str(value) if type(value) is int else value, where)
    if origin is NotRequired:
        return parse(inner[0], value, where)
    if origin is Annotated:
        inner[1].check(value, where)
        return parse(inner[0], value, where)
    if origin in (Union, UnionType):
        if value is None and NoneType in inner:
            return None
        return parse(_chosen(inner, value, where), value, where)
    if origin is Literal:
        if value not in inner:
            raise InputError(f"{where} must be one of {', '.join(inner)}, not {shown(value)}")
        return value
    if origin is list:
        _expect(list, value, where)
        return [parse(inner[0], each, f"{where}.{at}") for at, each in enumerate(value)]
    if origin is dict:
        _expect(dict, value, where)
        return {
            parse(str, name, f"a name in {where}"): parse(inner[1], each, f"{where}.{name[:60]}")
            for name, each in value.items()
        }
    if kind in _IN_WORDS:
        _expect(kind, value, where)
        return value
    return _object(kind, value, where)


def _expect(kind: type, value: Any, where: str) -> None:
    if type(value) is not kind or (isinstance(value, str) and _HALF_A_CHARACTER.search(value)):
        raise InputError(f"{where} must be {_IN_WORDS[kind]}, not {shown(value)}")


def _chosen(options: tuple[Any, ...], value: Any, where: str) -> Any:
    """Plain types are told apart by the value's own, and objects by their field `kind`."""
    if type(value) in options:
        return type(value)
    if not hasattr(options[0], "__required_keys__"):
        return options[0]
    _expect(dict, value, where)
    for option in options:
        if value.get("kind") in get_args(option.__annotations__["kind"]):
            return option
    raise InputError(f"{where} has an unknown kind: {shown(value.get('kind'))}")


@cache
def _fields(kind: Any) -> tuple[Mapping[str, Any], frozenset[str]]:
    """Their types, and the names of those that must be given."""
    if not dataclasses.is_dataclass(kind):
        return kind.__annotations__, kind.__required_keys__
    fields, missing = dataclasses.fields(kind), dataclasses.MISSING
    required = (f.name for f in fields if f.default is missing and f.default_factory is missing)
    return {field.name: field.type for field in fields}, frozenset(required)


def _object(kind: Any, value: Any, where: str) -> Any:
    """A `TypedDict`, or a dataclass. There a null field keeps its default."""
    _expect(dict, value, where)
    types, required = _fields(kind)
    check_names(value, types, required, where)
    given = value
    if dataclasses.is_dataclass(kind):
        given = {name: each for name, each in value.items() if each is not None or name in required}
    parsed = {name: parse(types[name], each, f"{where}.{name}") for name, each in given.items()}
    return kind(**parsed)


def check_names(
    given: Mapping[str, object], known: Mapping[str, object], required: frozenset[str], where: str
) -> None:
    for name in given:
        if name not in known:
            takes = ", ".join(known) or "none"
            raise InputError(f"{where} has no field {shown(name)}; it takes {takes}")
    if missing := required - given.keys():
        raise InputError(f"{where} needs {', '.join(sorted(missing))}")
