"""Each game from upload, through a correction, to a winner."""

import pytest
from playwright.sync_api import expect

from tests.support import photo

pytestmark = pytest.mark.offline


def test_skyjo_over_plain_http(shared, phones, server):
    phone = phones(f"http://{server.NAME}:{server.port}")
    assert phone.page.evaluate("isSecureContext") is False
    grids = {
        "Ana": "5 5 5 | 1 2 3 | 0 -1 4 | 12 3 7",
        "Ben": "12 11 10 | 12 9 10 | 11 9 8 | 12 6 7",
        "Cy": "-2 0 1 | 2 4 0 | 3 1 -1",
        "Di": "6 9 0 | 8 2 1 | 4 4 7 | 0 3 -2",
    }
    phone.start("Skyjo", grids)
    phone.look("skyjo-empty")
    for player, grid in grids.items():
        phone.give(f"Photograph: {player}", photo(grid, "skyjo"))
    phone.has("Di", 42)
    phone.look("skyjo-round")
    phone.confirm("Ana")  # one photo each, one tap for the finisher, one to confirm
    phone.totals(62, 117, 8, 42)

    phone.tap("Edit round 1")
    phone.open_hand("Ana")
    expect(phone.control("5, does not count")).to_have_count(3)
    phone.look("skyjo-review")
    phone.fix("12", "11")
    phone.leave_hand()
    phone.sees("30 × 2: Cy had 8")
    phone.tap("Confirm round")
    phone.sees("Cy wins!")
    phone.totals(60, 117, 8, 42)


def test_cabo(shared, app):
    app.start("Cabo", ["Ana", "Léa"])
    app.give("Photograph: Ana", photo("0 1 2 4", "cabo"))
    app.give("Photograph: Léa", photo("3 BACK 2", "cabo"))
    app.tap("Check: Léa")
    app.look("cabo-face-down")
    app.tap("Done")  # a face-down card must be settled first
    app.tap("1", app.dialog)
    app.leave_hand()
    app.confirm("Ana")
    app.sees("7 + 10: Léa had 6")
    for number, (ana, lea) in enumerate([(43, 20), (40, 9), (51, 4)], 2):
        app.tap(f"Enter round {number}")
        app.type_sum("Ana", ana)
        app.type_sum("Léa", lea)
        app.confirm("Nobody")
    app.sees("exactly 100 drops to 50")
    app.sees("Léa wins!")
    app.totals(101, 39)
    app.look("cabo-sheet")


def test_cambio_in_the_dark(apps):
    app = apps(color_scheme="dark")
    app.look("home")
    app.start("Cambio", ["Ana", "Ben", "Cy"])
    app.give("Photograph: Ana", photo("AS 10H KD 4C"))
    app.give("Photograph: Ben", photo("7C 7D QS 2H"))
    app.start_tapping("Cy")
    for card in ("9 of spades", "3 of hearts", "6 of clubs"):
        app.tap(card, app.dialog)
    app.tap("Undo")
    app.look("cambio-tapping")
    app.tap("Done", app.dialog)
    app.leave_hand()
    app.has("Cy", 12)
    app.sees("7♣\ufe0e 7♦\ufe0e cancel")
    app.look("cambio-round")
    app.open_hand("Ben")
    app.tap("queen of spades")
    app.look("cambio-fix")
    app.tap("king of spades", app.dialog)
    expect(app.page.get_by_role("status", name="Points")).to_have_text("1")
    app.leave_hand()
    app.confirm("Ana")
    app.sees("Ben wins!")
    app.totals(4, 1, 12)


def test_buraco(app):
    app.start("Buraco", ["We", "They"])
    app.give("Melds: We", photo("3H 4H 5H 6H 7H 8H 9H | JS QS KS"))
    app.give("Melds: We", photo("4D 5D 6D |"))
    app.give("Melds: They", photo("4C 5C 6C | 9D 10D JD 8C"))
    app.give("Left in hand: They", photo("KD 2S 3D"))
    app.tap("Used", app.region("We"))
    app.tap("Not taken", app.region("They"))
    app.call("We")
    app.has("We", 290)  # going out is added once every hand has a value
    app.sees("is not a legal meld")
    app.look("buraco-round")
    app.tap("Check: They")
    app.look("buraco-review")
    app.tap("8 of clubs")
    app.tap("Left in hand", app.dialog)
    expect(app.region("Left in hand").get_by_role("button", name="8 of clubs")).to_be_visible()
    app.leave_hand()
    app.tap("Confirm round")
    app.sees("We wins!")
    app.totals(390, -90)


