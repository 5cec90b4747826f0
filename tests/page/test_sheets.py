"""The blank sheet, the help, the standings and Gin Rummy's sheet, in the built app."""

import re

from playwright.sync_api import expect

from tests.page.test_settings import home
from tests.scoring.test_gin import DEFENCE, KNOCK
from tests.scoring.test_rule_cases import game

EIGHT = ["Maximiliane", "Bartholomäus", "Ana", "Ben", "Cy", "Di", "Eve", "Flo"]


def test_the_blank_sheet_and_the_help_are_the_games_own(app):
    app.import_game({"rules": "cabo", "players": EIGHT})
    app.tap("Blank sheet", app.unfold("Print, export, end"))
    names, cells = app.page.locator(".blank thead th"), app.page.locator(".blank td")
    expect(names).to_have_text(["Round", *(f"{name}☐ 100 → 50" for name in EIGHT)])
    expect(names.nth(1)).to_have_css("writing-mode", "horizontal-tb")
    expect(cells).to_have_text(["☆Σ"] * 12 * 8)
    app.look("blank")
    app.page.emulate_media(media="print")
    app.sees("Kamikaze: 12, 12, 13, 13 scores 0")
    assert len(re.findall(rb"/Type /Page\b", app.page.pdf(format="A4"))) == 1
    app.page.emulate_media(media="screen")

    home(app)
    app.import_game({"rules": "buraco", "players": ["We", "They"]})
    app.open("How is this scored?")
    app.sees("3 4 5 6 7 = 5, 2 8 9 10 J Q K = 10, A = 15.")
    app.sees("takes a dead pile and plays on")
    app.look("how")

    home(app)
    app.import_game({"rules": "custom", "players": ["Ana", "Ben"], "options": {"rounds": 3}})
    app.tap("Blank sheet", app.unfold("Print, export, end"))
    expect(names).to_have_text(["Round", "Ana", "Ben"])
    expect(cells).to_have_text(["Σ"] * 3 * 2)


def test_gin_rummy_shows_its_melds_and_takes_typed_deadwood(app):
    app.import_game(game("gin", KNOCK, DEFENCE, caller="Ana"))
    app.sees(re.compile("laid off 3♥. 7♥."))
    app.enter_round(2)
    app.type_sums(Ana=4)
    app.keys(6)
    app.sees("Who knocked?")
    app.tap("Léa", app.dialog)
    app.confirm()
    app.totals(56, 0)
    app.look("gin")
