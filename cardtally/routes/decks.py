"""Taught decks."""

import base64

from cardtally.decks import archive
from cardtally.decks.library import deck_view
from cardtally.decks.teaching import Face
from cardtally.errors import InputError
from cardtally.games.keeper import Keeper
from cardtally.games.transfer import Download
from cardtally.routes.table import Routes
from cardtally.schemas import decks as schemas
from cardtally.schemas.decks import DeckOut, Doubted, Fitting, Lesson, Relabelling, Wholeness
from cardtally.vision.imaging import Photo

routes = Routes()
_EXAMPLE = "/decks/{deck_id}/examples/{example_id}"
MOST_FACE_CHARACTERS = 400_000


@routes.add("GET /decks")
def list_decks(keeper: Keeper) -> list[DeckOut]:
    """The taught decks, and those that collect corrections to the built-in ones."""
    return keeper.library.decks()


@routes.add("POST /decks/faces", reads=True)
def find_faces(
    keeper: Keeper,
    photo: Photo,
    photo_name: str,
    deck: str | None = None,
    region: list[float] | None = None,
) -> list[schemas.Face]:
    """Cut each card out of a picture and guess its label, also from its name. Nothing is stored.

    With no `deck` the labels are one's own. `region` is the left, top, right and bottom, in
    fractions, of one card to take as it is.
    """
    return keeper.library.faces(photo, deck, photo_name, region or ())


def _face(sent: schemas.Face) -> Face:
    try:
        if len(sent["jpeg"]) <= MOST_FACE_CHARACTERS:
            return Face(sent["label"], base64.b64decode(sent["jpeg"]), sent.get("whole", True))
    except ValueError:
        pass
    raise InputError(f"a face's jpeg is base64 of at most {MOST_FACE_CHARACTERS} characters")


@routes.add("POST /decks", status=201)
def teach(keeper: Keeper, body: Lesson) -> DeckOut:
    """Teach a deck from labelled faces, or add them to the deck of that name."""
    faces, new = list(map(_face, body["faces"])), body.get("new", False)
    view = keeper.library.teach(body["name"], body.get("deck"), faces, new)
    keeper.deck_arrived(view["name"])
    return view


@routes.add(
    "POST /decks/import",
    takes="application/zip",
    status=201,
    most_file_bytes=archive.MOST_BYTES,
)
def import_deck(keeper: Keeper, file: bytes, name: str | None = None) -> DeckOut:
    """Store an exported deck, under its own name or a new one."""
    taught = keeper.library.store.bring_in(file, name)
    keeper.deck_arrived(taught.name)
    return deck_view(taught)


@routes.add("GET /decks/{deck_id}/export.zip", "application/zip")
def export_deck(keeper: Keeper, deck_id: str) -> Download:
    """A deck with all its examples."""
    taught = keeper.library.store.by_id(deck_id)
    return Download(archive.pack(taught), f"{taught.name}.zip", "application/zip")


@routes.add("GET /decks/{deck_id}/doubts", reads=True)
def deck_doubts(keeper: Keeper, deck_id: str) -> Doubted:
    """By the id of each example that may be labelled wrongly, the reason."""
    return keeper.library.doubts(deck_id)


@routes.add("POST /decks/{deck_id}/fit", reads=True)
def fit_deck(keeper: Keeper, deck_id: str) -> Fitting:
    """Fit a few more of a deck's examples. The first reading fits whatever is left."""
    return {"done": keeper.library.fit(deck_id)}


@routes.add("PATCH /decks/{deck_id}")
def call_deck_whole(keeper: Keeper, deck_id: str, body: Wholeness) -> DeckOut:
    """Say whether a deck has a picture of every card. Until it has, each hand is asked about."""
    store = keeper.library.store
    return deck_view(store.call_whole(store.by_id(deck_id).name, body["called_whole"]))


@routes.add("DELETE /decks/{deck_id}", status=204)
def delete_deck(keeper: Keeper, deck_id: str) -> None:
    """Delete a deck. Games that used it keep their scores."""
    store = keeper.library.store
    store.delete(store.by_id(deck_id).name)


@routes.add(f"GET {_EXAMPLE}", "image/jpeg")
def get_example(keeper: Keeper, deck_id: str, example_id: str) -> Download:
    """An example's picture."""
    return Download(keeper.library.example(deck_id, example_id), "", "image/jpeg")


@routes.add(f"PATCH {_EXAMPLE}")
def relabel_example(keeper: Keeper, deck_id: str, example_id: str, body: Relabelling) -> DeckOut:
    """Give an example another label, or settle a doubt by giving it the same."""
    return keeper.library.relabel(deck_id, example_id, body["label"])


@routes.add(f"DELETE {_EXAMPLE}")
def forget_example(keeper: Keeper, deck_id: str, example_id: str) -> DeckOut:
    """Undo a correction, or drop a taught example. A deck goes with its last example."""
    return keeper.library.forget(deck_id, example_id)
