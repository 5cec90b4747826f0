"""What the routes take and give."""

from typing import Any

from cardtally.api.schemas import decks, games, readings, rounds, scores

_BY_NAME = (
    vars(decks)
    | vars(games)
    | vars(readings)
    | vars(rounds)
    | vars(scores)
    | {"Name": str, "Year": int}
)


def named(name: str) -> Any:
    """The schema that a route names, or a list of it for a name that ends in `[]`."""
    model = _BY_NAME[name.removesuffix("[]")]
    return list[model] if name.endswith("[]") else model  # type: ignore[valid-type]
