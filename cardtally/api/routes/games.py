"""Stored games."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from cardtally.api.routes.common import GAME_FILE, Body, Running, Sent, download
from cardtally.api.schemas import (
    ID_PATTERN,
    GameBrief,
    GameChange,
    GameOut,
    NewGame,
    Revision,
    Standings,
)
from cardtally.files.text import load_json
from cardtally.games import transfer
from cardtally.notes import LANGUAGES

router = APIRouter(tags=["games"])


@router.get("/revision", operation_id="revision")
def revision(service: Running) -> Revision:
    """A number that grows with every change to any game. Poll this, and fetch when it moves."""
    return Revision(revision=service.keeper.revision())


@router.get("/standings", response_model=list[Standings], operation_id="standings")
def standings(service: Running) -> object:
    """Who has played, won and scored what, for each kind of game."""
    return service.keeper.standings()


@router.get("/players", operation_id="players")
def players(service: Running) -> list[str]:
    """Everyone who has been in a game, the latest first."""
    return service.keeper.players()


@router.get("/games", response_model=list[GameBrief])
def list_games(
    service: Running,
    skip: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> object:
    """The games, newest first."""
    return service.keeper.games(skip, limit)


@router.post("/games", status_code=201, response_model=GameOut)
def start_game(service: Running, new: NewGame) -> object:
    """Start a game. It keeps these rules, whatever becomes of the preset."""
    return service.keeper.start(new.model_dump())


@router.post("/games/import", status_code=201, response_model=GameOut, openapi_extra=GAME_FILE)
def import_game(
    service: Running,
    body: Body,
    key: Annotated[str | None, Query(alias="id", pattern=ID_PATTERN)] = None,
) -> object:
    """Store a game file as a new game. With an `id`, a repeated request makes one game."""
    return service.keeper.import_game(load_json(body), key)


@router.get("/games/{game}", response_model=GameOut)
def get_game(service: Running, game: str) -> object:
    """A game and its score sheet."""
    return service.keeper.game(game)


@router.patch("/games/{game}", response_model=GameOut)
def change_game(service: Running, game: str, body: GameChange, sender: Sent) -> object:
    """Change a game's name, players, house rules or deck; end it early, or play on."""
    changed = service.keeper.change_game(game, body.model_dump(exclude_unset=True), sender)
    service.photo_arrived()  # another deck has the open photos read again
    return changed


@router.post("/games/{game}/preview", response_model=GameOut, operation_id="preview")
def preview(service: Running, game: str, body: GameChange) -> object:
    """The game as it would be after a change. Nothing is stored."""
    return service.keeper.preview(game, body.model_dump(exclude_unset=True))


@router.post("/games/{game}/again", response_model=GameOut, operation_id="play_again")
def play_again(service: Running, game: str) -> object:
    """The next game of the same players and rules. Every request gives the same one."""
    return service.keeper.play_again(game)


@router.post("/games/{game}/undo/{undone}", response_model=GameOut, operation_id="undo")
def undo(service: Running, game: str, undone: str, sender: Sent) -> object:
    """Take back the change of that name. Gives 409 if somebody else has built on it."""
    return service.keeper.undo(game, undone, sender)


@router.delete("/games/{game}", status_code=204)
def delete_game(service: Running, game: str) -> None:
    """Delete a game with its photos and the examples learnt from them."""
    service.keeper.delete_game(game)


@router.get(
    "/games/{game}/export.json",
    response_class=Response,
    responses={200: {"content": {"application/json": {}}}},
)
def export_json(service: Running, game: str) -> Response:
    """The confirmed rounds as a game file."""
    return download(transfer.export_json(service.keeper.sheet(game)))


@router.get(
    "/games/{game}/export.csv",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
)
def export_csv(
    service: Running,
    game: str,
    language: Annotated[str, Query(pattern=f"^({'|'.join(LANGUAGES)})$")] = "en",
) -> Response:
    """The score sheet, one row per player and round."""
    return download(transfer.export_csv(service.keeper.sheet(game), language))
