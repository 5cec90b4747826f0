"""One photo of every hand, and the viewfinder."""

import pytest
from playwright.sync_api import expect

from tests.page.phone import new_context
from tests.sites import chromium
from tests.support import photo, table_photo

FIRST = ("AS 2H 3C", "4D 5S 6H", "7C 8D 9S", "JH QC 2D")
SECOND = ("AH 2C 4S", "3D 5C 7H", "6S 8C 9H", "JD QS 3H")
PLAYERS = ["Ana", "Ben", "Cy", "Di"]


@pytest.fixture
def filming(playwright, tmp_path, host, tabs):
    """Opens the app on a phone whose camera shows a picture."""
    started = []

    def open_app(jpeg):
        (tmp_path / "camera.mjpeg").write_bytes(jpeg)
        launch = chromium()
        launch["args"] += [
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={tmp_path / 'camera.mjpeg'}",
        ]
        started.append(playwright.chromium.launch(**launch))
        return tabs(new_context(started[-1], permissions=["camera"]), host.url)

    return open_app


def hand(phone, name):
    return phone.region("Whole table").get_by_role("button", name=name)


def test_a_later_round_takes_three_taps(filming):
    app = filming(table_photo(SECOND))
    app.start("Cambio", PLAYERS)
    app.give("Choose a photo: Whole table", table_photo(FIRST))
    app.has("Ana", 6)
    app.look("table")
    app.tap("Turn the names")
    app.has("Di", 6)
    app.tap("The names are right")
    app.confirm("Ben")
    app.totals(15, 24, 22, 6)
    app.tap("Play again")
    app.is_at("Round 1")
    app.tap("Score sheet")
    app.look("table-next")
    app.page.evaluate("window.taps = 0; addEventListener('pointerup', () => window.taps++)")
    app.tap("Cy")
    app.tap("Photograph the whole table", app.dialog)
    app.tap("Confirm round")
    app.totals(15, 23, 23, 7)
    assert app.page.evaluate("window.taps") == 3


def test_the_viewfinder_takes_a_hand_with_one_tap_and_moves_on(filming):
    app = filming(photo("AS 2H"))
    app.start("Cambio", ["Ana", "Ben"])
    app.tap("Photograph: Ana")
    expect(app.control("Photograph: Ana", app.dialog)).to_be_enabled()
    app.look("viewfinder")
    app.double_tap("Photograph: Ana", 300, app.dialog)
    app.tap("Photograph: Ben", app.dialog)
    expect(app.dialog).to_have_count(0)
    app.has("Ana", 3)
    app.sees("the same cards as that of Ana")


def test_hands_are_dismissed_joined_split_mended_and_retaken(phone):
    phone.start("Cambio", PLAYERS[:3])
    phone.give("Whole table", table_photo(FIRST))
    phone.sees("the photo shows 4 hands for 3 players")
    hand(phone, "Ben").tap()
    phone.look("table-hand")
    phone.tap("Nobody’s", phone.dialog)
    hand(phone, "Nobody’s: J").or_(hand(phone, "Nobody’s: 2")).tap()
    phone.tap("Ben", phone.dialog)
    phone.has("Ben", 22)
    hand(phone, "Ana").tap()
    phone.tap("Nobody’s:", phone.dialog, exact=False)
    phone.has("Ana", 21)
    hand(phone, "Ana").focus()
    phone.page.keyboard.press("Enter")
    phone.tap("Split", phone.dialog)
    for card in ("4 of diamonds", "5 of spades", "6 of hearts"):
        phone.tap(card, phone.dialog)
    phone.look("table-split")
    phone.tap("Split", phone.dialog)
    phone.has("Ana", 6)
    hand(phone, "Cy").tap()
    phone.tap("Mend the cards")
    phone.fix("9 of spades", "ace of clubs")
    phone.look("table-mend")
    phone.tap("Done")
    hand(phone, "Ben").tap()
    with phone.page.expect_file_chooser() as chooser:
        phone.tap("Retake", phone.dialog)
    chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo("9D")})
    phone.has("Ben", 9)
    phone.tap("The names are right")
    phone.confirm("Nobody")
    phone.totals(6, 9, 16)
