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


def test_an_empty_round_has_a_row_for_each_player_and_one_main_action(app):
    app.import_game(game_of("cabo", (4, 7, 9)))
    app.enter_round(2)
    expect(app.page.locator(".hand small")).to_have_text(["Total 4", "Total 7", "Total 9"])
    expect(app.page.locator("main").get_by_role("button")).to_have_count(3)
    expect(app.page.locator(".primary")).to_have_count(1)
    app.tap(app.say("sum.type_all"), app.page.locator("footer"))
    expect(app.dialog.locator(".keypad")).to_be_visible()


def test_a_typed_round_takes_its_digits_and_one_tap_a_player(app):
    app.import_game(game_of("cabo", (4, 7, 9)))
    app.tap("Type the sums")
    expect(app.dialog).to_be_visible()
    taps = app.count_taps()
    for digits, then in ((12, "Next"), (3, "Next"), (20, "Ben")):
        app.keys(digits)
        app.tap(then, app.dialog)
    assert taps() == 5 + 3
    app.confirm()
    app.totals(16, 7, 29)


def test_a_double_tap_on_next_skips_nobody(app):
    app.start("Cabo", ["Ana", "Ben", "Cy"])
    app.key_in("Ana", 5)
    app.double_tap("Next", 150, app.dialog)
    expect(app.dialog.locator(".name")).to_have_text("Ben")


def test_another_game_keeps_typed_scores_and_is_saved_exported_and_imported(apps, cli, tmp_path):
    app = apps(width=320)
    app.fill_in("Another game", ["Ana", "Ben"], **{"Who wins": "the highest total"})
    app.tap("Start")
    app.sees("The game needs a name")
    app.page.get_by_label("What is it called?").fill("Flip 7")
    app.page.get_by_label("Total that ends the game").fill("200")
    app.look("setup-another")
    app.begin()
    app.tap("Type the sums")
    for number, key in ((120, "Next"), (30, "Save")):
        app.keys(number)
        app.tap(key)
    app.unfold("More for this round").get_by_label("This round counts twice").check()
    app.confirm()
    app.sees("Ana wins!")
    app.totals(240, 60)
    app.tap("Back")
    app.tap("Standings")
    expect(app.region("Flip 7")).to_contain_text("240")
    app.tap("Back")
    app.more()
    name, file = app.download("Export: Flip 7")
    scored = cli(
        "score", "--rules", save(tmp_path / name, file), "Ana=sum:3", "Ben=sum:200", "--json"
    )
    assert scored.json["winners"] == ["Ben"]
    other = json.loads(file) | {"options": {"target": 50}}
    app.give("Import rules", json.dumps(other).encode(), "rules.json")
    app.tap("Replace them")
    app.sees("Saved: Flip 7")
    app.give("Import rules", b'{"name": "Bad", "options": {"target": -1}}', "rules.json")
    app.sees("must be a whole number")
    app.sees_no("Bad")


def test_house_rules_are_saved_under_a_name_and_played_again(app):
    app.fill_in("Cabo", ["Ana", "Ben"])
    app.open("House rules")
    app.page.get_by_label("Penalty for a beaten caller").fill("7")
    app.open("save the rules")
    app.page.get_by_label("Save these rules as").fill("Granny’s")
    app.begin()
    app.sees_no("Saving")
    app.page.goto(f"{app.url}/#/")
    app.start("Skyjo", ["Ana", "Ben"])
    app.page.goto(f"{app.url}/#/")
    app.start("Granny’s", ["Ana", "Ben"])
    app.play("Ana", Ana=5, Ben=4)
    app.totals(12, 4)


def test_whoever_went_out_needs_no_photo(app):
    app.start("Rommé", ["Ana", "Ben", "Cy"])
    app.tap("Ben", app.page.locator("footer"))
    app.give("Photograph: Ana", photo("AS KH"))
    app.give("Photograph: Cy", photo("4D 5C"))
    app.confirm()
    app.totals(21, 0, 9)


def test_uno_cards_are_tapped_in(app):
    app.start("UNO", ["Ana", "Ben"])
    app.tap_in("Ana", "wild", "draw two", "7")
    app.key_in("Ben", "", "Went out")
    app.look("uno-round")
    app.confirm()
    app.totals(0, 77)


def test_a_preset_with_no_translation_shows_its_title(apps):
    app = apps(language="de")
    app.start("Rummy", ["Ana", "Ben"])
    assert "preset.rummy" not in app.words
    expect(app.page.locator("h1 small")).to_have_text("Rummy")


def test_a_new_target_ends_a_game_that_was_played_on(app):
    app.import_game(game_of("skyjo", (101, 20)))
    app.tap("Play on")
    app.tap("Players and rules")
    app.open("House rules")
    app.page.get_by_label("Total that ends the game").fill("150")
    app.tap("Save")
    app.tap("Change the rules")
    app.enter_round(2)
    app.play(Ana=50, Ben=1)
    app.sees("Ben wins!")


def test_a_guest_starts_at_the_average_changes_their_start_and_leaves(app):
    app.import_game(game_of("cabo", (25, 40, 55)))
    app.tap("Players and rules")
    app.tap("Add a player")
    app.page.get_by_label("Player 4", exact=True).fill("Di 👩‍👩‍👧")
    app.tap("Save")
    app.totals(25, 40, 55, 40)
    app.tap("Players and rules")
    app.page.get_by_label("Starts with a total of: Player 4").fill("30")
    app.tap("Save")
    app.totals(25, 40, 55, 30)
    app.tap("Players and rules")
    app.tap("Delete: Player 4")
    app.tap("Delete", app.dialog)
    app.tap("Save")
    app.totals(25, 40, 55)


def test_a_rematch_follows_a_rename(app):
    app.import_game(game_of("cambio", (1, 2)))
    app.tap("Play again")
    app.is_at("Round 1")
    app.page.go_back()
    app.tap("Players and rules")
    app.page.get_by_label("Player 2", exact=True).fill("Bea")
    app.tap("Save")
    app.sees("Bea")
    app.tap("Play again")
    expect(app.region("Bea")).to_be_visible()


def test_the_starter_stays_when_the_player_before_them_is_removed(app):
    app.fill_in("Buraco", ["Ana", "Ben", "Cy"], **{"Who starts?": "Ben"})
    app.tap("Delete: Player 1")
    app.begin()
    app.play(Ben=30, Cy=30)
    app.sees("Ben wins!")


def test_a_second_import_is_asked_about(phone, server):
    for _ in range(2):
        phone.page.goto(f"{phone.url}/#/")
        phone.import_game(game_of("cabo", (1, 2)))
        expect(phone.dialog.or_(phone.page.locator("tfoot"))).to_be_visible()
    phone.sees("This game is here already")
    phone.tap("Cancel")
    assert len(server.api.get("/games").json()) == 1


def test_a_round_that_everybody_sits_out_cannot_be_confirmed(app):
    app.start("Cambio", ["Ana", "Ben"])
    app.key_in("Ana", "", "Sits this round out", "Sits this round out")
    expect(app.page.locator("footer")).to_have_text("everybody sits this round out")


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
