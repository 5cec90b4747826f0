"""Every screen at 320 px in German. CARDTALLY_SCREENSHOTS names a folder for the pictures."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.test_whole_table import FIRST
from tests.support import photo, table_photo

PLAYERS = ["Maximiliane", "Bartholomäus", "Cy", "Di"]
OVERFLOWING = """(controls) => controls
  .filter((each) => each.offsetWidth && each.scrollWidth > each.clientWidth + 1)
  .map((each) => each.textContent)"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_screen_fits(apps, scheme):
    phone = apps(language="de", width=320, color_scheme=scheme)

    def look(name):
        expect(phone.page.locator("main").get_by_text(re.compile(r"\w")).first).to_be_visible()
        phone.look(f"{scheme}-{name}")
        assert phone.page.locator(".button, .panel, footer").evaluate_all(OVERFLOWING) == []

    def tap(key, **values):
        phone.tap(phone.say(key, **values))

    phone.sees(phone.say("welcome"))
    look("home")
    tap("count.example")
    phone.sees("22")
    look("count")
    tap("back")
    phone.fill_in(phone.say("preset.custom"), PLAYERS)
    phone.page.evaluate("scrollTo(0, 0)")
    look("setup")
    phone.tap("Cambio")
    phone.open(phone.say("house_rules"))
    phone.page.get_by_label(phone.say("option.rounds")).fill("2")
    look("house-rules")
    phone.begin()
    look("round")
    phone.give_table(table_photo(FIRST))
    phone.has(PLAYERS[0], 6)
    phone.page.evaluate("scrollTo(0, 0)")
    look("table")
    phone.region(phone.say("table")).get_by_role("button", name="Cy:").tap()
    phone.confirm()
    look("sheet")
    phone.enter_round(2)
    phone.give(phone.say("shoot", player=PLAYERS[0]), photo("KS 4D"))
    expect(phone.control(phone.say("shoot", player=PLAYERS[1]))).to_be_visible()
    look("next")
    phone.type_sums(Bartholomäus=3, Cy=4)
    phone.keys(12)
    look("keypad")
    expect(phone.control("0", phone.dialog)).to_be_in_viewport(ratio=1)
    phone.tap("Di", phone.dialog)
    phone.confirm()
    tap("share")
    phone.sees(phone.say("share.about"))
    look("share")
    link = phone.dialog.get_by_role("textbox", name="Link").input_value().rpartition("/")[2]
    tap("close")
    tap("settings")
    phone.is_at(phone.say("settings"))
    look("settings")
    for name, path in (
        ("shared", f"#/shared/{link}"),
        ("games", "#/"),
        ("standings", "#/standings"),
        ("more", "#/more"),
        ("check", "#/check"),
    ):
        heading = phone.page.get_by_role("heading", level=1)
        before = heading.inner_text()
        phone.page.goto(f"{phone.url}{path}")
        expect(heading).not_to_have_text(before)
        look(name)
        if name == "standings":
            expect(phone.page.locator(".league thead th").first).to_have_css("font-size", "12px")
