"""One game on two phones, by links and exported files. The app and the server each have a store."""

from playwright.sync_api import expect

from tests.page.copies import has_games, is_asked, link_of, open_link, pass_on, play
from tests.page.test_games import game_of

TAKE, UPDATE = "Take the game over", "Bring my copy up to date"
COMPARE, OPEN = "Compare the copies", "Open my copy"
MINE, THEIRS = "Keep this: Yours", "Take this: In the link"
OLDER = "This copy is older than yours, and changes nothing."
TARGET = "Total that ends the game"


def change(phone, fields):
    phone.tap(phone.say("settings"))
    is_rule = phone.say("option.target") in fields
    if is_rule:
        phone.unfold(phone.say("house_rules"))
    for label, value in fields.items():
        phone.page.get_by_label(label, exact=True).fill(value)
    phone.tap(phone.say("save"))
    if is_rule:
        phone.tap(phone.say("preview.apply"))
    phone.is_at(phone.say("sheet"))
    phone.sees_no(phone.say("saving"))


def test_what_one_phone_changed_is_taken_with_no_question(app, phone):
    app.import_game(game_of("cabo", (4, 7)))
    first = link_of(app)
    open_link(phone, first)
    phone.double_tap(TAKE, 150)
    phone.is_at("Score sheet")
    change(app, {"Name of the game (optional)": "Easter"})
    change(phone, {"Player 2": "Bob", TARGET: "70"})
    play(phone, 2, Ana=1, Bob=2)

    open_link(app, back := link_of(phone))
    app.sees("This copy has changes that yours lacks.")
    app.double_tap(UPDATE, 150)
    app.is_at("Easter")
    app.totals(5, 9)
    app.sees(f"{TARGET}: 70")
    for link in (back, first):
        open_link(app, link)
        app.sees(OLDER)
        app.tap(OPEN)
        app.is_at("Easter")
    has_games(app, "Ana 5Bob 9")

    phone.tap("Edit round 2")
    phone.in_round("Delete this round")
    phone.tap("Delete", phone.dialog)
    phone.totals(4, 7)
    pass_on(phone, app, UPDATE)
    app.is_at("Score sheet")
    app.totals(4, 7)


def test_playing_on_outlasts_an_older_link_and_playing_again_makes_two_games(app, phone):
    app.import_game(game_of("cabo", (4, 7), options={"rounds": 1}))
    open_link(phone, finished := link_of(app))
    phone.tap(TAKE)
    for each, points in ((app, 1), (phone, 2)):
        each.tap("Play again")
        each.is_at("Round 1")
        each.play(Ana=points, Ben=0)
    pass_on(phone, app, TAKE)
    app.is_at("Score sheet")
    has_games(app, "Ana 2Ben 0", "Ana 1Ben 0", "Ana 4Ben 7")

    app.page.get_by_text("Ana 4").tap()
    app.tap("Play on")
    expect(app.control("Enter round 2")).to_be_visible()
    open_link(app, finished)
    app.sees(OLDER)
    app.tap(OPEN)
    expect(app.control("Enter round 2")).to_be_visible()


