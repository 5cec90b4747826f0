"""One photo of every hand, and whose each is."""

import re

from playwright.sync_api import expect

from tests.support import black_photo, photo, table_photo

FIRST = ("AS 2H 3C", "4D 5S 6H", "7C 8D 9S", "JH QC 2D")
SECOND = ("AH 2C 4S", "3D 5C 7H", "6S 8C 9H", "JD QS 3H")
QUARTER_TURN = re.compile(r"rotate\((90|270)\)")
PLAYERS = ["Ana", "Ben", "Cy", "Di"]


def hand(phone, name):
    return phone.region("Whole table").get_by_role("button", name=name)


def at_the_table(phone, jpeg=None):
    phone.start("Cambio", PLAYERS)
    phone.give_table(jpeg or table_photo(FIRST))
    phone.has("Ana", 6)


def arrange(phone, name, action, exact=True):
    if phone.page.get_by_text("then tap that hand").count():
        phone.tap("Change a hand")
    hand(phone, name).tap()
    phone.tap(action, phone.dialog, exact)


def points(phone, *wanted):
    expect(phone.page.locator(".hand .number")).to_have_text(list(map(str, wanted)))


def test_a_photo_from_another_side_is_never_counted_unchecked(shared, either):
    app = either
    folder = shared / "faults/tables"
    app.start("Skyjo", PLAYERS)
    app.give_table((folder / "round-1.jpg").read_bytes())
    app.tap("Turn the names")
    app.tap("Undo")
    app.sees_no("Undo")
    hand(app, "Di").tap()
    app.confirm()
    app.enter_round(2)
    app.give_table((folder / "round-2.jpg").read_bytes())
    hand(app, "Cy").tap()
    points(app, 23, 47, 2, 14)
    app.open_hand("Ben")
    expect(app.page.locator(".photo svg > g")).to_have_attribute("transform", QUARTER_TURN)
    app.look("table-side-player")
    app.leave_hand()
    app.confirm()
    app.enter_round(3)
    app.give_table((folder / "round-3-from-bens-side.jpg").read_bytes())
    app.sees("The names are a guess")
    app.look("table-other-side")
    app.call("Ben")
    expect(app.control("The names are right")).to_be_visible()
    expect(app.control("Confirm round")).to_have_count(0)
    anas = app.region("Ana").locator(".number")
    while (before := anas.inner_text()) != "35":
        app.tap("Turn the names")
        expect(anas).not_to_have_text(before)
    points(app, 35, 56, 17, 21)


def test_what_was_retaken_typed_or_fixed_moves_with_its_cards(app):
    at_the_table(app)
    app.tap("Change a hand")
    hand(app, "Ben").tap()
    app.give("Retake", photo("9D"), within=app.dialog)
    app.has("Ben", 9)
    app.open_hand("Cy")
    app.fix("9 of spades", "ace of clubs")
    app.leave_hand()
    app.open_hand("Ana")
    app.tap("Type a sum")
    app.keys(5)
    app.enter()
    points(app, 5, 9, 16, 22)
    app.tap("Turn the names")
    points(app, 9, 16, 22, 5)
    app.tap("Undo", app.region("Di"))  # the sum, on the hand that it was typed for
    points(app, 9, 16, 22, 6)
    arrange(app, "Ben", "Nobody’s")
    hand(app, "Nobody’s:").tap()
    app.tap("Ben", app.dialog)
    points(app, 9, 16, 22, 6)


def test_undoing_the_names_leaves_the_caller(app):
    at_the_table(app)
    hand(app, "Ben").tap()
    app.tap("Turn the names")
    expect(app.region("Ana").locator(".called")).to_be_visible()
    app.tap("Undo")
    expect(app.region("Ben").locator(".called")).to_be_visible()
    app.call("Di")
    app.tap("Turn the names")
    app.has("Di", 6)
    app.call("Cy")
    app.tap("Undo")
    app.has("Ana", 6)
    expect(app.region("Cy").locator(".called")).to_be_visible()


