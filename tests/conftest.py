import json
import os
import shutil
from dataclasses import dataclass

import pytest
from hypothesis import settings

from cardtally.cli.main import main
from tests.support import SHARED, Server, absent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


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
def scanner():
    from cardtally.vision.scanner import Scanner

    return Scanner()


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
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CARDTALLY_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        absent("no Chromium is on PATH or in CARDTALLY_BROWSER")
    # The machine's own name is no secure context, though here it leads to loopback.
    rules = f"--host-resolver-rules=MAP {Server.NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[rules, "--disable-quic", "--no-proxy-server"]
        )
