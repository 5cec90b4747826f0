"""Reloads, lost connections, second phones and second thoughts."""

import json
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.support import photo
from tests.vision.test_photos import heic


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


def test_a_broken_photo_is_named_and_blank_is_no_sum(phone):
    phone.start("Cabo", ["Ana", "Ben"])
    phone.give("Photograph: Ana", photo("AS")[:3000])
    phone.sees("cut off or damaged")
    expect(phone.page.locator("footer")).to_contain_text("Photograph: Ana")
    phone.tap("Discard my photo")
    phone.tap("Type a sum: Ana")
    expect(phone.control("Next")).to_be_disabled()


def test_an_edit_that_ends_the_game_sooner_keeps_later_rounds(phone):
    rounds = [
        {"caller": "Ben", "hands": {"<b>Ana": {"sum": ana}, "Ben": {"sum": 2}}}
        for ana in (40, 30, 10)
    ]
    game = {"rules": "skyjo", "players": ["<b>Ana", "Ben"], "rounds": rounds}
    phone.import_game(game)
    phone.totals(80, 6)
    phone.tap("Edit round 1")
    phone.tap("Type a sum: <b>Ana")
    phone.page.keyboard.type("75\n")
    phone.tap("Confirm round")
    phone.sees("the game ended in round 2, so this round does not count")
    phone.totals(105, 4)
    phone.look("late-round")
    phone.tap("Play on")
    phone.totals(115, 6)
    phone.page.get_by_text("Print, export, end").tap()
    with phone.page.expect_download() as download:
        phone.tap("Export game file")
    assert len(json.loads(download.value.path().read_text())["rounds"]) == 3
    phone.page.emulate_media(media="print")
    expect(phone.page.locator("footer")).to_be_hidden()
    expect(phone.page.locator("tfoot")).to_have_css("display", "table-row-group")  # not repeated
    phone.look("print")
    phone.page.emulate_media(media="screen")
    phone.tap("Blank sheet")
    expect(phone.page.locator("tbody tr")).to_have_count(17)


def test_the_last_group_returns_and_known_players_are_offered(phone):
    for players in (["Di", "Ed"], ["Ana", "Ben", "Cy"]):
        phone.start("Cabo", players)
        phone.tap("Back")
        phone.is_at("Score sheet")
        phone.tap("Back")
        phone.sees(players[-1])
    phone.tap("New game")
    expect(phone.page.get_by_label("Player 3", exact=True)).to_have_value("Cy")
    phone.tap("+ Ed")
    phone.look("setup")
    phone.begin()
    expect(phone.region("Ed")).to_be_visible()


def test_a_name_stays_in_its_field_when_the_row_above_is_removed(phone):
    phone.fill_in("Cabo", ["Ana", "Ben", "Cy"])
    names = phone.page.locator(".players input")
    names.last.focus()
    phone.control("Delete: Player 1").dispatch_event("click")
    expect(names).to_have_count(2)
    phone.page.keyboard.press("End")
    phone.page.keyboard.type("ril")
    assert [name.input_value() for name in names.all()] == ["Ben", "Cyril"]


def test_the_keyboard_keeps_its_place_and_every_control_has_a_name(phone):
    phone.start("Cambio", ["Ana", "Ben"])
    phone.open("Who called Cambio?")
    phone.control("Ben").last.focus()
    phone.page.keyboard.press("Enter")
    expect(phone.page.get_by_role("button", name="Ben", pressed=True)).to_be_focused()
    unnamed = "controls => controls.filter(c => !(c.ariaLabel || c.textContent).trim()).length"
    assert phone.page.locator("a, button").evaluate_all(unnamed) == 0


def test_the_page_follows_the_browsers_language(phones):
    for locale, words in {
        "de-AT": "Neues Spiel",
        "fr": "Nouvelle partie",
        "da": "Nyt spil",
        "it": "Nuova partita",
        "pt-BR": "Novo jogo",
        "ja": "New game",
    }.items():
        phone = phones(locale=locale)
        phone.tap(words)
        phone.tap("Cambio")
        phone.look(f"setup-{locale}")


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


def test_a_typed_sum_is_negated_or_replaced(phone):
    phone.start("Skyjo", ["Ana", "Ben"])
    phone.type_sum("Ana", 12)
    phone.key_in("Ana", "-")
    phone.look("keypad")
    phone.enter()
    phone.has("Ana", -12)
    phone.type_sum("Ana", 5)


