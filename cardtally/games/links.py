"""A game in the fragment of a link: each hand as its value, so that it fits in a QR code."""

import base64
import binascii
import itertools
import json
import zlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cardtally.errors import ConflictError, InputError
from cardtally.games import transfer
from cardtally.games.records import check_id
from cardtally.games.setups import continues, parse_created
from cardtally.games.state import Json
from cardtally.games.views import Sheet
from cardtally.hands import Readings
from cardtally.labels import name_key
from cardtally.notes import note
from cardtally.scoring.fields import parse_name
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import Game, score
from cardtally.scoring.hands import Hand
from cardtally.scoring.presets import rules_for
from cardtally.scoring.rounds import hand_value

if TYPE_CHECKING:
    from cardtally.games.changes import Change

VERSION = "1"
_MOST_CHARACTERS, _MOST_BYTES = 100_000, 1_000_000
_KAMIKAZE, _ABSENT = "k", None


@dataclass(frozen=True)
class Shared:
    id: str
    name: str
    created: str | None
    game: Game

    @property
    def file(self) -> Json:
        return game_to_json(self.game, len(self.game.rounds)) | {
            "name": self.name,
            "created": self.created,
        }


def _packed(hand: Hand, points: int | None, game: Game) -> object:
    """A number is a sum, and a list of one holds points from paper."""
    if not hand.compared:
        return _ABSENT if hand.absent else [hand.points]
    if game.rules.is_kamikaze(hand):
        return _KAMIKAZE
    return points if game.rules.hand.side else hand_value(game.rules, hand).value


def _unpacked(hand: object) -> Json:
    if hand in (_ABSENT, _KAMIKAZE):
        return {"kamikaze" if hand else "absent": True}
    return {"points": hand[0]} if isinstance(hand, list) else {"sum": hand}


def _rows(game: Game) -> list[list[object]]:
    """For each round: its caller, whether it is doubled, and its hands."""
    scored = score(game, keep_late=True).rounds
    return [
        [
            game.players.index(played.caller) if played.caller else None,
            int(played.doubled),
            *(_packed(played.hands[name], result.points[name], game) for name in game.players),
        ]
        for played, result in zip(map(game.rules.for_link, game.rounds), scored, strict=True)
    ]


def encode(sheet: Sheet) -> str:
    transfer.check_confirmed(sheet)
    game, rules = sheet.played, sheet.played.rules
    preset, own = rules_for(rules.name).settings(), rules.settings()
    options = {n: v for n, v in own.items() if v != preset[n] or n in ("rounds", "target")}
    head = game_to_json(replace(game, rounds=()), 0) | {"options": options}
    head |= {"name": sheet.game.name, "created": sheet.game.created}
    text = json.dumps([sheet.game.id, head, _rows(game)], separators=(",", ":"))
    return VERSION + base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def _inflated(link: str) -> Any:
    if link[:1].isdigit() and link[0] != VERSION:
        raise InputError(note("newer_link"))
    inflater = zlib.decompressobj()
    data = inflater.decompress(
        base64.urlsafe_b64decode(link[1:_MOST_CHARACTERS] + "=="), _MOST_BYTES
    )
    return json.loads(data if inflater.eof else b"")


def decode(link: str) -> Shared:
    try:
        key, head, rows = _inflated(link)
        players = head["players"]
        rounds = [
            {
                "caller": None if caller is None else players[caller],
                "doubled": bool(doubled),
                "hands": dict(zip(players, map(_unpacked, hands), strict=True)),
            }
            for caller, doubled, *hands in rows
        ]
        game = parse_game(head | {"rounds": rounds}, Readings())
        score(game, keep_late=True)
        created = parse_created(head.get("created"))
        return Shared(
            check_id(key),
            parse_name(head.get("name")),
            created.isoformat() if created else None,
            game,
        )
    except (
        binascii.Error,
        zlib.error,
        LookupError,
        TypeError,
        ValueError,
        RecursionError,
    ) as error:
        newer = isinstance(error, InputError) and error.note == note("newer_link")
        raise InputError(note("newer_link" if newer else "bad_link")) from None


def standing(sheet: Sheet, other: Game) -> tuple[int, str]:
    """How many rounds a stored game has in common with a link, and how the link compares."""
    own = sheet.played
    confirmed = len(list(itertools.takewhile(lambda stored: stored.confirmed, sheet.rounds)))
    ours, theirs = _rows(replace(own, rounds=own.rounds[:confirmed])), _rows(other)
    # A guest whom only one copy knows sat out the rounds that both have.
    same = (
        all(x == y for x, y in itertools.zip_longest(a, b))
        for a, b in zip(ours, theirs, strict=False)
    )
    common = len(list(itertools.takewhile(bool, same)))
    further = any(not stored.draft.blank for stored in sheet.rounds[common:])
    further |= len(own.players) > len(other.players)
    if further:
        return common, "older" if common == len(theirs) else "different"
    if not continues(own, other):
        return common, "different"
    unchanged = common == len(theirs) and replace(other, rounds=()) == sheet.game.setup
    return common, "same" if unchanged else "newer"


def update(change: "Change", shared: Shared, overwrite: bool) -> None:
    """Rounds that the two have in common keep their cards and photos."""
    sheet = Sheet.load(change.records, change.game.id)
    common, compared = standing(sheet, shared.game)
    own, setup = sheet.game.setup, replace(shared.game, rounds=())
    if shared.id != sheet.game.id or name_key(own.rules.name) != name_key(setup.rules.name):
        raise InputError(note("bad_link"))
    if compared == "different" and not overwrite:
        raise ConflictError(note("copies_differ"))
    if compared in ("older", "same"):
        return
    for stored in sheet.rounds[common:]:
        change.editor(stored.id).stored.deleted = True
    change.set_game(replace(change.game, setup=setup, name=shared.name))
    for played in shared.game.rounds[common:]:
        transfer.fill_round(change.new_round(), played)
