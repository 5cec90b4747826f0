"""What `js/worker.js` calls. One call runs at a time."""

import json
import warnings
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from pyodide.ffi import to_js

from cardtally.decks.teaching import Teacher
from cardtally.errors import InputError, PhotoError, status_of
from cardtally.files.text import parse_json
from cardtally.games.merging.questions import Answers
from cardtally.games.state import Json
from cardtally.games.transfer import Download
from cardtally.games.unread import KEPT_QUALITY, UnreadPhotos, kept_side
from cardtally.models.network import NAMES, Networks
from cardtally.notes import note
from cardtally.phone.adapters import BrowserPhoto, Js, WasmCodec, WasmNetwork
from cardtally.phone.requests import parse
from cardtally.phone.restoring import restore
from cardtally.phone.store import Store, photo_name
from cardtally.routes.decks import fit_deck
from cardtally.routes.games import free_photos
from cardtally.routes.table import as_json

# Only Beautiful Soup's decoding of text is used, so its CSS selectors are not shipped.
warnings.filterwarnings("ignore", "The soupsieve package")


class Engine:
    def __init__(self, host: Js, models: str) -> None:
        """`models` is the networks' fingerprint."""
        self._host, self._models = host, models
        networks = Networks(*(WasmNetwork(host, name) for name in NAMES))
        self._store = Store(host.storage, Teacher(networks, WasmCodec(host.codec)))

    @property
    def _queue(self) -> UnreadPhotos:
        return UnreadPhotos(self._store.keeper, self._models)

    async def request(self, method: str, address: str, body: Js) -> object:
        asked = await parse(self._host, method, address, body)

        async def work() -> object:
            answer = asked.route.function(self._store.keeper, **asked.arguments)
            await self._store.fetch(self._store.keeper.learner.images())
            self._store.keeper.learner.learn()
            return answer

        if asked.route.reads:
            await self._host.loadNetworks()
        if asked.route.function is free_photos:
            return await self._store.free(work)
        if asked.route.function is fit_deck or (method != "GET" and not asked.route.reads):
            return await self._store.change(work)
        await self._store.load()
        return await work()

    async def load_networks(self) -> None:
        await self._host.loadNetworks()

    async def restore(self, backup: Js, answers: str = "{}") -> Json:
        """`answers` is JSON, which gives a choice for the ids of the last call's questions."""
        return await restore(self._store, backup, Answers.parse(parse_json(answers)))

    async def unread(self) -> list[str]:
        """The photos that wait to be read, oldest first."""
        await self._store.load()
        with self._store.keeper.database.transaction() as records:
            return [photo for photo, _, _ in records.waiting()]

    async def read(self, key: str, give_up: bool = False) -> None:
        """Read the oldest waiting photo, if it is this one; or say that it cannot be read."""
        await self._store.load()
        if (job := self._queue.next()) is None or job.photo != key:
            return
        reading = smaller = None
        if not give_up:
            await self._host.loadNetworks()
            if isinstance(file := await self._host.storage.file(photo_name(key)), str):
                raise InputError(note(file))
            with suppress(PhotoError):
                photo = await BrowserPhoto.of(self._host, file)
                reading = self._queue.read(job, lambda: photo)
                if reading and (side := kept_side(job, reading, photo)):
                    smaller = await photo.jpeg((side, side), KEPT_QUALITY)

        async def keep() -> None:
            self._queue.keep(job, reading, smaller)

        await self._store.change(keep)

    async def answer(self, call: str, *arguments: Any) -> Js:
        """Of a method above: a status, and then JSON, or a file's bytes, name and type."""
        try:
            answer = await getattr(self, call)(*arguments)
        except InputError as error:
            cause = {"error": str(error)} | ({"note": asdict(error.note)} if error.note else {})
            return to_js([status_of(error), json.dumps(cause)])
        if isinstance(answer, Download):
            return to_js([200, answer.data, answer.name, answer.media_type])
        return to_js([200, as_json(answer)])
