"""Showing a game to others, with no server."""

import io
import random

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.page.copies import link_of
from tests.page.test_games import game_of


def test_a_second_browser_opens_a_long_game_from_its_qr_code(apps):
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
    second = apps()
    second.page.goto(link)
    second.totals(*totals)
    second.look("shared")
    second.tap("Take the game over")
    second.enter_round(21)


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
