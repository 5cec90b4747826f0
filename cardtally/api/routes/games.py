"""Stored games."""

import json
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response

from cardtally.api import transfer, views
from cardtally.api.records import StoredGame, new_id
from cardtally.api.routes.common import GAME_FILE, Body, Running, download
from cardtally.api.schemas import ID_PATTERN, GameBrief, GameChange, GameOut, NewGame
from cardtally.files import scoresheet
from cardtally.files.tables import write_table
from cardtally.files.text import load_json
from cardtally.scoring.gamefile import parse_game

router = APIRouter(prefix="/games", tags=["games"])


@router.get("")
def list_games(
    service: Running,
    skip: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> list[GameBrief]:
    """The games, newest first."""
    with service.records() as records:
        games = [records.game(key) for key in records.game_ids()[skip : skip + limit]]
    return list(map(views.game_brief, games))


@router.post("", status_code=201)
def start_game(service: Running, new: NewGame) -> GameOut:
    """Start a game. It keeps these rules, whatever becomes of the preset."""
    setup = parse_game(new.model_dump(exclude={"id", "taught"}))
    taught = service.shelf.get(new.taught, setup.rules.deck).name if new.taught else None
    with service.records() as records:
        key = new.id or new_id()
        game = (
            records.game(key) if key in records.game_ids() else records.add_game(key, setup, taught)
        )
        records.keep_a_round_open(game)
    return views.game_view(game)


@router.post("/import", status_code=201, openapi_extra=GAME_FILE)
def import_game(
    service: Running,
    body: Body,
    key: Annotated[str | None, Query(alias="id", pattern=ID_PATTERN)] = None,
) -> GameOut:
    """Store a game file as a new game. With an `id`, a repeated request makes one game."""
    game = parse_game(load_json(body), with_later=True)
    with service.records() as records:
        key = key or new_id()
        stored = (
            records.game(key)
            if key in records.game_ids()
            else transfer.import_game(records, key, game)
        )
    return views.game_view(stored)


def _stored(service: Running, game: str) -> StoredGame:
    with service.records() as records:
        return records.game(game)


@router.get("/{game}")
def get_game(service: Running, game: str) -> GameOut:
    """A game and its score sheet."""
    return views.game_view(_stored(service, game))


@router.patch("/{game}")
def change_game(service: Running, game: str, change: GameChange) -> GameOut:
    """End a game early, play on past its end, or choose a taught deck."""
    with service.records() as records:
        stored = records.game(game)
        stored.setup = replace(
            stored.setup, **change.model_dump(exclude_unset=True, exclude={"taught"})
        )
        if "taught" in change.model_fields_set:
            stored.taught = (
                service.shelf.get(change.taught, stored.setup.rules.deck).name
                if change.taught
                else None
            )
        records.save_game(stored)
    return views.game_view(stored)


@router.delete("/{game}", status_code=204)
def delete_game(service: Running, game: str) -> None:
    """Delete a game with its photos."""
    with service.records() as records:
        records.delete_game(game)
    service.database.purge()


def _file_name(game: StoredGame) -> str:
    return f"{game.setup.rules.name}-{game.created[:10]}"


@router.get(
    "/{game}/export.json",
    response_class=Response,
    responses={200: {"content": {"application/json": {}}}},
)
def export_json(service: Running, game: str) -> Response:
    """The confirmed rounds as a game file."""
    stored = _stored(service, game)
    data = json.dumps(transfer.export_game(stored), ensure_ascii=False, indent=1).encode()
    return download(data, f"{_file_name(stored)}.json", "application/json")


@router.get(
    "/{game}/export.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def export_csv(service: Running, game: str) -> Response:
    """The score sheet, one row per player and round."""
    stored = _stored(service, game)
    rows = [
        scoresheet.COLUMNS,
        *scoresheet.score_rows(stored.name or _file_name(stored), views.scored(stored)),
    ]
    return download(b"".join(write_table(rows)), f"{_file_name(stored)}.csv", "text/csv")
