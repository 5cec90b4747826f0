"""The keeper of a running server, and the threads that decode and read for it."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from cardtally.decks.library import DeckLibrary
from cardtally.decks.teaching import Teacher
from cardtally.games.database import Database
from cardtally.games.keeper import Keeper
from cardtally.games.unread import KEPT_QUALITY, UnreadPhotos, kept_side
from cardtally.machine import cores
from cardtally.models.network import fingerprint
from cardtally.models.runtime import load_networks
from cardtally.public import decks_at
from cardtally.vision.native.photos import PillowCodec

Result = TypeVar("Result")
_IDLE_SECONDS = 2


class Service:
    def __init__(self, home: Path) -> None:
        teacher = Teacher(load_networks(max(1, min(4, cores() // 2))), PillowCodec())
        self.library = DeckLibrary(decks_at(home), teacher)
        self.keeper = Keeper(Database(home, threading.Lock()), self.library)
        self.keeper.database.check()
        self.unread = UnreadPhotos(self.keeper, fingerprint())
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
        self.keeper.database.close()

    async def off_loop(self, work: Callable[[], Result]) -> Result:
        """Run image work in its turn. The gate limits how many requests can wait here."""
        return await asyncio.wrap_future(self._intake.submit(work))

    def photo_arrived(self) -> None:
        self._wake.set()

    def _read_next(self) -> bool:
        if (job := self.unread.next()) is None:
            return False
        opened = cache(lambda: PillowCodec().decode(self.keeper.image(job.photo)))
        reading = self.unread.read(job, opened)
        side = reading and kept_side(job, reading, opened())
        self.unread.keep(job, reading, opened().jpeg((side, side), KEPT_QUALITY) if side else None)
        return True

    def _read_stored(self) -> None:
        while not self._stopping:
            self._wake.clear()
            try:
                busy = self._read_next()
            except Exception:  # such as a full disk; the photo stays in the queue
                logging.getLogger(__name__).exception("a reading could not be stored")
                busy = False
            if not busy and not self._stopping:
                self._wake.wait(_IDLE_SECONDS)
