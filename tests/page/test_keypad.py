"""The keypad for sums, in the built app."""

from playwright.sync_api import expect

HOME_BAR = 34


def test_it_calculates_and_asks_about_a_kamikaze(app):
    app.start("Cabo", ["Ana", "Ben"])
    result, enter = app.dialog.locator("output"), app.dialog.locator(".enter")
    app.key_in("Ana", "800-")
    expect(enter).to_be_disabled()
    app.keys(45)
    expect(result).to_have_text("= 755")
    app.keys(700, "Plus", "Minus")
    app.keys(5, "Plus")
    expect(result).to_have_text("= 60")
    app.look("keypad-sum")
    app.enter()
    app.has("Ana", 60)

    app.key_in("Ana", "-10")  # a sign goes on from what is there
    enter.tap()
    app.sees("A kamikaze?")
    app.look("keypad-kamikaze")
    app.tap("Back", app.dialog)
    app.double_tap("Next", 150, app.dialog)
    app.tap("No, other cards that make 50")
    app.keys(7)
    app.tap("Ben", app.dialog)
    app.confirm()
    app.totals(50, 0)

    app.enter_round(2)
    app.type_sums(Ana=3)
    app.keys(50)
    app.tap("Ana", app.dialog)
    app.sees("A kamikaze?")
    app.tap("Kamikaze: 12, 12, 13, 13")
    app.confirm()
    app.totals(50, 0)  # exactly 100 drops to 50


def test_it_fits_between_long_names_and_the_home_bar(apps):
    app = apps(width=320)
    session = app.page.context.new_cdp_session(app.page)
    session.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"bottom": HOME_BAR}})
    names = [letter * 60 for letter in "WMOQ"]
    app.start("Cabo", names)

    def fits():
        for control in (app.control("Close"), app.dialog.locator("input")):
            expect(control).to_be_in_viewport(ratio=1)
        app.control("Close").tap(trial=True)
        key = app.control("0", app.dialog).bounding_box()
        assert key["y"] + key["height"] <= app.page.viewport_size["height"] - HOME_BAR
        assert app.dialog.evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")

    app.key_in(names[0], "")
    for _ in names[1:]:
        app.keys(1)
        fits()
        app.tap("Next")
    app.keys("-2")
    fits()
    app.look("keypad-long-names")
    app.tap(names[0], app.dialog)
    app.has(names[3], -2)