def test_what_both_changed_is_asked_and_the_game_stays_one(app, phone):
    app.import_game(game_of("cabo", (4, 7)))
    pass_on(app, phone, TAKE)
    for each, target, points in ((app, "70", 10), (phone, "80", 20)):
        change(each, {TARGET: target})
        play(each, 2, Ana=points, Ben=3)
    open_link(app, link := link_of(phone))
    app.sees("You choose what stays.")
    app.look("shared-different")

    app.tap(COMPARE)
    is_asked(app, TARGET, ["70"], ["80"])
    app.double_tap(THEIRS, 150)
    is_asked(app, "Round 2", ["Ana 10", "Ben 3"], ["Ana 20", "Ben 3"])
    app.look("question-round")
    app.page.go_back()
    expect(app.dialog).to_have_count(0)
    app.tap(COMPARE)
    is_asked(app, TARGET, ["70"], ["80"])
    app.tap(MINE)
    is_asked(app, "Round 2", ["Ana 10", "Ben 3"], ["Ana 20", "Ben 3"])
    app.page.reload()

    app.tap(COMPARE)
    app.tap(THEIRS)
    is_asked(app, "Round 2", ["Ana 10", "Ben 3"], ["Ana 20", "Ben 3"])
    app.tap(THEIRS)
    app.sees("Your copy was brought up to date.")
    app.totals(24, 10)
    app.page.reload()
    app.tap("Undo")
    app.totals(14, 10)
    app.sees(f"{TARGET}: 70")

    open_link(app, link)
    app.tap(COMPARE)
    app.tap(MINE)
    app.tap("They are two rounds: keep both")
    app.is_at("Score sheet")
    app.totals(34, 13)
    app.sees(f"{TARGET}: 70")
    pass_on(app, phone, UPDATE)
    phone.is_at("Score sheet")
    phone.totals(34, 13)
    open_link(app, link)
    app.sees(OLDER)
    has_games(app, "Ana 34Ben 13")


def test_an_exported_file_is_merged_as_a_link_is(app, phone):
    def exported():
        phone.unfold("Print, export, end")
        return phone.download("Export game file")[1]

    def give(file):
        app.page.goto(f"{app.url}#/")
        app.import_game(file)

    phone.import_game(game_of("cabo", (4, 7)))
    give(first := exported())
    app.totals(4, 7)
    give(first)
    app.sees("This game is here already.")
    app.tap("Cancel")
    expect(app.dialog).to_have_count(0)
    has_games(app, "Ana 4Ben 7")
    app.page.get_by_text("Ana 4").tap()
    play(app, 2, Ana=10, Ben=0)
    give(first)
    app.sees(OLDER)

    play(phone, 2, Ana=20, Ben=0)
    give(second := exported())
    app.is_at("Shared game")
    app.page.reload()
    app.tap(COMPARE)
    is_asked(app, "Round 2", ["Ana 10", "Ben 0"], ["Ana 20", "Ben 0"])
    app.tap("Take this: In the file")
    app.is_at("Score sheet")
    has_games(app, "Ana 24Ben 7")
    give(second)
    app.tap("Import it again")
    app.is_at("Score sheet")
    has_games(app, "Ana 24Ben 7", "Ana 24Ben 7")


def test_each_kind_of_question_fits_a_small_phone_in_german(apps, server):
    players = ["Maximiliane-Sophie", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hélène"]
    hands = {name: {"sum": 10} for name in players}
    game = {"rules": "cabo", "players": players, "rounds": [{"caller": "Ben", "hands": hands}]}
    key = server.api.post("/games/import", json=game).json()["id"]
    file = server.api.get(f"/games/{key}/export.json").json()
    app = apps("de", width=320)
    # Of two files that were edited by hand, nobody can tell which is the later.
    app.import_game(file | {"name": "Ostern"})
    app.is_at(app.say("sheet"))
    app.tap(app.say("back"))
    file["rounds"][0]["hands"]["Cy"] = {"absent": True}
    file["rounds"][0]["caller"] = "Di"
    file["options"]["drop"] = "never"
    app.import_game(file | {"name": "Pfingsten", "start": {"Ben": -5}})
    app.tap("Kopien vergleichen")
    points = [f"{name} 10" for name in players]
    called = f"★ {{}} {app.say('caller')}"
    for number, question in enumerate(
        [
            ("Name des Spiels", ["Ostern"], ["Pfingsten"]),
            (app.say("option.drop"), ["einmal"], ["nie"]),
            (f"Ben: {app.say('players.start')}", ["0"], ["−5"]),
            (
                "Runde 1",
                [*points, called.format("Ben")],
                [*points[:2], "Cy –", *points[3:], called.format("Di")],
            ),
        ]
    ):
        is_asked(app, *question)
        app.look(f"question-de-{number}")
        for choice in app.dialog.get_by_role("button").all():
            expect(choice).to_be_in_viewport(ratio=1)
        app.tap("Übernehmen: In der Datei")
    app.is_at(app.say("sheet"))
    app.is_at("Pfingsten")
