import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from cardtally.cli.main import main
from cardtally.models.runtime import load_networks
from tests.sites import Host, built_site, chromium
from tests.support import SHARED, Server, absent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if {"playwright", "site", "either"} & set(item.fixturenames):
        item.add_marker("slow")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDTALLY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "160")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        absent("../shared is not beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def networks():
    return load_networks()


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.lines
        return only

    @property
    def refusal(self):
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        return Ran(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run


@pytest.fixture
def server(home):
    running = Server(home)
    running.start()
    yield running
    running.kill()


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    """It has no camera."""
    options = chromium()
    # Each test compiles the engines anew, so optimising all but their hottest code is wasted.
    options["args"] += ["--disable-gpu", "--js-flags=--wasm-tiering-budget=200000000"]
    return playwright.chromium.launch(**options)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return built_site(tmp_path_factory.mktemp("phone") / "site")


@pytest.fixture
def host(site):
    running = Host(site).start()
    yield running
    running.stop()
