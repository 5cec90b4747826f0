"""Taught decks."""

import base64
import hashlib

from fastapi import APIRouter, Response, UploadFile

from cardtally.api.routes.common import Body, Running, download, file_body
from cardtally.api.schemas import DeckOut, ExampleOut, Face, Lesson
from cardtally.errors import InputError, NotFoundError
from cardtally.labels import UNREAD, check_deck, parse_label
from cardtally.taught.archive import Example, TaughtDeck, pack
from cardtally.taught.lessons import example_from
from cardtally.vision.photos import LARGEST, Photo

router = APIRouter(prefix="/decks", tags=["decks"])


def _view(taught: TaughtDeck) -> DeckOut:
    examples = [ExampleOut(id=e.id, label=e.label, corrected=e.corrected) for e in taught.examples]
    return DeckOut(id=taught.id, name=taught.name, deck=taught.deck, examples=examples)


@router.get("")
def list_decks(service: Running) -> list[DeckOut]:
    """The taught decks, and those that collect corrections to the built-in ones."""
    return list(map(_view, service.shelf.decks()))


@router.post("/faces")
async def find_faces(service: Running, deck: str, photo: UploadFile) -> list[Face]:
    """Cut each card out of a photo and guess its label. Nothing is stored."""
    name = check_deck(deck)

    def work() -> list[Face]:
        opened = Photo(photo.file)
        reading = service.scanner.read(opened, name)
        examples = (
            example_from(opened.image(LARGEST), reading, place, card.label, "", corrected=False)
            for place, card in enumerate((*reading.cards, *reading.ignored))
        )
        return [Face(label=e.label, jpeg=base64.b64encode(e.jpeg), whole=e.whole) for e in examples]

    return await service.off_loop(work)


@router.post("", status_code=201)
def teach(service: Running, lesson: Lesson) -> DeckOut:
    """Teach a deck from labelled faces, or add them to the deck of that name."""
    deck = check_deck(lesson.deck)
    examples = tuple(
        Example(
            hashlib.sha256(face.jpeg).hexdigest()[:16],
            parse_label(face.label, deck),
            face.jpeg,
            whole=face.whole,
        )
        for face in lesson.faces
    )
    if any(example.label == UNREAD for example in examples):
        raise InputError("every card needs a label")
    TaughtDeck(lesson.name, deck, examples).check()
    return _view(service.shelf.add(lesson.name, deck, examples))


@router.post(
    "/import",
    status_code=201,
    openapi_extra=file_body("application/zip", {"type": "string", "format": "binary"}),
)
def import_deck(service: Running, body: Body, name: str | None = None) -> DeckOut:
    """Store an exported deck, under its own name or a new one."""
    return _view(service.shelf.bring_in(body, name))


@router.get(
    "/{deck_id}/export.zip",
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
def export_deck(service: Running, deck_id: str) -> Response:
    """A deck with all its examples."""
    taught = service.shelf.by_id(deck_id)
    return download(pack(taught), f"{taught.name}.zip", "application/zip")


@router.delete("/{deck_id}", status_code=204)
def delete_deck(service: Running, deck_id: str) -> None:
    """Delete a deck. Games that used it keep their scores."""
    service.shelf.delete(service.shelf.by_id(deck_id).name)


@router.get(
    "/{deck_id}/examples/{example_id}",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
def get_example(service: Running, deck_id: str, example_id: str) -> Response:
    """An example's picture."""
    for example in service.shelf.by_id(deck_id).examples:
        if example.id == example_id:
            return Response(example.jpeg, media_type="image/jpeg")
    raise NotFoundError("there is no such example")


@router.delete("/{deck_id}/examples/{example_id}")
def forget_example(service: Running, deck_id: str, example_id: str) -> DeckOut:
    """Undo a correction, or drop a taught example."""
    service.shelf.forget(
        service.shelf.by_id(deck_id).name, lambda example: example.id == example_id
    )
    return _view(service.shelf.by_id(deck_id))
