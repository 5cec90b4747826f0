"""Seeded taps at whatever the app shows. The `tabs` fixture fails a test on any uncaught error."""

import random
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.support import photo

pytestmark = pytest.mark.offline

STEPS = 70
CONTROLS = ":is(button, a[href^='#'], summary, input[type=checkbox]):visible:not(:disabled)"
HANDS = ("AS 2H 9C", "KD 4C", "3H 4H 5H | JS QS KS")


def step(app, chance):
    if chance.random() < 0.03:
        app.page.reload()
        return "reload"
    if chance.random() < 0.08 and app.page.url.partition("#/")[2]:
        app.page.evaluate("history.back()")
        return "back"
    area = app.dialog.last if app.dialog.count() else app.page
    expect(area.locator(CONTROLS).first).to_be_visible()
    # The main button is tapped most, so that the walk gets past the first round.
    main = area.locator(":is(.primary, .enter):visible").all()
    controls = main if main and chance.random() < 0.4 else area.locator(CONTROLS).all()
    with suppress(Error, IndexError):  # the screen has moved on
        control = chance.choice(controls)
        name = control.inner_text(timeout=1000)
        control.tap(timeout=1000)
        return name
    return None


@pytest.mark.parametrize(("seed", "game"), [(1, "Cambio"), (2, "Rommé")])
def test_no_walk_meets_an_error_or_a_dead_end(app, seed, game):
    chance = random.Random(seed)
    files = [{"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": photo(h)} for h in HANDS]
    app.start(game, ["Ana", "Ben", "Cy"])
    app.page.on("filechooser", lambda chooser: chooser.set_files(chance.choice(files)))
    app.page.add_init_script("window.print = () => {}")
    app.page.evaluate("window.print = () => {}")
    taken = []
    for _ in range(STEPS):
        taken.append(step(app, chance))
        app.page.wait_for_timeout(100)
        assert app.faults == [], taken
    assert len(set(taken)) > 10
    app.page.goto(f"{app.url}#/")
    app.page.reload()
    app.start("Cambio", ["Ana", "Ben"])
    app.type_sum("Ana", 4)
