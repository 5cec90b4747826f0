"""Find the shared route that the page asks for, and gather its arguments."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from cardtally.errors import LimitError, NotFoundError
from cardtally.notes import note
from cardtally.phone.adapters import BrowserPhoto, Js
from cardtally.routes import ROUTES, Route


@dataclass(frozen=True)
class Request:
    route: Route
    arguments: dict[str, Any]


async def parse(host: Js, method: str, address: str, body: Js) -> Request:
    """`body` is a blob, or for a photo perhaps a bitmap."""
    parts = urlsplit(address)
    found = ((route, route.match(method, parts.path)) for route in ROUTES)
    route, in_path = next((each for each in found if each[1] is not None), (None, None))
    if route is None or in_path is None:
        raise NotFoundError("there is no such route")
    if getattr(body, "size", 0) > route.most_bytes:
        raise LimitError(note("upload_large", most=route.most_bytes // 10**6))
    in_path = {name: unquote(part) for name, part in in_path.items()}
    given = route.address_arguments(in_path, parts.query)
    if route.takes_photo:
        photo = await BrowserPhoto.of(host, body)
        given |= {"jpeg": await photo.jpeg(route.sides)} if route.sides else {"photo": photo}
        if "photo_name" in route.parameters:
            given["photo_name"] = getattr(body, "name", "")
    elif route.takes_data:
        given |= route.data_arguments((await body.arrayBuffer()).to_bytes())
    return Request(route, given)
