"""A batch with a taught deck."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import Mock

from cardtally.batch import run
from cardtally.decks.archive import fit_in
from cardtally.public import own_decks
from cardtally.vision.taught import fit
from tests.support import ROOT, photo


@contextmanager
def in_this_process(workers):
    with ThreadPoolExecutor(1) as pool:
        yield pool, 1


def test_a_deck_is_fitted_once_and_kept(folder, batch, cli, home, monkeypatch):
    monkeypatch.setattr(run, "local_pool", in_this_process)
    monkeypatch.setattr(fit, "_fit_example", fitting := Mock(wraps=fit._fit_example))
    cli("decks", "import", ROOT / "tests/released/deck-1.zip")
    taught = own_decks().call_whole("Ours", True)
    folder({"Ana.caller.jpg": photo("1 2", "stored"), "Ben.jpg": photo("3", "stored")})
    first, second = (batch("--taught", "Ours", rules="cabo") for _ in range(2))
    assert first.json["totals"] == second.json["totals"] == {"Ana": 0, "Ben": 3}
    assert fitting.call_count == len(taught.examples)
    assert fit_in((home / f"decks/{taught.id}.zip").read_bytes())
    assert ("Photos to read" in first.err, "Photos to read" in second.err) == (True, False)
