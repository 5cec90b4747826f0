"""Put the service together."""

import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.security import APIKeyCookie, APIKeyQuery, HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cardtally import __version__
from cardtally.api.description import describe_routes
from cardtally.api.endpoints import router
from cardtally.api.gate import COOKIE, PREFIX, Gate, refusal
from cardtally.api.service import Service
from cardtally.errors import InputError, status_of

_PACKAGE = Path(__file__).parents[1]
_ABOUT_THE_KEY = "The key in the link that `serve --lan` prints. This machine itself needs none."
# These only describe the key. The gate checks it, for the page's own files too.
_KEYS = (
    HTTPBearer(scheme_name="bearer", description=_ABOUT_THE_KEY, auto_error=False),
    APIKeyCookie(name=COOKIE, scheme_name="cookie", description=_ABOUT_THE_KEY, auto_error=False),
    APIKeyQuery(name="key", scheme_name="query", description=_ABOUT_THE_KEY, auto_error=False),
)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, InputError):
        return refusal(status_of(error), error, error.note)
    return refusal(422, error)


def create_app(
    service: Service | None,
    key: str | None = None,
    names: Sequence[str] = (),
    origins: Sequence[str] = (),
) -> FastAPI:
    """The app closes the service when it stops. With none, it can only describe itself.

    `names` holds the address or name that it listens on, and `origins` those of the pages that
    may read and score.
    """

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if service:
            service.close()

    # FastAPI's documentation pages load scripts from other hosts, so only the schema is served.
    app = FastAPI(
        title="cardtally",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.service, app.state.key, app.state.names = service, key, names
    app.include_router(router(), prefix=PREFIX, dependencies=[Depends(scheme) for scheme in _KEYS])
    for kind in (InputError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain
    app.mount("/sentences", StaticFiles(directory=_PACKAGE / "sentences"))
    app.mount("/", StaticFiles(directory=_PACKAGE / "web", html=True))
    describe_routes(app)
    app.add_middleware(Gate, key=key, names=names, origins=origins)
    return app
