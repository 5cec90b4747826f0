"""Find the shared route that the page asks for, and gather its arguments."""

from dataclasses import dataclass
from typing import Any, get_args, get_origin
from urllib.parse import parse_qs, unquote, urlsplit

from cardtally.errors import InputError, LimitError, NotFoundError
from cardtally.files.text import parse_json
from cardtally.games.changes import Sender
from cardtally.games.records import check_id
from cardtally.notes import note
from cardtally.phone.adapters import BrowserPhoto, Js
from cardtally.routes import ROUTES, Route


@dataclass(frozen=True)
class Request:
    route: Route
    arguments: dict[str, Any]


def _converted(texts: list[str], annotation: Any) -> object:
    kind = next((each for each in get_args(annotation) if each is not type(None)), annotation)
    if get_origin(kind) is list:
        return [get_args(kind)[0](text) for text in texts]
    return {bool: texts[0] == "true", int: kind is int and int(texts[0])}.get(kind, texts[0])


def _body(data: bytes) -> Any:
    try:
        return parse_json(data.decode())
    except ValueError:
        raise InputError("the request's body is not JSON, or is nested too deeply") from None


async def parse(host: Js, method: str, address: str, body: Js) -> Request:
    """`body` is a blob, or for a photo perhaps a bitmap."""
    parts = urlsplit(address)
    found = ((route, route.match(method, parts.path)) for route in ROUTES)
    route, in_path = next((each for each in found if each[1] is not None), (None, None))
    if route is None or in_path is None:
        raise NotFoundError("there is no such route")
    if getattr(body, "size", 0) > route.most_bytes:
        raise LimitError(note("upload_large", most=route.most_bytes // 10**6))
    texts = parse_qs(parts.query) | {name: [unquote(text)] for name, text in in_path.items()}
    given = {
        name: _converted(texts[name], parameter.annotation)
        for name, parameter in route.parameters.items()
        if name in texts
    }
    if "sender" in route.parameters:
        names = (texts.get(name, [None])[0] for name in ("change", "device"))
        given["sender"] = Sender(*(name and check_id(name) for name in names))
    if route.takes_photo:
        photo = await BrowserPhoto.of(host, body)
        given |= {"jpeg": await photo.jpeg(route.sides)} if route.sides else {"photo": photo}
        given |= (
            {"photo_name": getattr(body, "name", "")} if "photo_name" in route.parameters else {}
        )
    elif route.takes:
        data = (await body.arrayBuffer()).to_bytes()
        given |= {"file": data} if "file" in route.parameters else {"body": _body(data)}
    return Request(route, given)
