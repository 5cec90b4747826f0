"""Pairs: setting them up, changing them, and their standings, in the built app."""

import pytest
from playwright.sync_api import expect

from tests.page.test_settings import TARGET, home
from tests.support import photo

FOUR = ["Ana", "Ben", "Cy", "Di"]


def fields(phone):
    return phone.page.locator(".players input")


def has_names(phone, *names):
    expect(fields(phone)).to_have_count(len(names))
    for place, name in enumerate(names):
        expect(fields(phone).nth(place)).to_have_value(name)


def sides(phone):
    return phone.page.locator(".standings b")


def has_table(phone, game, label, *rows):
    """Each row is a name, then games played, games won and points."""
    bodies = phone.region(game).get_by_role("table", name=label).locator("tbody")
    expect(bodies.locator("th")).to_have_text([row[0] for row in rows])
    figures = bodies.locator("td:is(:nth-child(1), :nth-child(2), :last-child)")
    expect(figures).to_have_text([str(figure) for row in rows for figure in row[1:]])


def game_in_pairs(we, they, points, created):
    hands = {"We": {"sum": points[0]}, "They": {"sum": points[1]}}
    return {
        "rules": "canasta",
        "players": ["We", "They"],
        "teams": {"We": we, "They": they},
        "rounds": [{"hands": hands}],
        "created": created,
    }


def choose(phone, label, option):
    phone.page.get_by_role("combobox", name=label).select_option(label=option)


def test_four_people_play_canasta_in_pairs_and_change_partners(app):
    app.tap("New game")
    app.tap("Canasta")
    has_names(app, "", "", "", "")
    for place, name in enumerate(FOUR):
        fields(app).nth(place).fill(name)
    app.look("pairs-setup")
    app.unfold("House rules")
    app.page.get_by_label(TARGET).fill("500")
    app.begin()
    app.sees("Ana deals · Ana & Ben: needs 50 to open · Cy & Di: needs 50 to open")

    app.give("Melds: Ana & Ben", photo("KH KS KD KC KH KS KD | 9C 9D 9S"))
    app.give("Melds: Cy & Di", photo("5H 5S 5C | QH QS 2D"))
    app.give("Left in hand: Cy", photo("4C 8D"))
    app.give("Left in hand: Di", photo("JH 6S"))
    app.call("Ana & Ben")
    app.has("Cy & Di", 25)  # 15 + 40 melded, 15 + 15 in hand
    # Ana went out, and the round waits for what Ben still holds.
    expect(app.control("Check: Ana & Ben")).to_be_visible()
    app.look("pairs-round")
    app.give("Left in hand: Ben", photo("AS 5D"))
    app.has("Ana & Ben", 675)  # 100 melded, 500 for the canasta, 100 for going out, 25 in hand
    app.confirm()
    app.sees("Victory for Ana & Ben!")
    app.look("pairs-sheet")

    app.tap("Play again")
    app.look("pairs-again")
    app.tap("Ana & Cy – Di & Ben", app.dialog)
    app.is_at("Round 1")
    app.give("Melds: Ana & Cy", photo("8H 8S 8C | AH AS AD"))
    app.give("Left in hand: Ana", photo("7C 4H"))
    app.give("Left in hand: Cy", photo("10D 6C"))
    app.give("Melds: Di & Ben", photo("JH JS JD JC JH 2S 2C | 3H"))
    app.give("Left in hand: Di", photo("4S 9H"))
    app.call("Di & Ben")
    app.has("Ana & Cy", 65)  # 30 + 60 melded, 10 + 15 in hand
    app.has("Di & Ben", 575)  # 90 melded, 300 mixed, 100 red three, 100 out, 15 in hand
    app.confirm()
    app.sees("Victory for Di & Ben!")

    home(app)
    app.tap("Standings")
    people = [("Ben", 2, 2, 1250), ("Ana", 2, 1, 740), ("Di", 2, 1, 600), ("Cy", 2, 0, 90)]
    has_table(app, "Canasta", "Players", *people)
    winners = [("Ana & Ben", 1, 1, 675), ("Ben & Di", 1, 1, 575)]
    has_table(app, "Canasta", "Pairs", *winners, ("Ana & Cy", 1, 0, 65), ("Cy & Di", 1, 0, 25))


def test_the_same_people_pair_up_and_part_again_as_the_game_changes(app):
    app.fill_in("Cabo", FOUR)
    expect(app.control("In pairs")).to_have_count(0)
    app.tap("Buraco")
    has_names(app, "Ana", "Cy", "Ben", "Di")  # partners sit opposite each other
    for pairs in (
        ("Ana", "Ben", "Di", "Cy"),
        ("Ana", "Di", "Cy", "Ben"),
        ("Ana", "Cy", "Ben", "Di"),
    ):
        app.tap("Change partners")
        has_names(app, *pairs)
    app.tap("Another game")
    has_names(app, *FOUR)
    app.page.get_by_label("What is it called?").fill("Tichu")
    app.tap("In pairs")
    app.page.get_by_label("Pair 2, player 2").fill("ana")
    app.tap("Start")
    app.sees("Two players have the same name.")
    app.page.get_by_label("Pair 2, player 2").fill("Di")
    app.begin()
    app.type_sums(**{"Ana & Cy": 70, "Ben & Di": 30})
    app.confirm()
    app.totals(70, 30)

    home(app)
    app.tap("New game")
    has_names(app, "Ana", "Cy", "Ben", "Di")
    app.page.get_by_label("Pair 2, player 2").fill("")
    app.begin()
    expect(app.page.locator("section.hand")).to_have_count(2)
    expect(app.region("Ben")).to_be_visible()  # with no partner, he plays alone


