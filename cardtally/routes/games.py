"""Stored games."""

from collections.abc import Sequence
from typing import Annotated

from cardtally.errors import ConflictError, InputError
from cardtally.games import setups, transfer
from cardtally.games.changes import Change, Edit, Sender, applying
from cardtally.games.keeper import Keeper
from cardtally.games.operations import Operation
from cardtally.games.round_view import RoundOut
from cardtally.games.setups import GameChange, NewGame
from cardtally.games.standings import Standings
from cardtally.games.views import GameBrief, GameOut, setup_stamp
from cardtally.notes import LANGUAGES, note
from cardtally.routes.table import Routes
from cardtally.schemas.parsing import Limit, TypedDict

routes = Routes()
MOST_LISTED = 200
_Operations = Annotated[list[Operation], Limit(most=200)]


class Operations(TypedDict):
    operations: _Operations


class Preview(GameChange, total=False):
    operations: _Operations


class Changed(TypedDict):
    game: GameOut
    rounds: list[RoundOut]
    """Those that the operations named."""


class Revision(TypedDict):
    revision: int


class Freed(TypedDict):
    freed: int


@routes.add("GET /revision")
def revision(keeper: Keeper) -> Revision:
    """A number that grows with every change to any game. Poll this, and fetch when it moves."""
    return {"revision": keeper.revision()}


@routes.add("GET /standings")
def standings(
    keeper: Keeper, year: int | None = None, between: list[str] | None = None
) -> list[Standings]:
    """Who has played, won and scored what, for each kind of game.

    `between` names two people, and leaves only their games against each other.
    """
    if between and len(between) != 2:
        raise InputError("between names two people")
    return keeper.standings(year, between or ())


@routes.add("GET /standings/years")
def years(keeper: Keeper) -> list[int]:
    """Those in which a round was played."""
    return keeper.years()


@routes.add("GET /players")
def players(keeper: Keeper) -> list[str]:
    """Everyone who has been in a game, the latest first."""
    return keeper.players()


@routes.add("GET /games")
def list_games(keeper: Keeper, skip: int = 0, limit: int = 50) -> list[GameBrief]:
    """The games, newest first."""
    if skip < 0 or not 0 < limit <= MOST_LISTED:
        raise InputError(f"skip is at least 0, and limit is 1 to {MOST_LISTED}")
    return keeper.games(skip, limit)


@routes.add("POST /games", status=201)
def start_game(keeper: Keeper, body: NewGame) -> GameOut:
    """Start a game. It keeps these rules, whatever becomes of the preset."""
    return keeper.start(body)


@routes.add("GET /games/{game}")
def get_game(keeper: Keeper, game: str) -> GameOut:
    """A game and its score sheet."""
    return keeper.game(game)


@routes.add("POST /games/{game}/changes")
def apply_change(keeper: Keeper, game: str, body: Operations, sender: Sender) -> Changed:
    """Apply operations, all or none. One undo takes them all back."""
    keeper.change(game, sender, applying(body["operations"]))
    view = keeper.game(game)
    touched = {each.get("round") for each in body["operations"]}
    rounds = (each["id"] for each in view["rounds"] if each["id"] in touched)
    return {"game": view, "rounds": [keeper.round(game, key) for key in rounds]}


def _giving(fields: GameChange, operations: Sequence[Operation] = ()) -> Edit:
    def edit(change: Change) -> None:
        before = change.game
        applying(list(setups.operations_for(before, fields)))(change)
        applying(operations)(change)
        if fields.get("stamp") not in (None, setup_stamp(before)) and change.game != before:
            raise ConflictError(note("game_changed"))

    return edit


@routes.add("PATCH /games/{game}")
def change_game(keeper: Keeper, game: str, body: GameChange, sender: Sender) -> GameOut:
    """Change a game's name, players, house rules or deck; end it early, or play on."""
    keeper.change(game, sender, _giving(body))
    return keeper.game(game)


@routes.add("POST /games/{game}/preview")
def preview(keeper: Keeper, game: str, body: Preview) -> GameOut:
    """The game as it would be after a change. Nothing is stored."""
    return keeper.preview(game, _giving(body, body.get("operations", ())))


@routes.add("POST /games/{game}/again")
def play_again(keeper: Keeper, game: str) -> GameOut:
    """The next game of the same players and rules. Until it is over, every request gives that."""
    return keeper.play_again(game)


@routes.add("POST /games/{game}/undo/{undone}")
def undo(keeper: Keeper, game: str, undone: str, sender: Sender) -> GameOut:
    """Take back the change of that name. Gives 409 if somebody has built on it."""
    keeper.change(game, sender, applying([{"kind": "undo", "change": undone}]))
    return keeper.game(game)


@routes.add("DELETE /games/{game}", status=204)
def delete_game(keeper: Keeper, game: str, keep_examples: bool = False) -> None:
    """Delete a game with its photos and, unless they are to be kept, what it taught."""
    keeper.delete_game(game, keep_examples)


@routes.add("GET /games/{game}/export.csv", "text/csv")
def export_csv(keeper: Keeper, game: str, language: str = "en") -> transfer.Download:
    """The score sheet, one row per player and round."""
    if language not in LANGUAGES:
        raise InputError(f"language must be one of {', '.join(LANGUAGES)}")
    return transfer.export_csv(keeper.sheet(game), language)


@routes.add("DELETE /photos")
def free_photos(keeper: Keeper, game: str | None = None) -> Freed:
    """Delete the pictures of confirmed rounds, of one game or of all. The scores stay."""
    return {"freed": keeper.free_photos(game)}
