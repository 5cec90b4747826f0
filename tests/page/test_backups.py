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
from tests.page.copies import has_games, is_asked, play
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


def reports(app, *texts):
    for text in texts:
        expect(app.dialog).to_contain_text(text)
    app.tap("Done")
    expect(app.dialog).to_have_count(0)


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
    reports(app, f"Added: {len(names) + 1}", "OursDeck")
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
    first.page.context.route("**/packages.zip", lambda route: route.abort())
    first.page.reload()
    first.sees("The reader could not start")
    first.give("Photograph: Ana", photo("3C 4D"))
    first.sees("Saving the photo")
    scores, whole = saved(first, "Save a backup without photos"), saved(first)
    assert not any(
        name.startswith("photos/") for name in zipfile.ZipFile(io.BytesIO(scores)).namelist()
    )

    first.page.close()

    second = apps()
    second.start("Cabo", ["Cy", "Di"])
    restore(second, scores)
    reports(second, "Added: 3")
    second.look("more")
    restore(second, whole)  # it brings the photos
    reports(second, "Already here")
    open_game(second, "Round 1 does not count yet")
    second.enter_round(1)
    second.has("Ana", 7)  # the photo that was waiting on the first phone
    open_game(second, "Won by Ana")
    second.totals(5, 9)
    second.tap("Edit round 1")
    second.open_hand("Ana")
    expect(second.page.get_by_role("img", name="The cards of Ana")).to_be_visible()


def test_two_phones_exchange_backups_and_keep_one_game(apps):
    first, second = apps(), apps()
    first.import_game(game_of("cabo", (1, 2), name="Easter"))
    first.totals(1, 2)
    restore(second, saved(first))
    reports(second, "Added: 1", "Easter", "Ana, Ben")
    for app, points in ((first, 20), (second, 30)):
        open_game(app, "Easter")
        play(app, 2, Ana=points, Ben=0)
    of_first, of_second = saved(first), saved(second)

    restore(second, of_first)
    is_asked(second, "Round 2", ["Ana 30", "Ben 0"], ["Ana 20", "Ben 0"])
    second.page.go_back()
    reports(second, "Left as it is until you choose: 1")
    has_games(second, "Ana 31Ben 2")

    restore(first, of_second)
    is_asked(first, "Round 2", ["Ana 20", "Ben 0"], ["Ana 30", "Ben 0"])
    first.look("question-backup")
    first.page.go_back()
    first.tap("Choose: Easter")
    first.double_tap("They are two rounds: keep both", 150)
    reports(first, "Brought up to date: 1")
    restore(second, saved(first))
    reports(second, "Brought up to date: 1")
    restore(first, saved(second))
    reports(first, "Already here: 1")
    for app in (first, second):
        has_games(app, "Ana 51Ben 2")

    first.tap("Delete: Easter", exact=False)
    first.tap("Delete", first.dialog)
    has_games(first)
    restore(second, saved(first))
    reports(second, "Deleted, as in the backup: 1", "Easter")
    has_games(second)
    restore(second, of_second)
    second.tap("Bring back: Easter")
    reports(second, "Added: 1")
    has_games(second, "Ana 31Ben 2")


def test_saved_rules_keep_both_of_a_name_and_are_asked_about_if_both_changed(apps):
    def save_rules(app, name, penalty, replaces=False):
        rules = {"version": 1, "name": name, "rules": "cabo", "options": {"penalty": penalty}}
        app.page.goto(f"{app.url}#/more")
        app.give("Import rules", json.dumps(rules).encode(), "rules.json")
        if replaces:
            app.page.locator("#toast").evaluate("(toast) => toast.replaceChildren()")
            app.tap("Replace them")
        app.sees(f"Saved: {name}")

    first, second = apps(), apps(width=320)
    save_rules(first, "Friday", 1)
    save_rules(first, "Sunday", 2)
    save_rules(second, "Sunday", 3)
    restore(second, saved(first))
    reports(second, "Added: 2", "Friday", "Sunday (2)")
    save_rules(first, "Friday", 4, replaces=True)
    save_rules(second, "Friday", 6, replaces=True)
    restore(second, saved(first))
    mine, theirs = (["Cabo (2019)", f"Penalty for a beaten caller: {each}"] for each in (6, 4))
    is_asked(second, "Friday", mine, theirs)
    second.look("question-rules")
    second.tap("Take this: In the backup")
    reports(second, "Brought up to date: 1", "Already here: 1")
    expect(second.region("Saved rules").locator("b")).to_have_count(3)
    assert json.loads(second.download("Export: Friday")[1])["options"]["penalty"] == 4


def test_the_backups_of_earlier_releases_open_and_the_later_one_counts(shared, app):
    folder = shared / "faults/backups"
    restore(app, (folder / "before.zip").read_bytes())
    reports(app, "Added")
    restore(app, (folder / "after.zip").read_bytes())
    reports(app, "Brought up to date")
    app.tap("Back")
    app.sees("Ana 14")
    app.sees("Bob")
    restore(app, (folder / "a7b2af0.zip").read_bytes())
    expect(app.dialog).to_contain_text("Added")
    app.look("restored")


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
