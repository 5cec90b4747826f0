"""Slips that must not change a score unseen."""

import pytest
from playwright.sync_api import expect

from tests.support import black_photo, photo

RUN = "3C 4C 5C 6C 7C 8C 9C"


def choose(phone, label, value):
    phone.page.get_by_role("combobox", name=label, exact=True).select_option(label=value)


def test_every_changed_card_value_counts(app):
    app.fill_in("Cambio", ["Ana", "Ben"], Edition="Cambio, English")
    app.open("House rules")
    for rank, value in zip("JQK", ("11", "12", "13"), strict=True):
        choose(app, f"Points for {rank}", value)
    app.look("house-rules")
    app.begin()
    app.tap_in("Ana", "queen of spades")
    app.tap_in("Ben", "9", "2")  # their suits cannot matter
    app.confirm("Nobody")
    app.totals(12, 11)


def test_the_form_and_the_score_agree_on_a_red_king(app):
    app.fill_in("Cambio", ["Ana", "Ben"])
    app.open("House rules")
    choose(app, "Points for K", "13")
    red_king = app.page.get_by_role("combobox", name="Points for K♥")
    expect(red_king.locator("option:checked")).to_have_text("13")
    app.begin()
    app.tap_in("Ana", "king of hearts")
    app.has("Ana", 13)


@pytest.mark.parametrize("second", [f"{RUN} |", "3C 4C 5C 6C 7C | 8C 9C"])
def test_a_meld_in_two_photos_stays_flagged(app, second):
    app.start("Buraco", ["We", "They"])
    expect(app.control("Photograph the melds: We")).to_be_visible()
    app.give("Melds: We", photo(f"{RUN} |"))
    app.give("Melds: We", photo(second, seed=1))
    app.sees("two photos show the same cards")
    app.open_hand("We")
    if "| 8C" in second:
        app.control("Join with the next").last.tap()
        app.sees_no("not a legal meld")
        app.sees_no("not legal as read")
    app.leave_hand()
    app.tap("Used", app.region("We"))
    app.call("We")
    app.type_sum("They", 5)
    expect(app.region("We").get_by_text("two photos show the same cards")).to_be_visible()
    app.tap("Check: We")
    app.control("Remove this photo").last.tap()
    app.sees_no("two photos show the same cards")
    app.leave_hand()
    app.has("We", 345)


def test_one_photo_for_two_players_is_flagged(app):
    app.start("Cambio", ["Ana", "Ben"])
    for player in ("Ana", "Ben"):
        app.give(f"Photograph: {player}", photo("AS 2H"))
    app.sees("the same cards as that of Ana")
    app.call("Nobody")
    expect(app.control("Confirm round")).to_have_count(0)


def test_a_hand_photographed_for_two_players_is_retaken_from_its_question(app):
    app.start("Cambio", ["Ana", "Ben"])
    for player in ("Ana", "Ben"):
        app.give(f"Photograph: {player}", photo("AS 2H"))
    app.sees("the same cards as that of Ana")
    app.open_hand("Ben")
    app.give("Retake", photo("9D 5C"), within=app.region("please check"))
    app.sees_no("the same cards")
    app.leave_hand()
    app.has("Ben", 14)


def test_an_unconfirmed_correction_is_named_above_the_winner(app):
    app.start("Skyjo", ["Ana", "Ben"])
    app.play(Ana=20, Ben=110)
    app.tap("Edit round 1")
    app.type_sum("Ben", 11)
    app.tap("Score sheet")
    warning = "Round 1 has changes that do not count yet"
    expect(app.control(warning, exact=False)).to_be_in_viewport()
    app.tap(warning, exact=False)
    app.confirm()
    app.totals(20, 11)
    app.sees_no(warning)


