"""Put the service together."""

import mimetypes
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cardtally.api.gate import Gate, refusal
from cardtally.api.routes import decks, games, rounds, stateless
from cardtally.api.schemas import Refusal
from cardtally.api.service import Service
from cardtally.errors import BusyError, ConflictError, InputError, LimitError, NotFoundError

_STATUSES: dict[type[Exception], int] = {
    NotFoundError: 404,
    ConflictError: 409,
    LimitError: 413,
    BusyError: 429,
}


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        causes = (
            f"{'.'.join(map(str, cause['loc']))[:80]}: {cause['msg']}"
            for cause in error.errors()[:5]
        )
        return refusal(422, "; ".join(causes))
    if isinstance(error, sqlite3.OperationalError):
        return refusal(503, f"the store cannot be written ({error}); nothing was changed")
    return refusal(_STATUSES.get(type(error), 422), str(error))


def create_app(service: Service, key: str | None = None, names: Sequence[str] = ()) -> FastAPI:
    """The app closes the service when it stops."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()

    # FastAPI's documentation pages load scripts from other hosts, so only the schema is served.
    app = FastAPI(
        title="cardtally",
        version=version("cardtally"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    for module in (stateless, games, rounds, decks):
        app.include_router(
            module.router,
            prefix="/api/v1",
            responses={"4XX": {"model": Refusal, "description": "Refused"}},
        )
    for kind in (
        InputError,
        HTTPException,
        RequestValidationError,
        sqlite3.OperationalError,
        ClientDisconnect,
    ):
        app.add_exception_handler(kind, _refuse)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
    app.add_middleware(Gate, key=key, names=names)
    return app
