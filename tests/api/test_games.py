import io
import json
import sqlite3
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from cardtally import InputError, score_game
from cardtally.api.app import create_app
from cardtally.api.service import Service
from cardtally.games.database import Database
from tests.support import ROOT, Table, photo, save, wait_for


def test_the_stateless_routes_answer_as_the_commands_do(api, cli, tmp_path):
    path = save(tmp_path / "a.jpg", photo("AS 2H"))
    read = api.post("/read?deck=standard", files={"photo": (str(path), path.read_bytes())}).json()
    expected = cli("read", "--deck", "standard", "--json", path).json
    assert (read.keys(), [card["label"] for card in read["cards"]]) == (
        expected.keys(),
        ["AS", "2H"],
    )
    game = {
        "rules": "cabo",
        "players": ["A", "B"],
        "rounds": [{"caller": "A", "hands": {"A": {"sum": 7}, "B": {"sum": 6}}}],
    }
    assert (
        api.post("/score", json=game).json()
        == cli("score", save(tmp_path / "g.json", json.dumps(game)), "--json").json
    )
    game["rounds"][0]["hands"]["A"] = {"photo": str(path)}
    assert api.post("/score", json=game).status_code == 422


def test_every_route_is_described(api):
    routes = [
        route
        for path in api.get("http://127.0.0.1/openapi.json").json()["paths"].values()
        for route in path.values()
    ]
    assert len(routes) > 25
    assert all(route["description"] for route in routes)


def test_nothing_counts_until_all_is_settled_and_confirmed(table):
    table.shoot(0, photo("AS BACK"))
    assert "face down" in table.confirm().json()["error"]
    table.relabel(0, "AS 5H")
    assert table.confirm().json()["error"] == "Ben: the hand is missing"
    table.put(1, {"empty": True})
    assert table.game()["score"]["rounds"] == []
    assert table.confirm().json()["score"]["totals"] == {"Ana": 6, "Ben": 0}
    assert [card["label"] for card in table.hand(0)["photos"][0]["reading"]["cards"]] == [
        "AS",
        "BACK",
    ]


def test_a_doubtful_hand_must_be_looked_at(api):
    table = Table(api, "cabo")
    assert table.shoot(0, photo("1 2 3", "drawn"))["status"] == "doubtful"
    table.put(1, {"sum": 3})
    assert table.confirm().status_code == 409


def test_repeats_change_nothing_and_rivals_get_a_conflict(table, api):
    assert [
        table.upload(0, photo("AS"), "same-photo", version=0).status_code for _ in range(2)
    ] == [202, 202]
    assert table.upload(0, photo("2S"), version=0).status_code == 409
    assert [table.put(1, {"sum": value}, version=0).status_code for value in (4, 4, 5)] == [
        200,
        200,
        409,
    ]
    wait_for(lambda: table.hand(0)["status"] == "ready")
    stale = api.patch(table.round_path, json={"caller": 0}).json()["stamp"]
    table.put(1, {"sum": 6})
    assert api.post(f"{table.round_path}/confirm", json={"stamp": stale}).status_code == 409
    assert table.confirm().json() == table.confirm().json()
    assert (len(table.game()["rounds"]), table.game()["score"]["totals"]) == (
        2,
        {"Ana": 1, "Ben": 6},
    )


def test_an_edit_counts_only_once_confirmed_and_can_be_dropped(table, api):
    old = table.shoot(0, photo("AS"))["photos"][0]["id"]
    table.put(1, {"sum": 2})
    table.confirm()
    new = table.shoot(0, photo("9S"))["photos"][0]["id"]
    assert table.game()["score"]["totals"]["Ana"] == 1
    assert api.post(f"{table.round_path}/revert").json()["hands"][0]["value"] == 1
    assert [api.get(f"/photos/{key}").status_code for key in (old, new)] == [200, 404]


def test_later_totals_follow_an_edit_and_the_game_file_keeps_all(api):
    table = Table(api, "cabo", players=["=1+1", "Léa"])
    first = table.round_path
    for ana in (50, 50, 10):
        game = table.play(ana, 1)
    assert game["score"]["totals"]["=1+1"] == 60
    table.round_path = first
    table.put(0, {"sum": 51})
    score = table.confirm().json()["score"]
    assert (score["totals"]["=1+1"], score["winners"], score["rounds"][2]["counted"]) == (
        101,
        ["Léa"],
        False,
    )
    file = api.get(f"{table.path}/export.json").content
    assert score_game(json.loads(file)).totals == score["totals"]
    assert api.post("/games/import?again=true", content=file).json()["score"] == score
    assert '"\'=1+1"' in api.get(f"{table.path}/export.csv").text
    assert api.delete(first).json()["score"]["totals"] == {"=1+1": 60, "Léa": 2}


