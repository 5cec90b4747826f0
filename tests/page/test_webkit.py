"""The phone app in WebKit, driven over WebDriver."""

import shutil
import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from tests.support import absent, wait_for

CONTROL = """const [name] = arguments;
const found = [...document.querySelectorAll("button, a:not(.link)")].find(
  (control) => (control.ariaLabel ?? control.textContent) === name && !control.disabled);
found?.click();
return Boolean(found);"""
TYPE_NAMES = """return [...document.querySelectorAll(".players input")].map((input, place) => {
  input.value = arguments[place];
  input.dispatchEvent(new Event("input"));
}).length;"""
GIVE_PHOTO = """const [input, transfer] = [document.querySelector("#chooser"), new DataTransfer()];
if (!input) return false;
transfer.items.add(new File([Uint8Array.from(arguments[0])], "photo.jpg"));
input.files = transfer.files;
input.dispatchEvent(new Event("change"));
input.remove();
return true;"""


class WebKit:
    def __init__(self, client):
        options = {"webkitgtk:browserOptions": {"args": ["--automation"]}}
        made = client.post("/session", json={"capabilities": {"alwaysMatch": options}}).json()
        self.client, self.session = client, f"/session/{made['value']['sessionId']}"

    def ask(self, command, **body):
        return self.client.post(f"{self.session}/{command}", json=body).raise_for_status().json()

    def until(self, script, *arguments):
        return wait_for(
            lambda: self.ask("execute/sync", script=script, args=arguments)["value"], 240
        )

    def tap(self, name):
        self.until(CONTROL, name)


@pytest.fixture
def webkit(tmp_path):
    if sys.platform != "linux" or not all(map(shutil.which, ("WebKitWebDriver", "xvfb-run"))):
        absent("WebKit needs Debian's webkit2gtk-driver, xvfb and xauth")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    own = [f"XDG_{kind}_HOME={tmp_path}" for kind in ("DATA", "CACHE")]
    command = ["env", "LANGUAGE=en", "no_proxy=*", *own, "xvfb-run", "-a", "WebKitWebDriver"]
    driver = psutil.Popen([*command, f"--port={port}"], stderr=subprocess.DEVNULL)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_for(listening)
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=240, trust_env=False
        ) as client:
            yield WebKit(client)
    finally:
        for process in (*driver.children(recursive=True), driver):
            process.terminate()


def test_a_round_is_read_scored_and_kept(shared, host, webkit):
    webkit.ask("url", url=host.url)
    webkit.tap("New game")
    webkit.tap("Cambio")
    webkit.until(TYPE_NAMES, "Ana", "Ben")
    webkit.tap("Start")
    for player, name in (("Ana", "navil-020"), ("Ben", "mspkvp-002")):
        webkit.tap(f"Choose a photo: {player}")
        webkit.until(
            GIVE_PHOTO, list((shared / f"data/eval/standard-hands/{name}.jpg").read_bytes())
        )
    webkit.tap("Ana")
    webkit.tap("Confirm round")
    totals = (
        "return [...document.querySelectorAll('tfoot td')].map((cell) => cell.textContent).join()"
    )
    assert webkit.until(totals) == "0,19"
    webkit.ask("refresh")
    webkit.tap("Back")
    webkit.tap("Standings")  # only the engine knows them, from what it stored
    assert "Ana" in webkit.until("return document.querySelector('.league tbody tr')?.textContent")
