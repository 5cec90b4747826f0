"""Showing a game to others, with no server."""

import io
import random
import textwrap

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.page.camera import filming, show
from tests.page.copies import link_of, pass_on
from tests.page.phone import new_context
from tests.page.test_games import game_of


def seen_at_an_angle(code):
    """A camera's frame of 1200 by 900, with the code on another phone's screen."""
    side = len(code)
    square = np.float32([[0, 0], [side, 0], [side, side], [0, side]])
    corners = np.float32([[330, 150], [930, 200], [890, 790], [270, 720]])
    view = cv2.getPerspectiveTransform(square, corners)
    frame = cv2.warpPerspective(code, view, (1200, 900), borderValue=60)
    return cv2.imencode(".jpg", cv2.GaussianBlur(frame, (0, 0), 0.8))[1].tobytes()


def test_a_second_app_scans_a_long_game_from_its_qr_code(apps, cameras, host):
    chance, players = random.Random(1), ["Ana", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hélène"]
    rounds = [
        {
            "caller": chance.choice(players),
            "hands": {name: {"sum": chance.randint(-5, 45)} for name in players},
        }
        for _ in range(20)
    ]
    first = apps(device_scale_factor=3)
    first.import_game(
        {"rules": "skyjo", "options": {"target": 999}, "players": players, "rounds": rounds}
    )
    expect(first.page.locator("tfoot td")).to_have_count(8)
    totals = first.page.locator("tfoot td").all_inner_texts()
    first.tap("Share")
    shown = first.page.get_by_role("img", name="QR code").screenshot()
    first.look("share")
    code = cv2.imdecode(np.frombuffer(shown, np.uint8), cv2.IMREAD_GRAYSCALE)
    link = cv2.QRCodeDetectorAruco().detectAndDecode(code)[0]
    assert link == first.dialog.get_by_role("textbox", name="Link").input_value()

    second = cameras(host.url)
    second.tap("Open a link")
    second.page.evaluate("played.refuses = true")
    second.tap("Scan a QR code")
    second.sees("The camera cannot be used")
    second.page.evaluate("played.refuses = false")
    second.tap("Try again")
    second.sees("Point at the code")
    second.page.go_back()
    expect(second.dialog).to_have_count(0)
    assert not filming(second)

    second.tap("Scan a QR code")
    second.sees("Point at the code")
    second.look("scan")
    show(second, seen_at_an_angle(code))
    second.totals(*totals)
    assert not filming(second)
    second.look("shared")
    second.tap("Take the game over")
    second.enter_round(21)


def test_a_link_goes_from_safari_and_from_a_message_into_the_app(browser, tabs, host, phone):
    phone.import_game(game_of("cabo", (4, 7)))
    phone.tap("Share")
    phone.sees("the link has no address")
    phone.look("share-no-address")
    of_server = phone.dialog.get_by_role("textbox", name="Link").input_value()
    assert "127.0.0.1" not in of_server

    context = new_context(browser, 320, permissions=["clipboard-read", "clipboard-write"])
    context.add_init_script("navigator.standalone = false")
    app = tabs(context, f"{host.url}#%2Fshared%2F{of_server.rpartition('/')[2]}")
    app.sees("Is cardtally on your home screen?")
    app.look("shared-in-safari")
    app.tap("Copy the link")
    app.sees("Copied")
    copied = app.page.evaluate("navigator.clipboard.readText()")
    field = app.page.get_by_label("Paste the link")
    app.tap("Back")
    app.tap("Open a link")
    field.press("ControlOrMeta+V")  # pasting needs no further tap
    app.totals(4, 7)
    app.sees_no("Is cardtally on your home screen?")

    app.page.go_back()
    app.tap("Open a link")
    field.fill(f"See you on Friday! {of_server[:-20]}")
    app.tap("Show the game")
    app.sees("this link holds no game, or it was cut short")
    app.look("paste")
    for message in (
        f"[21:04] Ana: our game 🃏 {of_server} Your turn, Ben!",
        "Ana wrote:\n" + "\n".join(textwrap.wrap(copied, 7)) + "\n\nSent from my phone",
    ):
        app.page.goto(f"{host.url}#/open")
        field.fill(message)
        app.double_tap("Show the game", 150)
        app.is_at("Shared game")
        app.totals(4, 7)
    app.page.reload()
    app.tap("Take the game over")
    app.is_at("Score sheet")


def test_a_link_that_holds_the_servers_key_says_so(phone):
    answer = {"link": f"{phone.url}/?key=secret#/shared/2A", "qr": None}
    phone.page.route("**/link?*", lambda route: route.fulfill(json=answer))
    phone.import_game(game_of("cabo", (4, 7)))
    phone.tap("Share")
    phone.sees("The link holds this server’s key.")
    expect(phone.dialog.get_by_role("textbox", name="Link")).to_have_value(answer["link"])


def test_a_browser_inside_another_app_is_told_that_files_may_not_be_saved(apps):
    app = apps(user_agent="Mozilla/5.0 (Linux; Android 15; wv) Chrome/140.0 Mobile")
    app.import_game(game_of("cabo", (4, 7)))
    app.tap("Share")
    app.tap("As a picture")
    app.sees("inside another app, which may not save files")
    app.look("in-another-app")
    app.tap("Close", app.page.get_by_role("dialog", name="cardtally.png"))
    expect(app.dialog).to_have_count(0)
    app.open(app.say("more"))
    app.tap("Export CSV")
    app.sees("inside another app, which may not save files")


def test_a_game_from_a_link_gets_a_tile(app, phone):
    flip = {"rules_name": "Flip 7", "options": {"target": 200}}
    phone.import_game(game_of("custom", (4, 7)) | flip)
    pass_on(phone, app, "Take the game over")
    app.is_at("Score sheet")
    app.tap("Back")
    app.tap("New game")
    app.tap("Flip 7")
    expect(app.page.get_by_label("Total that ends the game")).to_have_value("200")


def test_a_damaged_link_is_named_and_its_text_stays_text(phone, server):
    name = "<img src=x onerror=alert(1)>"
    phone.import_game(
        {
            "rules": "cabo",
            "players": [name, "Ben"],
            "rounds": [{"hands": {name: {"sum": 1}, "Ben": {"sum": 2}}}],
        }
    )
    link = f"{phone.url}#/shared/{link_of(phone).rpartition('/')[2]}"
    phone.page.goto(link)
    phone.sees("Your copy is up to date")
    phone.sees(name)
    phone.page.goto(link[:-12])
    phone.sees("this link holds no game, or it was cut short")


def test_the_result_is_given_as_a_picture_and_as_text(phones):
    phone = phones(permissions=["clipboard-read", "clipboard-write"])
    phone.import_game(game_of("cambio", (4, 7, 4), name="Easter"))
    phone.tap("Share")
    name, png = phone.download("As a picture")
    assert (name, Image.open(io.BytesIO(png)).size) == ("cardtally.png", (1080, 810))
    phone.tap("As text")
    phone.sees("Copied")
    lines = phone.page.evaluate("navigator.clipboard.readText()").splitlines()
    assert lines[0].startswith("Easter · Cambio")
    assert lines[1:] == ["Ana, Cy share the win!", "1. Ana: 4", "1. Cy: 4", "3. Ben: 7"]
