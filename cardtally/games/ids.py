"""Ids of games, rounds, players and photos."""

import hashlib
import secrets
from collections.abc import Sequence

from cardtally.labels import name_key


def new_id() -> str:
    return secrets.token_hex(8)


def derived_id(*sources: object) -> str:
    """The same wherever and whenever it is worked out."""
    return hashlib.sha256(repr(sources).encode()).hexdigest()[:16]


def first_player_ids(players: Sequence[str]) -> tuple[str, ...]:
    """Their places, which is also all that stores and links from before ids know of them."""
    return tuple(str(place) for place in range(len(players)))


def player_ids(known: Sequence[str], players: Sequence[str]) -> tuple[str, ...]:
    """After players have joined or left at the end. A guest whom two phones add is one player."""
    ids = list(known[: len(players)])
    for name in players[len(ids) :]:
        key = derived_id(name_key(name))[:6]
        while key in ids:
            key = derived_id(key)[:6]
        ids.append(key)
    return tuple(ids)
