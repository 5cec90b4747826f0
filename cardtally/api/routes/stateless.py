"""Routes that need no stored game."""

from fastapi import APIRouter, UploadFile

from cardtally.api.routes.common import GAME_FILE, Body, Running
from cardtally.api.schemas import ReadOut, RulesOut, ScoreOut
from cardtally.files.text import load_json
from cardtally.labels import check_deck
from cardtally.public import score_game
from cardtally.scoring.presets import presets
from cardtally.vision.native.photos import PhotoFile

router = APIRouter(tags=["stateless"])


@router.post("/read", response_model=ReadOut, response_model_exclude_unset=True)
async def read(
    service: Running, deck: str, photo: UploadFile, taught: str | None = None, table: bool = False
) -> object:
    """Read the cards in a photo, as `cardtally read` does. Nothing is stored."""
    name = check_deck(deck)
    reading = await service.off_loop(
        lambda: service.library.read(PhotoFile(photo.file), name, taught, table)
    )
    return {"photo": photo.filename or ""} | reading.to_json()


@router.post("/score", response_model=ScoreOut, openapi_extra=GAME_FILE)
def score(body: Body) -> object:
    """Score a game file, as `cardtally score` does. It may name no photos."""
    return score_game(load_json(body)).to_json()


@router.get("/rules", response_model=list[RulesOut])
def rules() -> object:
    """The presets and their settings."""
    return presets()
