"""Changes to a game itself: its name, players, rules and end."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from cardtally.errors import InputError
from cardtally.games.state import HandContent, Seat, StoredGame, StoredRound
from cardtally.labels import shown
from cardtally.notes import note
from cardtally.scoring.gamefile import LONGEST_NAME, game_to_json, parse_game, parse_players


def parse_name(typed: object) -> str:
    name = " ".join(str(typed or "").split())
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(note("bad_name", most=LONGEST_NAME))
    return name


def parse_created(typed: object) -> datetime | None:
    try:
        return None if typed is None else datetime.fromisoformat(str(typed)).astimezone()
    except (ValueError, OverflowError):
        raise InputError(
            f"created must be a time such as 2026-05-01T20:00, not {shown(typed)}"
        ) from None


def changed(
    game: StoredGame, rounds: Sequence[StoredRound], change: Mapping[str, Any]
) -> StoredGame:
    """The game with the fields that are given. Late players get a seat in each of `rounds`.

    `players` lists everyone in the old order: a changed name renames, and a further one joins.
    """
    old = game.setup
    players = parse_players(change.get("players", old.players))
    if len(players) < len(old.players):
        raise InputError(note("player_stays"))
    renamed = dict(zip(old.players, players, strict=False))
    file = game_to_json(old, 0) | {
        "players": players,
        "options": old.rules.with_options(change.get("options", {})).settings(),
        "starter": change.get("starter", renamed.get(old.starter or "")),
        "start": {renamed[name]: total for name, total in old.start.items()}
        | change.get("start", {}),
    }
    file |= {key: change[key] for key in ("play_on", "ended") if key in change}
    late = range(len(old.players), len(players))
    for stored in rounds:
        for state in filter(None, (stored.draft, stored.confirmed)):
            state.seats += (Seat(HandContent(absent=bool(stored.confirmed))) for _ in late)
    return replace(game, setup=parse_game(file), name=parse_name(change.get("name", game.name)))
