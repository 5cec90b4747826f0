"""A round as the page shows it."""

from typing import Literal

from cardtally.checking.views import CheckedHandOut, hand_view
from cardtally.games.operations import SeatedHand
from cardtally.games.records import Records
from cardtally.games.round_state import RoundState
from cardtally.games.state import StoredGame, StoredPhoto, StoredRound
from cardtally.notes import Note
from cardtally.schemas.parsing import TypedDict
from cardtally.schemas.readings import ReadingOut, reading_out
from cardtally.scoring.hands import Role


class PhotoOut(TypedDict):
    id: str
    image: str
    """The id of its picture: its own, or a table photo's."""
    freed: bool
    """Its picture was deleted to free space."""
    role: Role
    status: Literal["waiting", "read", "failed"]
    reading: ReadingOut | None
    """What the model read. Corrections never change it."""


class HandOut(CheckedHandOut):
    id: str
    """It stays with the hand when that goes to another player."""
    version: int
    photos: list[PhotoOut]


class TableOut(TypedDict):
    photo: PhotoOut
    hands: list[SeatedHand]
    settled: bool
    """It is known whose each hand is."""


class RoundOut(TypedDict):
    version: int
    """Of the caller and the table photo."""
    needs_caller: bool
    table: TableOut | None
    id: str
    number: int
    caller: int | None
    called: bool
    """The caller, or that there was none, has been given."""
    dead_pile_gone: bool
    doubled: bool
    confirmed: bool
    edited: bool
    """It has changed since it was confirmed; the confirmed state still counts."""
    ready: bool
    stamp: str
    """Names this state of the round, for confirming it."""
    hands: list[HandOut]
    notes: list[Note]


def _photo(photo: StoredPhoto) -> PhotoOut:
    return {
        "id": photo.id,
        "image": photo.image,
        "freed": photo.freed,
        "role": photo.role,
        "status": photo.status,
        "reading": reading_out(photo.reading) if photo.reading else None,
    }


def _hand(state: RoundState, place: int, game: StoredGame) -> HandOut:
    name = game.setup.players[place]
    return {
        **hand_view(game.setup, state.checked, name, not state.needs_caller),
        "id": state.draft.owners[place],
        "version": state.draft.seats[place].version,
        "photos": list(map(_photo, state.photos[place])),
    }


def _table(state: RoundState) -> TableOut | None:
    draft = state.draft
    if not (draft.table and state.table):
        return None
    hands: list[SeatedHand] = [
        {"cards": part.cards, "player": draft.player_of(part.hand)} for part in draft.parts
    ]
    return {"photo": _photo(state.table), "hands": hands, "settled": draft.table.settled}


def round_view(records: Records, game: StoredGame, stored: StoredRound) -> RoundOut:
    draft, state = stored.draft, RoundState(records, game, stored)
    too_early = () if draft.called else ("no_finisher", "no_winner")
    remarks = state.checked.points.remarks
    return {
        "id": stored.id,
        "number": records.number_of(game.id, stored.id),
        "version": draft.version,
        "caller": draft.caller,
        "called": draft.called,
        "needs_caller": state.needs_caller,
        "dead_pile_gone": draft.dead_pile_gone,
        "doubled": draft.doubled,
        "confirmed": stored.confirmed is not None,
        "edited": stored.edited,
        "ready": state.obstacle is None,
        "stamp": state.stamp,
        "table": _table(state),
        "hands": [_hand(state, place, game) for place in range(len(state.hands))],
        "notes": [each for each in remarks if each.code not in too_early],
    }
