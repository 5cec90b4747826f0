"""The camera that reads, and counting with no game."""

import numpy as np
import pytest
from playwright.sync_api import expect

from cardtally.vision.native.photos import to_jpeg
from tests.page.camera import PLAYED_CAMERA, filming, show
from tests.page.phone import new_context
from tests.page.test_whole_table import FIRST, PLAYERS, SECOND, hand, points
from tests.sites import chromium
from tests.support import black_photo, photo, table_photo

HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def cameras(browser, tabs):
    def with_camera(url, language="en", **options):
        context = new_context(browser, locale=language, **options)
        context.add_init_script(PLAYED_CAMERA)
        return tabs(context, url, language)

    return with_camera


@pytest.fixture
def filmer(cameras, server):
    return cameras(server.url)


def title(phone, text):
    expect(phone.dialog.locator(".title")).to_have_text(text)


def frames_read(phone, count):
    for _ in range(count):
        phone.page.wait_for_event("response", lambda answer: "/frames" in answer.url)


def test_a_hands_value_shows_one_tap_after_opening(playwright, tmp_path, host, tabs):
    """With Chromium's own played camera, and no server."""
    (tmp_path / "camera.mjpeg").write_bytes(photo("AS 2H 9C"))
    launch = chromium()
    launch["args"] += [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={tmp_path / 'camera.mjpeg'}",
    ]
    context = new_context(playwright.chromium.launch(**launch), permissions=["camera"])
    app = tabs(context, host.url)
    taps = app.count_taps()
    app.tap("Count cards")
    expect(app.dialog.locator(".value b")).to_have_text("12")
    expect(app.dialog).to_have_count(0)
    expect(app.page.get_by_role("status", name="Points")).to_have_text("12")
    assert taps() == 1
    stored = "import('./phone/js/storage.js').then(({ names }) => names('photos/'))"
    assert app.page.evaluate(stored) == []


@pytest.mark.parametrize("place", ["server", "host"])
def test_four_hands_are_taken_with_no_shutter_and_each_once(request, cameras, place):
    phone = cameras(request.getfixturevalue(place).url)
    phone.start("Cambio", PLAYERS)
    phone.tap("Scan the cards")
    taps = phone.count_taps()
    for player, cards in zip(PLAYERS, FIRST, strict=True):
        title(phone, f"Photograph: {player}")
        if player == "Ben":  # Ana's cards stay in view for many frames
            expect(phone.dialog.locator(".value b")).to_have_text("6")
            phone.page.wait_for_timeout(3000)
            phone.look("viewfinder")
            title(phone, "Photograph: Ben")
        show(phone, photo(cards))
    points(phone, 6, 15, 24, 22)
    assert (taps(), filming(phone)) == (0, False)


def test_a_later_round_from_a_whole_table_takes_three_taps(filmer):
    filmer.start("Cambio", PLAYERS)
    show(filmer, table_photo(FIRST))
    filmer.tap("Scan the cards")
    filmer.has("Ana", 6)
    filmer.look("table")
    filmer.tap("Turn the names")
    filmer.has("Di", 6)
    hand(filmer, "Ben").tap()
    filmer.confirm()
    filmer.totals(15, 24, 22, 6)
    filmer.tap("Play on")
    show(filmer, table_photo(SECOND))
    taps = filmer.count_taps()
    filmer.tap("Enter round 2")
    hand(filmer, "Cy").tap()
    filmer.confirm()
    filmer.totals(30, 47, 45, 13)
    assert taps() == 3


def test_a_table_with_too_few_hands_is_not_taken(filmer):
    filmer.start("Cambio", PLAYERS)
    show(filmer, table_photo(FIRST[:3]))
    filmer.tap("Scan the cards")
    filmer.sees("the photo shows 3 hands for 4 players")
    frames_read(filmer, 7)
    filmer.look("viewfinder-table")
    expect(filmer.dialog).to_be_visible()


def test_the_shutter_takes_one_photo_for_a_double_tap(filmer):
    filmer.start("Cambio", PLAYERS[:3])
    filmer.page.route("**/frames*", lambda route: route.abort())
    show(filmer, photo("AS 2H"))
    filmer.tap("Scan the cards")
    filmer.double_tap("Photograph: Ana", 300, filmer.dialog)
    title(filmer, "Photograph: Ben")
    filmer.tap("Skip")
    show(filmer, photo("4D 5S"))
    filmer.give("Choose a photo", photo("9D"), within=filmer.dialog)
    filmer.has("Ana", 3)
    filmer.has("Cy", 9)
    expect(filmer.region("Ben").locator(".number")).to_have_count(0)


