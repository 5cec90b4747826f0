"""What `js/worker.js` calls. One call runs at a time."""

import json
from dataclasses import asdict
from functools import cached_property
from urllib.parse import parse_qs, unquote, urlsplit

from pyodide.ffi import to_js

from cardtally.decks import archive
from cardtally.decks.teaching import Teacher
from cardtally.errors import InputError, LimitError, PhotoError, status_of
from cardtally.files import text
from cardtally.games.transfer import Download
from cardtally.games.unread import Queue, Unread
from cardtally.models.network import NAMES, Networks
from cardtally.notes import note
from cardtally.phone.adapters import BrowserPhoto, Js, WasmCodec, WasmNetwork
from cardtally.phone.restoring import restore
from cardtally.phone.routes import Request, route
from cardtally.phone.store import Store, photo_name
from cardtally.scoring.gamefile import parse_game
from cardtally.scoring.games import score
from cardtally.vision import pipeline


class Engine:
    def __init__(self, host: Js, models: str) -> None:
        """`models` is the networks' fingerprint."""
        self._host, self._models = host, models
        self._networks = Networks(*(WasmNetwork(host.network(name)) for name in NAMES))

    @cached_property
    def _store(self) -> Store:
        return Store(self._host.storage, Teacher(self._networks, WasmCodec(self._host.codec)))

    async def _request(self, method: str, address: str, file: Js, is_photo: bool) -> Request:
        parts = urlsplit(address)
        path, query = [unquote(part) for part in parts.path.split("/")[1:]], parse_qs(parts.query)
        if is_photo:
            photo = await BrowserPhoto.of(self._host, file)
            return Request(method, path, query, photo=photo, photo_name=getattr(file, "name", ""))
        most = archive.MOST_BYTES if path == ["decks", "import"] else text.MOST_BYTES
        if file.size > most:
            raise LimitError(note("upload_large", most=most // 10**6))
        return Request(method, path, query, (await file.arrayBuffer()).to_bytes())

    async def _answer(self, method: str, address: str, body: Js, is_photo: bool) -> object:
        if address == "/restore":
            await self._store.load()
            return await restore(self._store, dict(body))
        asked = await self._request(method, address, body, is_photo)
        if asked.path == ["read"] and asked.photo:
            table = asked["table"] == "true"
            return pipeline.read(self._networks, asked.photo, asked["deck"], None, table).to_json()
        if asked.path == ["score"]:
            return score(parse_game(asked.json)).to_json()
        await self._store.load()
        answer = await route(self._store, asked)
        if method != "GET":
            await self._store.save()
        return answer

    async def answer(self, method: str, address: str, body: Js, is_photo: bool) -> Js:
        """A status, and then JSON, or a file's bytes, name and type."""
        try:
            answer = await self._answer(method, address, body, is_photo)
        except InputError as error:
            cause = {"error": str(error)} | ({"note": asdict(error.note)} if error.note else {})
            return to_js([status_of(error), json.dumps(cause)])
        if isinstance(answer, Download):
            return to_js([200, answer.data, answer.name, answer.media_type])
        return to_js([200, json.dumps(answer)])

    async def _read(self, queue: Queue, job: Unread) -> None:
        try:
            file = await self._host.storage.file(photo_name(job.photo))
            photo = await BrowserPhoto.of(self._host, file)
        except PhotoError:
            queue.keep(job, None)
        else:
            queue.read(job, lambda: photo)

    async def read_next(self) -> str:
        """Gives "idle" if no photo waits, "read", or the code of what went wrong."""
        try:
            await self._store.load()
            queue = Queue(self._store.keeper, self._models)
            if (job := queue.next()) is None:
                return "idle"
            await self._read(queue, job)
            await self._store.save()
        except InputError as error:
            return error.note.code if error.note else "idle"
        return "read"
