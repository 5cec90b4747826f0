"""What the route modules share."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Request, Response

from cardtally.api.schemas import ID_PATTERN
from cardtally.api.service import Service
from cardtally.games.changes import Sender
from cardtally.games.transfer import Download


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _body(request: Request) -> bytes:
    return await request.body()


Running = Annotated[Service, Depends(_service)]
Body = Annotated[bytes, Depends(_body)]
"""A file as it was saved, which cardtally's own readers decode."""


def file_body(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Describes a `Body` for /openapi.json."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


GAME_FILE = file_body("application/json", {"$ref": "#/components/schemas/GameFile"})


async def _sender(
    change: Annotated[
        str | None,
        Query(
            pattern=ID_PATTERN,
            description="Names this change, so that it applies once and can be undone.",
        ),
    ] = None,
    device: Annotated[
        str | None,
        Query(
            pattern=ID_PATTERN,
            description="Names the client, whose own changes then never conflict.",
        ),
    ] = None,
) -> Sender:
    return Sender(change, device)


Sent = Annotated[Sender, Depends(_sender)]


def download(file: Download) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"
    return Response(
        file.data, media_type=file.media_type, headers={"Content-Disposition": disposition}
    )
