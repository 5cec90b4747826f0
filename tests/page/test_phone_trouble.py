"""What real phones do to the app: cut downloads, closed databases, ended tabs, old browsers."""

import contextlib

import psutil
import pytest
from playwright.sync_api import expect

from tests.page.phone import new_context
from tests.page.test_games import game_of
from tests.sites import chromium
from tests.support import photo

pytestmark = pytest.mark.offline

REMEMBER_DATABASES = """() => {
  const begin = IDBDatabase.prototype.transaction;
  self.databases = new Set();
  IDBDatabase.prototype.transaction = function (...given) {
    databases.add(this);
    return begin.apply(this, given);
  };
}"""
CLOSE_DATABASES = "[...databases].map((database) => database.close()).length"


def large(shared, name):
    return (shared / "faults/large" / name).read_bytes()


def test_a_cut_download_gives_an_error_and_a_retry(apps, host):
    host.cut.append("pyodide.asm.wasm")
    app = apps(service_workers="block")
    app.start("Cabo", ["Ana", "Ben"])
    app.type_sums(Ana=1, Ben=2)
    app.sees("The reader could not start")
    app.look("app-cut")
    host.cut.clear()
    app.tap("Try again")
    app.confirm("Nobody")
    app.totals(1, 2)


def test_typed_scores_work_when_the_networks_cannot_start(apps, host):
    host.missing.append("ort-wasm-simd-threaded.wasm")
    app = apps(service_workers="block")
    app.start("Cambio", ["Ana", "Ben"])
    app.give("Photograph: Ana", photo("AS 2H"))
    app.sees("The reader could not start")
    app.tap("Cancel", app.region("Ana"))
    app.play(Ana=1, Ben=2)
    app.totals(1, 2)


def test_closed_databases_are_opened_again_quietly(app):
    app.start("Cambio", ["Ana", "Ben"])
    app.give("Photograph: Ana", photo("AS 2H"))
    app.has("Ana", 3)
    threads = [app.page, *app.page.workers]
    for thread in threads:
        thread.evaluate(REMEMBER_DATABASES)
    app.give("Photograph: Ben", photo("4D"))
    app.has("Ben", 4)
    assert [thread.evaluate(CLOSE_DATABASES) > 0 for thread in threads] == [True] * 3
    app.open_hand("Ben")
    app.give("Retake: Ben", photo("9D"))
    expect(app.page.get_by_role("status", name="Points")).to_have_text("9")
    app.page.reload()
    app.leave_hand()
    app.confirm("Nobody")
    app.totals(3, 9)


def test_huge_photos_are_scaled_or_refused_by_their_header(shared, app):
    app.start("Cambio", ["Ana", "Ben"])
    app.give("Photograph: Ana", large(shared, "248mp.png"))
    app.sees("the photo has 248 MP")
    app.tap("Discard my photo")
    app.give("Photograph: Ana", large(shared, "200mp.jpg"))
    expect(app.region("Ana").get_by_role("link")).to_be_visible()
    app.sees_no("Reading")
    app.sees_no("cannot be used")


def test_a_photo_that_ended_the_tab_is_set_aside(playwright, tabs, host, tmp_path):
    screen = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "locale": "en"}
    context = playwright.chromium.launch_persistent_context(tmp_path, **chromium(), **screen)
    app = tabs(context, host.url)
    app.start("Cambio", ["Ana", "Ben"])
    app.type_sum("Ben", 9)
    expect(app.page.locator(".hand.ready")).to_have_count(1)
    for worker in app.page.workers:
        worker.evaluate("() => { self.createImageBitmap = () => new Promise(() => {}); }")
    app.give("Photograph: Ana", photo("AS 2H"))
    app.page.wait_for_function("() => Object.keys(localStorage).some((k) => /at-work/.test(k))")
    address = app.page.url
    with app.page.expect_event("crash"):
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                line = " ".join(process.cmdline())
                if "--type=renderer" in line and str(tmp_path) in line:
                    process.kill()
    app.page.close()
    for _ in range(2):
        app = tabs(context, address)
        app.sees("the app stopped while it opened this photo")
        app.has("Ben", 9)
    expect(app.control("Discard my photo")).to_be_visible()
    app.tap("Try again")
    app.has("Ana", 3)


def test_taps_go_on_during_a_reading_that_can_be_cancelled(shared, app):
    app.start("Cambio", ["Ana", "Ben", "Cy"])
    app.give("Photograph: Ana", photo("AS 2H"))
    app.has("Ana", 3)
    (reader,) = (each for each in app.page.workers if each.evaluate("self.name") == "reader")
    reader.evaluate("() => { self.createImageBitmap = () => { for (;;); }; }")
    app.give("Photograph: Ben", large(shared, "tiles1000.jpg"))
    expect(app.region("Ben")).to_contain_text("Reading")
    app.type_sum("Cy", 9)
    expect(app.page.locator(".hand.ready")).to_have_count(2)
    app.tap("Cancel", app.region("Ben"))
    app.give("Photograph: Ben", photo("4D"))
    app.has("Ben", 4)


def test_a_reopened_app_shows_its_games_or_that_it_is_loading(apps, tabs, host):
    app = apps(service_workers="block")
    app.sees("Try an example")
    app.import_game(game_of("cabo", (1, 2)))
    app.enter_round(2)
    app.play(Ana=10, Ben=20)
    app.page.close()
    host.stalled.append("pyodide.asm.wasm")
    again = tabs(app.page.context, host.url)
    expect(
        again.page.get_by_text("One moment").or_(again.page.get_by_text("Ana 11"))
    ).to_be_visible()
    again.sees_no("Try an example")
    host.released.set()
    again.sees("Ana 11")


def test_a_tab_that_stands_still_holds_up_no_other(app, tabs):
    app.start("Cabo", ["Ana", "Ben"])
    app.type_sum("Ana", 4)
    expect(app.page.locator(".hand.ready")).to_have_count(1)
    for worker in app.page.workers:
        worker.evaluate("() => { self.createImageBitmap = () => new Promise(() => {}); }")
    app.give("Photograph: Ben", photo("AS"))
    app.page.wait_for_function("() => Object.keys(localStorage).some((k) => /at-work/.test(k))")
    other = tabs(app.page.context, app.url)
    other.import_game(game_of("skyjo", (7, 8)))
    other.totals(7, 8)


def test_an_old_browser_is_told_so(browser, tabs, host):
    context = new_context(browser, locale="de")
    context.add_init_script("delete Array.prototype.toSorted")
    tabs(context, host.url).sees("cardtally braucht Safari 16.4")


def test_what_iphones_cannot_take_is_not_in_the_site(site):
    runtime = (site / "engine/ort-wasm-simd-threaded.mjs").read_text()
    assert "maximum:8192,shared" in runtime
    assert "iPhone" in (site / "engine/pyodide.mjs").read_text()  # it does without wasm-gc there


def test_safari_says_that_the_home_screen_starts_empty(browser, tabs, host):
    context = new_context(browser)
    context.add_init_script("navigator.standalone = false")
    tabs(context, f"{host.url}#/more").sees("keeps them, but starts empty")


def test_the_check_gives_a_report(either):
    either.more("Check this phone")
    either.page.locator("footer button").tap()
    for text in ("Storage: works", "Reading: works", "Camera: does not work"):
        either.sees(text)
    report = either.page.get_by_label("Report").input_value()
    assert "reading: ok, 2D 4H 7S 9C in" in report
    either.look("check")
    either.tap("Copy the report")
    either.sees("Copied")
