"""Links and game files, by which a game goes to another device and comes back."""

from dataclasses import replace

from cardtally.errors import ConflictError, InputError
from cardtally.files.text import load_json
from cardtally.games import links, transfer
from cardtally.games.changes import Sender
from cardtally.games.copies import Copy
from cardtally.games.merging.questions import Answers
from cardtally.games.records import check_id
from cardtally.games.state import Json
from cardtally.games.unread import Queue
from cardtally.notes import note
from cardtally.routes.table import Routes

routes = Routes()


@routes.add("GET /games/{game}/export.json", "application/json")
def export_json(queue: Queue, game: str) -> transfer.Download:
    """The confirmed rounds as a game file."""
    return transfer.export_json(queue.keeper.copy(game))


@routes.add("POST /games/import", "GameOut", takes="GameFile", status=201)
def import_game(queue: Queue, file: bytes, id: str | None = None, again: bool = False) -> Json:
    """Store a game file. One that was exported is merged into its game, if that is here.

    It gives 409 if it brings nothing new, or if both have changed the same thing; `/links/open`
    then has the questions. With `again` or an `id` it is a game of its own, and with an `id` a
    repeated request makes one game.
    """
    content = load_json(file)
    theirs = None if again or id else transfer.exported_copy(content)
    if theirs is None:
        return queue.keeper.import_game(content, id, again)
    came = queue.keeper.receive(theirs, Answers(), Sender())
    if came.compared in ("same", "older"):
        raise ConflictError(note("same_game"))
    return queue.keeper.game(came.merged.game.id)


@routes.add("GET /games/{game}/link", "LinkOut")
def share_link(queue: Queue, game: str, base: str = "") -> Json:
    """The confirmed rounds as the text of a link, after `base`; and the two as a QR code.

    A server replaces its own address by one that other machines can open, or else leaves it out.
    """
    import segno

    text = transfer.link_of(queue.keeper.copy(game))
    try:  # in two parts, so that the capitals are packed tightly
        code = segno.make_qr([part for part in (base, text) if part], error="l")  # type: ignore[arg-type]
    except ValueError:
        return {"link": base + text, "qr": None}
    return {"link": base + text, "qr": code.svg_data_uri(light="white", omitsize=True)}


def _sent(body: Json) -> tuple[Copy, Answers]:
    link, file, answers = body.get("link"), body.get("file"), Answers.parse(body.get("answers", {}))
    if isinstance(link, str) and file is None:
        return links.decode(link), answers
    if not isinstance(file, str) or link is not None:
        raise InputError("give either a link, or the text of an exported game file")
    if (copy := transfer.exported_copy(load_json(file.encode(errors="replace")))) is None:
        raise InputError("this game file has no link to its game; send it to /games/import")
    return copy, answers


@routes.add("POST /links/open", "SharedOut", takes="Link")
def open_link(queue: Queue, body: Json) -> Json:
    """The game that a link carries, and how it compares with a copy here. Nothing is stored."""
    theirs, answers = _sent(body)
    came, game = queue.keeper.compare(theirs, answers), theirs.game
    return {
        "id": came.merged.game.id,
        "name": game.name,
        "created": game.created,
        "players": list(game.setup.players),
        "start": dict(game.setup.start),
        "rules": game.setup.rules.to_json(),
        "score": theirs.sheet.scored.to_json(),
        "compared": came.compared,
        "questions": [question.to_json() for question in came.questions],
    }


@routes.add("POST /links/take", "GameOut", takes="Link", status=201)
def take_link(queue: Queue, body: Json, sender: Sender, id: str | None = None) -> Json:
    """Store a link's game, or merge it into the copy that is here. A named merge can be undone.

    It gives 409 while a question has no answer. Under another `id` it is a game of its own.
    """
    theirs, answers = _sent(body)
    if id:
        theirs = replace(theirs, game=replace(theirs.game, id=check_id(id)))
    return queue.keeper.game(queue.keeper.receive(theirs, answers, sender).merged.game.id)
