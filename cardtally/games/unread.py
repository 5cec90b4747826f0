"""The photos that wait to be read. The queue is the store itself, so a restart loses none."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from cardtally.errors import BusyError
from cardtally.games import learning
from cardtally.games.editing import RoundEditor
from cardtally.games.keeper import Keeper
from cardtally.games.state import StoredGame
from cardtally.games.tables import TableEditor
from cardtally.notes import note
from cardtally.vision.imaging import Photo
from cardtally.vision.reading import Reading

MOST_WAITING = 64
HAND_SIDES, TABLE_SIDES = (2000, 3000), (2700, 4096)
"""The least and the most that the longer side of a stored photo is reduced to."""


@dataclass(frozen=True)
class Unread:
    photo: str
    round: str
    game: StoredGame
    table: bool


@dataclass(frozen=True)
class Queue:
    keeper: Keeper
    models: str
    """The fingerprint of the networks."""

    def check_room(self) -> None:
        with self.keeper.database.transaction() as records:
            if len(records.waiting()) >= MOST_WAITING:
                raise BusyError(note("queue_full", most=MOST_WAITING))

    def next(self) -> Unread | None:
        with self.keeper.database.transaction() as records:
            for photo, round_id, game in records.waiting()[:1]:
                table = records.round(game, round_id).draft.table
                return Unread(
                    photo, round_id, records.game(game), bool(table and table.photo == photo)
                )
        return None

    def read(self, job: Unread, opened: Callable[[], Photo]) -> None:
        """No lock is held while the networks run."""
        library, deck, reading = self.keeper.library, job.game.setup.rules.deck, None
        try:
            name = learning.deck_of(library.store, job.game)
            taught = any(each.name == name and each.deck == deck for each in library.store.decks())
            reading = library.read(opened(), deck, name if taught else None, job.table)
        except Exception:
            logging.getLogger(__name__).exception("photo %s could not be read", job.photo)
        self.keep(job, reading)

    def keep(self, job: Unread, reading: Reading | None) -> None:
        """None says that the photo cannot be read."""
        with self.keeper.database.transaction() as records:
            if (job.photo, job.round, job.game.id) not in records.waiting():
                return
            game = records.game(job.game.id)
            if game.taught != job.game.taught:  # it was chosen meanwhile: read the photo again
                return
            records.set_reading(job.photo, reading, self.models)
            records.touch(game.id)
            if reading and job.table:
                TableEditor(RoundEditor(records, game, records.round(game.id, job.round))).deal(
                    reading
                )
