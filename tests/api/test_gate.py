"""Other machines are simulated in process; no request leaves it."""

import pytest
from fastapi.testclient import TestClient

from cardtally.api import gate
from cardtally.api.listening import lan_key
from cardtally.games import unread
from tests.support import photo


def test_another_machine_needs_the_key(app, api):
    phone = TestClient(app, base_url="http://192.0.2.1:8000", client=("192.0.2.7", 1))
    for path in ("/", "/api/v1/games", "/?key=wrong", "/?key=é", "/openapi.json"):
        assert phone.get(path, headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 401
    assert (
        phone.get("/api/v1/games", headers={"Authorization": "Bearer the-key"}).status_code == 200
    )
    assert str(phone.get("/?key=the-key").url) == "http://192.0.2.1:8000/"
    assert phone.get("/api/v1/games").status_code == 200


def test_the_key_is_private_and_kept_until_renewed(home):
    assert lan_key(home) == lan_key(home) != lan_key(home, renew=True)
    assert [path.stat().st_mode & 0o077 for path in home.iterdir()] == [0]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_page_cannot_drive_it(api, headers):
    game = {"rules": "cabo", "players": ["A", "B"]}
    assert api.post("/games", json=game, headers=headers).status_code == 403
    assert api.get("/games").json() == []
    assert api.post("/games", json=game, headers={"Origin": "http://127.0.0.1"}).status_code == 201


def test_no_route_reads_a_named_path(api):
    for path in (
        "http://127.0.0.1/%2e%2e/app.py",
        "/photos/..%2f..%2fgames.sqlite",
        "/decks/..%2fgames/export.zip",
    ):
        assert api.get(path).status_code == 404


def test_oversized_bodies_name_the_limit(api):
    declared = api.post("/read?deck=cabo", content=b"x", headers={"Content-Length": "999999999"})
    streamed = api.post("/score", content=(b" " * 1_000_000 for _ in range(6)))
    assert (declared.status_code, streamed.status_code) == (413, 413)
    assert ("100 MB" in declared.text, "5 MB" in streamed.text) == (True, True)


def test_a_broken_upload_leaves_the_hand_alone(table):
    table.put(0, {"sum": 3})
    refused = table.upload(0, photo("AS")[:4000])
    assert (refused.status_code, table.hand(0)["value"]) == (422, 3)
    assert "cut off" in refused.json()["error"]


@pytest.mark.parametrize(("module", "limit"), [(gate, "MOST_UPLOADS"), (unread, "MOST_WAITING")])
def test_a_full_queue_refuses_by_name(table, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    refused = table.upload(0, photo("AS"))
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
    assert "limit" in refused.json()["error"]


@pytest.mark.parametrize(
    "content",
    [
        {"entries": [{"label": "14"}]},
        {"sum": ""},
        {"sum": 10**9},
        {"kamikaze": True},
        {"applied": ["not-a-photo"]},
        {"entries": [{"label": "AS", "photo": "not-a-photo", "place": 0}]},
    ],
)
def test_a_bad_hand_is_refused(table, content):
    assert (table.put(0, content).status_code, table.hand(0)["version"]) == (422, 0)


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "X-Real-IP", "Via"])
def test_a_request_that_came_through_a_proxy_needs_the_key(api, header):
    assert api.get("/games", headers={header: "127.0.0.1"}).status_code == 401
    assert api.get("/games?key=the-key", headers={header: "192.0.2.7"}).status_code == 200
