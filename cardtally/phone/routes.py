"""The routes of `/api/v1` that the page uses, without HTTP. The page is their only client."""

import base64
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from cardtally.decks.archive import pack
from cardtally.decks.library import deck_view
from cardtally.decks.teaching import Face
from cardtally.errors import NotFoundError
from cardtally.files.text import load_json
from cardtally.games import transfer
from cardtally.games.changes import Sender
from cardtally.games.editing import RoundEditor
from cardtally.games.state import HandContent
from cardtally.games.tables import TableEditor
from cardtally.games.transfer import Download
from cardtally.games.unread import HAND_SIDES, TABLE_SIDES
from cardtally.phone.adapters import BrowserPhoto
from cardtally.phone.store import Store


@dataclass(frozen=True)
class Request:
    method: str
    path: list[str]
    query: dict[str, list[str]]
    body: bytes = b""
    photo: BrowserPhoto | None = None
    photo_name: str = ""

    def __getitem__(self, name: str) -> Any:
        return self.query.get(name, [None])[0]

    @property
    def json(self) -> Any:
        return load_json(self.body)

    @property
    def sender(self) -> Sender:
        return Sender(self["change"], self["device"])


async def _edit(rest: list[str], asked: Request) -> Callable[[RoundEditor], None]:
    match asked.method, rest:
        case "PATCH", []:
            return lambda editor: editor.change(asked.json)
        case "POST", ["revert"]:
            return RoundEditor.revert
        case "PUT", ["hands", player]:
            given = asked.json
            hand = (int(player), given["version"], HandContent.from_json(given["content"]))
            return lambda editor: editor.set_hand(*hand, given.get("photos"))
        case "PUT", ["hands", player, "photos", key] if asked.photo:
            jpeg, version = await asked.photo.jpeg(HAND_SIDES), int(asked["version"])
            return lambda editor: editor.add_photo(int(player), key, asked["role"], jpeg, version)
        case "DELETE", ["hands", player, "photos", key]:
            return lambda editor: editor.remove_photo(int(player), key)
        case "PUT", ["table", "photos", key] if asked.photo:
            jpeg, seen = await asked.photo.jpeg(TABLE_SIDES), list(map(int, asked.query["version"]))
            return lambda editor: TableEditor(editor).add_photo(key, jpeg, seen)
        case "PUT", ["table"]:
            return lambda editor: TableEditor(editor).assign(asked.json)
    raise NotFoundError("there is no such route")


async def _game(store: Store, game: str, rest: list[str], asked: Request) -> object:
    keeper = store.keeper
    match asked.method, rest:
        case "GET", []:
            return keeper.game(game)
        case "PATCH", []:
            return keeper.change_game(game, asked.json, asked.sender)
        case "DELETE", []:
            keeper.delete_game(game)
            return None
        case "POST", ["preview"]:
            return keeper.preview(game, asked.json)
        case "POST", ["again"]:
            return keeper.play_again(game)
        case "POST", ["undo", change]:
            await store.fetch(keeper.images_of(change=change))
            return keeper.undo(game, change, asked.sender)
        case "GET", ["export.json"]:
            return transfer.export_json(keeper.sheet(game))
        case "GET", ["export.csv"]:
            return transfer.export_csv(keeper.sheet(game), asked["language"] or "en")
        case "GET", ["rounds", key]:
            return keeper.round(game, key)
        case "DELETE", ["rounds", key]:
            return keeper.delete_round(game, key, asked.sender)
        case "POST", ["rounds", key, "confirm"]:
            await store.fetch(keeper.images_of(round_id=key))
            return keeper.confirm(game, key, asked.json["stamp"], asked.sender)
        case _, ["rounds", key, *part]:
            return keeper.edit(game, key, asked.sender, await _edit(part, asked))
    raise NotFoundError("there is no such route")


def _decks(store: Store, rest: list[str], asked: Request) -> object:
    library = store.library
    match asked.method, rest:
        case "GET", []:
            return library.decks()
        case "POST", []:
            lesson = asked.json
            faces = [
                Face(face["label"], base64.b64decode(face["jpeg"]), face["whole"])
                for face in lesson["faces"]
            ]
            return library.teach(lesson["name"], lesson["deck"], faces, lesson["new"])
        case "POST", ["faces"] if asked.photo:
            region = list(map(float, asked.query.get("region", ())))
            return library.faces(asked.photo, asked["deck"], asked.photo_name, region)
        case "POST", ["import"]:
            return deck_view(library.store.bring_in(asked.body, asked["name"]))
        case "GET", [key, "export.zip"]:
            taught = library.store.by_id(key)
            return Download(pack(taught), f"{taught.name}.zip", "application/zip")
        case "GET", [key, "doubts"]:
            return {example: asdict(cause) for example, cause in library.doubts(key).items()}
        case "DELETE", [key]:
            library.store.delete(library.store.by_id(key).name)
            return None
        case "GET", [key, "examples", example]:
            return Download(library.example(key, example), "", "image/jpeg")
        case "PATCH", [key, "examples", example]:
            return library.relabel(key, example, asked.json["label"])
        case "DELETE", [key, "examples", example]:
            return library.forget(key, example)
    raise NotFoundError("there is no such route")


async def route(store: Store, asked: Request) -> object:
    keeper = store.keeper
    match asked.method, asked.path:
        case "GET", ["standings"]:
            return keeper.standings()
        case "GET", ["players"]:
            return keeper.players()
        case "GET", ["games"]:
            return keeper.games(int(asked["skip"] or 0), int(asked["limit"] or 50))
        case "POST", ["games"]:
            return keeper.start(asked.json)
        case "POST", ["games", "import"]:
            return keeper.import_game(asked.json, asked["id"])
        case _, ["games", game, *rest]:
            return await _game(store, game, rest, asked)
        case _, ["decks", *rest]:
            return _decks(store, rest, asked)
    raise NotFoundError("there is no such route")
