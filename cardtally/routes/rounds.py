"""Rounds, their hands and their photos."""

from typing import Annotated, NotRequired

from cardtally.checking.contents import HandContent
from cardtally.games.changes import Sender, applying
from cardtally.games.keeper import Keeper
from cardtally.games.operations import Operation, SeatedHand
from cardtally.games.round_view import RoundOut
from cardtally.games.tables import TableEditor
from cardtally.games.transfer import Download
from cardtally.games.unread import HAND_SIDES, TABLE_SIDES
from cardtally.games.views import GameOut
from cardtally.live import checked_frames
from cardtally.routes.table import Routes
from cardtally.schemas.parsing import Id, Limit, Place, TypedDict
from cardtally.scoring.hands import Role

routes = Routes()
_ROUND = "/games/{game}/rounds/{round_id}"
_PHOTO = _ROUND + "/hands/{player}/photos/{photo_id}"


class HandChange(TypedDict):
    version: int
    """The version that was edited. Any other gives 409."""
    content: HandContent
    photos: NotRequired[Annotated[list[Id], Limit(most=200)] | None]
    """Those that were seen. A sum that would hide another gives 409."""


class TableChange(TypedDict):
    photo: Id
    version: int
    """The round's."""
    hands: Annotated[list[SeatedHand], Limit(most=100)]
    settled: NotRequired[bool]
    """A person has checked these names."""


class RoundChange(TypedDict, total=False):
    """Only the fields that are given change."""

    caller: Place | None
    """A player's place, or null for nobody."""
    dead_pile_gone: bool
    doubled: bool
    version: int | None
    """If given, replacing a newer caller gives 409."""


class Confirmation(TypedDict):
    stamp: str


def _edited(
    keeper: Keeper, game: str, round_id: str, sender: Sender, *operations: Operation
) -> RoundOut:
    keeper.change(game, sender, applying(operations))
    return keeper.round(game, round_id)


@routes.add(f"GET {_ROUND}")
def get_round(keeper: Keeper, game: str, round_id: str) -> RoundOut:
    """A round as it stands."""
    return keeper.round(game, round_id)


@routes.add(f"PATCH {_ROUND}")
def change_round(
    keeper: Keeper, game: str, round_id: str, body: RoundChange, sender: Sender
) -> RoundOut:
    """Say who called, finished or went out, and what else holds for the whole round."""
    changes: list[Operation] = []
    if "caller" in body:
        caller, version = body["caller"], body.get("version")
        changes.append(
            {"kind": "set_caller", "round": round_id, "player": caller, "version": version}
        )
    if "dead_pile_gone" in body:
        changes.append(
            {"kind": "set_dead_pile_gone", "round": round_id, "value": body["dead_pile_gone"]}
        )
    if "doubled" in body:
        changes.append({"kind": "set_doubled", "round": round_id, "value": body["doubled"]})
    return _edited(keeper, game, round_id, sender, *changes)


@routes.add(f"DELETE {_ROUND}")
def delete_round(keeper: Keeper, game: str, round_id: str, sender: Sender) -> GameOut:
    """Delete a round with its photos and the examples learnt from it. Later totals follow."""
    keeper.change(game, sender, applying([{"kind": "delete_round", "round": round_id}]))
    return keeper.game(game)


@routes.add(f"POST {_ROUND}/confirm")
def confirm_round(
    keeper: Keeper, game: str, round_id: str, body: Confirmation, sender: Sender
) -> GameOut:
    """Make a round count. Gives 409 if it changed since `stamp`, or if a hand is not ready."""
    keeper.change(game, sender, applying([{"kind": "confirm", "round": round_id, **body}]))
    return keeper.game(game)


@routes.add(f"POST {_ROUND}/revert")
def revert_round(keeper: Keeper, game: str, round_id: str, sender: Sender) -> RoundOut:
    """Drop the edits made since a round was confirmed."""
    return _edited(keeper, game, round_id, sender, {"kind": "revert", "round": round_id})


@routes.add(f"PUT {_ROUND}/hands/{{player}}")
def set_hand(
    keeper: Keeper, game: str, round_id: str, player: int, body: HandChange, sender: Sender
) -> RoundOut:
    """Replace a hand's cards or sum. `player` is a place in the game's players, from 0."""
    change: Operation = {
        "kind": "set_hand",
        "round": round_id,
        "hand": player,
        "version": body["version"],
        "content": body["content"],
        "photos": body.get("photos"),
    }
    return _edited(keeper, game, round_id, sender, change)


@routes.add(f"PUT {_PHOTO}", status=202, sides=HAND_SIDES)
def add_photo(
    keeper: Keeper,
    game: str,
    round_id: str,
    player: int,
    photo_id: Id,
    jpeg: bytes,
    sender: Sender,
    version: int = 0,
    role: Role = "table",
    hand: str | None = None,
    frame: list[str] | None = None,
) -> RoundOut:
    """Store a photo under an id that the client chose, and read it in the background.

    It replaces the hand of `version`; a hand with several `parts` collects photos by `role`. With
    a `hand` id it follows that hand to another player. `frame` lists what a viewfinder saw before.
    In a round that is otherwise blank, a photo that shows everybody's hand becomes the table's.
    """
    given = (hand or player, photo_id, role, jpeg, version, checked_frames(frame or ()))
    keeper.change(game, sender, lambda change: change.editor(round_id).add_photo(*given))
    return keeper.round(game, round_id)


@routes.add(f"DELETE {_PHOTO}")
def remove_photo(
    keeper: Keeper, game: str, round_id: str, player: int, photo_id: str, sender: Sender
) -> RoundOut:
    """Take a photo and its cards out of a hand."""
    change: Operation = {
        "kind": "remove_photo",
        "round": round_id,
        "hand": player,
        "photo": photo_id,
    }
    return _edited(keeper, game, round_id, sender, change)


@routes.add(f"PUT {_ROUND}/table/photos/{{photo_id}}", status=202, sides=TABLE_SIDES)
def add_table_photo(
    keeper: Keeper,
    game: str,
    round_id: str,
    photo_id: Id,
    jpeg: bytes,
    sender: Sender,
    version: list[int] | None = None,
    frame: list[str] | None = None,
) -> RoundOut:
    """Store one photo of every hand, and read it in the background.

    It replaces them all. `version` lists that of each hand, in order.
    """
    given = (photo_id, jpeg, version, checked_frames(frame or ()))
    keeper.change(game, sender, lambda c: TableEditor(c.editor(round_id)).add_photo(*given))
    return keeper.round(game, round_id)


@routes.add(f"PUT {_ROUND}/table")
def assign_hands(
    keeper: Keeper, game: str, round_id: str, body: TableChange, sender: Sender
) -> RoundOut:
    """Say which cards of the table photo form a hand, and whose each is."""
    change: Operation = {"kind": "assign_hands", "round": round_id, "settled": True, **body}
    return _edited(keeper, game, round_id, sender, change)


@routes.add("GET /photos/{photo_id}", "image/jpeg")
def get_photo(keeper: Keeper, photo_id: str) -> Download:
    """A stored photo: upright, with no metadata, and once read no larger than review needs."""
    return Download(keeper.image(photo_id), "", "image/jpeg")