def test_the_wrong_deck_is_named_on_the_round_screen(phone):
    phone.start("Skyjo", ["Ana", "Ben"])
    phone.give("Photograph: Ana", photo("2S 5H 7C"))
    expect(phone.region("Ana")).to_contain_text("these look like standard cards")


def test_refusals_are_in_the_users_language(phones):
    phone = phones(language="de")
    phone.import_game(b"game,round\n1,2")
    phone.sees("keine Spieldatei")
    phone.tap(phone.say("back"))
    phone.start("Cabo", ["Ana", "Ben"])
    phone.give(phone.say("shoot", player="Ana"), heic()[:-900])
    phone.sees("unvollständig oder beschädigt")


@pytest.mark.parametrize("language", ["de", "pt"])
def test_eight_players_fit_a_small_screen(phones, language):
    phone = phones(language=language, width=320)
    players = ["Maximiliane", "Bartholomew", "Cy", "Di", "Ed", "Flo", "Gustavo Henrique", "Hy"]
    hands = {name: {"sum": 10 + place} for place, name in enumerate(players)}
    rounds = [{"caller": "Cy", "hands": hands}] * 3
    game = {"rules": "skyjo", "options": {"target": 500}, "players": players, "rounds": rounds}
    phone.import_game(game)
    phone.sees(phone.say("sheet.sideways"))
    name = phone.page.get_by_role("columnheader", name="Maximiliane").locator("span")
    assert name.bounding_box()["height"] < 25
    name.scroll_into_view_if_needed()
    phone.look(f"eight-sheet-{language}")
    phone.page.emulate_media(media="print")
    phone.sees(f"{phone.say('option.target')}: 500")
    expect(phone.page.locator("h1 small")).to_contain_text(str(date.today().year))
    phone.page.emulate_media(media="screen")
    phone.tap(phone.say("round.enter", number=4))
    phone.type_sums(**dict.fromkeys(players, 1))
    expect(phone.page.locator("footer").get_by_text("Hy")).to_be_visible()
    expect(phone.page.locator(".spinner")).to_have_count(0)
    phone.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    phone.page.wait_for_function(
        "() => [...document.querySelectorAll('.hand')].at(-1).getBoundingClientRect().bottom"
        " <= document.querySelector('footer').getBoundingClientRect().top"
    )
    phone.look(f"eight-round-{language}")
    phone.confirm("Hy")
    phone.open(phone.say("more"))
    phone.tap(phone.say("print.blank"))
    phone.is_at("Skyjo")
    phone.look(f"eight-blank-{language}")


def test_a_long_run_is_joined_split_and_moved(phone):
    phone.start("Buraco", ["We", "They"])
    phone.give("Melds: We", photo("3H 4H 5H 6H 7H 8H 9H"))
    phone.sees("is not a legal meld")
    phone.open_hand("We")
    phone.look("scraps")
    phone.tap("Join these 7 into one")
    phone.sees("Clean canasta")
    phone.tap("7 of hearts")
    expect(phone.dialog.get_by_text("Move to")).to_be_in_viewport()
    phone.tap("Start a new meld at this card")
    expect(phone.page.get_by_role("heading", name="Run")).to_have_count(2)
    phone.tap("Move several cards")
    for rank in "789":
        phone.tap(f"{rank} of hearts", phone.dialog)
    phone.look("moving")
    phone.tap("Left in hand", phone.dialog)
    left = phone.region("Left in hand").locator(".card:not(.add)")
    expect(left).to_have_count(3)
    phone.tap("Undo")
    expect(phone.page.get_by_role("heading", name="Run")).to_have_count(2)
    expect(left).to_have_count(0)
    phone.tap("Move several cards")
    for rank in "789":
        phone.tap(f"{rank} of hearts", phone.dialog)
    phone.tap("Left in hand", phone.dialog)
    phone.leave_hand()
    expect(phone.region("We").locator(".card")).to_have_count(0)
    expect(phone.region("We")).to_contain_text("what happened to the dead pile?")
    phone.tap("Used", phone.region("We"))
    phone.has("We", -5)


def test_cards_in_hand_show_before_any_meld_is_given(phone):
    phone.start("Buraco", ["We", "They"])
    phone.open_hand("We")
    phone.tap("Add cards", phone.region("Left in hand"))
    phone.tap("K", phone.dialog)
    phone.tap("Done", phone.dialog)
    phone.leave_hand()
    expect(phone.region("We").get_by_role("img", name="K", exact=True)).to_be_visible()
