"""The phone app never hangs or pretends: failing workers, bad files, no room, and no network."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.page.phone import new_context
from tests.page.test_games import game_of
from tests.sites import Host, chromium

pytestmark = pytest.mark.offline

GAME = game_of("skyjo", (7, 8))
FAULTS = {
    # Python calls the first from WebAssembly, where nothing catches an error.
    "stack overflow": ("crypto.getRandomValues", "(function deeper() { deeper(); })()"),
    "error in Python": ("Blob.prototype.arrayBuffer", "throw new Error('odd')"),
    "no answer": ("Blob.prototype.arrayBuffer", "return new Promise(() => {})"),
}
SEND_A_GAME = """async (game) => {
  const { request } = await import("./phone/js/transport.js");
  window.outcome = request("POST", "/games/import", game).catch((error) => error.note.code);
}"""
STORED_PHOTOS = "import('./phone/js/storage.js').then(({ names }) => names('photos/'))"
SPOOLED_BYTES = """async () => {
  const handle = await (await navigator.storage.getDirectory()).getFileHandle("backup.zip");
  return (await handle.getFile()).size;
}"""
DENY_THE_CAMERA = """navigator.mediaDevices.getUserMedia = () =>
  Promise.reject(new DOMException("Permission denied", "NotAllowedError"))"""


def worker(app, name):
    (found,) = (each for each in app.page.workers if each.evaluate("self.name") == name)
    return found


@pytest.mark.parametrize("fault", FAULTS)
def test_a_worker_that_fails_ends_in_a_message_and_a_restart(app, fault):
    app.import_game(game_of("cabo", (1, 2)))
    app.totals(1, 2)
    app.tap("Back")
    app.more()
    app.page.clock.install()
    function, body = FAULTS[fault]
    worker(app, "keeper").evaluate(
        f"() => {{ {function} = () => {{ console.log('now'); {body} }} }}"
    )
    with app.page.expect_console_message(lambda line: line.text == "now"):
        app.page.evaluate(SEND_A_GAME, GAME)
    if fault == "no answer":
        app.page.clock.run_for(61_000)
    app.sees("The reader stopped at this step and has started again")
    assert app.page.evaluate("outcome") == "engine_stopped"
    app.give("Import a game", json.dumps(GAME).encode(), "game.json")
    app.totals(7, 8)
    app.tap("Back")
    app.sees("Ana 1")
    if fault == "stack overflow":
        app.faults.clear()  # Pyodide throws more errors as it goes down


def test_deep_nesting_and_a_bad_backup_are_refused_and_the_app_goes_on(shared, app):
    app.import_game((shared / "faults/links/deep-rules.json").read_bytes())
    app.sees("nested more than")
    app.give("Restore a backup", (shared / "faults/backups/bad-entry.zip").read_bytes(), "b.zip")
    app.sees("not a backup")
    app.page.goto(app.url + (shared / "faults/links/deep.txt").read_text().strip())
    expect(app.page.get_by_role("alert")).to_contain_text("link")
    app.page.goto(f"{app.url}#/")
    app.page.reload()
    app.sees("Try an example")
    app.import_game(GAME)
    app.totals(7, 8)


def test_offline_use_is_installed_after_a_cut_download(apps, host):
    host.cut.append("reader.ort")
    app = apps()
    with app.page.expect_console_message(lambda line: "could not be fetched" in line.text):
        app.sees("The reader could not start")
    app.sees_no("Ready to work offline")
    host.cut.clear()
    app.tap("Try again")
    app.sees("Ready to work offline")
    host.stop()
    app.page.context.set_offline(True)
    app.page.reload()
    app.tap("Try an example")
    expect(app.page.get_by_role("status", name="Points")).to_have_text("22")


def test_the_check_tries_offline_use_and_advises_on_a_denied_camera(browser, tabs, host):
    context = new_context(browser)
    context.add_init_script(DENY_THE_CAMERA)
    app = tabs(context, host.url)
    app.sees("Ready to work offline")
    app.page.evaluate("async () => caches.delete((await caches.keys())[0])")
    host.missing.append("licences.txt")
    app.more("Check this phone")
    app.page.locator("footer button").tap()
    for text in ("Offline use: does not work", "Connect to the internet", "camera is blocked"):
        app.sees(text)
    app.look("check-advice")
    host.missing.clear()
    app.tap("Try again")
    app.sees("Offline use: works")


def test_photos_can_be_deleted_from_a_full_storage(shared, playwright, tabs, host, tmp_path):
    screen = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "locale": "en"}
    context = playwright.chromium.launch_persistent_context(tmp_path, **chromium(), **screen)
    app = tabs(context, host.url)
    app.sees("Ready to work offline")
    app.start("Cambio", ["Ana", "Ben"])
    hands = shared / "data/eval/standard-hands"
    app.give("Photograph: Ana", (hands / "navil-020.jpg").read_bytes())
    app.give("Photograph: Ben", (hands / "mspkvp-002.jpg").read_bytes())
    app.has("Ben", 19)
    app.confirm("Ana")
    app.tap("Back")
    app.more()
    session, origin = context.new_cdp_session(app.page), host.url.removesuffix(Host.PATH)
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    app.page.wait_for_timeout(31_000)  # so long the browser goes by the room that it last saw
    app.give("Import a game", json.dumps(GAME).encode(), "game.json")
    app.sees("the storage is full")
    app.tap("Delete the photos")
    app.tap("Delete the photos", app.dialog)
    app.sees("Photos deleted: 2")
    assert app.page.evaluate(STORED_PHOTOS) == []
    app.page.reload()
    app.tap("Delete the photos")
    app.tap("Delete the photos", app.dialog)
    app.sees("Photos deleted: 0")
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    app.give("Import a game", json.dumps(GAME).encode(), "game.json")
    app.totals(7, 8)


def test_a_backup_goes_through_the_disk_as_in_safari_before_26(browser, tabs, host):
    context = new_context(browser)
    context.add_init_script("delete FileSystemFileHandle.prototype.createWritable")
    app = tabs(context, host.url)
    app.import_game(GAME)
    app.totals(7, 8)
    app.tap("Back")
    app.more()
    _, backup = app.download("Save a backup")
    assert zipfile.ZipFile(io.BytesIO(backup)).read("games.sqlite").startswith(b"SQLite")
    assert app.page.evaluate(SPOOLED_BYTES) == len(backup)


def test_the_engine_starts_without_wasm_gc_as_on_an_iphone(apps):
    """One snapshot serves browsers in which Python calls C in different ways."""
    app = apps(user_agent="Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X)")
    app.tap("Try an example")
    expect(app.page.get_by_role("status", name="Points")).to_have_text("22")
    assert "iPhone" in worker(app, "reader").evaluate("navigator.userAgent")
