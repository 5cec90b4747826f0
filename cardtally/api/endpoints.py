"""Serve each of the shared routes through FastAPI."""

import inspect
from collections.abc import Iterator
from typing import Annotated, Any, get_origin
from urllib.parse import quote

from fastapi import APIRouter, Depends, Path, Query, Request, Response, UploadFile
from starlette.concurrency import run_in_threadpool

from cardtally.api import schemas
from cardtally.api.service import Service
from cardtally.api.sharing import link_base
from cardtally.games.changes import Sender
from cardtally.games.records import ID_PATTERN
from cardtally.games.transfer import Download
from cardtally.routes import ROUTES, Route
from cardtally.vision.native.photos import PhotoFile

_CHANGE = "Names this change, so that it applies once and can be undone."
_DEVICE = "Names the client, whose own changes then never conflict."


async def _sender(
    change: Annotated[str | None, Query(pattern=ID_PATTERN, description=_CHANGE)] = None,
    device: Annotated[str | None, Query(pattern=ID_PATTERN, description=_DEVICE)] = None,
) -> Sender:
    return Sender(change, device)


async def _file(request: Request) -> bytes:
    """As it was saved, for cardtally's own readers to decode."""
    return await request.body()


def _base(request: Request, base: str = "") -> str:
    state = request.app.state
    return link_base(base, request.headers.get("host", ""), state.names, state.key)


def _parameters(route: Route) -> Iterator[inspect.Parameter]:
    special: dict[str, Any] = {
        "sender": Annotated[Sender, Depends(_sender)],
        "file": Annotated[bytes, Depends(_file)],
        "base": Annotated[str, Depends(_base)],
        "photo": UploadFile,
    }
    for name, parameter in route.parameters.items():
        name, kind = "photo" if name == "jpeg" else name, parameter.annotation
        if name == "body":
            kind = schemas.named(route.takes or "")
        elif name not in special and get_origin(kind) is not Annotated:
            kind = Annotated[kind, Path() if f"{{{name}}}" in route.path else Query()]
        if name != "photo_name":
            kind = special.get(name, kind)
            yield parameter.replace(name=name, annotation=kind, kind=parameter.KEYWORD_ONLY)


def _call(service: Service, route: Route, given: dict[str, Any]) -> object:
    if "body" in given:
        given["body"] = given["body"].model_dump(exclude_unset=True)
    if route.sides:
        service.queue.check_room()
        given["jpeg"] = PhotoFile(given.pop("photo").file).jpeg(route.sides)
    elif upload := given.get("photo"):
        given["photo"] = PhotoFile(upload.file)
        given |= {"photo_name": upload.filename or ""} if "photo_name" in route.parameters else {}
    answer = route.function(service.queue, **given)
    if route.method != "GET":
        service.keeper.learner.learn()
        service.photo_arrived()
    if not isinstance(answer, Download):
        return answer
    disposition = f"attachment; filename*=UTF-8''{quote(answer.name, safe='')}"
    headers = {"Content-Disposition": disposition} if answer.name else {}
    headers |= {"Cache-Control": "private, max-age=3600"} if "{photo_id}" in route.path else {}
    return Response(answer.data, media_type=answer.media_type, headers=headers)


def _description(route: Route) -> dict[str, Any]:
    """What FastAPI cannot tell from the endpoint's signature."""
    described: dict[str, Any] = {"response_model": None}
    if route.gives and "/" in route.gives:
        described |= {
            "response_class": Response,
            "responses": {200: {"content": {route.gives: {}}}},
        }
    elif route.gives:
        described |= {
            "response_model": schemas.named(route.gives),
            "response_model_exclude_unset": True,
        }
    if route.takes and "file" in route.parameters:
        binary = {route.takes: {"schema": {"type": "string", "format": "binary"}}}
        named = {"application/json": {"schema": {"$ref": f"#/components/schemas/{route.takes}"}}}
        content = binary if "/" in route.takes else named
        described["openapi_extra"] = {"requestBody": {"required": True, "content": content}}
    return described


def _add(router: APIRouter, route: Route) -> None:
    async def endpoint(request: Request, **given: Any) -> object:
        service: Service = request.app.state.service
        if route.takes_photo or route.reads:
            return await service.off_loop(lambda: _call(service, route, given))
        return await run_in_threadpool(_call, service, route, given)

    request = inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)
    endpoint.__signature__ = inspect.Signature([request, *_parameters(route)])  # type: ignore[attr-defined]
    router.add_api_route(
        route.path,
        endpoint,
        methods=[route.method],
        name=route.function.__name__,
        operation_id=route.function.__name__,
        description=inspect.getdoc(route.function),
        tags=[route.function.__module__.rpartition(".")[2]],
        status_code=route.status,
        **_description(route),
    )


def router() -> APIRouter:
    made = APIRouter()
    for route in ROUTES:
        _add(made, route)
    return made