def test_a_fix_on_one_phone_follows_the_names_that_another_turns(phones):
    first, second = phones(), phones()
    at_the_table(first)
    second.page.goto(first.page.url)
    second.open_hand("Cy")
    second.page.context.set_offline(True)
    second.fix("9 of spades", "ace of clubs")
    first.tap("Turn the names")
    first.has("Di", 6)
    second.page.context.set_offline(False)
    points(first, 15, 16, 22, 6)


def test_the_photo_of_an_earlier_round_is_asked_about(app):
    at_the_table(app)
    hand(app, "Ana").tap()
    app.confirm()
    app.tap("Play on")
    app.enter_round(2)
    app.give_table(table_photo(FIRST))
    app.sees("this is the photo of round 1")
    expect(app.control("Confirm round")).to_have_count(0)


def test_a_row_offers_no_undo_that_a_table_photo_has_overtaken(app):
    app.start("Cambio", PLAYERS)
    app.type_sum("Ana", 3)
    app.type_sum("Ana", 4)
    undo = app.control("Undo", app.region("Ana"))
    expect(undo).to_be_visible()
    app.give_table(table_photo(FIRST))
    app.has("Ana", 6)
    expect(undo).to_have_count(0)
    app.tap("Undo")
    app.has("Ana", 4)


def test_a_table_with_no_cards_is_retaken_or_removed(app):
    app.start("Cambio", PLAYERS)
    app.give_table(black_photo())
    expect(app.page.locator("footer")).to_have_text("Retake")
    app.tap("Remove this photo")
    expect(app.region("Whole table")).to_have_count(0)


def test_two_hands_are_swapped(app):
    app.start("Cambio", PLAYERS[:3])
    app.give("Photograph: Ana", photo("AS 2H"))
    app.type_sums(Ben=7, Cy=9)
    app.in_round("Swap two hands")
    for name in ("Ana", "Cy"):
        app.tap(name, app.dialog)
    points(app, 9, 7, 3)


def test_whoever_went_out_has_no_hand_on_the_table(app):
    app.start("Rummy", PLAYERS)
    app.give_table(table_photo(FIRST[:3]))
    app.has("Ana", 6)
    app.sees_no("3 hands for 4 players")
    app.tap("Cy", app.page.locator("footer"))
    app.tap("The names are right")
    app.call("Ben")
    app.tap("The names are right")
    app.confirm()
    app.totals(0, 45, 0, 0)


def test_hands_are_dismissed_joined_split_mended_and_retaken(app):
    app.start("Cambio", PLAYERS[:3])
    app.give("Photograph the whole table", table_photo(FIRST))
    app.sees("the photo shows 4 hands for 3 players")
    app.tap("Change a hand")
    hand(app, "Ben").tap()
    app.look("table-hand")
    app.tap("Nobody’s", app.dialog)
    hand(app, "Nobody’s: J").or_(hand(app, "Nobody’s: 2")).tap()
    app.tap("Ben", app.dialog)
    app.has("Ben", 22)
    hand(app, "Ana").tap()
    app.tap("Nobody’s:", app.dialog, exact=False)
    app.has("Ana", 21)
    hand(app, "Ana").focus()
    app.page.keyboard.press("Enter")
    app.tap("Split", app.dialog)
    for card in ("4 of diamonds", "5 of spades", "6 of hearts"):
        app.tap(card, app.dialog)
    app.look("table-split")
    app.tap("Split", app.dialog)
    app.has("Ana", 6)
    hand(app, "Cy").tap()
    app.tap("Mend the cards")
    app.fix("9 of spades", "ace of clubs")
    app.look("table-mend")
    app.tap("Done")
    hand(app, "Ben").tap()
    with app.page.expect_file_chooser() as chooser:
        app.tap("Retake", app.dialog)
    chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo("9D")})
    app.has("Ben", 9)
    app.tap("The names are right")
    app.confirm("Nobody")
    app.totals(6, 9, 16)
