import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


class Phone:
    """The page at 360 px, driven by what a person sees on it."""

    def __init__(self, browser, url, **options):
        context = browser.new_context(
            viewport={"width": 360, "height": 740},
            is_mobile=True,
            has_touch=True,
            **({"locale": "en-GB"} | options),
        )
        self.page, self.url, self.faults = context.new_page(), url, []
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on(
            "console",
            lambda line: "Content Security" in line.text and self.faults.append(line.text),
        )
        self.page.on(
            "request",
            lambda sent: sent.url.startswith((url, "data:")) or self.faults.append(sent.url),
        )
        self.page.goto(url)

    def control(self, name, within=None, exact=True):
        area = within or self.page
        return area.get_by_role("button", name=name, exact=exact).or_(
            area.get_by_role("link", name=name, exact=exact)
        )

    def tap(self, name, within=None, exact=True):
        self.control(name, within, exact).first.tap()

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def give(self, control, data, name="image.jpg"):
        with self.page.expect_file_chooser() as chooser:
            self.tap(control)
        chooser.value.set_files(
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        )

    def start(self, game, players, **choices):
        self.tap("New game")
        self.tap(game)
        for label, choice in choices.items():
            self.page.get_by_role("combobox", name=label).select_option(label=choice)
        for place, name in enumerate(players):
            if place > 1:
                self.tap("Add a player")
            self.page.get_by_role("textbox").nth(place).fill(name)
        self.tap("Start")
        self.sees("Round 1")

    def open_hand(self, player):
        self.region(player).get_by_role("link").first.tap()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(player)

    def fix(self, card, right):
        self.control(card).or_(self.control(f"{card}, doubtful")).last.tap()
        self.tap(right, self.dialog)
        expect(self.control(right).first).to_be_visible()

    def leave_hand(self):
        self.page.locator("footer > .primary").tap()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text("Round")
        expect(self.control("Nobody")).to_be_visible()

    def type_sum(self, player, number):
        self.tap(f"Type a sum: {player}")
        for key in str(number):
            self.tap("Minus" if key == "-" else key, self.dialog)
        self.tap("Save")
        self.has(player, number)

    def has(self, player, points):
        expect(self.region(player).locator(".number")).to_have_text(str(points).replace("-", "−"))

    def confirm(self, caller):
        self.tap(caller)
        self.tap("Confirm round")
        expect(self.page.get_by_role("list", name="Standings")).to_be_visible()

    def totals(self, *totals):
        expect(self.page.locator("tfoot td")).to_have_text(
            [str(total).replace("-", "−") for total in totals]
        )

    def look(self, name):
        """Nothing may stick out sideways. CARDTALLY_SCREENSHOTS names a folder for the picture."""
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 360
        if folder := os.environ.get("CARDTALLY_SCREENSHOTS"):
            self.page.wait_for_timeout(400)
            self.page.screenshot(path=Path(folder) / f"{name}.png")


@pytest.fixture
def phones(browser, server):
    opened = []

    def open_phone(url=None, **options):
        opened.append(Phone(browser, url or server.url, **options))
        return opened[-1]

    yield open_phone
    for phone in opened:
        phone.page.context.close()
    assert [fault for phone in opened for fault in phone.faults] == []
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def phone(phones):
    return phones()
