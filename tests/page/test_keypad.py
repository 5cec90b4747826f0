"""The keypad for sums."""

from playwright.sync_api import expect

HOME_BAR = 34


def test_it_calculates_and_asks_about_a_kamikaze(phone):
    phone.start("Cabo", ["Ana", "Ben"])
    result, enter = phone.dialog.locator("output"), phone.dialog.locator(".enter")
    phone.key_in("Ana", "800-")
    expect(enter).to_be_disabled()
    phone.keys(45)
    expect(result).to_have_text("= 755")
    phone.keys(700, "Plus", "Minus")
    phone.keys(5, "Plus")
    expect(result).to_have_text("= 60")
    phone.look("keypad-sum")
    phone.enter()
    phone.has("Ana", 60)

    phone.key_in("Ana", "-10")  # a sign goes on from what is there
    enter.tap()
    phone.sees("A kamikaze?")
    phone.look("keypad-kamikaze")
    phone.tap("Back", phone.dialog)
    phone.double_tap("Next", 150, phone.dialog)
    phone.tap("No, other cards that make 50")
    phone.keys(7)
    phone.tap("Ben", phone.dialog)
    phone.confirm()
    phone.totals(50, 0)

    phone.enter_round(2)
    phone.type_sums(Ana=3)
    phone.keys(50)
    phone.tap("Ana", phone.dialog)
    phone.sees("A kamikaze?")
    phone.tap("Kamikaze: 12, 12, 13, 13")
    phone.confirm()
    phone.totals(50, 0)  # exactly 100 drops to 50


def test_it_fits_between_long_names_and_the_home_bar(phones):
    phone = phones(width=320)
    session = phone.page.context.new_cdp_session(phone.page)
    session.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"bottom": HOME_BAR}})
    names = [letter * 60 for letter in "WMOQ"]
    phone.start("Cabo", names)

    def fits():
        for control in (phone.control("Close"), phone.dialog.locator("input")):
            expect(control).to_be_in_viewport(ratio=1)
        phone.control("Close").tap(trial=True)
        key = phone.control("0", phone.dialog).bounding_box()
        assert key["y"] + key["height"] <= phone.page.viewport_size["height"] - HOME_BAR
        assert phone.dialog.evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")

    phone.key_in(names[0], "")
    for _ in names[1:]:
        phone.keys(1)
        fits()
        phone.tap("Next")
    phone.keys("-2")
    fits()
    phone.look("keypad-long-names")
    phone.tap(names[0], phone.dialog)
    phone.has(names[3], -2)