def test_photos_lose_their_location_and_go_with_their_game(table, api, home):
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(0x8825)[1] = "N"
    Image.open(io.BytesIO(photo("AS"))).save(
        file, "JPEG", exif=exif, comment=b"Home Street", xmp=b"Home Street"
    )
    key = table.shoot(0, file.getvalue())["photos"][0]["id"]
    stored = api.get(f"/photos/{key}").content
    assert not Image.open(io.BytesIO(stored)).getexif()
    assert b"Home Street" not in stored
    api.delete(table.path)
    assert api.get(f"/photos/{key}").status_code == 404
    assert all(stored[5000:5040] not in path.read_bytes() for path in home.glob("games.sqlite*"))


def test_a_store_of_version_1_opens_whole(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "games.sqlite")) as db:
        db.executescript((ROOT / "tests/released/store-1.sql").read_text())
    with TestClient(
        create_app(Service(home)), base_url="http://localhost/api/v1", client=("::1", 1)
    ) as api:
        game = api.get("/games/stored-game").json()
        hand = api.get(f"/games/stored-game/rounds/{game['rounds'][0]['id']}").json()["hands"][0]
    assert game["score"]["totals"] == {"Ana": 16, "Ben": 2}
    assert [entry["label"] for entry in hand["content"]["entries"]] == ["AS", "5H"]
    assert hand["photos"][0]["reading"]["cards"][1]["label"] == "BACK"


def test_a_store_of_version_2_opens_whole(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "games.sqlite")) as db:
        db.executescript((ROOT / "tests/released/store-2.sql").read_text())
    with TestClient(
        create_app(Service(home)), base_url="http://localhost/api/v1", client=("::1", 1)
    ) as api:
        game = api.get("/games/stored-game").json()
        rounds = [api.get(f"/games/stored-game/rounds/{r['id']}").json() for r in game["rounds"]]
        assert api.get("/photos/table-one").status_code == 200
    assert game["score"]["totals"] == {"Ana": 24, "Ben": 7, "Cy": 7, "Di": 20}
    assert [[hand["value"] for hand in each["hands"]] for each in rounds] == [
        [24, 7, 7, 0],
        [11, 9, 24, None],
    ]
    assert [[hand["player"] for hand in each["table"]["hands"]] for each in rounds] == [
        [1, 2, 0]
    ] * 2
    assert (rounds[0]["confirmed"], rounds[0]["edited"], game["seated"]) == (True, False, True)


def test_a_store_of_version_3_opens_whole_and_knows_its_own_link_and_file(home):
    home.mkdir()
    released = ROOT / "tests/released"
    with closing(sqlite3.connect(home / "games.sqlite")) as db:
        db.executescript((released / "store-3.sql").read_text())
    links = json.loads((released / "links-1.json").read_text()).values()
    with TestClient(
        create_app(Service(home)), base_url="http://localhost/api/v1", client=("::1", 1)
    ) as api:
        game = api.get("/games/stored-game").json()
        begun = api.get(f"/games/stored-game/rounds/{game['open_round']}").json()
        opened = [api.post("/links/open", json={"link": link}).json() for link in links]
        again = api.post("/games/import", content=(released / "game-1.json").read_bytes())
        assert [each["saved_as"] for each in api.get("/rule-sets").json()] == ["Flip 7"]
    assert game["score"]["totals"] == {"Ana": 13, "Ben": 13, "Cy": 7}
    assert begun["hands"][0]["value"] == 9
    assert [each["compared"] for each in opened] == ["older", "same"]
    assert again.json()["note"]["code"] == "same_game"


def test_a_store_with_a_zeroed_page_gets_one_line(home, table):
    table.play(1, 2)
    table.api.app.state.service.keeper.database.purge()
    (damaged := home.parent / "damaged").mkdir()
    data = bytearray((home / "games.sqlite").read_bytes())
    page = data.index(b'"rules": "cambio"') // 4096 * 4096
    data[page : page + 4096] = bytes(4096)
    (damaged / "games.sqlite").write_bytes(data)
    with pytest.raises(InputError, match=r"^[^\n]*cannot be opened[^\n]*$"):
        Service(damaged)


def test_a_newer_store_is_refused_untouched(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "games.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "games.sqlite").read_bytes()
    with pytest.raises(InputError, match="newer cardtally"):
        Database(home)
    assert (home / "games.sqlite").read_bytes() == before


def test_buraco_asks_about_repeated_and_missing_melds(api):
    table = Table(api, "buraco")
    table.put(0, {"dead_pile": "used", "empty": True})
    assert table.hand(0)["problem"]["code"] == "no_melds_given"
    for _ in range(2):
        hand = table.shoot(0, photo("4C 5C 6C |"))
    assert (hand["value"], hand["status"]) == (15, "ready")
    hand = table.shoot(0, photo("4C 5C 6C |", seed=1))
    assert (hand["value"], hand["problem"]["code"]) == (30, "repeated")
