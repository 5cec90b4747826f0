"""Backups, as two phones exchange them and as releases wrote them."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from cardtally.decks.archive import unpack
from cardtally.errors import InputError
from cardtally.games.backup_files import check_index
from cardtally.games.changes import Sender, applying
from cardtally.scoring.presets import rules_for
from tests.games.devices import GAME, parsed, questions_of, released_store
from tests.support import ROOT

DECK = unpack((ROOT / "tests/released/deck-1.zip").read_bytes())


def backup_at(path):
    with zipfile.ZipFile(path) as archive:
        check_index(archive.read("backup.json"))
        decks = [unpack(archive.read(n)) for n in archive.namelist() if n.startswith("decks/")]
        return archive.read("games.sqlite"), decks


def save_rules(device, name, **options):
    with device.keeper.database.transaction() as records:
        records.saved_rules.save(rules_for("custom", options, name))


def delete_rules(device, name):
    with device.keeper.database.transaction() as records:
        records.saved_rules.delete(name)


def saved(device, option):
    with device.keeper.database.transaction() as records:
        return {each.saved_as: each.settings()[option] for each in records.rule_sets()}


def teach(device, name, examples):
    device.keeper.library.store.add(name, None, examples)


def decks(device):
    return {each.name: each.examples for each in device.keeper.library.store.decks()}


def test_keeping_both_rounds_leaves_one_game_with_its_photos_and_open_round(a, b):
    a.start(rules="cambio", options={"rounds": 9})
    a.play(1, 2)
    b.restore(a.backup())
    own, other = a.photograph(0, "3C"), b.photograph(0, "5D")
    a.play(None, 4)
    b.play(None, 6)
    begun = b.photograph(1, "9S")
    assert a.results(b.backup()) == ["undecided"]
    assert a.totals() == [4, 6]
    assert a.results(b.backup(), "both") == ["updated"]
    assert b.results(a.backup()) == ["updated"]
    assert (a.results(b.backup()), b.results(a.backup())) == (["unchanged"], ["unchanged"])
    for device in (a, b):
        assert (device.games(), device.totals()) == ([GAME], [9, 12])
        assert {device.photos(place)[0][0] for place in (1, 2)} == {own, other}
        assert device.photos(3) == [[], [begun]]


def test_a_backup_brings_the_photos_of_a_game_that_came_by_link(a, b):
    a.start(rules="cambio")
    photo = a.photograph(0, "3C")
    a.play(None, 4)
    b.take(a.link())
    assert a.results(b.backup()) == ["unchanged"]
    assert b.results(a.backup()) == ["updated"]
    assert a.photos(0) == b.photos(0) == [[photo], []]


def test_a_change_that_waited_in_a_backup_applies_to_its_open_round(a, b):
    a.start()
    for value in (1, 2, 3):
        key = a.type(value)
    waiting = {"kind": "set_hand", "round": key, "hand": 0, "content": {"sum": 4}}
    waiting["version"] = a.hands(0)[0]["version"]
    b.restore(a.backup())
    b.keeper.change(GAME, Sender("it-waited", "this-device"), applying(parsed(waiting)))
    assert b.hands(0)[0]["value"] == 4


def test_a_deleted_game_stays_deleted_until_it_is_asked_for(a):
    a.start()
    a.play(1, 2)
    older = a.backup()
    a.keeper.delete_game(GAME, True)
    newer = a.backup()
    assert (a.results(older), a.games()) == (["left_deleted"], [])
    assert a.results(older, "theirs") == ["added"]
    assert (a.results(newer), a.totals()) == ([], [1, 2])


@pytest.mark.parametrize(
    ("hand", "further", "result"),
    [(3, False, "deleted"), (3, True, "undecided"), ([1, 2], False, "undecided")],
)
def test_a_deletion_is_taken_unless_there_is_more_here(a, b, hand, further, result):
    a.start(rules="cabo")
    a.play(hand, 4)
    b.take(a.link())
    b.keeper.delete_game(GAME, True)
    if further:
        a.play(5, 6)
    assert a.results(b.backup()) == [result]
    assert a.games() == ([] if result == "deleted" else [GAME])


def test_rules_and_decks_of_one_name_are_both_kept_and_never_double(a, b):
    for device, examples, target in ((a, DECK.examples[:2], 50), (b, DECK.examples[2:], 70)):
        teach(device, "Ours", examples)
        save_rules(device, "Flip", deck="Ours", target=target)
    b.start(rules="custom", rules_name="Flip", options={"deck": "Ours", "target": 70})
    for _ in range(2):
        a.restore(b.backup())
        b.restore(a.backup())
    assert saved(a, "target") == {"Flip": 50, "Flip (2)": 70}
    assert saved(b, "target") == {"Flip": 70, "Flip (2)": 50}
    assert saved(a, "deck") == saved(b, "deck") == {"Flip": "Ours", "Flip (2)": "Ours (2)"}
    assert decks(a) == {"Ours": DECK.examples[:2], "Ours (2)": DECK.examples[2:]}
    assert decks(b) == {"Ours": DECK.examples[2:], "Ours (2)": DECK.examples[:2]}
    b.take(a.link())
    for device, names in ((a, ("Flip (2)", "Ours (2)")), (b, ("Flip", "Ours"))):
        rules = device.keeper.sheet(GAME).game.setup.rules
        assert (rules.saved_as, rules.deck.name) == names


def test_a_copy_of_a_deck_stays_a_deck_of_its_own(a, b):
    teach(a, "Ours", DECK.examples)
    b.restore(a.backup())
    teach(a, "A copy", DECK.examples[:2])
    assert b.results(a.backup(), of="decks") == ["added", "unchanged"]


def test_an_example_that_one_phone_removed_goes_on_the_other(a, b):
    teach(a, "Ours", DECK.examples)
    b.restore(older := a.backup())
    a.keeper.library.store.forget("Ours", [DECK.examples[0].id])
    assert b.results(a.backup(), of="decks") == ["updated"]
    assert b.results(older, of="decks") == ["unchanged"]
    assert decks(b) == {"Ours": DECK.examples[1:]}


def test_saved_rules_follow_one_phone_and_are_a_question_if_both_changed_them(a, b):
    save_rules(a, "Flip", target=200)
    b.restore(oldest := a.backup())
    save_rules(a, "Flip", target=100)
    assert (b.results(a.backup(), of="rules"), b.results(oldest, of="rules")) == (
        ["updated"],
        ["unchanged"],
    )
    save_rules(a, "Flip", target=50)
    save_rules(b, "Flip", target=70)
    (question,) = questions_of(b.restore(a.backup()))
    assert [question[side]["settings"]["target"]["value"] for side in ("mine", "theirs")] == [
        70,
        50,
    ]
    b.results(a.backup(), "mine")
    assert (a.results(b.backup(), of="rules"), saved(a, "target")) == (["updated"], {"Flip": 70})
    delete_rules(a, "Flip")
    assert b.results(a.backup(), of="rules") == ["deleted"]
    assert (b.results(oldest, of="rules"), saved(b, "target")) == (["left_deleted"], {})
    assert b.results(oldest, "theirs", of="rules") == ["added"]


@pytest.mark.parametrize("order", [("before", "after"), ("after", "before")])
def test_of_two_backups_of_the_last_release_the_later_counts(a, shared, order):
    for name in order:
        assert questions_of(a.restore(backup_at(shared / f"faults/backups/{name}.zip"))) == []
    (key,) = a.games()
    view = a.view(key)
    assert (view["players"], view["score"]["totals"]["Ana"]) == (["Ana", "Bob"], 14)
    assert view["rules"]["settings"]["penalty"]["value"] == 5


def test_a_backup_of_the_second_release_opens_whole(a, shared):
    backup = backup_at(shared / "faults/backups/a7b2af0.zip")
    assert (a.results(backup), a.results(backup)) == (["added"] * 2, ["unchanged"] * 2)
    assert decks(a) == {each.name: each.examples for each in backup[1]}
    assert [a.view(key)["taught"] for key in a.games()] == [None, "Ours"]
    with a.keeper.database.transaction() as records:
        assert len(records.image_ids()) == 3


@pytest.mark.parametrize(
    ("version", "totals"), [(1, [16, 2]), (2, [24, 7, 7, 20]), (3, [13, 13, 7])]
)
def test_the_store_of_each_release_is_restored_once(a, version, totals):
    backup = (released_store(version), [DECK])
    assert (a.results(backup), a.results(backup)) == (["added"], ["unchanged"])
    assert a.totals("stored-game") == totals
    assert any(a.photos(0, "stored-game"))


def test_a_table_photo_outlasts_a_link_that_corrects_one_of_its_hands(a, b):
    game = "stored-game"
    a.restore((released_store(2), []))
    before = a.photos(0, game)
    b.take(a.link(game))
    b.play(None, 9, place=0, game=game)
    assert a.take(b.link(game)) == "newer"
    assert a.totals(game) == b.totals(game)
    assert a.photos(0, game) == [before[0], [], before[2], []]
    assert a.keeper.round(game, a.round_id(0, game))["table"]


def refusal(action, *given):
    with pytest.raises(InputError) as raised:
        action(*given)
    return raised.value.note.code


def test_a_waiting_change_that_the_page_could_not_show_refuses_the_backup(shared):
    assert refusal(backup_at, shared / "faults/backups/bad-entry.zip") == "not_a_backup"


def index(*operations, **more):
    change = {"id": "a" * 24, "time": 1, "device": "b" * 24, "game": GAME, "target": "/games"}
    waiting = [change | {"operations": operations} | more]
    return json.dumps({"version": 2, "waiting": waiting}).encode()


def test_an_index_is_checked_for_its_version_and_its_waiting_changes():
    check_index(index({"kind": "update_from_link", "link": "1", "replace": False}))
    check_index(index({"kind": "add_photo", "round": "r", "photo": "p", "hand": 0}))
    assert refusal(check_index, b'{"version": 3}') == "newer_backup"
    for bad in (
        index(),
        index({"kind": "fly"}),
        index({"kind": "set_hand", "round": "r"}),
        index({"kind": "start", "setup": {}, "expected": {}}),
        index({"kind": "set_name", "name": ""}, time="now"),
        b'{"version": 0, "waiting": []}',
        b"[" * 100_000,
    ):
        assert refusal(check_index, bad) == "not_a_backup"


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (f"UPDATE games SET extras = '{{\"remarks\": {'[' * 200}{']' * 200}}}'", "not_a_backup"),
        ("UPDATE rounds SET draft = '{}'", "not_a_backup"),
        ("UPDATE histories SET history = json_set(history, '$.base.x', 'y')", "not_a_backup"),
        ("PRAGMA user_version = 99", "newer_store"),
    ],
    ids=["nested", "round", "history", "newer"],
)
def test_a_damaged_store_is_refused_and_changes_nothing(a, b, damage, code):
    a.start()
    save_rules(a, "Flip")
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(a.backup()[0])
        db.executescript(damage)
        assert refusal(b.restore, (db.serialize(), [])) == code
    assert (b.games(), saved(b, "target")) == ([], {})


def test_a_name_of_brackets_is_no_nesting(a, b):
    a.start(name="[" * 60)
    assert b.results(a.backup()) == ["added"]
