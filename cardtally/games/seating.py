"""Where the players of a stored game sat."""

from cardtally.checking.seating import Seats
from cardtally.games.records import Records
from cardtally.games.state import StoredGame


def remembered(records: Records, game: StoredGame) -> Seats:
    """As in the last table photo that counts, or else in the game before."""
    for stored in reversed(records.rounds(game)):
        if (draft := stored.confirmed) and draft.table:
            (photo,) = records.photos([draft.table.photo])
            held = {at: p.cards for p in draft.parts if (at := draft.player_of(p.hand)) is not None}
            if photo.reading and held:
                return Seats.of(photo.reading, held)
    return Seats({at: way for at, way in enumerate(game.extras.seating) if way is not None})