def test_two_names_become_teams_and_keep_their_totals(app):
    we = {"groups": [["3H", "4H", "5H", "6H", "7H", "8H", "9H"]], "dead_pile": "used"}
    played = {"caller": "We", "hands": {"We": we, "Cy & Di": {"sum": 40}}}
    app.import_game({"rules": "buraco-brazilian", "players": ["We", "Cy & Di"], "rounds": [played]})
    app.totals(345, 40)
    app.tap("Players and rules")
    app.tap("In pairs")
    expect(app.page.get_by_label("Pair 2, player 2")).to_have_value("Di")
    app.page.get_by_label("Pair 1, player 1").fill("Ana")
    app.tap("Save")
    app.sees("A team has at least two people")
    app.page.get_by_label("Pair 1, player 2").fill("Cy")
    app.tap("Save")
    app.sees("Cy cannot play on two sides")
    app.page.get_by_label("Pair 1, player 2").fill("Ben")
    app.page.get_by_label("Pair 2, player 2").fill("Dora")
    app.look("pairs-settings")
    app.tap("Save")
    expect(sides(app)).to_have_text(["We", "Cy & Dora"])
    expect(app.page.locator(".standings .people")).to_have_text(["Ana, Ben"])
    app.totals(345, 40)
    app.look("pairs-made")

    app.enter_round(2)
    expect(app.control("Left in hand: Dora")).to_be_visible()
    app.tap("Back")
    app.tap("Undo")
    expect(sides(app)).to_have_text(["We", "Cy & Di"])
    expect(app.page.locator(".standings .people")).to_have_count(0)


def test_teams_that_wait_for_the_connection_show_in_the_settings(phone):
    phone.import_game({"rules": "canasta", "players": ["Ana & Ben", "Cy & Di"]})
    phone.tap("Players and rules")
    phone.tap("In pairs")
    phone.page.context.set_offline(True)
    phone.tap("Save")
    phone.sees("Saving")
    phone.tap("Players and rules")
    expect(phone.page.get_by_label("Pair 2, player 2")).to_have_value("Di")
    phone.tap("Back")
    phone.page.context.set_offline(False)
    phone.sees("Ana deals")


@pytest.fixture
def two_years(phones):
    """Gives a phone whose server has three finished games."""

    def with_games(**options):
        phone = phones(**options)
        for game in (
            game_in_pairs(["Ana", "Ben"], ["Cy", "Di"], (5000, 100), "2024-06-01T20:00"),
            game_in_pairs(["Ana", "Cy"], ["Ben", "Di"], (200, 6000), "2025-06-01T20:00"),
            game_in_pairs(["Ben", "Ana"], ["Cy", "Di"], (300, 7000), "2025-07-01T20:00"),
        ):
            phone.import_game(game)
            phone.is_at(phone.say("sheet"))
            home(phone)
        return phone

    return with_games


def test_standings_of_a_year_and_of_two_people(two_years):
    phone = two_years()
    phone.tap("Standings")
    pairs = [("Ben & Di", 1, 1, 6000), ("Ana & Ben", 2, 1, 5300), ("Cy & Di", 2, 1, 7100)]
    has_table(phone, "Canasta", "Pairs", *pairs, ("Ana & Cy", 1, 0, 200))
    choose(phone, "Year", "2024")
    has_table(phone, "Canasta", "Pairs", ("Ana & Ben", 1, 1, 5000), ("Cy & Di", 1, 0, 100))

    phone.open("Head to head")
    choose(phone, "Player 1", "Ana")
    choose(phone, "Player 2", "Ben")
    phone.sees("No game fits this choice.")  # they were partners
    choose(phone, "Player 2", "Di")
    phone.sees("Finished ahead of the other: Ana 1, Di 0")
    choose(phone, "Year", "All years")
    phone.sees("Finished ahead of the other: Di 2, Ana 1")
    has_table(phone, "Canasta", "Players", ("Di", 3, 2, 13100), ("Ana", 3, 1, 5500))


def test_pairs_fit_a_small_dark_phone_in_german(two_years):
    phone = two_years(language="de", width=320, color_scheme="dark")
    phone.tap(phone.say("standings"))
    phone.open(phone.say("standings.duel"))
    phone.look("de-standings")
    choose(phone, phone.say("player", number=1), "Ana")
    choose(phone, phone.say("player", number=2), "Di")
    expect(phone.page.locator("tbody")).to_have_count(2)
    phone.page.mouse.wheel(0, 1000)
    phone.look("de-head-to-head")

    home(phone)
    phone.page.locator("main a.link").first.tap()
    phone.sees(phone.say("winner.side", names="They"))
    phone.look("de-sheet")
    phone.tap(phone.say("rematch"))
    phone.look("de-again")
    phone.tap(phone.say("close"), phone.dialog)
    expect(phone.dialog).to_have_count(0)
    phone.tap(phone.say("settings"))
    phone.is_at(phone.say("settings"))
    phone.look("de-settings")

    home(phone)
    phone.tap(phone.say("new_game"))
    fields(phone).first.fill("Maximiliane")
    phone.tap(phone.say("pairs.add"))
    expect(fields(phone).nth(4)).to_be_focused()
    phone.look("de-setup")
