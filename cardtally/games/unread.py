"""The photos that wait to be read. The queue is the store itself, so a restart loses none."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cardtally import live
from cardtally.decks.library import DeckLibrary
from cardtally.errors import BusyError
from cardtally.games import learning
from cardtally.games.editing import RoundEditor
from cardtally.games.keeper import Keeper
from cardtally.games.state import StoredGame
from cardtally.games.tables import TableEditor
from cardtally.notes import note
from cardtally.vision import pipeline
from cardtally.vision.geometry import card_width
from cardtally.vision.imaging import Photo, extent
from cardtally.vision.reading import Reading

MOST_WAITING = 64
HAND_SIDES, TABLE_SIDES = (2000, 3000), (2700, 4096)
"""The least and the most that the longer side of a photo is reduced to until it is read."""
KEPT_QUALITY = 65
_KEPT_CARD_PIXELS, _KEPT_SIDES = 120, (960, 2000)
"""From then on, review and learning need this many pixels across a card."""


@dataclass(frozen=True)
class Unread:
    photo: str
    round: str
    game: StoredGame
    fits: Callable[[Reading], bool] | None
    """Given if a hand's photo may turn out to show the whole table. Tells whether it does."""
    table: bool
    frames: list[str] | None
    """Those that a viewfinder saw before it. None if it has been read before."""


def kept_side(job: Unread, reading: Reading, photo: Photo) -> int | None:
    """The longer side to which a new photo is reduced once it is read. Others stay as they are."""
    if job.frames is None or any(w.code == "deck_gone" for w in reading.warnings):
        return None
    quads = [np.array(card.corners) * extent(photo.picture(1)) for card in reading.cards]
    needed = _KEPT_CARD_PIXELS / card_width(quads) if quads else np.inf
    return int(np.clip(needed, *_KEPT_SIDES))


def read_for(
    library: DeckLibrary, game: StoredGame, photo: Photo, table: bool | None, quick: bool = False
) -> Reading:
    """With the game's deck. No lock is held while the networks run."""
    store, networks = library.store, library.teacher.networks
    taught, gone = learning.deck_of(store, game)
    deck = taught.as_deck if taught else game.setup.rules.deck
    gallery = store.gallery(taught, networks.embedder) if taught else None
    reading = pipeline.read(networks, photo, deck, gallery, table, quick)
    if not gone:
        return reading
    cause = (note("deck_gone", name=game.taught or deck.name),)
    hands = reading.hands and tuple(replace(hand, warnings=cause) for hand in reading.hands)
    own = reading.hand and replace(reading.hand, warnings=cause)
    return replace(reading, warnings=() if hands else cause, hands=hands, hand=own)


@dataclass(frozen=True)
class UnreadPhotos:
    keeper: Keeper
    models: str
    """The fingerprint of the networks."""

    def check_room(self) -> None:
        with self.keeper.database.transaction() as records:
            if len(records.waiting()) >= MOST_WAITING:
                raise BusyError(note("queue_full", most=MOST_WAITING))

    def next(self) -> Unread | None:
        with self.keeper.database.transaction() as records:
            for photo, round_id, key in records.waiting()[:1]:
                game, frames = records.game(key), records.frames(photo)
                stored = records.round(game, round_id)
                tables = TableEditor(RoundEditor(records, game, stored))
                whole = bool(stored.draft.table and stored.draft.table.photo == photo)
                # A viewfinder has told a hand from a table already.
                fits = tables.fits if frames == [] and tables.may_be_the_table(photo) else None
                return Unread(photo, round_id, game, fits, whole, frames)
        return None

    def read(self, job: Unread, opened: Callable[[], Photo]) -> Reading | None:
        """None says that the photo cannot be read."""
        try:
            photo = opened()
            reading = read_for(
                self.keeper.library, job.game, photo, None if job.fits else job.table
            )
            if job.fits and reading.hands is not None and not job.fits(reading):
                reading = read_for(self.keeper.library, job.game, photo, table=False)
            return live.with_frames(reading, job.frames or ())
        except Exception:
            logging.getLogger(__name__).exception("photo %s could not be read", job.photo)
        return None

    def keep(self, job: Unread, reading: Reading | None, smaller: bytes | None = None) -> None:
        with self.keeper.database.transaction() as records:
            if (job.photo, job.round, job.game.id) not in records.waiting():
                return
            game, before = records.game(job.game.id), job.game
            if (game.taught, game.setup.rules.deck) != (before.taught, before.setup.rules.deck):
                return  # another deck was chosen meanwhile, so the photo is read again
            editor = RoundEditor(records, game, records.round(game, job.round))
            tables = TableEditor(editor)
            if reading and reading.hands is not None and not job.table:
                if not tables.may_be_the_table(job.photo):
                    return  # another hand has arrived meanwhile, so it is read again as one hand
                tables.promote(job.photo)
            records.set_reading(job.photo, reading, self.models, smaller)
            records.touch(game.id)
            if reading and reading.hands is not None:
                tables.deal(reading)
                editor.save()
