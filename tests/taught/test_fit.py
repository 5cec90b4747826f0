"""What is fitted to a deck is a cache: it is kept, and losing it loses nothing."""

import io
import shutil
import zipfile
from contextlib import nullcontext

import pytest

from cardtally.decks.archive import Example, fit_in, pack
from cardtally.decks.store import DeckStore
from cardtally.models.network import SHIPPED
from cardtally.models.runtime import load_networks
from cardtally.public import own_decks
from cardtally.vision.native.photos import PillowCodec, to_jpeg
from tests.support import deck_of


def examples(labels):
    return [Example(each, each, to_jpeg(deck_of("drawn").face(each))) for each in labels]


@pytest.fixture
def restarted(tmp_path):
    return lambda: DeckStore(tmp_path / "decks", PillowCodec(), nullcontext())


def fitted_at_once(store, embedder):
    """The share that needs no fitting. The rest is then fitted."""
    gallery = store.gallery(store.get("Ours"), embedder)
    share = gallery.prepare(0)
    gallery.prepare()
    return share


def test_only_new_pictures_are_fitted_after_a_restart(networks, restarted):
    restarted().add("Ours", "cabo", examples("123"))
    assert [fitted_at_once(restarted(), networks.embedder) for _ in range(2)] == [0, 1]
    restarted().add("Ours", "cabo", examples("4"))
    assert fitted_at_once(restarted(), networks.embedder) == 0.75
    assert fitted_at_once(restarted(), lambda batch: networks.embedder(batch * 0.5)) == 0


def test_a_damaged_fit_is_made_again_and_none_is_imported(networks, restarted, tmp_path):
    taught = restarted().add("Ours", "cabo", examples("12"))
    (path := tmp_path / f"decks/{taught.id}.zip").write_bytes(pack(taught, b"damaged"))
    assert [fitted_at_once(restarted(), networks.embedder) for _ in range(2)] == [0, 1]
    copy = restarted().bring_in(path.read_bytes(), "Copy")
    assert fit_in((tmp_path / f"decks/{copy.id}.zip").read_bytes()) == b""


def test_a_fit_does_not_undo_a_change_that_was_made_meanwhile(networks, restarted):
    store = restarted()
    store.add("Ours", "cabo", examples("1"))
    gallery = store.gallery(store.get("Ours"), networks.embedder)
    restarted().add("Ours", "cabo", examples("2"))
    gallery.prepare()
    assert len(restarted().get("Ours").examples) == 2


def test_the_page_is_told_how_far_the_fit_is_and_exports_pictures_alone(server):
    api = server.api
    path = f"/decks/{own_decks().add('Ours', 'cabo', examples('12345678')).id}"
    assert [api.post(f"{path}/fit").json()["done"] for _ in range(3)] == [0.5, 1, 1]
    exported = zipfile.ZipFile(io.BytesIO(api.get(f"{path}/export.zip").content))
    assert {name.rpartition(".")[2] for name in exported.namelist()} == {"json", "jpg"}


def test_a_new_locator_is_not_paired_with_the_shipped_judge_unsaid(tmp_path, caplog):
    for name in ("locator.onnx", "reader.onnx"):
        shutil.copy(SHIPPED / name, tmp_path)
    load_networks(folder=tmp_path)
    assert not caplog.text
    shutil.copy(SHIPPED / "embedder.onnx", tmp_path / "locator.onnx")
    load_networks(folder=tmp_path)
    assert "judge" in caplog.text
