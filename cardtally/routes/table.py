"""What a route is. Its function's name is its operation id.

A function takes the `Queue`, through which it reaches games and decks, and then by name:

| Parameter | What it is given |
|---|---|
| `body` | The JSON that was sent, with only the fields that were given |
| `file` | The body's bytes |
| `photo`, `photo_name` | An uploaded photo, decoded on demand, and its file's name |
| `jpeg` | An uploaded photo as it is to be stored |
| `sender` | The `change` and `device` of the query |
| Any other | A part of the path, or of the query |
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from cardtally.files import text

Function = TypeVar("Function", bound=Callable[..., Any])
MOST_PHOTO_BYTES = 100_000_000


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    function: Callable[..., Any]
    gives: str | None = None
    """A name in `api.schemas`, with `[]` after it for a list; or a download's media type."""
    takes: str | None = None
    """Likewise, for its `body` or `file`."""
    status: int = 200
    sides: tuple[int, int] | None = None
    """Those that its `jpeg` is reduced to."""
    most_file_bytes: int = text.MOST_BYTES
    reads: bool = False
    """It runs the networks."""

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.function).parameters.items())[1:])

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
    def add(
        self, line: str, gives: str | None = None, **more: Any
    ) -> Callable[[Function], Function]:
        """`line` is as in `GET /games/{game}`."""

        def register(function: Function) -> Function:
            method, path = line.split()
            self.append(Route(method, path, function, gives, **more))
            return function

        return register
