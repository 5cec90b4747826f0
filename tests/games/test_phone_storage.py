"""The phone's restore, against a dictionary in place of the browser's storage."""

import asyncio
import json
import sys
import zipfile
from types import SimpleNamespace
from unittest import mock

import pytest

from cardtally.errors import InputError
from cardtally.games.merging.questions import Answers
from cardtally.vision.native.photos import PillowCodec


def as_js(data):
    return SimpleNamespace(to_bytes=lambda: data)


class Storage(dict):
    async def changes(self):
        return [(name, as_js(data)) for name, data in self.items() if "photos/" not in name]

    async def names(self, folder):
        return [name for name in self if name.startswith(folder)]

    async def write(self, files, _):
        for name, data in files:
            self.pop(name, None)
            if data is not None:
                self[name] = data


@pytest.fixture
def restore(tmp_path):
    """Takes a backup's files by name. Its `storage` holds what the phone then has."""
    ffi = SimpleNamespace(to_js=lambda value: value)
    with mock.patch.dict(sys.modules, {"pyodide": mock.Mock(), "pyodide.ffi": ffi}):
        from cardtally.phone import restoring, store
    phone = store.Store(storage := Storage(), SimpleNamespace(codec=PillowCodec()), tmp_path)

    def run(files):
        async def read(name):
            return as_js(files[name]) if name in files else None

        backup = SimpleNamespace(names=list(files), bytes=read)
        return json.loads(json.dumps(asyncio.run(restoring.restore(phone, backup, Answers()))))

    run.storage = storage
    yield run
    if storage:
        phone.keeper.database.close()


def files_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_second_backup_brings_the_pictures_that_the_first_left_out(restore, shared):
    files = files_of(shared / "faults/backups/a7b2af0.zip")
    photos = {name: data for name, data in files.items() if name.startswith("photos/")}
    report = restore({name: data for name, data in files.items() if name not in photos})
    assert [each["result"] for each in report["games"] + report["decks"]] == ["added"] * 4
    assert not photos.keys() & restore.storage.keys()
    assert [each["result"] for each in restore(files)["games"]] == ["unchanged"] * 2
    assert photos.items() <= restore.storage.items()


def test_a_bad_waiting_change_stores_nothing(restore, shared):
    with pytest.raises(InputError, match="not a backup"):
        restore(files_of(shared / "faults/backups/bad-entry.zip"))
    assert restore.storage == {}