def standings(phone, game):
    phone.tap(phone.say("back"))
    phone.tap(phone.say("standings"))
    rows = phone.region(game).locator("tbody")
    expect(rows.first).to_be_visible()
    phone.look(f"standings-{game}")
    return [row.split() for row in rows.all_inner_texts()]


def test_an_evening_with_a_rename_a_late_guest_and_a_changed_target(either):
    either.fill_in("Cabo", ["Ana", "Bne"])
    either.open("Name the game")
    either.page.get_by_label("Name of the game").fill("Friday")
    either.begin()
    either.play("Ana", Ana=4, Bne=20)  # 0 and 20
    either.tap("Players and rules")
    either.page.get_by_label("Player 2", exact=True).fill("Ben")
    either.tap("Add a player")
    either.page.get_by_label("Player 3", exact=True).fill("Cy")
    either.page.get_by_label("Starts with a total of: Player 3").fill("10")
    either.look("settings")
    either.tap("Save")
    either.totals(0, 20, 10)
    either.tap("Enter round 2")
    either.play("Cy", Ana=30, Ben=5, Cy=8)  # 30, 25 and 28
    either.tap("Enter round 3")
    either.key_in("Ana", "", "Sits this round out")
    either.keys(26, "Final points, from paper")
    either.tap("Next")
    either.keys(1)
    either.tap("Save")
    either.tap("Confirm round")
    either.totals(30, 51, 29)
    either.tap("Players and rules")
    either.open("House rules")
    either.page.get_by_label("Total that ends the game").fill("50")
    either.page.get_by_label("Penalty for a beaten caller").fill("5")
    either.tap("Save")
    for text in ("29 → 24", "Rounds that score differently: 2.", "Won by Cy"):
        expect(either.dialog).to_contain_text(text)
    either.look("preview")
    either.tap("Change the rules")
    either.sees("Cy wins!")
    either.tap("Play again")
    either.play("Ben", Ana=51, Ben=2, Cy=9)
    either.sees("Ben wins!")
    assert standings(either, "Cabo") == [
        ["Ben", "2", "1", "50%", "25.5", "0", "51"],
        ["Cy", "2", "1", "50%", "16.5", "9", "33"],
        ["Ana", "2", "0", "0%", "40.5", "30", "81"],
    ]


def test_an_evening_of_three_sided_burraco_in_italian(apps):
    app = apps(language="it", width=320)
    app.fill_in("Burraco", ["Ada", "Bea", "Ciro"], Edizione="Burraco italiano")
    app.begin()
    app.give("Combinazioni: Ada", photo("3H 4H 5H 6H 7H 8H 9H 2S | KS KD KC"))
    app.give("Combinazioni: Bea", photo("4C 5C 6C |"))
    app.give("Carte in mano: Bea", photo("2D AS"))
    app.tap("Giocato", app.region("Ada"))
    app.tap("Non preso", app.region("Bea"))
    app.type_sum("Ciro", 75)
    app.call("Ada")
    app.has("Ada", 345)  # 45 + 20 + 30 in cards, 150 semi-clean, 100 for going out
    app.look("burraco-round")
    app.tap("Conferma la smazzata")
    app.totals(345, -120, 75)  # Bea: 15 melded, 35 in hand, 100 for the pile
    app.tap("Inserisci la smazzata 2")
    app.play("Nessuno", Ada=900, Bea=400, Ciro=1930)
    app.sees("Vince Ciro!")
    app.open("Stampa, esporta, termina")
    table = app.download("Esporta CSV")[1].decode("utf-8-sig").splitlines()
    assert (table[0].split(";")[1], table[-1].split(";")[-1]) == ('"smazzata"', '"sì"')
    assert standings(app, "Burraco") == [
        ["Ciro", "1", "1", "100%", "2005", "2005", "2005"],
        ["Ada", "1", "0", "0%", "1245", "1245", "1245"],
        ["Bea", "1", "0", "0%", "280", "280", "280"],
    ]
