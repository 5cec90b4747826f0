"""The phone app in WebKit, driven over WebDriver."""

import io
import shutil
import socket
import subprocess
import sys
from zipfile import ZipFile

import httpx
import psutil
import pytest
import segno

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

TOTALS = "return [...document.querySelectorAll('tfoot td')].map((cell) => cell.textContent).join()"
AS_ON_A_HOME_SCREEN = """const share = async ({ files }) => {
  window.saved = [...new Uint8Array(await files[0].arrayBuffer())];
};
return Boolean(Object.assign(navigator, { standalone: true, canShare: () => true, share }));"""
READ_QR_CODE = """const image = Object.assign(new Image(), { src: arguments[0] });
image.onload = () => {
  const { width, height } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  context.drawImage(image, 0, 0);
  const worker = new Worker("phone/js/qr-worker.js");
  worker.onmessage = ({ data }) => (window.scanned = data);
  worker.postMessage(context.getImageData(0, 0, width, height));
};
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

    def give(self, data):
        self.until(GIVE_PHOTO, list(data))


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


def test_a_round_is_read_scored_kept_and_backed_up(shared, host, webkit):
    """There is no camera, so the page falls back to a file input."""
    webkit.ask("url", url=host.url)
    webkit.tap("New game")
    webkit.tap("Cambio")
    webkit.until(TYPE_NAMES, "Ana", "Ben")
    webkit.tap("Start")
    for player, name in (("Ana", "navil-020"), ("Ben", "mspkvp-002")):
        webkit.tap(f"Photograph: {player}")
        assert webkit.until("return document.querySelector('#chooser')?.getAttribute('capture')")
        webkit.give((shared / f"data/eval/standard-hands/{name}.jpg").read_bytes())
    webkit.tap("Ana")
    webkit.tap("Confirm round")
    assert webkit.until(TOTALS) == "0,19"
    webkit.ask("refresh")
    webkit.tap("Back")
    webkit.tap("Standings")  # only the engine knows them, from what it stored
    assert "Ana" in webkit.until("return document.querySelector('.league tbody')?.textContent")

    webkit.tap("Back")
    webkit.tap("More")
    webkit.until(AS_ON_A_HOME_SCREEN)
    webkit.tap("Save a backup")
    webkit.tap("Save")
    backup = bytes(webkit.until("return window.saved"))
    assert sum(name.startswith("photos/") for name in ZipFile(io.BytesIO(backup)).namelist()) == 2
    webkit.until("return !document.querySelector('dialog')")
    webkit.tap("Back")
    webkit.until("const bin = document.querySelector('main .small'); bin?.click(); return !!bin")
    webkit.tap("Delete")
    webkit.until("return document.body.textContent.includes('Try an example')")
    webkit.tap("More")
    webkit.tap("Restore a backup")
    webkit.give(backup)
    webkit.tap("Bring back: Cambio, Danish")
    webkit.until("return document.body.textContent.includes('Added: 1')")


def test_a_qr_code_is_read(host, webkit):
    """There is no camera, so the picture goes straight to the worker."""
    webkit.ask("url", url=host.url)
    webkit.until(READ_QR_CODE, segno.make_qr("a game").png_data_uri(scale=4))
    assert webkit.until("return window.scanned") == {"text": "a game"}
