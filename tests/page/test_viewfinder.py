"""What the viewfinder takes, and what it waits for."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from cardtally.vision.native.photos import to_jpeg
from tests.page.camera import filming, frames_read, show, title
from tests.page.phone import new_context
from tests.page.test_whole_table import FIRST, PLAYERS, SECOND, hand, points
from tests.sites import chromium
from tests.support import photo, table_photo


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


def test_the_shutter_takes_one_photo_for_a_double_tap(cameras, server):
    filmer = cameras(server.url)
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


@pytest.mark.parametrize("size", [(320, 568), (740, 360)])
def test_it_fills_the_screen_upright_or_sideways(cameras, host, size):
    screen = dict(zip(("width", "height"), size, strict=True))
    phone = cameras(host.url, "de", viewport=screen)
    phone.start("Buraco", ["Wir", "Ihr"])
    show(phone, photo("3H 4H 5H 6H | JS QS KS"))
    phone.tap(phone.say("shoot.table", player="Wir"))
    frames_read(phone, 2)
    phone.look(f"viewfinder-{size[0]}")
    assert phone.dialog.bounding_box() == {"x": 0, "y": 0, **screen}
    for control in phone.dialog.get_by_role("button").all():
        expect(control).to_be_in_viewport(ratio=1)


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


def fault(shared, name):
    return (shared / "faults/viewfinder" / name).read_bytes()


def waits_with(phone, hint, player="Ana"):
    phone.sees(hint)
    frames_read(phone, 6)
    title(phone, f"Photograph: {player}")


@pytest.mark.parametrize(
    ("game", "name"), [("Skyjo", "column-out-of-frame.jpg"), ("Cabo", "half-a-hand.jpg")]
)
def test_a_hand_at_the_edge_is_not_taken_and_from_the_gallery_is_a_question(
    shared, filmer, game, name
):
    filmer.start(game, PLAYERS[:2])
    show(filmer, fault(shared, name))
    filmer.tap("Scan the cards")
    waits_with(filmer, "Move back")
    filmer.look(f"move-back-{game}")
    filmer.give("Choose a photo", fault(shared, name), within=filmer.dialog)
    expect(filmer.region("Ana")).to_contain_text("reaches the edge")


def test_a_grid_that_is_being_turned_is_taken_once_it_lies_face_up(shared, filmer):
    filmer.start("Skyjo", PLAYERS[:3])
    show(filmer, fault(shared, "being-turned.jpg"))
    filmer.tap("Scan the cards")
    waits_with(filmer, "Turn the cards over")
    filmer.look("turn-over")
    show(filmer, (shared / "data/eval/skyjo-home/scene-007.jpg").read_bytes())
    title(filmer, "Photograph: Ben")
    waits_with(filmer, "These look like the last cards", "Ben")


def test_a_blurred_hand_is_not_taken(filmer):
    filmer.start("Cambio", PLAYERS[:2])
    sharp = photo("AS 2H 9C")
    show(filmer, to_jpeg(cv2.GaussianBlur(np.asarray(Image.open(io.BytesIO(sharp))), (0, 0), 7)))
    filmer.tap("Scan the cards")
    waits_with(filmer, "Hold the phone still")
    show(filmer, sharp)
    title(filmer, "Photograph: Ben")


@pytest.mark.parametrize("name", ["uno-b.jpg", "uno-c.jpg"])
def test_a_like_hand_is_taken_for_the_next_player(shared, filmer, name):
    filmer.start("UNO", PLAYERS)
    show(filmer, fault(shared, "uno-a.jpg"))
    filmer.tap("Di")
    title(filmer, "Photograph: Ben")
    show(filmer, fault(shared, name))
    title(filmer, "Photograph: Cy")


def test_a_new_games_first_hand_is_not_taken_for_the_last_of_another(filmer):
    for _ in range(2):
        filmer.page.goto(f"{filmer.url}#/")
        filmer.start("Cambio", PLAYERS[:2])
        show(filmer, photo("KS 4H"))
        filmer.tap("Scan the cards")
        title(filmer, "Photograph: Ben")
        filmer.tap("Close", filmer.dialog)
        filmer.has("Ana", 3)
