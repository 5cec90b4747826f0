"""A round as the page shows it. The API's schemas describe each field."""

from dataclasses import asdict

from cardtally.checking.views import hand_view
from cardtally.games.records import Records
from cardtally.games.round_state import RoundState
from cardtally.games.state import Json, StoredGame, StoredPhoto, StoredRound
from cardtally.notes import Note


def note_json(cause: Note | None) -> Json | None:
    return asdict(cause) if cause else None


def _photo(photo: StoredPhoto) -> Json:
    return {
        "id": photo.id,
        "image": photo.image,
        "freed": photo.freed,
        "role": photo.role,
        "status": photo.status,
        "reading": photo.reading.to_json() if photo.reading else None,
    }


def _hand(state: RoundState, place: int, game: StoredGame) -> Json:
    name = game.setup.players[place]
    return hand_view(game.setup, state.checked, name, not state.needs_caller) | {
        "id": state.draft.owners[place],
        "version": state.draft.seats[place].version,
        "photos": list(map(_photo, state.photos[place])),
    }


def _table(state: RoundState) -> Json | None:
    draft = state.draft
    if not (draft.table and state.table):
        return None
    hands = [{"cards": part.cards, "player": draft.player_of(part.hand)} for part in draft.parts]
    return {"photo": _photo(state.table), "hands": hands, "settled": draft.table.settled}


def round_view(records: Records, game: StoredGame, stored: StoredRound) -> Json:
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
        "notes": [asdict(each) for each in remarks if each.code not in too_early],
    }