@pytest.mark.parametrize(
    ("game", "wanted"),
    [("Canasta", "The whole round score"), ("Gin Rummy", "Deadwood after laying off")],
)
def test_the_keypad_says_which_number_it_wants(app, game, wanted):
    app.start(game, ["Ana", "Ben"])
    app.key_in("Ana", "")
    expect(app.dialog.get_by_placeholder(wanted)).to_be_in_viewport()
    app.look(f"keypad-{game}")


def test_undo_is_not_offered_once_a_further_photo_has_come(app):
    app.start("Canasta", ["Ana", "Ben"])
    app.give("Melds: Ana", photo("KH KS KD KC"))
    app.sees("is no meld")
    app.open_hand("Ana")
    app.tap("Join these 4 into one")
    app.leave_hand()
    expect(app.control("Undo")).to_be_visible()
    app.give("Left in hand: Ana", photo("AS 5D"))
    app.has("Ana", 15)
    expect(app.control("Undo")).to_have_count(0)


def test_an_ended_game_takes_no_further_round(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    first.play(Ana=1, Ben=9)
    second.page.goto(first.page.url)
    second.tap("Enter round 2")
    second.type_sum("Ana", 40)
    second.type_sum("Ben", 0)
    second.call("Nobody")
    expect(second.control("Confirm round")).to_be_visible()
    second.page.context.set_offline(True)
    first.sees("Round 2 does not count yet (it is not confirmed)")
    first.open("Print, export, end")
    first.tap("End the game now")
    first.sees("Round 2 is not confirmed, and will not count")
    first.tap("End the game now", first.dialog)
    first.sees("Ana wins!")
    second.tap("Confirm round")
    second.page.context.set_offline(False)
    second.sees("Not saved: the game has been ended")
    first.totals(1, 9)
    first.tap("Undo")
    expect(first.control("Enter round 2")).to_be_visible()


def test_a_hand_that_is_being_entered_holds_up_the_round(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    first.type_sum("Ana", 3)
    second.page.goto(first.page.url)
    second.start_tapping("Ben")
    second.tap("7", second.dialog)
    first.sees("Not all cards are in yet")
    first.call("Nobody")
    expect(first.control("Confirm round")).to_have_count(0)
    second.tap("2", second.dialog)
    second.tap("Done", second.dialog)
    first.tap("Confirm round")
    first.totals(3, 9)


def test_playing_again_makes_one_game_and_a_tie_asks_who_started(phones, server):
    first, second = phones(), phones()
    first.start("Buraco", ["We", "They"])
    first.play(We=50, They=20)
    second.page.goto(first.page.url)
    for phone in (first, second):
        phone.tap("Play again")
        phone.is_at("Round 1")
    assert (first.page.url, len(server.api.get("/games").json())) == (second.page.url, 2)
    first.play(We=30, They=30)
    first.sees("Who started?")
    first.tap("They")
    second.sees("They wins!")
    second.sees("whoever started wins a tie")


def test_rounds_and_the_target(app):
    app.fill_in("Cabo", ["Ana", "Ben"])
    app.open("How is this scored?")
    app.open("House rules")
    rounds, target = map(app.page.get_by_label, ("Number of rounds", "Total that ends the game"))
    rounds.fill("4")
    expect(target).to_have_value("")
    rounds.fill("")
    expect(target).to_have_value("100")
    target.fill("60")
    rounds.fill("5")
    expect(target).to_have_value("60")
    app.page.get_by_label("Penalty for a beaten caller").fill("-3")
    app.tap("Start")
    app.sees("“Penalty for a beaten caller” needs a whole number from 0 to 100000")
    app.page.get_by_label("Penalty for a beaten caller").fill("3")
    app.begin()
    app.page.reload()
    app.open("How is this scored?")
    app.sees("ends after 5 rounds")
    app.sees("is over 60")


def test_inherited_house_rules_show_and_survive_another_edition_or_tile(app):
    app.fill_in("Cabo", ["Ana", "Ben"])
    app.open("House rules")
    app.page.get_by_label("Penalty for a beaten caller").fill("7")
    app.begin()
    app.sees_no("Saving")
    app.page.goto(f"{app.url}/#/new")
    own = app.region("Your house rules")
    expect(own).to_contain_text("Penalty for a beaten caller: 7")
    choose(app, "Edition", "Cabo, first edition")
    expect(own.locator("p")).to_have_text(["Penalty for a beaten caller: 7"])
    app.tap("Skyjo")
    app.tap("Cabo")
    expect(own.locator("p")).to_have_text(["Penalty for a beaten caller: 7"])
    app.tap("Back to the usual rules")
    app.begin()
    app.play("Ana", Ana=5, Ben=4)
    app.totals(10, 0)


@pytest.mark.parametrize("gap", [180, 450])
def test_a_second_tap_lands_on_nothing_that_the_first_opened(app, gap):
    app.start("Cabo", ["Ana", "Ben"])
    app.give("Photograph: Ana", photo("1 2 3", "drawn"))
    app.key_in("Ben", 99)
    app.double_tap("Save", gap)
    expect(app.page.get_by_role("button", pressed=True)).to_have_count(0)
    app.double_tap("Check: Ana", gap)
    expect(app.control("Looks right")).to_be_visible()
    app.double_tap("2, doubtful", gap)
    expect(app.dialog).to_be_visible()
    app.page.go_back()
    expect(app.dialog).to_have_count(0)
    app.is_at("Ana")
    app.double_tap("Looks right", gap)
    expect(app.page.get_by_role("button", pressed=True)).to_have_count(0)
    app.double_tap("Ben", gap, app.page.locator("footer"))
    app.double_tap("Confirm round", gap)
    app.sees("Ana wins!")
    app.totals(6, 109)


def test_playing_on_can_be_undone_and_changes_the_rule_text(app):
    app.start("Cambio", ["Ana", "Ben"])
    app.play(Ana=1, Ben=2)
    app.tap("Play on")
    app.open("How is this scored?")
    app.sees("goes on until you end it")
    app.sees_no("The game is one round")
    app.tap("Undo")
    app.sees("Ana wins!")


def test_warnings_stand_on_their_hand_and_above_the_button(apps):
    app = apps(width=320)
    app.start("Cambio", ["Ana", "Ben", "Cy", "Di"])
    for player in ("Ana", "Ben"):
        app.type_sum(player, 5)
    for player in ("Cy", "Di"):
        app.tap_in(player, "queen of hearts")
    app.call("Ana")
    expect(app.control("Confirm round")).to_be_visible()
    expect(app.region("Di")).to_contain_text("2 copies of Q♥")
    expect(app.page.locator("footer").get_by_text("2 copies of Q♥")).to_be_in_viewport(ratio=1)
    app.look("warning")


def test_a_fix_a_retake_a_confirmed_round_and_a_deleted_one_can_be_undone(either):
    either.start("Cambio", ["Ana", "Ben"])
    either.give("Photograph: Ana", photo("AS 7H"))
    either.has("Ana", 8)
    either.type_sum("Ben", 9)
    either.open_hand("Ana")
    either.fix("7 of hearts", "2 of hearts")
    either.tap("Undo")
    either.fix("7 of hearts", "4 of hearts")
    either.give("Retake: Ana", black_photo())
    either.sees("no card was found")
    either.tap("Back")
    expect(either.page.locator("footer")).to_contain_text("Retake: Ana")
    either.page.reload()
    either.tap("Undo")
    either.has("Ana", 5)
    either.confirm("Ana")
    either.tap("Undo")
    either.sees("Round 1 does not count yet")
    either.tap("Enter round 1")
    either.tap("Confirm round")
    either.tap("Edit round 1")
    either.in_round("Delete this round")
    either.tap("Delete", either.dialog)
    either.sees("Round 1 was deleted")
    either.tap("Undo")
    either.totals(5, 9)
