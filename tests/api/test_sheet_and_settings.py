"""The sheet, the standings and the settings agree."""

import pytest

from tests.support import Table, photo


def change(table, *operations, **query):
    return table.api.post(f"{table.path}/changes", params=query, json={"operations": operations})


def option(name, value, **more):
    return {"kind": "set_option", "option": name, "value": value} | more


@pytest.mark.parametrize("end", [("target", 8), ("rounds", 3)])
def test_a_new_end_ends_a_game_that_was_played_on(api, end):
    table = Table(api, "cambio")
    table.play(1, 2)
    change(table, {"kind": "set_play_on", "value": True})
    table.play(1, 2)
    change(table, option("rounds", None), option(*end)).raise_for_status()
    assert not table.game()["score"]["finished"]
    assert table.play(1, 5)["score"]["finished"]


def test_a_target_and_a_number_of_rounds_both_hold(api):
    table = Table(api, "skyjo")
    change(table, option("target", 50), option("rounds", 2))
    settings = table.game()["rules"]["settings"]
    assert (settings["target"]["value"], settings["rounds"]["value"]) == (50, 2)


def test_standings_use_the_sheets_totals(api):
    table = Table(api, "cabo", players=["Ana", "Ben", "Cy"], start={"Ben": 30})
    table.play(100, 40, 60)
    assert table.play(0, 0, 48)["score"]["totals"] == {"Ana": 50, "Ben": 70, "Cy": 108}
    Table(api, "cabo").play(20, 101)
    rows = {row["player"]: row for row in api.get("/standings").json()[0]["players"]}
    assert [rows[name]["points"] for name in ("Ana", "Ben", "Cy")] == [70, 171, 108]
    assert [rows["Ana"][key] for key in ("win_share", "average", "best")] == [1, 35, 20]


def test_a_guests_start_can_be_changed_and_the_guest_removed_and_brought_back(table, api):
    table.play(25, 55)
    change(table, {"kind": "add_player", "name": "Cy", "total": 0})
    table.play(1, 1, 9)
    change(table, {"kind": "set_start", "player": 2, "total": 40})
    assert table.game()["score"]["totals"]["Cy"] == 49
    change(table, {"kind": "remove_player", "name": "Cy"}, change="remove-cy").raise_for_status()
    assert table.game()["score"]["totals"] == {"Ana": 26, "Ben": 56}
    api.post(f"{table.path}/undo/remove-cy").raise_for_status()
    assert table.game()["score"]["totals"]["Cy"] == 49


def test_changes_to_different_settings_never_clash_and_each_is_undone_alone(table, api):
    change(table, option("target", 50, was=None), change="the-target", device="phone-one")
    renamed = {"kind": "rename_player", "player": 0, "name": "Anna"}
    change(table, renamed, device="phone-two").raise_for_status()
    change(table, {"kind": "add_player", "name": "Cy", "total": 0}, device="phone-two")
    assert change(table, option("target", 60, was=None), device="phone-two").status_code == 409
    game = api.post(f"{table.path}/undo/the-target").json()
    assert (game["players"], game["rules"]["settings"]["target"]["value"]) == (
        ["Anna", "Ben", "Cy"],
        None,
    )


def test_play_again_has_the_players_of_now_and_is_never_a_finished_game(api):
    table = Table(api, "cambio")
    table.play(1, 2)
    first = api.post(f"{table.path}/again").json()
    assert api.post(f"{table.path}/again").json()["id"] == first["id"]
    api.patch(table.path, json={"players": ["Ana", "Bo", "Cy"]})
    second = api.post(f"{table.path}/again").json()
    assert second["players"] == ["Ana", "Bo", "Cy"]
    api.patch(f"/games/{second['id']}", json={"ended": True})
    assert api.post(f"{table.path}/again").json()["id"] not in (first["id"], second["id"])


def test_importing_a_game_twice_is_asked_about(table, api):
    table.play(1, 2)
    file = api.get(f"{table.path}/export.json").content
    assert api.post("/games/import", content=file).json()["note"]["code"] == "same_game"
    assert len(api.get("/games").json()) == 1
    assert api.post("/games/import?again=true", content=file).status_code == 201


def test_everybody_sitting_out_is_refused(table, api):
    for player in (0, 1):
        table.put(player, {"absent": True})
    assert table.confirm().json()["note"]["code"] == "all_absent"
    hands = {name: {"absent": True} for name in "AB"}
    file = {"rules": "cambio", "players": ["A", "B"], "rounds": [{"hands": hands}]}
    assert "everybody" in api.post("/score", json=file).json()["error"]


@pytest.mark.parametrize(("count", "status"), [(150, 200), (151, 422)])
def test_a_hand_has_one_limit_in_the_store_and_in_a_file(table, api, count, status):
    hands = {"A": {"cards": ["2H"] * count}, "B": {"sum": 1}}
    file = {"rules": "cambio", "players": ["A", "B"], "rounds": [{"hands": hands}]}
    stored = table.put(0, {"entries": [{"label": "2H"}] * count})
    assert (stored.status_code, api.post("/score", json=file).status_code) == (status, status)


def test_a_name_may_hold_a_joined_emoji(api):
    name = "Us 👨\u200d👩\u200d👧"
    game = Table(api, "cabo", name=name, players=[name, "Ben"]).game()
    assert (game["name"], game["players"][0]) == (name, name)


def test_saved_rules_are_played_exported_and_ranked_apart(api, cli, tmp_path):
    file = {"name": "Flip 7", "options": {"best": "highest", "target": 200}}
    saved = api.post("/rule-sets", json=file).json()
    assert api.post("/rule-sets", json=file | {"options": {}}).status_code == 409
    assert "best" in api.post("/rule-sets", json=file | {"options": {"best": 1}}).json()["error"]
    assert api.get("/rule-sets").json() == [saved]
    Table(api, "custom", rules_name="Flip 7", options=file["options"]).play(210, 90)
    Table(api, "custom").play(1, 2)
    kinds = {each["saved_as"]: each["players"][0] for each in api.get("/standings").json()}
    assert (kinds["Flip 7"]["won"], kinds["Flip 7"]["best"], kinds[""]["won"]) == (1, 210, 0)
    (path := tmp_path / "flip.json").write_bytes(
        api.get("/rule-sets/export.json?name=flip 7").content
    )
    assert cli("score", "--rules", path, "A=sum:5", "B=sum:250", "--json").json["winners"] == ["B"]


def test_whoever_went_out_needs_no_hand(api):
    table = Table(api, "uno")
    table.put(1, {"entries": [{"label": "skip"}, {"label": "7"}]})
    assert table.confirm(0).json()["score"]["totals"] == {"Ana": 27, "Ben": 0}


def test_freeing_photos_keeps_the_scores_and_the_cards(table, api):
    image = table.shoot(0, photo("AS 7H"))["photos"][0]["id"]
    table.put(1, {"sum": 1})
    assert api.delete("/photos").json() == {"freed": 0}
    table.confirm()
    assert api.delete("/photos").json() == {"freed": 1}
    assert api.get(f"/photos/{image}").status_code == 404
    assert (table.hand(0)["value"], table.hand(0)["photos"][0]["freed"]) == (8, True)
