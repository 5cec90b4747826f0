"""Typing a round, games of one's own, guests, rematches and a batch's games."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.phone import new_context
from tests.support import COMMAND, Server, photo, save


def game_of(rules, *rounds, **more):
    players = ["Ana", "Ben", "Cy"][: len(rounds[0])]
    typed = [
        {"hands": {name: {"sum": value} for name, value in zip(players, sums, strict=True)}}
        for sums in rounds
    ]
    return {"rules": rules, "players": players, "rounds": typed} | more


def test_an_empty_round_has_a_row_for_each_player_and_one_main_action(phone):
    phone.import_game(game_of("cabo", (4, 7, 9)))
    phone.enter_round(2)
    expect(phone.page.locator(".hand small")).to_have_text(["Total 4", "Total 7", "Total 9"])
    expect(phone.page.locator("main").get_by_role("button")).to_have_count(3)
    expect(phone.page.locator(".primary")).to_have_count(1)
    phone.tap(phone.say("sum.type_all"), phone.page.locator("footer"))
    expect(phone.dialog.locator(".keypad")).to_be_visible()


def test_a_typed_round_takes_its_digits_and_one_tap_a_player(phone):
    phone.import_game(game_of("cabo", (4, 7, 9)))
    phone.tap("Type the sums")
    expect(phone.dialog).to_be_visible()
    taps = phone.count_taps()
    for digits, then in ((12, "Next"), (3, "Next"), (20, "Ben")):
        phone.keys(digits)
        phone.tap(then, phone.dialog)
    assert taps() == 5 + 3
    phone.confirm()
    phone.totals(16, 7, 29)


def test_a_double_tap_on_next_skips_nobody(phone):
    phone.start("Cabo", ["Ana", "Ben", "Cy"])
    phone.key_in("Ana", 5)
    phone.double_tap("Next", 150, phone.dialog)
    expect(phone.dialog.locator(".name")).to_have_text("Ben")


def test_another_game_keeps_typed_scores_and_is_saved_exported_and_imported(phones, cli, tmp_path):
    phone = phones(width=320)
    phone.fill_in("Another game", ["Ana", "Ben"], **{"Who wins": "the highest total"})
    phone.tap("Start")
    phone.sees("The game needs a name")
    phone.page.get_by_label("What is it called?").fill("Flip 7")
    phone.page.get_by_label("Total that ends the game").fill("200")
    phone.look("setup-another")
    phone.begin()
    phone.tap("Type the sums")
    for number, key in ((120, "Next"), (30, "Save")):
        phone.keys(number)
        phone.tap(key)
    phone.unfold("More for this round").get_by_label("This round counts twice").check()
    phone.confirm()
    phone.sees("Ana wins!")
    phone.totals(240, 60)
    phone.tap("Back")
    phone.tap("Standings")
    expect(phone.region("Flip 7")).to_contain_text("240")
    phone.tap("Back")
    phone.more()
    name, file = phone.download("Export: Flip 7")
    scored = cli(
        "score", "--rules", save(tmp_path / name, file), "Ana=sum:3", "Ben=sum:200", "--json"
    )
    assert scored.json["winners"] == ["Ben"]
    other = json.loads(file) | {"options": {"target": 50}}
    phone.give("Import rules", json.dumps(other).encode(), "rules.json")
    phone.tap("Replace them")
    phone.sees("Saved: Flip 7")
    phone.give("Import rules", b'{"name": "Bad", "options": {"target": -1}}', "rules.json")
    phone.sees("must be a whole number")
    phone.sees_no("Bad")


def test_house_rules_are_saved_under_a_name_and_played_again(phone):
    phone.fill_in("Cabo", ["Ana", "Ben"])
    phone.open("House rules")
    phone.page.get_by_label("Penalty for a beaten caller").fill("7")
    phone.open("save the rules")
    phone.page.get_by_label("Save these rules as").fill("Granny’s")
    phone.begin()
    phone.sees_no("Saving")
    phone.page.goto(f"{phone.url}/#/")
    phone.start("Skyjo", ["Ana", "Ben"])
    phone.page.goto(f"{phone.url}/#/")
    phone.start("Granny’s", ["Ana", "Ben"])
    phone.play("Ana", Ana=5, Ben=4)
    phone.totals(12, 4)


def test_whoever_went_out_needs_no_photo(phone):
    phone.start("Rommé", ["Ana", "Ben", "Cy"])
    phone.tap("Ben", phone.page.locator("footer"))
    phone.give("Photograph: Ana", photo("AS KH"))
    phone.give("Photograph: Cy", photo("4D 5C"))
    phone.confirm()
    phone.totals(21, 0, 9)


def test_uno_cards_are_tapped_in(phone):
    phone.start("UNO", ["Ana", "Ben"])
    phone.tap_in("Ana", "wild", "draw two", "7")
    phone.key_in("Ben", "", "Went out")
    phone.look("uno-round")
    phone.confirm()
    phone.totals(0, 77)


def test_a_preset_with_no_translation_shows_its_title(phones):
    phone = phones(language="de")
    phone.start("Rummy", ["Ana", "Ben"])
    assert "preset.rummy" not in phone.words
    expect(phone.page.locator("h1 small")).to_have_text("Rummy")


def test_a_new_target_ends_a_game_that_was_played_on(phone):
    phone.import_game(game_of("skyjo", (101, 20)))
    phone.tap("Play on")
    phone.tap("Players and rules")
    phone.open("House rules")
    phone.page.get_by_label("Total that ends the game").fill("150")
    phone.tap("Save")
    phone.tap("Change the rules")
    phone.enter_round(2)
    phone.play(Ana=50, Ben=1)
    phone.sees("Ben wins!")


def test_a_guest_starts_at_the_average_changes_their_start_and_leaves(phone):
    phone.import_game(game_of("cabo", (25, 40, 55)))
    phone.tap("Players and rules")
    phone.tap("Add a player")
    phone.page.get_by_label("Player 4", exact=True).fill("Di 👩‍👩‍👧")
    phone.tap("Save")
    phone.totals(25, 40, 55, 40)
    phone.tap("Players and rules")
    phone.page.get_by_label("Starts with a total of: Player 4").fill("30")
    phone.tap("Save")
    phone.totals(25, 40, 55, 30)
    phone.tap("Players and rules")
    phone.tap("Delete: Player 4")
    phone.tap("Delete", phone.dialog)
    phone.tap("Save")
    phone.totals(25, 40, 55)


def test_a_rematch_follows_a_rename(phone):
    phone.import_game(game_of("cambio", (1, 2)))
    phone.tap("Play again")
    phone.is_at("Round 1")
    phone.page.go_back()
    phone.tap("Players and rules")
    phone.page.get_by_label("Player 2", exact=True).fill("Bea")
    phone.tap("Save")
    phone.sees("Bea")
    phone.tap("Play again")
    expect(phone.region("Bea")).to_be_visible()


def test_the_starter_stays_when_the_player_before_them_is_removed(phone):
    phone.fill_in("Buraco", ["Ana", "Ben", "Cy"], **{"Who starts?": "Ben"})
    phone.tap("Delete: Player 1")
    phone.begin()
    phone.play(Ben=30, Cy=30)
    phone.sees("Ben wins!")


def test_a_second_import_is_asked_about(phone, server):
    for _ in range(2):
        phone.page.goto(f"{phone.url}/#/")
        phone.import_game(game_of("cabo", (1, 2)))
        expect(phone.dialog.or_(phone.page.locator("tfoot"))).to_be_visible()
    phone.sees("This game is here already")
    phone.tap("Cancel")
    assert len(server.api.get("/games").json()) == 1


def test_a_round_that_everybody_sits_out_cannot_be_confirmed(phone):
    phone.start("Cambio", ["Ana", "Ben"])
    phone.key_in("Ana", "", "Sits this round out", "Sits this round out")
    expect(phone.page.locator("footer")).to_have_text("everybody sits this round out")


def test_photos_are_deleted_only_when_asked_and_the_scores_stay(either):
    either.start("Cambio", ["Ana", "Ben"])
    either.give("Photograph: Ana", photo("AS 7H"))
    either.play(Ben=9)
    either.tap("Back")
    either.more("Delete the photos")
    either.tap("Delete the photos", either.dialog)
    either.sees("Photos deleted: 1")
    either.tap("Back")
    either.page.get_by_text("Won by Ana").tap()
    either.totals(8, 9)
    either.tap("Edit round 1")
    either.open_hand("Ana")
    either.fix("7 of hearts", "4 of hearts")
    expect(either.page.get_by_role("img", name="The cards of Ana")).to_have_count(0)


@pytest.fixture
def reviewed(shared, home):
    roll = shared / "faults/rolls/no-callers"
    options = ("--rules", "skyjo", "--players", "Ana,Ben,Cy", "--out", home.parent / "out")
    running = Server(home, (*COMMAND, "batch", roll, *options, "--review"))
    running.start()
    yield running
    running.kill()


def test_one_screen_takes_a_batchs_missing_callers(reviewed, browser, tabs):
    phone = tabs(new_context(browser), reviewed.url)
    phone.page.locator("main a.link").tap()
    phone.tap("until their callers are named", exact=False)
    for number in (1, 2, 3):
        phone.tap("Cy", phone.region(f"Round {number}"))
    phone.look("callers")
    phone.tap("Done")
    phone.sees("reports are older than this game")
    phone.sees_no("do not count")
