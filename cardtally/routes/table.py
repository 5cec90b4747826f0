"""What a route is. Its function's name is its operation id.

A function takes the `Keeper`, through which it reaches games and decks, and then by name:

| Parameter | What it is given |
|---|---|
| `body` | The JSON that was sent, checked against the parameter's type |
| `file` | The body's bytes |
| `photo`, `photo_name` | An uploaded photo, decoded on demand, and its file's name |
| `jpeg` | An uploaded photo as it is to be stored |
| `sender` | The `change` and `device` of the query |
| Any other | A part of the path or of the query, as the parameter's type |

The server and the phone app both get these from `Route`, and so refuse the same requests.
"""

import inspect
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin
from urllib.parse import parse_qs

from cardtally.errors import InputError
from cardtally.files import text
from cardtally.games.changes import Sender
from cardtally.schemas.parsing import Id, check_names, parse

Function = TypeVar("Function", bound=Callable[..., Any])
MOST_PHOTO_BYTES = 100_000_000
_NOT_IN_THE_ADDRESS = ("body", "file", "photo", "photo_name", "jpeg", "sender")
_SWITCHES = {
    **dict.fromkeys(("true", "1", "yes", "on"), True),
    **dict.fromkeys(("false", "0", "no", "off"), False),
}


def _from_text(kind: Any, typed: str) -> object:
    """The text itself if it is no `kind`, for `parse` to refuse."""
    if kind is bool:
        return _SWITCHES.get(typed.lower(), typed)
    try:
        return kind(typed) if kind in (int, float) else typed
    except ValueError:
        return typed


def _from_texts(kind: Any, texts: list[str], name: str) -> object:
    if get_origin(kind) is UnionType:  # with None, which stands for a field that is left out
        kind = get_args(kind)[0]
    if get_origin(kind) is list:
        return parse(kind, [_from_text(get_args(kind)[0], each) for each in texts], name)
    if len(texts) > 1:
        raise InputError(f"the query gives {name} twice")
    return parse(kind, _from_text(kind, texts[0]), name)


def as_json(answer: object) -> str:
    """What a route has returned. It may hold dataclasses, such as notes."""
    return json.dumps(answer, default=asdict, separators=(",", ":"))


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    function: Callable[..., Any]
    gives: Any = None
    """A download's media type, or the answer's type if the function does not declare it."""
    takes: Any = None
    """The media type of its `file`, or the type that describes it."""
    status: int = 200
    sides: tuple[int, int] | None = None
    """Those that its `jpeg` is reduced to."""
    most_file_bytes: int = text.MOST_BYTES
    reads: bool = False
    """It runs the networks."""

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.function).parameters.items())[1:])

    @cached_property
    def fields(self) -> dict[str, inspect.Parameter]:
        """Those of the path and the query."""
        fields = {n: each for n, each in self.parameters.items() if n not in _NOT_IN_THE_ADDRESS}
        for name in ("change", "device") if "sender" in self.parameters else ():
            fields[name] = inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Id
            )
        return fields

    def address_arguments(self, in_path: Mapping[str, str], query: str) -> dict[str, Any]:
        """What the function is given from the parts of the path, and from the query."""
        texts = parse_qs(query, keep_blank_values=True)
        texts.pop("key", None)  # it lets another machine in, whatever the route
        known = {name: each for name, each in self.fields.items() if name not in in_path}
        required = frozenset(name for name, each in known.items() if each.default is each.empty)
        check_names(texts, known, required, "the query")
        texts |= {name: [part] for name, part in in_path.items()}
        given: dict[str, Any] = {
            name: _from_texts(self.fields[name].annotation, texts[name], name) for name in texts
        }
        if "sender" in self.parameters:
            given["sender"] = Sender(given.pop("change", None), given.pop("device", None))
        return given

    @property
    def takes_data(self) -> bool:
        return "body" in self.parameters or "file" in self.parameters

    def data_arguments(self, data: bytes) -> dict[str, Any]:
        """What the function is given from a body that is no photo."""
        if "file" in self.parameters:
            return {"file": data}
        try:
            sent = text.parse_json(data.decode("utf-8-sig"))
        except ValueError:
            raise InputError("the request's body is not JSON, or is nested too deeply") from None
        return {"body": parse(self.parameters["body"].annotation, sent, "body")}

    @property
    def takes_photo(self) -> bool:
        return "photo" in self.parameters or "jpeg" in self.parameters

    @property
    def most_bytes(self) -> int:
        return MOST_PHOTO_BYTES if self.takes_photo else self.most_file_bytes

    def match(self, method: str, path: str) -> dict[str, str] | None:
        found = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", self.path), path)
        return found.groupdict() if found and method == self.method else None


class Routes(list[Route]):
    def add(self, line: str, gives: Any = None, **more: Any) -> Callable[[Function], Function]:
        """`line` is as in `GET /games/{game}`."""

        def register(function: Function) -> Function:
            method, path = line.split()
            self.append(Route(method, path, function, gives, **more))
            return function

        return register
