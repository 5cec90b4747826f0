"""The server's socket, its address on the home network, and its key."""

import secrets
import socket
from pathlib import Path

import psutil

from cardtally.errors import InputError
from cardtally.files.saving import write_atomically

_VIRTUAL = ("docker", "br-", "veth", "virbr", "tun", "utun", "tailscale", "wg", "vmnet", "vbox")


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
        # Connections inherit this. Without it each answer after the first waits 40 ms for an ack.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except OSError as error:
        cause = str(error.strerror).split(" (")[0]
        raise InputError(
            f"cannot listen on {host} port {port}: {cause}; try another --port or --host"
        ) from None


def lan_addresses(ipv6: bool = False) -> list[str]:
    """This machine's addresses, the likeliest to be on the home network first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), not entry.address.startswith("192.168."), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up
        and entry.family == (socket.AF_INET6 if ipv6 else socket.AF_INET)
        and not entry.address.startswith(("127.", "169.254.", "::1", "fe80:"))
    ]
    return [address for *_, address in sorted(found)]


def lan_key(home: Path, renew: bool = False) -> str:
    """It is kept, so that a restart does not lock out the phones at the table."""
    path = home / "lan-key-1"
    key = "" if renew or not path.exists() else path.read_text().strip()
    if not key:
        key = secrets.token_urlsafe(16)
        write_atomically(path, [key.encode()], 0o600)
    return key
