"""Ends, saved rules, guests, and settings that are refused or that clash."""

from playwright.sync_api import expect

from tests.page.test_games import game_of

TARGET = "Total that ends the game"


def home(phone):
    phone.page.evaluate("location.hash = '/'")


def set_rule(phone, label, value):
    phone.tap("Players and rules")
    if not phone.page.locator(".panel", has_text="Who wins").count():
        phone.unfold("House rules")
    phone.page.get_by_label(label).fill(str(value))
    phone.tap("Save")
    expect(phone.dialog).to_be_visible()


def test_playing_on_lifts_the_end_and_a_tie_is_played_off(app):
    app.import_game(game_of("cabo", (10, 20), (10, 20), options={"rounds": 2}))
    app.tap("Play on")
    app.enter_round(3)
    app.play(Ana=30, Ben=1)
    set_rule(app, "Number of rounds", 2)
    app.sees("Rounds that would no longer count: 3.")
    app.tap("Cancel")
    app.page.get_by_label("Number of rounds").fill("")
    app.page.get_by_label(TARGET).fill("100")
    app.tap("Save")
    app.tap("Change the rules")
    app.sees("The game was changed.")
    app.sees_no("Saving")
    app.totals(50, 41)
    expect(app.control("Enter round 4")).to_be_visible()

    home(app)
    app.import_game(game_of("skyjo", (30, 1), (30, 1), options={"target": 55}))
    app.sees(f"{TARGET}: 55")
    expect(app.page.locator(".chart .target")).to_have_count(1)
    app.tap("Play on")
    app.sees_no(f"{TARGET}: 55")
    app.sees_no("reaches 55")
    expect(app.page.locator(".chart .target")).to_have_count(0)
    set_rule(app, "Number of rounds", 3)
    app.tap("Change the rules")
    app.sees("Number of rounds: 3")
    app.enter_round(3)
    app.play("Ana", Ana=0, Ben=70)
    app.sees("Ana wins!")

    home(app)
    app.import_game(game_of("skyjo", (100, 100)))
    app.sees("share the win")
    app.tap("Play off the tie")
    app.sees("the next round decides")
    app.look("play-off")
    app.enter_round(2)
    app.play("Ben", Ana=5, Ben=3)
    app.sees("Ben wins!")
    expect(app.control("Enter round 3")).to_have_count(0)


def test_saved_rules_are_as_they_were_saved(app):
    app.fill_in("Another game", ["Ana", "Ben"])
    app.page.get_by_label("What is it called?").fill("Flip 7")
    app.page.get_by_label(TARGET).fill("200")
    app.begin()
    app.tap("Back")
    app.is_at("Score sheet")
    app.tap("Players and rules")
    app.page.get_by_label(TARGET).fill("50")
    app.tap("Save")
    app.tap("Change the rules")
    app.sees("The game was changed.")
    app.sees_no("Saving")

    home(app)
    app.tap("New game")
    expect(app.control("Flip 7")).to_have_attribute("aria-pressed", "true")
    expect(app.page.get_by_label(TARGET)).to_have_value("200")

    # The lists that the page remembers know of neither change when the app starts again.
    app.page.evaluate("""async () => {
      const { request } = await import("./web/js/transport.js");
      await request("DELETE", "/rule-sets?name=Flip 7");
      await request("POST", "/rule-sets", { name: "Wizard" });
    }""")
    app.page.reload()
    app.page.locator(".players input").first.fill("Di")
    expect(app.control("Wizard")).to_be_visible()
    expect(app.control("Flip 7")).to_have_count(0)
    expect(app.page.get_by_label("What is it called?")).to_have_value("")
    expect(app.page.locator(".players input").first).to_have_value("Di")


def test_a_guest_is_unranked_and_a_refusal_keeps_the_form(app):
    game = game_of("cabo", (25, 40, 55))
    game["rounds"][0]["caller"] = "Cy"
    app.import_game(game)
    app.tap("Players and rules")
    app.page.get_by_label("Player 2", exact=True).fill("Bea")
    app.tap("Delete: Player 3")
    app.tap("Delete", app.dialog)
    app.tap("Save")
    app.sees("this player called a round")
    expect(app.page.get_by_label("Player 2", exact=True)).to_have_value("Bea")

    app.tap("Back")
    app.tap("Players and rules")
    app.page.get_by_label("Player 2", exact=True).fill("Bea")
    app.tap("Add a player")
    app.page.get_by_label("Player 4", exact=True).fill("Di")
    start = app.page.get_by_label("Starts with a total of: Player 4")
    expect(start).to_have_value("43")
    app.look("guest")
    start.fill("999999")
    app.tap("Save")
    app.sees("must be a whole number within")
    start.fill("0")
    app.tap("Save")
    expect(app.page.locator(".standings b")).to_have_text(["Ana", "Bea", "Cy", "Di"])
    expect(app.page.locator(".standings .place")).to_have_text(["1", "2", "3", "–"])


def test_two_phones_that_change_one_setting_get_a_choice(phones):
    first, second = phones(), phones()
    first.import_game(game_of("cabo", (1, 2)))
    first.is_at("Score sheet")
    second.page.goto(first.page.url)

    def both_save(fields, more):
        for phone in (first, second):
            phone.tap("Players and rules")
            phone.unfold("House rules")
        for side, phone in enumerate((first, second)):
            typed = {label: values[side] for label, values in fields.items()}
            for label, value in (typed | more if side else typed).items():
                phone.page.get_by_label(label, exact=True).fill(value)
            phone.tap("Save")
            if TARGET in fields:
                phone.tap("Change the rules")
            phone.is_at("Score sheet")
            phone.sees_no("Saving")

    start = "Starts with a total of: Player 1"
    both_save({TARGET: ("70", "80"), start: ("5", "6")}, {"Player 2": "Bea"})
    second.sees(f"Theirs: {TARGET}: 70")
    second.sees(f"Yours: {TARGET}: 80")
    second.sees("Yours: Starts with a total of (Ana): 6")
    second.look("clash")
    second.tap("Keep theirs")
    expect(first.page.locator(".standings b")).to_have_text(["Bea", "Ana"])
    first.totals(6, 2)
    first.sees(f"{TARGET}: 70")

    name = "Name of the game (optional)"
    both_save({"Player 1": ("Anna", "Ann"), name: ("Friday", "Sunday")}, {})
    second.sees("Theirs: Player 1: Anna")
    second.sees("Yours: Game: Sunday")
    second.tap("Use mine")
    expect(first.page.locator(".standings b")).to_have_text(["Bea", "Ann"])
    first.is_at("Sunday")
