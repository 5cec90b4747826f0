"""Reloads, lost connections, second phones and second thoughts."""

import json
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.support import photo


def test_a_photo_survives_a_dead_server_and_a_reload(phone, server):
    phone.start("Cambio", ["Ana", "Ben"])
    server.kill()
    phone.give("Photograph: Ana", photo("AS 10H KD 4C"))
    phone.sees("No connection")
    phone.page.route("**/photos/**", lambda route: route.abort())
    server.start()
    phone.page.reload()
    phone.sees("Saving the photo")
    phone.page.unroute("**/photos/**")
    phone.has("Ana", 4)


def test_two_phones_share_a_round_and_get_a_conflict(phones):
    first, second = phones(), phones()
    first.start("Skyjo", ["Ana", "Ben"])
    second.page.goto(first.page.url)
    second.tap("Type a sum: Ana")
    second.tap("9", second.dialog)
    first.type_sum("Ana", -3)
    second.has("Ana", -3)
    second.enter()
    second.sees("somebody else has changed this hand")
    second.sees("Yours: 9")
    second.tap("Keep theirs")
    second.type_sum("Ben", 5)
    first.has("Ben", 5)
    first.call("Ana")
    first.control("Confirm round").evaluate("button => { button.click(); button.click(); }")
    for phone in (first, second):
        phone.totals(-3, 5)
        expect(phone.control("Enter round 2")).to_be_visible()


def test_a_broken_photo_is_named_and_blank_is_no_sum(app):
    app.start("Cabo", ["Ana", "Ben"])
    app.give("Photograph: Ana", photo("AS")[:3000])
    app.sees("cut off or damaged")
    expect(app.page.locator("footer")).to_contain_text("Photograph: Ana")
    app.tap("Discard my photo")
    app.tap("Type a sum: Ana")
    expect(app.control("Next")).to_be_disabled()


def test_an_edit_that_ends_the_game_sooner_keeps_later_rounds(app):
    rounds = [
        {"caller": "Ben", "hands": {"<b>Ana": {"sum": ana}, "Ben": {"sum": 2}}}
        for ana in (40, 30, 10)
    ]
    game = {"rules": "skyjo", "players": ["<b>Ana", "Ben"], "rounds": rounds}
    app.import_game(game)
    app.totals(80, 6)
    app.tap("Edit round 1")
    app.tap("Type a sum: <b>Ana")
    app.page.keyboard.type("75\n")
    app.tap("Confirm round")
    app.sees("the game ended in round 2, so this round does not count")
    app.totals(105, 4)
    app.look("late-round")
    app.tap("Play on")
    app.totals(115, 6)
    app.page.get_by_text("Print, export, end").tap()
    with app.page.expect_download() as download:
        app.tap("Export game file")
    assert len(json.loads(download.value.path().read_text())["rounds"]) == 3
    app.page.emulate_media(media="print")
    expect(app.page.locator("footer")).to_be_hidden()
    expect(app.page.locator("tfoot")).to_have_css("display", "table-row-group")  # not repeated
    app.look("print")
    app.page.emulate_media(media="screen")
    app.tap("Blank sheet")
    expect(app.page.locator("tbody tr")).to_have_count(12)


def test_the_last_group_returns_and_known_players_are_offered(app):
    for players in (["Di", "Ed"], ["Ana", "Ben", "Cy"]):
        app.start("Cabo", players)
        app.tap("Back")
        app.is_at("Score sheet")
        app.tap("Back")
        app.sees(players[-1])
    app.tap("New game")
    expect(app.page.get_by_label("Player 3", exact=True)).to_have_value("Cy")
    app.tap("+ Ed")
    app.look("setup")
    app.begin()
    expect(app.region("Ed")).to_be_visible()


def test_a_name_stays_in_its_field_when_the_row_above_is_removed(app):
    app.fill_in("Cabo", ["Ana", "Ben", "Cy"])
    names = app.page.locator(".players input")
    names.last.focus()
    app.control("Delete: Player 1").dispatch_event("click")
    expect(names).to_have_count(2)
    app.page.keyboard.press("End")
    app.page.keyboard.type("ril")
    assert [name.input_value() for name in names.all()] == ["Ben", "Cyril"]


def test_the_keyboard_keeps_its_place_and_every_control_has_a_name(app):
    app.start("Cambio", ["Ana", "Ben"])
    app.open("Who called Cambio?")
    app.control("Ben").last.focus()
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_role("button", name="Ben", pressed=True)).to_be_focused()
    unnamed = "controls => controls.filter(c => !(c.ariaLabel || c.textContent).trim()).length"
    assert app.page.locator("a, button").evaluate_all(unnamed) == 0


def test_the_page_follows_the_browsers_language(apps):
    for locale, words in {
        "de-AT": "Neues Spiel",
        "fr": "Nouvelle partie",
        "da": "Nyt spil",
        "it": "Nuova partita",
        "pt-BR": "Novo jogo",
        "ja": "New game",
    }.items():
        app = apps(locale=locale)
        app.tap(words)
        app.tap("Cambio")
        app.look(f"setup-{locale}")


