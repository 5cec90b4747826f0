"""The address that a shared link begins with. Somebody else must be able to open it."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from cardtally.api.gate import is_loopback
from cardtally.api.listening import lan_addresses

_EVERYWHERE = ("0.0.0.0", "::")


def _from_other_machines(host: str, listening: Sequence[str]) -> str | None:
    """`host` is as a request names this service, with its port."""
    name = urlsplit(f"//{host}").hostname or ""
    if not is_loopback(name) and name not in _EVERYWHERE:
        return host
    if any(each in _EVERYWHERE for each in listening):
        listening = lan_addresses(ipv6="::" in listening)
    address = next((each for each in listening if not is_loopback(each)), None)
    if address is None:
        return None
    port = host.lower().rpartition(name)[2].removeprefix("]")
    return f"[{address}]{port}" if ":" in address else f"{address}{port}"


def link_base(base: str, host: str, listening: Sequence[str], key: str | None) -> str:
    """A base that is this service's own page gets its address in the network, and the key.

    If no other machine is let in, it is left out, and the link is for pasting into the phone app.
    """
    if not base.lower().startswith(f"http://{host.lower()}/"):
        return base
    address = _from_other_machines(host, listening)
    return f"http://{address}/?key={key}#/shared/" if address and key else ""
