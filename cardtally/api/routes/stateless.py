"""Routes that need no stored game."""

from fastapi import APIRouter, UploadFile

from cardtally.api.routes.common import GAME_FILE, Body, Running
from cardtally.api.schemas import ReadOut, RulesOut, ScoreOut
from cardtally.facade import score_game
from cardtally.files.text import load_json
from cardtally.labels import check_deck
from cardtally.scoring.presets import PRESETS
from cardtally.vision.photos import Photo

router = APIRouter(tags=["stateless"])


@router.post("/read")
async def read(
    service: Running, deck: str, photo: UploadFile, taught: str | None = None
) -> ReadOut:
    """Read the cards in a photo, as `cardtally read` does. Nothing is stored."""
    name = check_deck(deck)

    def work() -> ReadOut:
        memory = None if taught is None else service.shelf.get(taught, name).memory
        reading = service.scanner.read(Photo(photo.file), name, memory)
        return ReadOut.model_validate({"photo": photo.filename or ""} | reading.to_json())

    return await service.off_loop(work)


@router.post("/score", openapi_extra=GAME_FILE)
def score(body: Body) -> ScoreOut:
    """Score a game file, as `cardtally score` does. It may name no photos."""
    return ScoreOut.model_validate(score_game(load_json(body)).to_json())


@router.get("/rules")
def rules() -> list[RulesOut]:
    """The presets and their settings."""
    return [RulesOut.model_validate(preset.to_json()) for preset in PRESETS.values()]
