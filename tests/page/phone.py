import json
import os
from pathlib import Path

from playwright.sync_api import expect

from tests.support import ROOT

PATIENCE = int(os.environ.get("CARDTALLY_PATIENCE", 60)) * 1000
expect.set_options(timeout=PATIENCE)


def words(language):
    return json.loads((ROOT / f"cardtally/web/locales/{language}.json").read_text())


def new_context(browser, width=360, **options):
    screen = {"viewport": {"width": width, "height": 740 if width > 320 else 568}}
    return browser.new_context(
        is_mobile=True,
        has_touch=True,
        **{"locale": "en-GB", "reduced_motion": "reduce"} | screen | options,
    )


class Phone:
    """A tab of the page, driven by what a person sees on it."""

    def __init__(self, context, url, language="en"):
        self.page, self.url, self.faults = context.new_page(), url, []
        self.words = words(language)
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or error))
        self.page.on(
            "console",
            lambda line: "Content Security" in line.text and self.faults.append(line.text),
        )
        own = (url.partition("#")[0].removesuffix("licences.txt"), "data:", "blob:")
        self.page.on(
            "request", lambda sent: sent.url.startswith(own) or self.faults.append(sent.url)
        )
        self.page.goto(url)

    def say(self, key, **values):
        return self.words[key].format(**values)

    def control(self, name, within=None, exact=True):
        area = within or self.page
        return area.get_by_role("button", name=name, exact=exact).or_(
            area.get_by_role("link", name=name, exact=exact)
        )

    def tap(self, name, within=None, exact=True):
        self.control(name, within, exact).first.tap()

    def double_tap(self, name, milliseconds, within=None):
        # The clock below cannot cancel a real timer, so that of the tap before must run out first.
        self.page.evaluate("new Promise((done) => setTimeout(done, 600))")
        control = self.control(name, within).first
        control.tap(trial=True)
        box = control.bounding_box()
        point = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        # The page's clock stands still, so a slow machine cannot stretch the gap.
        self.page.clock.install()
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 1)
        self.page.touchscreen.tap(*point)
        for _ in range(3):
            self.page.wait_for_timeout(150)
            self.page.clock.run_for(milliseconds // 3)
        self.page.touchscreen.tap(*point)
        self.page.clock.resume()
        self.page.wait_for_timeout(800)

    def open(self, summary):
        self.page.locator("summary", has_text=summary).tap()

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def sees_no(self, text):
        expect(self.page.get_by_text(text)).to_have_count(0)

    def download(self, control):
        with self.page.expect_download() as download:
            self.tap(control)
        return download.value.suggested_filename, download.value.path().read_bytes()

    def file_chooser(self, control, within=None):
        with self.page.expect_file_chooser() as chooser:
            self.tap(control, within)
        return chooser.value

    def give(self, control, data, name="image.jpg", within=None):
        self.file_chooser(control, within).set_files(
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        )

    def fill_in(self, game, players, **choices):
        self.tap(self.say("new_game"))
        self.tap(game)
        expect(self.control(game).first).to_have_attribute("aria-pressed", "true")
        if (alone := self.control(self.say("pairs.off"))).count():
            alone.tap()
            expect(alone).to_have_attribute("aria-pressed", "true")
        names = self.page.locator(".players input")
        for place, name in enumerate(players):
            if place >= names.count():
                self.tap(self.say("players.add"))
                expect(names).to_have_count(place + 1)
            names.nth(place).fill(name)
        for label, choice in choices.items():
            self.page.get_by_role("combobox", name=label).select_option(label=choice)

    def begin(self):
        self.tap(self.say("start"))
        self.is_at(self.say("round", number=1))

    def start(self, game, players, **choices):
        self.fill_in(game, players, **choices)
        self.begin()

    def is_at(self, title):
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(title)

    def open_hand(self, player):
        self.region(player).get_by_role("link").first.tap()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(player)

    def fix(self, card, right):
        self.control(card).or_(self.control(f"{card}, doubtful")).last.tap()
        self.tap(right, self.dialog)
        expect(self.control(right).first).to_be_visible()

    def leave_hand(self):
        self.page.locator("footer > .primary").tap()
        expect(self.page.locator(".hands")).to_be_visible()

    def more(self, control=None):
        """From the home screen."""
        self.tap(self.say("home.more"))
        self.is_at(self.say("home.more"))
        if control:
            self.tap(control)

    def import_game(self, file):
        self.more()
        data = file if isinstance(file, bytes) else json.dumps(file).encode()
        self.give(self.say("game.import"), data, "game.json")

    def give_hand(self, player, data):
        self.key_in(player, "")
        self.give(f"{self.say('gallery')}: {player}", data)
        expect(self.dialog).to_have_count(0)

    def unfold(self, name):
        section = self.page.locator("details", has=self.page.locator("summary", has_text=name))
        if section.get_attribute("open") is None:
            section.locator("summary").tap()
        return section

    def in_round(self, control):
        self.tap(control, self.unfold(self.say("round.more")))

    def give_table(self, data):
        self.unfold(self.say("round.more"))
        self.give(self.say("table.gallery"), data)

    def start_tapping(self, player):
        self.key_in(player, "")
        self.tap(f"{self.say('tap_in')}: {player}")
        expect(self.page.get_by_role("dialog", name=self.say("add"))).to_be_visible()

    def tap_in(self, player, *cards):
        self.start_tapping(player)
        for card in (*cards, self.say("done")):
            self.tap(card, self.dialog)
        expect(self.dialog).to_have_count(0)
        self.leave_hand()

    def keys(self, number, *first):
        for key in (*first, *str(number)):
            self.tap(self.say("sum.minus") if key == "-" else key, self.dialog)

    def key_in(self, player, number, *first):
        self.tap(f"{self.say('sum.type')}: {player}")
        self.keys(number, *first)

    def enter(self):
        """Save the sum, and leave the keypad if it goes on to another player."""
        key = self.dialog.locator(".enter")
        goes_on = key.inner_text() == self.say("next")
        key.tap()
        if goes_on:
            self.tap(self.say("close"), self.dialog)
        expect(self.dialog).to_have_count(0)

    def type_sum(self, player, number, *first):
        self.key_in(player, number, *first)
        self.enter()
        self.has(player, number)

    def type_sums(self, **sums):
        self.key_in(next(iter(sums)), "")
        for number in sums.values():
            self.keys(number)
            self.dialog.locator(".enter").tap()

    def play(self, caller="Nobody", **sums):
        self.type_sums(**sums)
        self.confirm(caller)

    def enter_round(self, number):
        self.tap(self.say("round.enter", number=number))
        self.is_at(self.say("round", number=number))

    def count_taps(self):
        self.page.evaluate("window.taps = 0; addEventListener('pointerup', () => window.taps++)")
        return lambda: self.page.evaluate("window.taps")

    def has(self, player, points):
        expect(self.region(player).locator(".number")).to_have_text(str(points).replace("-", "−"))

    def call(self, caller):
        section = self.page.locator("details.caller")
        if section.get_attribute("open") is None:
            section.locator("summary").tap()
        self.tap(caller, section)

    def confirm(self, caller=None):
        if caller:
            self.call(caller)
        self.tap(self.say("confirm"))
        self.is_at(self.say("sheet"))

    def totals(self, *totals):
        expect(self.page.locator("tfoot td")).to_have_text(
            [str(total).replace("-", "−") for total in totals]
        )

    def look(self, name):
        """Nothing may stick out sideways. CARDTALLY_SCREENSHOTS names a folder for the picture."""
        assert (
            self.page.evaluate("document.documentElement.scrollWidth")
            <= self.page.viewport_size["width"]
        )
        if folder := os.environ.get("CARDTALLY_SCREENSHOTS"):
            self.page.wait_for_timeout(400)
            self.page.screenshot(path=Path(folder) / f"{name}.png")
