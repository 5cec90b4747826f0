"""Rounds, their hands and their photos."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Path, Response, UploadFile

from cardtally.api import learning, views
from cardtally.api.editing import RoundEditor
from cardtally.api.routes.common import Running
from cardtally.api.schemas import (
    ID_PATTERN,
    Confirmation,
    GameOut,
    HandChange,
    Role,
    RoundChange,
    RoundOut,
)
from cardtally.api.service import Service
from cardtally.errors import InputError
from cardtally.vision.photos import LARGEST, Photo, to_jpeg

router = APIRouter(tags=["rounds"])
_ROUND = "/games/{game}/rounds/{round_id}"
_PHOTO = _ROUND + "/hands/{player}/photos/{photo_id}"


@contextmanager
def _editing(service: Service, game: str, round_id: str) -> Iterator[RoundEditor]:
    with service.records() as records:
        yield RoundEditor(records, records.game(game), round_id)


@router.get(_ROUND)
def get_round(service: Running, game: str, round_id: str) -> RoundOut:
    """A round as it stands. Poll this to see other phones' hands arrive."""
    with _editing(service, game, round_id) as editor:
        return editor.view()


@router.patch(_ROUND)
def change_round(service: Running, game: str, round_id: str, change: RoundChange) -> RoundOut:
    """Say who called, finished or went out."""
    with _editing(service, game, round_id) as editor:
        return editor.change(change)


@router.delete(_ROUND)
def delete_round(service: Running, game: str, round_id: str) -> GameOut:
    """Delete a round with its photos and the examples learnt from it. Later totals follow."""
    with service.records() as records:
        stored = records.game(game)
        records.delete_round(stored, stored.round(round_id))
        records.keep_a_round_open(stored)
    service.database.purge()
    learning.unlearn(service, round_id)
    return views.game_view(stored)


@router.post(_ROUND + "/confirm")
def confirm_round(service: Running, game: str, round_id: str, seen: Confirmation) -> GameOut:
    """Make a round count. Gives 409 if it changed since `stamp`, or if a hand is not ready."""
    with _editing(service, game, round_id) as editor:
        before = editor.stored.confirmed
        changed = editor.confirm(seen.stamp)
    try:
        if changed:
            learning.learn(service, editor.game, round_id, before)
    except InputError:  # the round counts all the same
        logging.getLogger(__name__).exception("the corrections could not be kept as examples")
    return views.game_view(editor.game)


@router.post(_ROUND + "/revert")
def revert_round(service: Running, game: str, round_id: str) -> RoundOut:
    """Drop the edits made since a round was confirmed."""
    with _editing(service, game, round_id) as editor:
        return editor.revert()


@router.put(_ROUND + "/hands/{player}")
def set_hand(
    service: Running, game: str, round_id: str, player: int, change: HandChange
) -> RoundOut:
    """Replace a hand's cards or sum. `player` is a place in the game's players, from 0."""
    with _editing(service, game, round_id) as editor:
        return editor.set_hand(player, change)


@router.put(_PHOTO, status_code=202)
async def add_photo(
    service: Running,
    game: str,
    round_id: str,
    player: int,
    photo_id: Annotated[str, Path(pattern=ID_PATTERN)],
    photo: UploadFile,
    version: int = 0,
    role: Role = "table",
) -> RoundOut:
    """Store a photo under an id that the client chose, and read it in the background.

    It replaces the hand of `version`; in Buraco it is added to the side's table or hand.
    """

    def store() -> RoundOut:
        service.check_room()
        jpeg = to_jpeg(Photo(photo.file).image(LARGEST), quality=92)
        with _editing(service, game, round_id) as editor:
            view = editor.add_photo(player, photo_id, role, jpeg, version)
        service.photo_arrived()
        return view

    return await service.off_loop(store)


@router.delete(_PHOTO)
def remove_photo(
    service: Running, game: str, round_id: str, player: int, photo_id: str
) -> RoundOut:
    """Take a photo and its cards out of a hand."""
    with _editing(service, game, round_id) as editor:
        return editor.remove_photo(player, photo_id)


@router.get(
    "/photos/{photo_id}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def get_photo(service: Running, photo_id: str) -> Response:
    """A stored photo: upright, at most 3000 px, with no metadata."""
    with service.records() as records:
        return Response(
            records.image(photo_id),
            media_type="image/jpeg",
            headers={"Cache-Control": "private, max-age=3600"},
        )
