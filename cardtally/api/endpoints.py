"""Serve each of the shared routes over HTTP."""

import inspect
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from python_multipart.exceptions import FormParserError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from cardtally.api.service import Service
from cardtally.api.sharing import link_base
from cardtally.errors import InputError, StorageError
from cardtally.games.transfer import Download
from cardtally.notes import note
from cardtally.routes import ROUTES, Route
from cardtally.routes.table import as_json
from cardtally.vision.native.photos import PhotoFile

_MOST_BYTES_IN_MEMORY = 1_000_000
"""A larger upload waits in the temporary folder."""


async def _photo_field(request: Request) -> UploadFile:
    try:
        form = await request.form()
    except FormParserError:
        raise InputError("the body is not a whole multipart form") from None
    if len(form.multi_items()) == 1 and isinstance(upload := form.get("photo"), UploadFile):
        return upload
    raise InputError("a form takes one file, named photo; anything else goes in the query")


@asynccontextmanager
async def _uploaded(request: Request) -> AsyncIterator[UploadFile]:
    """A form's field `photo`, or else the body itself."""
    with SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY) as file:
        try:
            if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
                upload = await _photo_field(request)
            else:
                upload = UploadFile(cast(BinaryIO, file), size=0)
                async for part in request.stream():
                    await upload.write(part)
                if not upload.size:
                    raise InputError("send a picture as the body, or as a form's field photo")
                await upload.seek(0)
        except OSError:
            raise StorageError(note("storage_full")) from None
        yield upload


def _photo_arguments(service: Service, route: Route, upload: UploadFile) -> dict[str, Any]:
    if route.sides:
        service.unread.check_room()
        return {"jpeg": PhotoFile(upload.file).jpeg(route.sides)}
    given: dict[str, Any] = {"photo": PhotoFile(upload.file)}
    if "photo_name" in route.parameters:
        given["photo_name"] = upload.filename or ""
    return given


def _call(service: Service, route: Route, given: dict[str, Any]) -> Response:
    answer = route.function(service.keeper, **given)
    if route.method != "GET":
        service.keeper.learner.learn()
        service.photo_arrived()
    if answer is None:
        return Response(status_code=route.status)
    if not isinstance(answer, Download):
        return Response(as_json(answer), route.status, media_type="application/json")
    headers = {}
    if answer.name:
        name = quote(answer.name, safe="")
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
    if "{photo_id}" in route.path:
        headers["Cache-Control"] = "private, max-age=3600"
    return Response(answer.data, media_type=answer.media_type, headers=headers)


async def _answer(route: Route, request: Request) -> Response:
    state = request.app.state
    service: Service = state.service
    query = request.scope["query_string"].decode(errors="replace")
    given = route.address_arguments(request.path_params, query)
    if "base" in given:
        host = request.headers.get("host", "")
        given["base"] = link_base(given["base"], host, state.names, state.key)
    if route.takes_photo:
        async with _uploaded(request) as upload:
            return await service.off_loop(
                lambda: _call(service, route, given | _photo_arguments(service, route, upload))
            )
    if route.takes_data:
        given |= await run_in_threadpool(route.data_arguments, await request.body())
    if route.reads:
        return await service.off_loop(lambda: _call(service, route, given))
    return await run_in_threadpool(_call, service, route, given)


def _add(router: APIRouter, route: Route) -> None:
    async def endpoint(request: Request) -> Response:
        try:
            return await _answer(route, request)
        finally:
            await request.close()  # the files of its form

    router.add_api_route(
        route.path,
        endpoint,
        methods=[route.method],
        name=route.function.__name__,
        operation_id=route.function.__name__,
        description=inspect.getdoc(route.function),
        tags=[route.function.__module__.rpartition(".")[2]],
        status_code=route.status,
    )


def router() -> APIRouter:
    made = APIRouter()
    for route in ROUTES:
        _add(made, route)
    return made
