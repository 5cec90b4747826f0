"""Saving and restoring the phone app's backups."""

import io
import json
import sqlite3
import struct
import zipfile

import pytest
from playwright.sync_api import expect

from cardtally.decks.archive import deck_id
from cardtally.notes import sentences
from tests.page.phone import new_context, words
from tests.page.test_games import game_of
from tests.support import ROOT, photo

FILL_AS_VERSION_1 = """async (files) => {
  const opening = indexedDB.open("cardtally-phone", 1);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("files");
    for (const [name, bytes] of files) store.put(new Uint8Array(bytes), name);
  };
  await new Promise((done) => (opening.onsuccess = done));
  opening.result.close();
}"""


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def restore(app, backup):
    app.page.goto(f"{app.url}#/more")
    app.give(app.say("backup.restore"), backup, "backup.zip")


def saved(app, control="Save a backup"):
    app.page.goto(f"{app.url}#/more")
    return app.download(control)[1]


def open_game(app, text):
    app.page.goto(f"{app.url}#/")
    app.page.get_by_text(text).first.tap()


@pytest.fixture
def released(tmp_path):
    """The files of a phone at the last release, and its games' totals."""
    with sqlite3.connect(path := tmp_path / "games.sqlite") as store:
        store.executescript((ROOT / "tests/released/store-2.sql").read_text())
        names = [name for (name,) in store.execute("SELECT name FROM games")]
    deck = (ROOT / "tests/released/deck-1.zip").read_bytes()
    return {"games.sqlite": path.read_bytes(), f"decks/{deck_id('Ours')}.zip": deck}, names


def test_a_store_of_version_1_opens_whole(browser, tabs, host, released):
    files, names = released
    store = files.pop("games.sqlite")
    for start in range(0, len(store), 65_536):
        files[f"games.sqlite#{start // 65_536:06}"] = store[start : start + 65_536]
    app = tabs(new_context(browser), f"{host.url}licences.txt")
    listed = [[name, list(data)] for name, data in (files | {"generation": b"12345678"}).items()]
    app.page.evaluate(FILL_AS_VERSION_1, listed)
    app.page.goto(host.url)
    expect(app.page.locator(".totals")).to_have_count(len(names))
    before = app.page.locator(".totals").all_inner_texts()
    app.import_game(game_of("cabo", (1, 2)))
    app.totals(1, 2)
    app.page.goto(f"{host.url}#/decks")
    app.page.reload()
    app.sees("Ours (4)")
    app.page.goto(f"{host.url}#/")
    expect(app.page.locator(".totals")).to_have_count(len(names) + 1)
    assert app.page.locator(".totals").all_inner_texts()[1:] == before


def test_a_backup_of_version_1_opens_whole_with_what_was_waiting(app, released):
    files, names = released
    setup = {"id": "a" * 24, "round": "b" * 24, "rules": "cambio", "players": ["Uma", "Vic"]}
    game, hand = f"/games/{setup['id']}", f"/games/{setup['id']}/rounds/{setup['round']}/hands/1"
    start = {"kind": "start", "method": "POST", "path": "/games", "target": game, "body": setup}
    rules = json.loads((ROOT / "tests/released/rules.json").read_text())
    start["game"] = {"rules": rules["cambio"] | {"hand": {"side": False}, "explained": []}}
    shot = {"kind": "photo", "method": "PUT", "path": f"{hand}/photos/{'c' * 24}", "target": hand}
    shot |= {"player": 1, "query": {"role": "table", "version": 0}}
    waiting = [
        {"id": f"change-{time:04}", "time": time, "device": "old-phone"} | each
        for time, each in enumerate((start, shot))
    ]
    files["backup.json"] = json.dumps({"version": 1, "waiting": waiting})
    restore(app, zipped(files | {"waiting/change-0001.jpg": photo("4C 5D")}))
    app.sees(f"Games added: {len(names)}. Brought up to date: 0. Already here: 0. Decks: 1.")
    app.page.goto(f"{app.url}#/game/{setup['id']}/round/{setup['round']}")
    app.has("Vic", 9)


