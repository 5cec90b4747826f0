"""Restoring a backup's games beside those that are here."""

from contextlib import closing

import pytest

from cardtally.games import links, transfer
from cardtally.games.changes import Change, Sender
from cardtally.games.database import Database
from cardtally.games.merging import merge
from cardtally.games.views import Sheet

GAME = "the-game"
ROUND = {"caller": None, "hands": {"Ana": {"sum": 3}, "Ben": {"sum": 4}}}
FILE = {"rules": "cabo", "players": ["Ana", "Ben"], "rounds": [ROUND]}


@pytest.fixture
def stores(tmp_path):
    with (
        closing(Database(tmp_path / "backup")) as backup,
        closing(Database(tmp_path / "phone")) as phone,
        backup.transaction() as source,
        phone.transaction() as target,
    ):
        transfer.import_game(source, GAME, FILE, again=False)
        yield source, target


def change(records, *operations):
    edit = Change(records, GAME, Sender())
    for operation in operations:
        edit.apply(operation)
    edit.commit()


@pytest.mark.parametrize(("start", "outcome", "total"), [(0, "extended", 6), (30, "differing", 33)])
def test_further_rounds_never_overwrite_a_setting(stores, start, outcome, total):
    source, target = stores
    merge(source, target, {}, keep_both=False)
    change(target, {"kind": "set_start", "player": 0, "total": start})
    edit, sheet = Change(source, GAME, Sender()), Sheet.load(source, GAME)
    transfer.fill_round(edit.editor(sheet.rounds[-1].id), sheet.played.rounds[0])
    edit.commit()
    assert merge(source, target, {}, keep_both=False)[outcome] == 1
    assert Sheet.load(target, GAME).scored.totals["Ana"] == total


def test_a_game_that_came_by_link_is_not_added_again(stores):
    source, target = stores
    shared = links.decode(links.encode(Sheet.load(source, GAME)))
    transfer.import_game(target, GAME, shared.file, again=False)
    assert merge(source, target, {}, keep_both=True)["skipped"] == 1
