"""A game in the fragment of a link: each hand as its value, so that it fits in a QR code."""

import base64
import json
import re
import textwrap
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from cardtally.checking.sources import Readings
from cardtally.errors import InputError
from cardtally.files.text import parse_json
from cardtally.games.copies import Copy, confirmed_round
from cardtally.games.facts import in_links
from cardtally.games.hand_values import as_file_hand, hand_values
from cardtally.games.ids import first_player_ids
from cardtally.games.records import check_id, stored_time
from cardtally.games.setups import parse_created
from cardtally.games.state import StoredGame
from cardtally.games.versions import History
from cardtally.notes import note
from cardtally.scoring.fields import parse_name
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import Game, score
from cardtally.scoring.presets import rules_for
from cardtally.scoring.rules import ENDS

VERSION = "2"
_MOST_CHARACTERS, _MOST_BYTES = 200_000, 1_000_000
_LONGEST_RUN = 100
"""Of letters and digits. Some chat apps break a link at a run of about 300."""
_OF_A_LATER_VERSION = re.compile(r"[3-9][\w-]{40}")


def _rows(copy: Copy) -> dict[int, list[object]]:
    """For each confirmed round: its caller, whether it is doubled, and its hands."""
    rules = copy.game.setup.rules
    return {
        number: [draft.caller, int(draft.doubled), *hand_values(rules, draft)]
        for number, stored in copy.rounds.items()
        if (draft := stored.confirmed)
    }


def encode(copy: Copy) -> str:
    """Capitals, digits and hyphens: a QR code packs them best, and no chat app formats them."""
    game, rules, rows = copy.game, copy.game.setup.rules, _rows(copy)
    preset, own = rules_for(rules.name).settings(), rules.settings()
    options = {name: own[name] for name in own if own[name] != preset[name] or name in ENDS}
    head = game_to_json(game.setup, 0) | {"options": options}
    head |= {"name": game.name, "created": game.created}
    versions = {fact: each for fact, each in copy.history.versions.items() if in_links(fact)}
    history = [game.player_ids, list(rows), copy.history.base, versions]
    text = json.dumps([game.id, head, list(rows.values()), history], separators=(",", ":"))
    letters = base64.b32encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")
    return VERSION + "-".join(textwrap.wrap(letters, _LONGEST_RUN))


def _fragment(pasted: str) -> str:
    """A link may come with its address, with line breaks, and with words around it."""
    return "".join(unquote(pasted[:_MOST_CHARACTERS]).rpartition("/shared/")[2].split())


def _unpacked(text: str) -> Any:
    """Words after the link do no harm, since compressed data knows where it ends."""
    if text.startswith(VERSION):
        letters = re.sub("[^A-Z2-7]", "", text[1:].upper())
        data = base64.b32decode(letters + "A" * (-len(letters) % 8))
    elif text.startswith("1"):
        letters = re.sub("[^A-Za-z0-9_-]", "", text[1:])
        data = base64.urlsafe_b64decode(letters + "A" * (-len(letters) % 4))
    else:
        raise ValueError("this is no version of a link")
    inflater = zlib.decompressobj()
    inflated = inflater.decompress(data, _MOST_BYTES)
    return parse_json(inflated.decode() if inflater.eof else "")


def _history(game: Game, given: list[Any]) -> tuple[Sequence[str], list[int], History]:
    """The players' ids, the rounds' numbers, and the versions."""
    if not given:  # version 1
        numbers = list(range(1, len(game.rounds) + 1))
        return first_player_ids(game.players), numbers, History.unknown(game)
    ids, numbers, base, versions = given[0]
    history = History(base, versions)
    history.check()
    valid = (
        len(ids) == len(set(ids)) == len(game.players)
        and all(re.fullmatch("[0-9a-f]{1,16}", key) for key in ids)
        and numbers == sorted(set(numbers))
        and all(type(number) is int and 0 < number < 10**5 for number in numbers)
        and all(map(in_links, versions.keys()))
    )
    if not valid:
        raise ValueError("this is not the history of a game")
    return ids, numbers, history


def _decoded(text: str) -> Copy:
    key, head, rows, *rest = _unpacked(text)
    players = head["players"]
    file = [
        {
            "caller": None if caller is None else players[caller],
            "doubled": bool(doubled),
            "hands": dict(zip(players, map(as_file_hand, hands), strict=True)),
        }
        for caller, doubled, *hands in rows
    ]
    game = parse_game(head | {"rounds": file}, Readings())
    score(game, keep_late=True)
    ids, numbers, history = _history(game, rest)
    name, created = parse_name(head.get("name")), stored_time(parse_created(head["created"]))
    setup = replace(game, rounds=())
    rounds = {
        number: confirmed_round(played, game.players)
        for number, played in zip(numbers, game.rounds, strict=True)
    }
    stored = StoredGame(check_id(key), name, created, setup, None, player_ids=tuple(ids))
    return Copy(stored, rounds, history, whole=False)


def decode(pasted: str) -> Copy:
    if _OF_A_LATER_VERSION.match(text := _fragment(pasted)):
        raise InputError(note("newer_link"))
    try:
        return _decoded(text)
    except (zlib.error, AttributeError, LookupError, OverflowError, TypeError, ValueError):
        raise InputError(note("bad_link")) from None
