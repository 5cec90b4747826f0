"""A new end after playing on, and settings that two phones change."""

import pytest

from tests.api.test_sheet_and_settings import change, option
from tests.support import Table


@pytest.mark.parametrize(
    ("old", "new"),
    [(("rounds", 2), ("target", 100)), (("target", 50), ("rounds", 4))],
)
def test_a_new_end_takes_the_place_of_the_one_that_was_lifted(api, old, new):
    table = Table(api, "cabo", options=dict([old]))
    table.play(1, 30)
    table.play(1, 30)
    change(table, {"kind": "set_play_on", "value": True})
    table.play(70, 1)
    game = change(table, option(*new, was=None), change="the-new-end").json()["game"]
    assert (game["score"]["totals"], game["score"]["finished"]) == ({"Ana": 72, "Ben": 61}, False)
    undone = api.post(f"{table.path}/undo/the-new-end").json()
    assert (undone["play_on"], undone["rules"]["settings"][old[0]]["value"]) == (True, old[1])
    change(table, option(*new))
    assert table.play(40, 1)["score"]["winners"] == ["Ben"]


@pytest.mark.parametrize(
    ("operation", "field", "values"),
    [
        ({"kind": "set_name", "was": ""}, "name", ("Friday", "Sunday")),
        ({"kind": "rename_player", "player": 1, "was": "Ben"}, "name", ("Bo", "Bea")),
        ({"kind": "set_start", "player": 1, "was": 0}, "total", (10, 20)),
        ({"kind": "set_starter", "was": None}, "player", (0, 1)),
    ],
)
def test_a_third_value_is_refused_and_the_same_one_is_not(api, operation, field, values):
    table, (first, second) = Table(api, "buraco"), values
    codes = [
        change(table, operation | {field: each}).status_code for each in (first, first, second)
    ]
    assert codes == [200, 200, 409]
