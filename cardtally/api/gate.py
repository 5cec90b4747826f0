"""Who may send a request, and how much."""

import asyncio
import ipaddress
import json
import re
import secrets
import socket
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardtally.errors import InputError
from cardtally.files import text
from cardtally.labels import shown
from cardtally.notes import Note, note
from cardtally.routes import ROUTES, Route

MOST_UPLOADS, MOST_UPLOADS_EACH = 96, 32
"""Requests with a photo that are in progress at once: in all, and from one address."""
STALLED_SECONDS = 20
"""A request whose body stops for so long is given up."""
COOKIE, PREFIX = "cardtally_key", "/api/v1"
_PROXY_HEADERS = {"forwarded", "via", "x-real-ip", "true-client-ip", "cf-connecting-ip"}
_OPEN_TO_ALLOWED_ORIGINS = (f"{PREFIX}/read", f"{PREFIX}/score", f"{PREFIX}/score/hand")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "600",
}
_ORIGIN = re.compile(r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def refusal(status: int, cause: object, translatable: Note | None = None) -> Response:
    headers = {"Retry-After": "2"} if status == 429 else None
    said = cause if isinstance(cause, Note) else translatable
    body = {"error": str(cause)} | ({"note": asdict(said)} if said else {})
    # Unlike Starlette's own response, this also takes a name with a lone surrogate.
    return Response(json.dumps(body), status, headers, "application/json")


def parse_origin(typed: str) -> str:
    """As a browser spells it."""
    if not (found := _ORIGIN.fullmatch(typed.strip().lower())):
        raise InputError(
            "an origin is one site's address with no path, "
            f"such as http://localhost:5173, not {shown(typed)}"
        )
    scheme, host, port = found.groups()
    if port in (None, _USUAL_PORTS[scheme]):
        return f"{scheme}://{host}"
    return f"{scheme}://{host}:{port}"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host == "localhost" if address is None else address.is_loopback


def _is_local(request: Request) -> bool:
    """A proxy on this machine connects from it too, but its visitors are elsewhere."""
    proxied = any(h in _PROXY_HEADERS or h.startswith("x-forwarded-") for h in request.headers)
    return bool(request.client and is_loopback(request.client.host)) and not proxied


def _route(request: Request) -> Route | None:
    path = request.scope["path"].removeprefix(PREFIX)
    return next((each for each in ROUTES if each.match(request.method, path) is not None), None)


def _takes_photo(request: Request) -> bool:
    return bool((route := _route(request)) and route.takes_photo)


def _most_bytes(request: Request) -> int:
    return route.most_bytes if (route := _route(request)) else text.MOST_BYTES


class Gate:
    def __init__(
        self, app: ASGIApp, key: str | None, names: Sequence[str] = (), origins: Sequence[str] = ()
    ) -> None:
        """Other machines need `key`, and are refused if there is none.

        Pages of `origins` may read and score, but reach nothing that is stored.
        """
        self._app, self._key, self._origins = app, key, origins
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own}.local", *(name.lower() for name in names)}
        self._uploads: Counter[str] = Counter()

    def _is_key(self, given: str | None) -> bool:
        return bool(
            self._key
            and given
            and secrets.compare_digest(given.encode(errors="replace"), self._key.encode())
        )

    def _allowed_origin(self, request: Request) -> str | None:
        origin = request.headers.get("origin")
        is_open = request.scope["path"] in _OPEN_TO_ALLOWED_ORIGINS
        return origin if is_open and origin in self._origins else None

    def _foreign(self, request: Request) -> str | None:
        host = request.headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        # A foreign name can be made to resolve to this machine; a bare address cannot be foreign.
        if name not in self._names and _address(name) is None:
            return "this Host is not a name of the machine that runs cardtally"
        if self._allowed_origin(request):
            return None
        origin = request.headers.get("origin")
        from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (origin is not None and origin.lower() != f"http://{host}") or (
            from_elsewhere and request.scope["path"] != "/"
        ):
            return "requests from other web pages are refused"
        return None

    def _early_answer(self, request: Request) -> Response | None:
        if cause := self._foreign(request):
            return refusal(403, cause)
        if request.method == "OPTIONS" and self._allowed_origin(request):
            return Response(None, 204, _PREFLIGHT)  # a browser sends no key with it
        given = request.query_params.get("key")
        if request.scope["path"] == "/" and given and self._is_key(given):
            entered = RedirectResponse("/", 303)  # takes the key out of the address bar
            entered.set_cookie(COOKIE, given, max_age=365 * 86_400, httponly=True)
            return entered
        keys = (
            given,
            request.cookies.get(COOKIE),
            request.headers.get("authorization", "").removeprefix("Bearer "),
        )
        if not _is_local(request) and not any(map(self._is_key, keys)):
            return refusal(401, "scan the QR code that `cardtally serve --lan` prints")
        sender = request.client.host if request.client else ""
        crowded = (
            self._uploads.total() >= MOST_UPLOADS or self._uploads[sender] >= MOST_UPLOADS_EACH
        )
        if _takes_photo(request) and crowded:
            return refusal(429, "the limit of uploads in progress is reached; try again shortly")
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, received = Request(scope), 0
        most, length = _most_bytes(request), request.headers.get("content-length", "")
        too_large, more = note("upload_large", most=most // 10**6), True

        async def limited() -> Message:
            nonlocal received, more
            try:
                message = await asyncio.wait_for(receive(), STALLED_SECONDS if more else None)
            except TimeoutError:
                raise HTTPException(408, "the upload stalled", {"Connection": "close"}) from None
            more = message.get("more_body", False)
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, str(too_large))
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache")
                if origin := self._allowed_origin(request):
                    headers["Access-Control-Allow-Origin"] = origin
                    headers["Access-Control-Expose-Headers"] = "Retry-After"
                    headers.add_vary_header("Origin")
            await send(message)

        answer = self._early_answer(request)
        if answer is None and length.isdecimal() and int(length[:18]) > most:
            answer = refusal(413, too_large)
        upload: Counter[str] = Counter()
        if answer is None and _takes_photo(request):
            upload[request.client.host if request.client else ""] = 1
        self._uploads += upload
        try:
            return await (answer or self._app)(scope, limited, with_headers)
        finally:
            self._uploads -= upload
