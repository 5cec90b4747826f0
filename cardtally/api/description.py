"""Add what each route takes and gives to `/openapi.json`, from the types that it declares."""

import inspect
from collections.abc import Iterator
from types import GenericAlias
from typing import Any, Literal, NotRequired

from fastapi import FastAPI
from pydantic import ConfigDict, TypeAdapter

from cardtally.api.gate import PREFIX
from cardtally.notes import Note
from cardtally.routes import ROUTES, Route
from cardtally.schemas.parsing import TypedDict

_Schema = dict[str, Any]
_BINARY = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"photo": _BINARY}, "required": ["photo"]}
_ABOUT_FIELDS = {
    "change": "Names this change, so that it applies once and can be undone.",
    "device": "Names the client, whose own changes then never conflict.",
}


class Refusal(TypedDict):
    error: str
    note: NotRequired[Note | None]
    """The cause as a code and values, for translating."""


def answer_type(route: Route) -> Any:
    """A type, a download's media type, or None."""
    return route.gives or inspect.signature(route.function).return_annotation


def _body_type(route: Route) -> Any:
    return route.parameters["body"].annotation if "body" in route.parameters else route.takes


def _schemas(
    kinds: list[Any], extra: Literal["ignore", "forbid"], named: _Schema
) -> dict[Any, _Schema]:
    """That of each type. The types that these refer to are added to `named`."""
    kinds = [kind for kind in dict.fromkeys(kinds) if kind and not isinstance(kind, str)]
    config = ConfigDict(use_attribute_docstrings=True, extra=extra)
    together: Any = GenericAlias(tuple, tuple(kinds))
    schema = TypeAdapter(together, config=config).json_schema(
        ref_template="#/components/schemas/{model}"
    )
    named |= schema.get("$defs", {})
    return dict(zip(kinds, schema["prefixItems"], strict=True))


def _content(kind: Any, schemas: dict[Any, _Schema]) -> _Schema:
    if kind == "application/json":
        return {kind: {}}
    if isinstance(kind, str):
        return {kind: {"schema": _BINARY}}
    return {"application/json": {"schema": schemas[kind]}}


def _parameters(route: Route, schemas: dict[Any, _Schema]) -> Iterator[_Schema]:
    for name, field in route.fields.items():
        described: _Schema = {
            "name": name,
            "in": "path" if f"{{{name}}}" in route.path else "query",
            "required": field.default is field.empty,
            "schema": dict(schemas[field.annotation]),
        }
        if field.default not in (field.empty, None):
            described["schema"]["default"] = field.default
        if name in _ABOUT_FIELDS:
            described["description"] = _ABOUT_FIELDS[name]
        yield described


def _complete(document: _Schema) -> None:
    named: _Schema = document["components"].setdefault("schemas", {})
    answers = _schemas([Refusal, *map(answer_type, ROUTES)], "ignore", named)
    fields = (field.annotation for route in ROUTES for field in route.fields.values())
    requests = _schemas([*map(_body_type, ROUTES), *fields], "forbid", named)
    for route in ROUTES:
        operation = document["paths"][PREFIX + route.path][route.method.lower()]
        operation["parameters"] = list(_parameters(route, requests))
        responses = operation["responses"]
        responses["4XX"] = {"description": "Refused", "content": _content(Refusal, answers)}
        if answer := answer_type(route):
            responses[str(route.status)]["content"] = _content(answer, answers)
        if route.takes_photo:
            content = {"multipart/form-data": {"schema": _FORM}, "image/*": {"schema": _BINARY}}
            operation["requestBody"] = {"required": True, "content": content}
        elif body := _body_type(route):
            operation["requestBody"] = {"required": True, "content": _content(body, requests)}


def describe_routes(app: FastAPI) -> None:
    """The routes check their own requests, so FastAPI knows only their paths."""
    generate = app.openapi

    def openapi() -> _Schema:
        document = generate()  # the same object each time
        if "schemas" not in document["components"]:
            _complete(document)
        return document

    app.openapi = openapi  # type: ignore[method-assign]