def test_two_phones_tapping_in_one_hand_do_not_double_it(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    second.page.goto(first.page.url)
    for phone in (first, second):
        phone.start_tapping("Ana")
    first.tap("7", first.dialog)
    expect(second.page.get_by_role("status", name="Points", include_hidden=True)).to_have_text("7")
    second.tap("7", second.dialog)
    second.sees("somebody else has changed this hand")
    expect(second.dialog).to_have_count(0)
    expect(second.control("7")).to_have_count(1)


def test_a_typed_sum_is_subtracted_from_or_replaced(app):
    app.start("Skyjo", ["Ana", "Ben"])
    app.type_sum("Ana", 12)
    app.key_in("Ana", "-24")
    app.look("keypad")
    app.enter()
    app.has("Ana", -12)
    app.type_sum("Ana", 5)


def test_the_wrong_deck_is_named_on_the_round_screen(app):
    app.start("Skyjo", ["Ana", "Ben"])
    app.give("Photograph: Ana", photo("2S 5H 7C"))
    expect(app.region("Ana")).to_contain_text("these look like standard cards")


def test_refusals_are_in_the_users_language(apps):
    app = apps(language="de")
    app.import_game(b"game,round\n1,2")
    app.sees("keine Spieldatei")
    app.tap(app.say("back"))
    app.start("Cabo", ["Ana", "Ben"])
    app.give(app.say("shoot", player="Ana"), photo("AS")[:3000])
    app.sees("unvollständig oder beschädigt")


@pytest.mark.parametrize("language", ["de", "pt"])
def test_eight_players_fit_a_small_screen(apps, language):
    app = apps(language=language, width=320)
    players = ["Maximiliane", "Bartholomew", "Cy", "Di", "Ed", "Flo", "Gustavo Henrique", "Hy"]
    hands = {name: {"sum": 10 + place} for place, name in enumerate(players)}
    rounds = [{"caller": "Cy", "hands": hands}] * 3
    game = {"rules": "skyjo", "options": {"target": 500}, "players": players, "rounds": rounds}
    app.import_game(game)
    app.sees(app.say("sheet.sideways"))
    name = app.page.get_by_role("columnheader", name="Maximiliane").locator("span")
    assert name.bounding_box()["height"] < 25
    name.scroll_into_view_if_needed()
    app.look(f"eight-sheet-{language}")
    app.page.emulate_media(media="print")
    app.sees(f"{app.say('option.target')}: 500")
    expect(app.page.locator("h1 small")).to_contain_text(str(date.today().year))
    app.page.emulate_media(media="screen")
    app.tap(app.say("round.enter", number=4))
    app.type_sums(**dict.fromkeys(players, 1))
    expect(app.page.locator("footer").get_by_text("Hy")).to_be_visible()
    expect(app.page.locator(".spinner")).to_have_count(0)
    app.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    app.page.wait_for_function(
        "() => [...document.querySelectorAll('.hand')].at(-1).getBoundingClientRect().bottom"
        " <= document.querySelector('footer').getBoundingClientRect().top"
    )
    app.look(f"eight-round-{language}")
    app.confirm("Hy")
    app.open(app.say("more"))
    app.tap(app.say("print.blank"))
    app.is_at("Skyjo")
    app.look(f"eight-blank-{language}")


def test_a_long_run_is_joined_split_and_moved(app):
    app.start("Buraco", ["We", "They"])
    app.give("Melds: We", photo("3H 4H 5H 6H 7H 8H 9H"))
    app.sees("is not a legal meld")
    app.open_hand("We")
    app.look("scraps")
    app.tap("Join these 7 into one")
    app.sees("Clean canasta")
    app.tap("7 of hearts")
    expect(app.dialog.get_by_text("Move to")).to_be_in_viewport()
    app.tap("Start a new meld at this card")
    expect(app.page.get_by_role("heading", name="Run")).to_have_count(2)
    app.tap("Move several cards")
    for rank in "789":
        app.tap(f"{rank} of hearts", app.dialog)
    app.look("moving")
    app.tap("Left in hand", app.dialog)
    left = app.region("Left in hand").locator(".card:not(.add)")
    expect(left).to_have_count(3)
    app.tap("Undo")
    expect(app.page.get_by_role("heading", name="Run")).to_have_count(2)
    expect(left).to_have_count(0)
    app.tap("Move several cards")
    for rank in "789":
        app.tap(f"{rank} of hearts", app.dialog)
    app.tap("Left in hand", app.dialog)
    app.leave_hand()
    expect(app.region("We")).to_contain_text("what happened to the dead pile?")
    expect(app.region("We").locator(".card")).to_have_count(3)  # those in hand, and not the meld
    app.tap("Used", app.region("We"))
    app.has("We", -5)


def test_cards_in_hand_show_before_any_meld_is_given(app):
    app.start("Buraco", ["We", "They"])
    app.open_hand("We")
    app.tap("Add cards", app.region("Left in hand"))
    app.tap("K", app.dialog)
    app.tap("Done", app.dialog)
    app.leave_hand()
    expect(app.region("We").get_by_role("img", name="K", exact=True)).to_be_visible()
