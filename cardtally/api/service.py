"""The parts of a running service: the store, the taught decks, and the threads that read."""

import asyncio
import io
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from cardtally.api.database import Database
from cardtally.api.records import Records, StoredGame
from cardtally.errors import BusyError
from cardtally.facade import cores
from cardtally.models.loader import fingerprint
from cardtally.taught.shelf import Shelf, corrections_name
from cardtally.vision.photos import Photo
from cardtally.vision.scanner import Scanner

MOST_WAITING = 64
"""Stored photos that are not read yet."""
Result = TypeVar("Result")
_log = logging.getLogger(__name__)


class Service:
    def __init__(self, home: Path) -> None:
        self.database = Database(home)
        self.shelf = Shelf(home)
        self.scanner = Scanner(threads=max(1, min(4, cores() // 2)))
        # One thread decodes uploads and one reads stored photos, which bounds the memory.
        self._intake = ThreadPoolExecutor(1, "intake")
        self._wake, self._stopping = threading.Event(), False
        self._reader = threading.Thread(target=self._read_stored, name="reader", daemon=True)
        self._reader.start()

    def close(self) -> None:
        self._stopping = True
        self._wake.set()
        self._reader.join()
        self._intake.shutdown()
        self.database.close()

    @contextmanager
    def records(self) -> Iterator[Records]:
        with self.database.transaction() as db:
            yield Records(db)

    async def off_loop(self, work: Callable[[], Result]) -> Result:
        """Run image work in its turn. The gate limits how many requests can wait here."""
        return await asyncio.wrap_future(self._intake.submit(work))

    def lessons_of(self, game: StoredGame) -> str:
        """The taught deck that a game reads with and that its corrections go to."""
        deck = game.setup.rules.deck
        usable = any(
            taught.name == game.taught and taught.deck == deck for taught in self.shelf.decks()
        )
        return game.taught if game.taught and usable else corrections_name(deck)

    def check_room(self) -> None:
        with self.records() as records:
            if len(records.waiting()) >= MOST_WAITING:
                raise BusyError(f"{MOST_WAITING} photos are waiting to be read, which is the limit")

    def photo_arrived(self) -> None:
        self._wake.set()

    def _read_next(self) -> bool:
        with self.records() as records:
            if not (waiting := records.waiting()):
                return False
            key, game, jpeg = (
                waiting[0][0],
                records.game(waiting[0][1]),
                records.image(waiting[0][0]),
            )
        deck, reading = game.setup.rules.deck, None
        try:
            name = self.lessons_of(game)
            taught = next((each for each in self.shelf.decks() if each.name == name), None)
            reading = self.scanner.read(
                Photo(io.BytesIO(jpeg)),
                deck,
                taught.memory if taught and taught.deck == deck else None,
            )
        except Exception:
            _log.exception("photo %s could not be read", key)
        with self.records() as records:
            records.set_reading(key, reading, fingerprint())
        return True

    def _read_stored(self) -> None:
        """The queue is the store itself, so a restart takes up where a killed server stopped."""
        while not self._stopping:
            self._wake.clear()
            try:
                busy = self._read_next()
            except Exception:  # such as a full disk; the photo stays in the queue
                _log.exception("a reading could not be stored")
                busy = False
            if not busy and not self._stopping:
                self._wake.wait(2)
