"""Reloads, lost connections, second phones and second thoughts."""

import json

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
    phone.sees("Sending the photo")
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
    second.tap("Save")
    second.sees("Somebody else has just changed this hand")
    second.type_sum("Ben", 5)
    first.has("Ben", 5)
    first.tap("Ana")
    first.control("Confirm round").evaluate("button => { button.click(); button.click(); }")
    for phone in (first, second):
        phone.totals(-3, 5)
        expect(phone.control("Enter round 2")).to_be_visible()


def test_a_broken_photo_is_named_and_blank_is_no_sum(phone):
    phone.start("Cabo", ["Ana", "Ben"])
    phone.give("Photograph: Ana", photo("AS")[:3000])
    phone.sees("cut off or damaged")
    phone.tap("Discard my photo")
    phone.tap("Type a sum: Ana")
    expect(phone.control("Save")).to_be_disabled()


def test_an_edit_that_ends_the_game_sooner_keeps_later_rounds(phone):
    rounds = [
        {"caller": "Ben", "hands": {"<b>Ana": {"sum": ana}, "Ben": {"sum": 2}}}
        for ana in (40, 30, 10)
    ]
    game = {"rules": "skyjo", "players": ["<b>Ana", "Ben"], "rounds": rounds}
    phone.give("Import a game", json.dumps(game).encode(), "game.json")
    phone.totals(80, 6)
    phone.tap("Edit round 1")
    phone.open_hand("<b>Ana")
    phone.tap("Type a sum")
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
    phone.look("print")
    phone.page.emulate_media(media="screen")
    phone.tap("Blank sheet")
    expect(phone.page.locator("tbody tr")).to_have_count(17)


def test_house_rules_and_the_last_group(phone):
    phone.start("Cabo", ["Ana", "Ben", "Cy"])
    phone.page.goto(f"{phone.url}/#/new")
    expect(phone.page.get_by_role("textbox").nth(2)).to_have_value("Cy")
    phone.page.get_by_text("How is this scored?").tap()
    phone.page.get_by_text("House rules").tap()
    phone.page.get_by_label("Penalty for a beaten caller").fill("7")
    phone.page.get_by_label("Number of rounds").fill("4")
    phone.page.keyboard.press("Tab")
    phone.sees("the hand plus 7")
    phone.sees("ends after 4 rounds")
    phone.look("setup")
    phone.tap("Start")
    for player, value in (("Ana", 5), ("Ben", 4), ("Cy", 9)):
        phone.type_sum(player, value)
    phone.confirm("Ana")
    phone.totals(12, 4, 9)


def test_the_keyboard_keeps_its_place_and_every_control_has_a_name(phone):
    phone.start("Cambio", ["Ana", "Ben"])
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
        "pt-BR": "Novo jogo",
        "ja": "New game",
    }.items():
        phone = phones(locale=locale)
        phone.tap(words)
        phone.tap("Buraco")
        phone.look(f"setup-{locale}")


def test_teaching_a_deck_from_one_photo(phone):
    phone.tap("Your decks")
    phone.tap("Teach a deck")
    phone.page.get_by_label("Name of the deck").fill("Ours")
    phone.give("Photo", photo("1 2 3 4", "drawn"))
    expect(phone.page.locator(".faces button")).to_have_count(4)
    for place, label in enumerate("1234"):
        phone.page.locator(".faces button").nth(place).tap()
        phone.tap(label, phone.dialog)
    phone.look("teach")
    phone.tap("The labels are right")
    phone.sees("Ours (4)")
    phone.tap("Back")
    phone.start("Cabo", ["Ana", "Ben"], Deck="Ours")
    phone.give("Photograph: Ana", photo("4 2 4", "drawn", seed=1))
    phone.has("Ana", 10)
    expect(phone.region("Ana").get_by_text("please check")).to_have_count(0)


def test_two_phones_tapping_in_one_hand_do_not_double_it(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    second.page.goto(first.page.url)
    for phone in (first, second):
        phone.tap("Tap in the cards: Ana")
        expect(phone.dialog).to_be_visible()
    first.tap("7", first.dialog)
    expect(second.page.get_by_role("status", name="Points", include_hidden=True)).to_have_text("7")
    second.tap("7", second.dialog)
    second.sees("Somebody else has just changed this hand")
    expect(second.control("7")).to_have_count(1)


def test_a_retyped_sum_replaces_the_old_one(phone):
    phone.start("Skyjo", ["Ana", "Ben"])
    phone.type_sum("Ana", 12)
    phone.open_hand("Ana")
    phone.tap("Type a sum")
    for key in ("Minus", "5", "Save"):
        phone.tap(key, phone.dialog)
    phone.has("Ana", -5)
