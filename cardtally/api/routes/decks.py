"""Taught decks."""

from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile

from cardtally.api.routes.common import Body, Running, download, file_body
from cardtally.api.schemas import DeckOut, Face, Lesson, Relabelling
from cardtally.decks import teaching
from cardtally.decks.archive import pack
from cardtally.decks.library import deck_view
from cardtally.games.transfer import Download
from cardtally.notes import Note
from cardtally.vision.native.photos import PhotoFile

router = APIRouter(prefix="/decks", tags=["decks"])
_EXAMPLE = "/{deck_id}/examples/{example_id}"


@router.get("", response_model=list[DeckOut])
def list_decks(service: Running) -> object:
    """The taught decks, and those that collect corrections to the built-in ones."""
    return service.library.decks()


@router.post("/faces", response_model=list[Face])
async def find_faces(
    service: Running,
    deck: str,
    photo: UploadFile,
    region: Annotated[
        list[float] | None,
        Query(
            description="Left, top, right and bottom, in fractions, of one card to take as it is."
        ),
    ] = None,
) -> object:
    """Cut each card out of a picture and guess its label, also from its name. Nothing is stored."""
    return await service.off_loop(
        lambda: service.library.faces(
            PhotoFile(photo.file), deck, photo.filename or "", region or ()
        )
    )


@router.post("", status_code=201, response_model=DeckOut)
def teach(service: Running, lesson: Lesson) -> object:
    """Teach a deck from labelled faces, or add them to the deck of that name."""
    faces = [teaching.Face(face.label, face.jpeg, face.whole) for face in lesson.faces]
    return service.library.teach(lesson.name, lesson.deck, faces, lesson.new)


@router.post(
    "/import",
    status_code=201,
    response_model=DeckOut,
    openapi_extra=file_body("application/zip", {"type": "string", "format": "binary"}),
)
def import_deck(service: Running, body: Body, name: str | None = None) -> object:
    """Store an exported deck, under its own name or a new one."""
    return deck_view(service.library.store.bring_in(body, name))


@router.get(
    "/{deck_id}/export.zip",
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
def export_deck(service: Running, deck_id: str) -> Response:
    """A deck with all its examples."""
    taught = service.library.store.by_id(deck_id)
    return download(Download(pack(taught), f"{taught.name}.zip", "application/zip"))


@router.get("/{deck_id}/doubts", operation_id="deck_doubts")
async def deck_doubts(service: Running, deck_id: str) -> dict[str, Note]:
    """By the id of each example that may be labelled wrongly, the reason."""
    return await service.off_loop(lambda: service.library.doubts(deck_id))


@router.delete("/{deck_id}", status_code=204)
def delete_deck(service: Running, deck_id: str) -> None:
    """Delete a deck. Games that used it keep their scores."""
    service.library.store.delete(service.library.store.by_id(deck_id).name)


@router.get(_EXAMPLE, response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def get_example(service: Running, deck_id: str, example_id: str) -> Response:
    """An example's picture."""
    return Response(service.library.example(deck_id, example_id), media_type="image/jpeg")


@router.patch(_EXAMPLE, response_model=DeckOut, operation_id="relabel_example")
def relabel_example(service: Running, deck_id: str, example_id: str, body: Relabelling) -> object:
    """Give an example another label."""
    return service.library.relabel(deck_id, example_id, body.label)


@router.delete(_EXAMPLE, response_model=DeckOut)
def forget_example(service: Running, deck_id: str, example_id: str) -> object:
    """Undo a correction, or drop a taught example. A deck goes with its last example."""
    return service.library.forget(deck_id, example_id)