def test_a_backup_is_saved_without_the_engine_and_restores_another_phone(apps, host):
    first = apps(service_workers="block")
    first.start("Cambio", ["Ana", "Ben"])
    first.give("Photograph: Ana", photo("AS 7H"))
    first.has("Ana", 8)
    first.open_hand("Ana")
    first.fix("7 of hearts", "4 of hearts")
    first.leave_hand()
    first.play(Ben=9)
    first.tap("Play again")
    first.is_at("Round 1")
    first.page.context.route("**/numpy.zip", lambda route: route.abort())
    first.page.reload()
    first.sees("The reader could not start")
    first.give("Photograph: Ana", photo("3C 4D"))
    first.sees("Saving the photo")
    scores, whole = saved(first, "Save a backup without photos"), saved(first)
    assert not any(
        name.startswith("photos/") for name in zipfile.ZipFile(io.BytesIO(scores)).namelist()
    )

    second = apps()
    second.start("Cabo", ["Cy", "Di"])
    restore(second, scores)
    second.sees("Games added: 2. Brought up to date: 0. Already here: 0. Decks: 1.")
    second.look("more")
    restore(second, whole)  # it brings the photos
    second.sees("Games added: 0")
    open_game(second, "Round 1 does not count yet")
    second.enter_round(1)
    second.has("Ana", 7)  # the photo that was waiting on the first phone
    open_game(second, "Won by Ana")
    second.totals(5, 9)
    second.tap("Edit round 1")
    second.open_hand("Ana")
    expect(second.page.get_by_role("img", name="The cards of Ana")).to_be_visible()


def test_further_rounds_are_added_and_differing_ones_are_asked_about(apps):
    first, second = apps(), apps()
    first.import_game(game_of("cabo", (1, 2)))
    first.totals(1, 2)
    restore(second, saved(first))
    second.sees("Games added: 1")

    def play(app, number, ana):
        open_game(app, f"Round {number}")
        app.enter_round(number)
        app.play(Ana=ana, Ben=0)

    play(first, 2, 10)
    restore(second, saved(first))
    second.sees("Brought up to date: 1")
    play(first, 3, 20)
    play(second, 3, 30)
    restore(second, saved(first))
    second.tap("Keep both")
    second.sees("Games added: 1")
    second.tap("Back")
    expect(second.page.locator(".totals li:first-child b")).to_have_count(2)
    assert set(second.page.locator(".totals li:first-child b").all_inner_texts()) == {"31", "41"}


def test_bad_backups_are_refused_with_their_cause_and_change_nothing(shared, apps):
    app = apps(locale="de")
    app.words = words("de")
    index, said = json.dumps({"version": 2, "waiting": []}), sentences("de")
    (newer := sqlite3.connect(":memory:")).execute("PRAGMA user_version = 99")
    lying = bytearray(zipped({"backup.json": index, "games.sqlite": bytes(300_000_000)}))
    lying = lying.replace(struct.pack("<I", 300_000_000), struct.pack("<I", 4096))
    for data, code in (
        ((shared / "faults/large/backup-bomb.zip").read_bytes(), "backup_large"),
        (bytes(lying), "not_a_backup"),
        ((shared / "faults/large/backup-newer-store.zip").read_bytes(), "not_a_backup"),
        (zipped({"backup.json": index, "games.sqlite": newer.serialize()}), "newer_store"),
        (photo("AS"), "not_a_backup"),
        (zipped({"backup.json": json.dumps({"version": 3})}), "newer_backup"),
        (zipped({"backup.json": index, "games.sqlite": b"junk" * 2000}), "not_a_backup"),
    ):
        app.page.locator("#toast").evaluate("(toast) => toast.replaceChildren()")
        restore(app, data)
        app.sees(said[code])
    app.tap(app.say("back"))
    app.sees(app.say("count.example"))
