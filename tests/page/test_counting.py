"""Counting cards with no game set up."""

from playwright.sync_api import expect

from tests.page.test_whole_table import FIRST
from tests.support import black_photo, photo, table_photo


def values(phone, *wanted):
    expect(phone.page.get_by_role("status", name="Points")).to_have_text(list(map(str, wanted)))


def count(app, data):
    # Until the page has learnt that there is no camera, the tap would open the viewfinder.
    app.control("Count cards").wait_for()
    app.page.evaluate("navigator.mediaDevices.enumerateDevices().then(() => {})")
    app.give("Count cards", data)


def count_two(app):
    count(app, photo("AS 2H 9C"))
    values(app, 12)
    app.give("Next hand", photo("QS 3D"))
    values(app, 12, 13)


def test_the_example_needs_no_cards_and_counted_hands_become_a_round(either):
    either.tap("Try an example")
    values(either, 22)
    either.give("Next hand", photo("KS 3D"))
    expect(either.page.get_by_role("heading", level=2)).to_contain_text(["Hand 1", "Hand 2"])
    either.page.get_by_role("combobox", name="Counted as").select_option(label="Rummy")
    values(either, 22, 13)
    either.fix("3 of diamonds", "5 of diamonds")
    values(either, 22, 15)
    either.look("count")
    either.tap("Start a game")
    either.tap("Add a player")
    either.page.get_by_label("Player 3", exact=True).fill("Cy")
    either.begin()
    either.page.locator(".hand").nth(1).get_by_role("link").first.tap()
    expect(either.page.locator(".photo")).to_be_visible()
    either.leave_hand()
    either.confirm("Cy")
    either.totals(0, 0, 37)


def test_a_counted_table_becomes_a_round_whose_names_are_checked(app):
    count(app, table_photo(FIRST))
    values(app, 6, 15, 24, 22)
    app.look("count-table")
    app.tap("Start a game")
    app.begin()
    app.sees("Check the names on the picture")


def test_a_photo_with_no_cards_counts_nothing(app):
    count(app, photo("AS")[:3000])
    app.sees("cut off or damaged")
    count(app, black_photo())
    app.sees("no card was found")
    expect(app.control("Start a game")).to_have_count(0)


def test_counted_hands_outlast_a_reload_a_table_and_another_deck(shared, app):
    count_two(app)
    app.page.reload()
    values(app, 12, 13)
    for other, counted in ((table_photo(FIRST), (6, 15, 24, 22)), (photo("5 7 9", "cabo"), (21,))):
        app.give("Next hand", other)
        values(app, *counted)
        app.tap("Undo")
        values(app, 12, 13)
    app.tap("Undo")
    values(app, 21)


def test_a_column_that_is_added_leaves(shared, app):
    count(app, photo("1 2 3 | 5 6 7", "skyjo"))
    values(app, 24)
    app.tap("Add cards")
    for key in ("4", "4", "4", "Done"):
        app.tap(key, app.dialog)
    app.sees("a column of 4s was cleared")
    values(app, 24)


def test_only_the_hand_in_the_middle_is_counted(shared, app):
    count(app, (shared / "data/eval/cambio-seat/scene-003.jpg").read_bytes())
    values(app, 16)
    expect(app.region("Left out")).to_be_visible()
