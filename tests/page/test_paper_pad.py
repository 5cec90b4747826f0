"""What a paper pad has: a named winner, who deals, and no screen that goes dark."""

import pytest
from playwright.sync_api import expect

from tests.page.phone import new_context
from tests.page.test_games import game_of
from tests.page.test_settings import home

WAKE_LOCK = """
window.locks = 0;
Object.defineProperty(navigator, "wakeLock", { value: {
  async request() {
    window.locks += 1;
    return { release: () => { window.locks -= 1; } };
  },
}});
window.setHidden = (value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
};
"""


def name_winner(phone, name):
    phone.tap("Name the winner", phone.unfold("Print, export, end"))
    phone.look("name-winner")
    phone.tap(name, phone.dialog)


def test_the_players_name_the_winner(app):
    app.import_game(game_of("gin", (10, 20), start={"Ana": 40}))
    name_winner(app, "Ben")
    app.sees("Ben wins!")
    app.sees("named by the players")
    expect(app.page.locator(".standings b")).to_have_text(["Ben", "Ana"])
    app.tap("Undo")
    expect(app.control("Enter round 2")).to_be_visible()
    name_winner(app, "Ben")
    app.tap("Play on")
    expect(app.control("Enter round 2")).to_be_visible()

    home(app)
    app.import_game(game_of("skyjo-action", (100, 100)))
    app.sees("share the win")
    name_winner(app, "Ana")
    app.sees("Ana wins!")


def test_a_tie_in_canasta_is_played_off(app):
    app.import_game(game_of("canasta", (5100, 5100)))
    app.tap("Play off the tie")
    app.sees("the next round decides")
    app.sees("Ben deals · Ana: needs 120 to open · Ben: needs 120 to open")
    app.enter_round(2)
    app.play(Ana=10, Ben=20)
    app.sees("Ben wins!")
    app.sees_no("to open")


def test_the_screen_stays_on_until_the_game_ends(browser, server, tabs):
    context = new_context(browser)
    context.add_init_script(WAKE_LOCK)
    phone = tabs(context, server.url)

    def has_locks(count):
        phone.page.wait_for_function("(count) => window.locks === count", arg=count)

    phone.import_game(game_of("cabo", (1, 2)))
    has_locks(1)
    phone.page.evaluate("setHidden(true)")
    has_locks(0)
    phone.page.evaluate("setHidden(false)")
    has_locks(1)
    phone.enter_round(2)
    has_locks(1)
    home(phone)
    has_locks(0)
    phone.page.go_back()
    has_locks(1)
    phone.play("Ana", Ana=1, Ben=100)
    phone.sees("Ana wins!")
    has_locks(0)


@pytest.mark.parametrize(
    ("rules", "scored", "played"),
    [
        ("canasta", "A red three is worth 100", "freeze the pile"),
        ("gin", "Knock with 10 deadwood or less", "until somebody knocks"),
        ("skyjo-action", "each action card that is still held 10", "earns an action card"),
    ],
)
def test_the_help_and_the_blank_sheet_are_the_games_own(app, rules, scored, played):
    app.import_game({"rules": rules, "players": ["Ana", "Ben"]})
    app.open("How is this scored?")
    app.sees(scored)
    app.sees(played)
    app.tap("Blank sheet", app.unfold("Print, export, end"))
    expect(app.page.locator(".blank td")).to_have_text(["☆Σ"] * 12 * 2)
    app.page.emulate_media(media="print")
    expect(app.page.locator(".legend")).to_contain_text(scored)
    assert app.page.pdf(format="A4").count(b"/Type /Page\n") == 1
    app.look(f"blank-{rules}")