def test_it_says_what_would_help(filmer):
    filmer.start("Buraco", ["We", "They"])
    filmer.tap("Photograph the melds: We")
    filmer.sees("more light would help")  # the camera shows black
    show(filmer, to_jpeg(np.full((900, 1200, 3), 140, np.uint8)))
    filmer.sees("Point at the cards")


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
    filmer.page.evaluate(HIDE, True)
    assert not filming(filmer)
    filmer.page.evaluate(HIDE, False)
    frames_read(filmer, 1)
    filmer.page.clock.fast_forward(61_000)
    filmer.sees("The camera is paused")
    assert not filming(filmer)
    filmer.tap("Go on")
    frames_read(filmer, 1)


def test_a_refused_camera_falls_back_and_is_tried_again(filmer):
    filmer.start("Cambio", ["Ana", "Ben"])
    filmer.page.evaluate("played.refuses = true")
    filmer.give("Scan the cards", photo("AS 2H"))
    filmer.has("Ana", 3)
    filmer.page.evaluate("played.refuses = false")
    filmer.tap("Photograph: Ben")
    title(filmer, "Photograph: Ben")


@pytest.mark.parametrize("size", [(320, 568), (740, 360)])
def test_it_fills_the_screen_upright_or_sideways(cameras, server, size):
    screen = dict(zip(("width", "height"), size, strict=True))
    phone = cameras(server.url, "de", viewport=screen)
    phone.start("Buraco", ["Wir", "Ihr"])
    show(phone, photo("3H 4H 5H 6H | JS QS KS"))
    phone.tap(phone.say("shoot.table", player="Wir"))
    frames_read(phone, 2)
    phone.look(f"viewfinder-{size[0]}")
    assert phone.dialog.bounding_box() == {"x": 0, "y": 0, **screen}
    for control in phone.dialog.get_by_role("button").all():
        expect(control).to_be_in_viewport(ratio=1)


def test_the_example_needs_no_cards_and_counted_hands_become_a_round(either):
    either.tap("Try an example")
    value = either.page.get_by_role("status", name="Points")
    expect(value).to_have_text("22")
    either.give("Next hand", photo("KS 3D"))
    expect(value).to_have_count(2)
    either.page.get_by_role("combobox", name="Counted as").select_option(label="Rummy")
    expect(value).to_have_text(["13", "22"])
    either.tap("3 of diamonds")
    either.tap("5 of diamonds", either.dialog)
    expect(value).to_have_text(["15", "22"])
    either.look("count")
    either.tap("Start a game")
    either.tap("Add a player")
    either.page.get_by_label("Player 3", exact=True).fill("Cy")
    either.begin()
    either.confirm("Cy")
    either.totals(0, 0, 37)


def test_a_counted_table_becomes_a_round_whose_names_are_checked(phone):
    phone.give("Count cards", table_photo(FIRST))
    expect(phone.page.get_by_role("status", name="Points")).to_have_count(4)
    phone.look("count-table")
    phone.tap("Start a game")
    phone.begin()
    phone.sees("Check the names on the picture")


def test_a_photo_with_no_cards_counts_nothing(phone):
    phone.give("Count cards", photo("AS")[:3000])
    phone.sees("cut off or damaged")
    phone.give("Count cards", black_photo())
    phone.sees("no card was found")
    expect(phone.control("Start a game")).to_have_count(0)


def test_a_reload_does_not_give_the_last_cards_to_the_next_player(filmer):
    filmer.start("Cambio", PLAYERS[:3])
    show(filmer, photo("KS 4H"))
    filmer.tap("Scan the cards")
    title(filmer, "Photograph: Ben")
    filmer.tap("Close", filmer.dialog)
    filmer.page.reload()
    show(filmer, photo("KS 4H"))
    filmer.tap("Photograph: Ben")
    filmer.sees("These look like the last cards")
    frames_read(filmer, 7)
    title(filmer, "Photograph: Ben")
