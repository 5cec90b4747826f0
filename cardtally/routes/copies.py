"""Links and game files, by which a game goes to another device and comes back."""

from dataclasses import replace

from cardtally.errors import ConflictError, InputError
from cardtally.files.text import load_json
from cardtally.games import links, transfer
from cardtally.games.changes import Sender
from cardtally.games.copies import Copy
from cardtally.games.keeper import Keeper
from cardtally.games.merging.questions import Answers, Choice, QuestionOut
from cardtally.games.merging.receiving import Compared
from cardtally.games.views import GameOut
from cardtally.notes import note
from cardtally.routes.table import Routes
from cardtally.schemas.files import GameFile
from cardtally.schemas.parsing import Id, TypedDict
from cardtally.schemas.scores import (
    RulesOut,
    ScoreOut,
    rules_out,
    score_out,
)

routes = Routes()


class Link(TypedDict, total=False):
    """A `link` or a `file`."""

    link: str | None
    """Alone, or in a whole address or message."""
    file: str | None
    """The text of an exported game file."""
    answers: dict[str, Choice]
    """By the ids of the questions."""


class LinkOut(TypedDict):
    link: str
    qr: str | None
    """A data URL, or null if the link is too long for one."""


class SharedOut(TypedDict):
    id: str
    name: str
    created: str | None
    players: list[str]
    teams: dict[str, list[str]]
    start: dict[str, int]
    rules: RulesOut
    score: ScoreOut
    compared: Compared
    """Beside the copy here: `newer` brings something, `different` has questions."""
    questions: list[QuestionOut]
    """Those that have no answer yet."""


@routes.add("GET /games/{game}/export.json", "application/json")
def export_json(keeper: Keeper, game: str) -> transfer.Download:
    """The confirmed rounds as a game file."""
    return transfer.export_json(keeper.copy(game))


@routes.add("POST /games/import", takes=GameFile, status=201)
def import_game(keeper: Keeper, file: bytes, id: str | None = None, again: bool = False) -> GameOut:
    """Store a game file. One that was exported is merged into its game, if that is here.

    It gives 409 if it brings nothing new, or if both have changed the same thing; `/links/open`
    then has the questions. With `again` or an `id` it is a game of its own, and with an `id` a
    repeated request makes one game.
    """
    content = load_json(file)
    theirs = None if again or id else transfer.exported_copy(content)
    if theirs is None:
        return keeper.import_game(content, id, again)
    came = keeper.receive(theirs, Answers(), Sender())
    if came.compared in ("same", "older"):
        raise ConflictError(note("same_game"))
    return keeper.game(came.merged.game.id)


@routes.add("GET /games/{game}/link")
def share_link(keeper: Keeper, game: str, base: str = "") -> LinkOut:
    """The confirmed rounds as the text of a link, after `base`; and the two as a QR code.

    A server replaces its own address by one that other machines can open, or else leaves it out.
    """
    import segno

    text = transfer.link_of(keeper.copy(game))
    try:  # in two parts, so that the capitals are packed tightly
        code = segno.make_qr([part for part in (base, text) if part], error="l")  # type: ignore[arg-type]
    except ValueError:
        return {"link": base + text, "qr": None}
    return {"link": base + text, "qr": code.svg_data_uri(light="white", omitsize=True)}


def _sent(body: Link) -> tuple[Copy, Answers]:
    link, file, answers = body.get("link"), body.get("file"), Answers(body.get("answers", {}))
    if link is not None and file is None:
        return links.decode(link), answers
    if file is None or link is not None:
        raise InputError("give either a link, or the text of an exported game file")
    if (copy := transfer.exported_copy(load_json(file.encode()))) is None:
        raise InputError("this game file has no link to its game; send it to /games/import")
    return copy, answers


@routes.add("POST /links/open")
def open_link(keeper: Keeper, body: Link) -> SharedOut:
    """The game that a link carries, and how it compares with a copy here. Nothing is stored."""
    theirs, answers = _sent(body)
    came, game = keeper.compare(theirs, answers), theirs.game
    return {
        "id": came.merged.game.id,
        "name": game.name,
        "created": game.created,
        "players": list(game.setup.players),
        "teams": {team: list(people) for team, people in game.setup.teams.items()},
        "start": dict(game.setup.start),
        "rules": rules_out(game.setup.rules),
        "score": score_out(theirs.sheet.scored),
        "compared": came.compared,
        "questions": [question.to_json() for question in came.questions],
    }


@routes.add("POST /links/take", status=201)
def take_link(keeper: Keeper, body: Link, sender: Sender, id: Id | None = None) -> GameOut:
    """Store a link's game, or merge it into the copy that is here. A named merge can be undone.

    It gives 409 while a question has no answer. Under another `id` it is a game of its own.
    """
    theirs, answers = _sent(body)
    if id:
        theirs = replace(theirs, game=replace(theirs.game, id=id))
    return keeper.game(keeper.receive(theirs, answers, sender).merged.game.id)
