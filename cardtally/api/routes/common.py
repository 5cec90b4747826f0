"""What the route modules share."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Request, Response

from cardtally.api.service import Service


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


GAME_FILE = file_body(
    "application/json",
    {
        "type": "object",
        "description": "A game file, as `cardtally score` takes it, without photos.",
        "required": ["rules", "players"],
        "properties": {
            "rules": {"type": "string"},
            "options": {"type": "object"},
            "players": {"type": "array", "items": {"type": "string"}},
            "rounds": {"type": "array", "items": {"type": "object"}},
            "starter": {"type": ["string", "null"]},
            "play_on": {"type": "boolean"},
            "ended": {"type": "boolean"},
        },
    },
)


def download(data: bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})
