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


def test_a_photo_from_another_side_is_never_counted_unchecked(shared, phone):
    folder = shared / "faults/tables"
    phone.start("Skyjo", PLAYERS)
    phone.give_table((folder / "round-1.jpg").read_bytes())
    phone.tap("Turn the names")
    phone.tap("Undo")
    phone.sees_no("Undo")
    hand(phone, "Di").tap()
    phone.confirm()
    phone.enter_round(2)
    phone.give_table((folder / "round-2.jpg").read_bytes())
    hand(phone, "Cy").tap()
    points(phone, 23, 47, 2, 14)
    phone.open_hand("Ben")
    expect(phone.page.locator(".photo svg > g")).to_have_attribute("transform", QUARTER_TURN)
    phone.look("table-side-player")
    phone.leave_hand()
    phone.confirm()
    phone.enter_round(3)
    phone.give_table((folder / "round-3-from-bens-side.jpg").read_bytes())
    phone.sees("Check the names on the picture")
    phone.look("table-other-side")
    phone.call("Ben")
    expect(phone.control("The names are right")).to_be_visible()
    expect(phone.control("Confirm round")).to_have_count(0)
    while phone.region("Ana").locator(".number").inner_text() != "35":
        phone.tap("Turn the names")
        expect(phone.page.locator(".hand.saving")).to_have_count(0)
    points(phone, 35, 56, 17, 21)


def test_what_was_retaken_typed_or_fixed_moves_with_its_cards(phone):
    at_the_table(phone)
    phone.tap("Change a hand")
    hand(phone, "Ben").tap()
    phone.give("Retake", photo("9D"), within=phone.dialog)
    phone.has("Ben", 9)
    phone.open_hand("Cy")
    phone.fix("9 of spades", "ace of clubs")
    phone.leave_hand()
    phone.open_hand("Ana")
    phone.tap("Type a sum")
    phone.keys(5)
    phone.enter()
    points(phone, 5, 9, 16, 22)
    phone.tap("Turn the names")
    points(phone, 9, 16, 22, 5)
    phone.tap("Undo", phone.region("Di"))  # the sum, on the hand that it was typed for
    points(phone, 9, 16, 22, 6)
    arrange(phone, "Ben", "Nobody’s")
    hand(phone, "Nobody’s:").tap()
    phone.tap("Ben", phone.dialog)
    points(phone, 9, 16, 22, 6)


def test_undoing_the_names_leaves_the_caller(phone):
    at_the_table(phone)
    hand(phone, "Ben").tap()
    phone.tap("Turn the names")
    phone.has("Di", 6)
    phone.call("Cy")
    phone.tap("Undo")
    phone.has("Ana", 6)
    expect(phone.region("Cy").locator(".called")).to_be_visible()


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


def test_the_photo_of_an_earlier_round_is_asked_about(phone):
    at_the_table(phone)
    hand(phone, "Ana").tap()
    phone.confirm()
    phone.tap("Play on")
    phone.enter_round(2)
    phone.give_table(table_photo(FIRST))
    phone.sees("this is the photo of round 1")
    expect(phone.control("Confirm round")).to_have_count(0)


def test_a_row_offers_no_undo_that_a_table_photo_has_overtaken(phone):
    phone.start("Cambio", PLAYERS)
    phone.type_sum("Ana", 3)
    phone.type_sum("Ana", 4)
    undo = phone.control("Undo", phone.region("Ana"))
    expect(undo).to_be_visible()
    phone.give_table(table_photo(FIRST))
    phone.has("Ana", 6)
    expect(undo).to_have_count(0)
    phone.tap("Undo")
    phone.has("Ana", 4)


def test_a_table_with_no_cards_is_retaken_or_removed(phone):
    phone.start("Cambio", PLAYERS)
    phone.give_table(black_photo())
    expect(phone.page.locator("footer")).to_have_text("Retake")
    phone.tap("Remove this photo")
    expect(phone.region("Whole table")).to_have_count(0)


def test_two_hands_are_swapped(phone):
    phone.start("Cambio", PLAYERS[:3])
    phone.give("Photograph: Ana", photo("AS 2H"))
    phone.type_sums(Ben=7, Cy=9)
    phone.in_round("Swap two hands")
    for name in ("Ana", "Cy"):
        phone.tap(name, phone.dialog)
    points(phone, 9, 7, 3)


def test_whoever_went_out_has_no_hand_on_the_table(phone):
    phone.start("Rummy", PLAYERS)
    phone.give_table(table_photo(FIRST[:3]))
    phone.has("Ana", 6)
    phone.sees_no("3 hands for 4 players")
    phone.tap("Cy", phone.page.locator("footer"))
    phone.tap("The names are right")
    phone.call("Ben")
    phone.tap("The names are right")
    phone.confirm()
    phone.totals(0, 45, 0, 0)


def test_hands_are_dismissed_joined_split_mended_and_retaken(phone):
    phone.start("Cambio", PLAYERS[:3])
    phone.give("Photograph the whole table", table_photo(FIRST))
    phone.sees("the photo shows 4 hands for 3 players")
    phone.tap("Change a hand")
    hand(phone, "Ben").tap()
    phone.look("table-hand")
    phone.tap("Nobody’s", phone.dialog)
    hand(phone, "Nobody’s: J").or_(hand(phone, "Nobody’s: 2")).tap()
    phone.tap("Ben", phone.dialog)
    phone.has("Ben", 22)
    hand(phone, "Ana").tap()
    phone.tap("Nobody’s:", phone.dialog, exact=False)
    phone.has("Ana", 21)
    hand(phone, "Ana").focus()
    phone.page.keyboard.press("Enter")
    phone.tap("Split", phone.dialog)
    for card in ("4 of diamonds", "5 of spades", "6 of hearts"):
        phone.tap(card, phone.dialog)
    phone.look("table-split")
    phone.tap("Split", phone.dialog)
    phone.has("Ana", 6)
    hand(phone, "Cy").tap()
    phone.tap("Mend the cards")
    phone.fix("9 of spades", "ace of clubs")
    phone.look("table-mend")
    phone.tap("Done")
    hand(phone, "Ben").tap()
    with phone.page.expect_file_chooser() as chooser:
        phone.tap("Retake", phone.dialog)
    chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo("9D")})
    phone.has("Ben", 9)
    phone.tap("The names are right")
    phone.confirm("Nobody")
    phone.totals(6, 9, 16)
