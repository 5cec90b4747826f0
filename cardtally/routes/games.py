"""Stored games."""

from collections.abc import Iterator

from cardtally.errors import ConflictError, InputError
from cardtally.games import setups, transfer
from cardtally.games.changes import Change, Edit, Sender, applying
from cardtally.games.operations import Operation
from cardtally.games.state import Json
from cardtally.games.unread import Queue
from cardtally.games.views import setup_stamp
from cardtally.notes import LANGUAGES, note
from cardtally.routes.table import Routes

routes = Routes()
MOST_LISTED, MOST_OPERATIONS = 200, 200


@routes.add("GET /revision", "Revision")
def revision(queue: Queue) -> Json:
    """A number that grows with every change to any game. Poll this, and fetch when it moves."""
    return {"revision": queue.keeper.revision()}


@routes.add("GET /standings", "Standings[]")
def standings(
    queue: Queue, year: int | None = None, between: list[str] | None = None
) -> list[Json]:
    """Who has played, won and scored what, for each kind of game.

    `between` names two people, and leaves only their games against each other.
    """
    if between and len(between) != 2:
        raise InputError("between names two people")
    return queue.keeper.standings(year, between or ())


@routes.add("GET /standings/years", "Year[]")
def years(queue: Queue) -> list[int]:
    """Those in which a round was played."""
    return queue.keeper.years()


@routes.add("GET /players", "Name[]")
def players(queue: Queue) -> list[str]:
    """Everyone who has been in a game, the latest first."""
    return queue.keeper.players()


@routes.add("GET /games", "GameBrief[]")
def list_games(queue: Queue, skip: int = 0, limit: int = 50) -> list[Json]:
    """The games, newest first."""
    if skip < 0 or not 0 < limit <= MOST_LISTED:
        raise InputError(f"skip is at least 0, and limit is 1 to {MOST_LISTED}")
    return queue.keeper.games(skip, limit)


@routes.add("POST /games", "GameOut", takes="NewGame", status=201)
def start_game(queue: Queue, body: Json) -> Json:
    """Start a game. It keeps these rules, whatever becomes of the preset."""
    return queue.keeper.start(body)


@routes.add("GET /games/{game}", "GameOut")
def get_game(queue: Queue, game: str) -> Json:
    """A game and its score sheet."""
    return queue.keeper.game(game)


def _operations(body: Json) -> Iterator[Operation]:
    if len(body["operations"]) > MOST_OPERATIONS:
        raise InputError(f"a change has at most {MOST_OPERATIONS} operations")
    yield from body["operations"]


@routes.add("POST /games/{game}/changes", "Changed", takes="Operations")
def apply_change(queue: Queue, game: str, body: Json, sender: Sender) -> Json:
    """Apply operations, all or none. One undo takes them all back."""
    queue.keeper.change(game, sender, applying(_operations(body)))
    view = queue.keeper.game(game)
    touched = {each.get("round") for each in body["operations"]}
    rounds = (each["id"] for each in view["rounds"] if each["id"] in touched)
    return {"game": view, "rounds": [queue.keeper.round(game, key) for key in rounds]}


def _giving(fields: Json) -> Edit:
    def edit(change: Change) -> None:
        before = change.game
        applying(list(setups.operations_for(before, fields)))(change)
        applying(_operations({"operations": fields.get("operations", [])}))(change)
        if fields.get("stamp") not in (None, setup_stamp(before)) and change.game != before:
            raise ConflictError(note("game_changed"))

    return edit


@routes.add("PATCH /games/{game}", "GameOut", takes="GameChange")
def change_game(queue: Queue, game: str, body: Json, sender: Sender) -> Json:
    """Change a game's name, players, house rules or deck; end it early, or play on."""
    queue.keeper.change(game, sender, _giving(body))
    return queue.keeper.game(game)


@routes.add("POST /games/{game}/preview", "GameOut", takes="Preview")
def preview(queue: Queue, game: str, body: Json) -> Json:
    """The game as it would be after a change. Nothing is stored."""
    return queue.keeper.preview(game, _giving(body))


@routes.add("POST /games/{game}/again", "GameOut")
def play_again(queue: Queue, game: str) -> Json:
    """The next game of the same players and rules. Until it is over, every request gives that."""
    return queue.keeper.play_again(game)


@routes.add("POST /games/{game}/undo/{undone}", "GameOut")
def undo(queue: Queue, game: str, undone: str, sender: Sender) -> Json:
    """Take back the change of that name. Gives 409 if somebody has built on it."""
    queue.keeper.change(game, sender, applying([{"kind": "undo", "change": undone}]))
    return queue.keeper.game(game)


@routes.add("DELETE /games/{game}", status=204)
def delete_game(queue: Queue, game: str, keep_examples: bool = False) -> None:
    """Delete a game with its photos and, unless they are to be kept, what it taught."""
    queue.keeper.delete_game(game, keep_examples)


@routes.add("GET /games/{game}/export.csv", "text/csv")
def export_csv(queue: Queue, game: str, language: str = "en") -> transfer.Download:
    """The score sheet, one row per player and round."""
    if language not in LANGUAGES:
        raise InputError(f"language must be one of {', '.join(LANGUAGES)}")
    return transfer.export_csv(queue.keeper.sheet(game), language)


@routes.add("DELETE /photos", "Freed")
def free_photos(queue: Queue, game: str | None = None) -> Json:
    """Delete the pictures of confirmed rounds, of one game or of all. The scores stay."""
    return {"freed": queue.keeper.free_photos(game)}
