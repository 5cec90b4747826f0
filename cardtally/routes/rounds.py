"""Rounds, their hands and their photos."""

from typing import get_args

from cardtally.errors import InputError
from cardtally.games.changes import Sender, applying
from cardtally.games.operations import Operation
from cardtally.games.records import check_id
from cardtally.games.state import Json
from cardtally.games.tables import TableEditor
from cardtally.games.transfer import Download
from cardtally.games.unread import HAND_SIDES, TABLE_SIDES, Queue
from cardtally.live import checked_frames
from cardtally.routes.table import Routes
from cardtally.scoring.hands import Role

routes = Routes()
_ROUND = "/games/{game}/rounds/{round_id}"
_PHOTO = _ROUND + "/hands/{player}/photos/{photo_id}"


def _apply(queue: Queue, game: str, round_id: str, sender: Sender, *changes: Json) -> None:
    operations: list[Operation] = [each | {"round": round_id} for each in changes]  # type: ignore[misc]
    queue.keeper.change(game, sender, applying(operations))


def _edited(queue: Queue, game: str, round_id: str, sender: Sender, *changes: Json) -> Json:
    _apply(queue, game, round_id, sender, *changes)
    return queue.keeper.round(game, round_id)


@routes.add(f"GET {_ROUND}", "RoundOut")
def get_round(queue: Queue, game: str, round_id: str) -> Json:
    """A round as it stands."""
    return queue.keeper.round(game, round_id)


@routes.add(f"PATCH {_ROUND}", "RoundOut", takes="RoundChange")
def change_round(queue: Queue, game: str, round_id: str, body: Json, sender: Sender) -> Json:
    """Say who called, finished or went out, and what else holds for the whole round."""
    facts = (name for name in ("dead_pile_gone", "doubled") if name in body)
    changes = [{"kind": f"set_{name}", "value": body[name]} for name in facts]
    if "caller" in body:
        caller = {"player": body["caller"], "version": body.get("version")}
        changes.insert(0, {"kind": "set_caller"} | caller)
    return _edited(queue, game, round_id, sender, *changes)


@routes.add(f"DELETE {_ROUND}", "GameOut")
def delete_round(queue: Queue, game: str, round_id: str, sender: Sender) -> Json:
    """Delete a round with its photos and the examples learnt from it. Later totals follow."""
    _apply(queue, game, round_id, sender, {"kind": "delete_round"})
    return queue.keeper.game(game)


@routes.add(f"POST {_ROUND}/confirm", "GameOut", takes="Confirmation")
def confirm_round(queue: Queue, game: str, round_id: str, body: Json, sender: Sender) -> Json:
    """Make a round count. Gives 409 if it changed since `stamp`, or if a hand is not ready."""
    _apply(queue, game, round_id, sender, body | {"kind": "confirm"})
    return queue.keeper.game(game)


@routes.add(f"POST {_ROUND}/revert", "RoundOut")
def revert_round(queue: Queue, game: str, round_id: str, sender: Sender) -> Json:
    """Drop the edits made since a round was confirmed."""
    return _edited(queue, game, round_id, sender, {"kind": "revert"})


@routes.add(f"PUT {_ROUND}/hands/{{player}}", "RoundOut", takes="HandChange")
def set_hand(
    queue: Queue, game: str, round_id: str, player: int, body: Json, sender: Sender
) -> Json:
    """Replace a hand's cards or sum. `player` is a place in the game's players, from 0."""
    return _edited(queue, game, round_id, sender, body | {"kind": "set_hand", "hand": player})


@routes.add(f"PUT {_PHOTO}", "RoundOut", status=202, sides=HAND_SIDES)
def add_photo(
    queue: Queue,
    game: str,
    round_id: str,
    player: int,
    photo_id: str,
    jpeg: bytes,
    sender: Sender,
    version: int = 0,
    role: Role = "table",
    hand: str | None = None,
    frame: list[str] | None = None,
) -> Json:
    """Store a photo under an id that the client chose, and read it in the background.

    It replaces the hand of `version`; a hand with several `parts` collects photos by `role`. With
    a `hand` id it follows that hand to another player. `frame` lists what a viewfinder saw before.
    In a round that is otherwise blank, a photo that shows everybody's hand becomes the table's.
    """
    if role not in get_args(Role):
        raise InputError("role must be table, hand or partner")
    given = (hand or player, check_id(photo_id), role, jpeg, version, checked_frames(frame or ()))
    queue.keeper.change(game, sender, lambda change: change.editor(round_id).add_photo(*given))
    return queue.keeper.round(game, round_id)


@routes.add(f"DELETE {_PHOTO}", "RoundOut")
def remove_photo(
    queue: Queue, game: str, round_id: str, player: int, photo_id: str, sender: Sender
) -> Json:
    """Take a photo and its cards out of a hand."""
    change = {"kind": "remove_photo", "hand": player, "photo": photo_id}
    return _edited(queue, game, round_id, sender, change)


@routes.add(f"PUT {_ROUND}/table/photos/{{photo_id}}", "RoundOut", status=202, sides=TABLE_SIDES)
def add_table_photo(
    queue: Queue,
    game: str,
    round_id: str,
    photo_id: str,
    jpeg: bytes,
    sender: Sender,
    version: list[int] | None = None,
    frame: list[str] | None = None,
) -> Json:
    """Store one photo of every hand, and read it in the background.

    It replaces them all. `version` lists that of each hand, in order.
    """
    given = (check_id(photo_id), jpeg, version, checked_frames(frame or ()))
    queue.keeper.change(game, sender, lambda c: TableEditor(c.editor(round_id)).add_photo(*given))
    return queue.keeper.round(game, round_id)


@routes.add(f"PUT {_ROUND}/table", "RoundOut", takes="TableChange")
def assign_hands(queue: Queue, game: str, round_id: str, body: Json, sender: Sender) -> Json:
    """Say which cards of the table photo form a hand, and whose each is."""
    return _edited(queue, game, round_id, sender, {"kind": "assign_hands", "settled": True} | body)


@routes.add("GET /photos/{photo_id}", "image/jpeg")
def get_photo(queue: Queue, photo_id: str) -> Download:
    """A stored photo: upright, with no metadata, and once read no larger than review needs."""
    return Download(queue.keeper.image(photo_id), "", "image/jpeg")
