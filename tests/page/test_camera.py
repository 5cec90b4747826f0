"""The camera's states: opening, live, interrupted, paused, refused and closed."""

import pytest
from playwright.sync_api import expect

from tests.page.camera import filming, frames_read, hide, show, title
from tests.support import photo


@pytest.fixture
def slow(filmer):
    """In a round, with a camera that opens only when `let_it_open` says so."""
    filmer.start("Cambio", ["Ana", "Ben"])
    show(filmer, photo("AS 2H"))
    filmer.page.evaluate("played.slow = true")
    return filmer


def let_it_open(phone):
    phone.page.evaluate(
        """async () => {
          played.slow = false;
          for (const open of played.waiting.splice(0)) open();
          await new Promise((done) => setTimeout(done, 500));
        }"""
    )
    assert phone.page.evaluate("played.tracks.length") > 0


def test_back_while_it_opens_takes_nothing(slow):
    slow.tap("Scan the cards")
    slow.sees("Opening the camera")
    slow.page.go_back()
    expect(slow.dialog).to_have_count(0)
    let_it_open(slow)
    assert not filming(slow)
    expect(slow.dialog).to_have_count(0)
    expect(slow.page.locator(".hand .number")).to_have_count(0)


def test_hiding_the_page_while_it_opens_leaves_it_off(slow):
    slow.tap("Scan the cards")
    hide(slow)
    let_it_open(slow)
    assert not filming(slow)
    hide(slow, False)
    slow.tap("Go on")
    title(slow, "Photograph: Ben")


def test_a_camera_that_never_opens_leaves_the_gallery(slow):
    slow.tap("Scan the cards")
    slow.sees("Opening the camera")
    slow.look("camera-opening")
    slow.give("Choose a photo", photo("9D"), within=slow.dialog)
    slow.has("Ana", 9)


def test_two_taps_on_the_lens_leave_no_stream_behind(filmer):
    filmer.tap("Count cards")
    frames_read(filmer, 1)
    filmer.page.evaluate("played.slow = true")
    filmer.tap("Lens")
    filmer.page.wait_for_timeout(600)
    filmer.tap("Lens")
    filmer.tap("Close", filmer.dialog)
    let_it_open(filmer)
    assert not filming(filmer)


def test_a_refused_camera_says_so_and_offers_the_gallery(filmer):
    filmer.start("Cambio", ["Ana", "Ben"])
    filmer.page.evaluate("played.refuses = true")
    filmer.tap("Scan the cards")
    filmer.sees("may not use the camera")
    filmer.look("camera-refused")
    filmer.give("Choose a photo", photo("AS 2H"), within=filmer.dialog)
    filmer.has("Ana", 3)
    filmer.tap("Photograph: Ben")
    filmer.page.evaluate("played.refuses = false")
    show(filmer, photo("9D 4C"))
    filmer.tap("Try again")
    filmer.has("Ben", 13)


def test_it_is_asked_for_within_the_tap(filmer):
    """Otherwise iOS asks its user again after a minute."""
    filmer.tap("Count cards")
    assert filmer.page.evaluate("played.askedInTap")
    filmer.page.goto(f"{filmer.url}#/")
    filmer.start("Cabo", ["Ana", "Ben"])
    filmer.play(Ana=3, Ben=4)
    filmer.page.evaluate("played.askedInTap = false")
    filmer.tap("Enter round 2")
    title(filmer, "Photograph: Ana")
    assert filmer.page.evaluate("played.askedInTap")


def test_an_interruption_is_named_and_ends_by_itself(filmer):
    mute = """(muted) => {
      const track = played.tracks.at(-1);
      Object.defineProperty(track, "muted", { value: muted, configurable: true });
      track.dispatchEvent(new Event(muted ? "mute" : "unmute"));
    }"""
    filmer.tap("Count cards")
    frames_read(filmer, 1)
    filmer.page.evaluate(mute, True)
    filmer.sees("Another app is using the camera")
    expect(filmer.dialog.locator(".shutter")).to_be_disabled()
    filmer.page.evaluate(mute, False)
    frames_read(filmer, 1)


def test_the_main_lens_the_torch_and_a_chosen_lens(filmer):
    filmer.tap("Count cards")
    filmer.tap("Light")
    filmer.tap("Lens")
    filmer.page.wait_for_function("() => played.asked.length === 2")
    filmer.page.go_back()
    filmer.tap("Count cards")
    filmer.page.wait_for_function("() => played.asked.length === 3")
    assert [name[8] for name in filmer.page.evaluate("played.asked")] == ["0", "2", "2"]
    asked = filmer.page.evaluate("played.constraints")
    assert asked[:2] == [{"focusMode": "continuous"}, {"torch": True}]


def test_reading_stops_when_nobody_is_looking(filmer):
    filmer.page.clock.install()
    filmer.tap("Count cards")
    frames_read(filmer, 1)
    filmer.page.clock.fast_forward(61_000)
    filmer.sees("The camera is paused")
    assert not filming(filmer)
    filmer.tap("Go on")
    frames_read(filmer, 1)
