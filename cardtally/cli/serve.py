"""`cardtally serve`."""

import sys
from typing import Annotated

import typer

from cardtally.cli.common import say
from cardtally.machine import home

DEFAULT_PORT = 8000
Port = Annotated[int, typer.Option(min=0, max=65535, help="The page's port; 0 takes any free one.")]


def _invite(addresses: list[str], port: int, key: str) -> None:
    import segno

    links = [f"http://{f'[{a}]' if ':' in a else a}:{port}/?key={key}" for a in addresses]
    if not links:
        return say("This machine has no network address, so phones cannot reach it.", errors=True)
    segno.make(links[0], micro=False).terminal(sys.stderr, compact=True, border=2)
    return say(
        f"On phones in the same network, scan the code or open {' or '.join(links)}", errors=True
    )


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on; by default this machine only.")
    ] = None,
    port: Port = DEFAULT_PORT,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let in phones that scan the QR code.")
    ] = False,
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Shut out every phone let in so far.")
    ] = False,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ORIGIN", help="Let that site's pages read and score. It may be repeated."
        ),
    ] = None,
) -> None:
    """Run the score-keeping page and its API."""
    import uvicorn

    from cardtally.api.app import create_app
    from cardtally.api.gate import is_loopback, parse_origin
    from cardtally.api.listening import lan_addresses, lan_key, listen
    from cardtally.api.service import Service

    origins = list(map(parse_origin, allow_origin or ()))
    host = host or ("0.0.0.0" if lan else "127.0.0.1")
    everywhere, shared = host in ("0.0.0.0", "::"), lan or not is_loopback(host)
    with listen(host, port) as listener:
        port, service = listener.getsockname()[1], Service(home())
        key = lan_key(home(), new_key) if shared or new_key else None
        if key and shared:
            _invite(lan_addresses(ipv6=host == "::") if everywhere else [host], port, key)
        if everywhere or is_loopback(host):
            local = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
            say(f"cardtally is at http://{local}:{port}/ (Ctrl-C stops it)", "bold", errors=True)
        if not shared:
            say("To use it from phones, run it with --lan.", errors=True)
        # No proxy header is believed: it could pass another machine off as this one.
        config = uvicorn.Config(
            create_app(service, key, [host], origins),
            log_level="warning",
            proxy_headers=False,
            timeout_graceful_shutdown=5,
        )
        uvicorn.Server(config).run([listener])
