"""Rounds, their hands and their photos."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response, UploadFile

from cardtally.api.routes.common import Running, Sent
from cardtally.api.schemas import (
    ID_PATTERN,
    Confirmation,
    GameOut,
    HandChange,
    RoundChange,
    RoundOut,
    TableChange,
)
from cardtally.api.service import Service
from cardtally.games.editing import RoundEditor
from cardtally.games.state import HandContent
from cardtally.games.tables import TableEditor
from cardtally.games.unread import HAND_SIDES, TABLE_SIDES
from cardtally.scoring.hands import Role
from cardtally.vision.native.photos import PhotoFile

router = APIRouter(tags=["rounds"])
_ROUND = "/games/{game}/rounds/{round_id}"
_PHOTO = _ROUND + "/hands/{player}/photos/{photo_id}"
NewId = Annotated[str, Path(pattern=ID_PATTERN)]


async def _taken_in(
    service: Service, upload: UploadFile, sides: tuple[int, int], store: Callable[[bytes], object]
) -> object:
    def work() -> object:
        service.queue.check_room()
        return store(PhotoFile(upload.file).jpeg(sides))

    view = await service.off_loop(work)
    service.photo_arrived()
    return view


@router.get(_ROUND, response_model=RoundOut)
def get_round(service: Running, game: str, round_id: str) -> object:
    """A round as it stands."""
    return service.keeper.round(game, round_id)


@router.patch(_ROUND, response_model=RoundOut)
def change_round(
    service: Running, game: str, round_id: str, body: RoundChange, sender: Sent
) -> object:
    """Say who called, finished or went out."""
    given = body.model_dump(exclude_unset=True)
    return service.keeper.edit(game, round_id, sender, lambda editor: editor.change(given))


@router.delete(_ROUND, response_model=GameOut)
def delete_round(service: Running, game: str, round_id: str, sender: Sent) -> object:
    """Delete a round with its photos and the examples learnt from it. Later totals follow."""
    return service.keeper.delete_round(game, round_id, sender)


@router.post(_ROUND + "/confirm", response_model=GameOut)
def confirm_round(
    service: Running, game: str, round_id: str, seen: Confirmation, sender: Sent
) -> object:
    """Make a round count. Gives 409 if it changed since `stamp`, or if a hand is not ready."""
    return service.keeper.confirm(game, round_id, seen.stamp, sender)


@router.post(_ROUND + "/revert", response_model=RoundOut)
def revert_round(service: Running, game: str, round_id: str, sender: Sent) -> object:
    """Drop the edits made since a round was confirmed."""
    return service.keeper.edit(game, round_id, sender, RoundEditor.revert)


@router.put(_ROUND + "/hands/{player}", response_model=RoundOut)
def set_hand(
    service: Running, game: str, round_id: str, player: int, body: HandChange, sender: Sent
) -> object:
    """Replace a hand's cards or sum. `player` is a place in the game's players, from 0."""
    content = HandContent.from_json(body.content.model_dump())
    return service.keeper.edit(
        game,
        round_id,
        sender,
        lambda editor: editor.set_hand(player, body.version, content, body.photos),
    )


@router.put(_PHOTO, status_code=202, response_model=RoundOut)
async def add_photo(
    service: Running,
    game: str,
    round_id: str,
    player: int,
    photo_id: NewId,
    photo: UploadFile,
    sender: Sent,
    version: int = 0,
    role: Role = "table",
) -> object:
    """Store a photo under an id that the client chose, and read it in the background.

    It replaces the hand of `version`; in Buraco it is added to the side's table or hand.
    """

    def store(jpeg: bytes) -> object:
        return service.keeper.edit(
            game,
            round_id,
            sender,
            lambda editor: editor.add_photo(player, photo_id, role, jpeg, version),
        )

    return await _taken_in(service, photo, HAND_SIDES, store)


@router.delete(_PHOTO, response_model=RoundOut)
def remove_photo(
    service: Running, game: str, round_id: str, player: int, photo_id: str, sender: Sent
) -> object:
    """Take a photo and its cards out of a hand."""
    return service.keeper.edit(
        game, round_id, sender, lambda editor: editor.remove_photo(player, photo_id)
    )


@router.put(
    _ROUND + "/table/photos/{photo_id}",
    status_code=202,
    response_model=RoundOut,
    operation_id="add_table_photo",
)
async def add_table_photo(
    service: Running,
    game: str,
    round_id: str,
    photo_id: NewId,
    photo: UploadFile,
    sender: Sent,
    version: Annotated[list[int] | None, Query(description="Of each hand, in order.")] = None,
) -> object:
    """Store one photo of every hand, which replaces them all, and read it in the background."""

    def store(jpeg: bytes) -> object:
        return service.keeper.edit(
            game,
            round_id,
            sender,
            lambda editor: TableEditor(editor).add_photo(photo_id, jpeg, version),
        )

    return await _taken_in(service, photo, TABLE_SIDES, store)


@router.put(_ROUND + "/table", response_model=RoundOut, operation_id="assign_hands")
def assign_hands(
    service: Running, game: str, round_id: str, body: TableChange, sender: Sent
) -> object:
    """Say which cards of the table photo form a hand, and whose each is."""
    given = body.model_dump()
    return service.keeper.edit(
        game, round_id, sender, lambda editor: TableEditor(editor).assign(given)
    )


@router.get(
    "/photos/{photo_id}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def get_photo(service: Running, photo_id: str) -> Response:
    """A stored photo: upright, at most 3000 px (a table 4096), with no metadata."""
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(service.keeper.image(photo_id), media_type="image/jpeg", headers=headers)
