"""The server and the phone app check a request in the same way."""

import asyncio
import json
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from cardtally.checking.contents import Entry, HandContent
from cardtally.errors import InputError
from cardtally.schemas.parsing import parse
from tests.support import photo, save

ROUND = "/games/some-game/rounds/some-round"
GAME = {"rules": "cabo", "players": ["A", "B"]}


def hand(**content):
    return {"version": 0, "content": content}


def on_the_phone(method, address, body):
    async def array_buffer():
        return SimpleNamespace(to_bytes=json.dumps(body).encode)

    with mock.patch.dict(sys.modules, dict.fromkeys(("pyodide", "pyodide.ffi"), mock.Mock())):
        from cardtally.phone import requests
    blob = SimpleNamespace(arrayBuffer=array_buffer)
    return asyncio.run(requests.parse(None, method, address, blob)).arguments


REFUSED = [
    ("POST /read?dek=cabo", None, "no field 'dek'; it takes deck, taught, table"),
    ("POST /read?table=perhaps", None, "table must be true or false"),
    ("POST /read?deck=cabo&deck=uno", None, "gives deck twice"),
    ("GET /rules?deck=", None, "no field 'deck'; it takes none"),
    ("GET /games?limit=many", None, "limit must be a whole number"),
    ("GET /games/some-game?game=other", None, "no field 'game'"),
    ("DELETE /rule-sets", None, "the query needs name"),
    (f"DELETE {ROUND}?change=short", None, "change must match"),
    (f"PUT {ROUND}/hands/0/photos/a-photo-id?role=lap", None, "table, hand, partner"),
    (f"PUT {ROUND}/hands/first", hand(), "player must be a whole number"),
    (f"PUT {ROUND}/hands/0", {}, "body needs content, version"),
    (f"PUT {ROUND}/hands/0", hand(sum=True), "body.content.sum must be a whole number"),
    (f"PUT {ROUND}/hands/0", hand(summ=None), "no field 'summ'"),
    (f"PUT {ROUND}/hands/0", hand(dirty=[-1]), "dirty.0 must be at least 0"),
    (f"PUT {ROUND}/hands/0", hand(dirty=[0] * 61), "the limit is 60"),
    (f"PUT {ROUND}/hands/0", hand(entries=[{"label": None}]), "label must be text"),
    ("POST /games", [], "body must be an object"),
    ("POST /games", GAME | {"name": "\ud800"}, "body.name must be text"),
    ("POST /games", GAME | {"start": {"A": "3"}}, "body.start.A must be a whole number"),
    ("POST /games/some-game/changes", {"operations": [{"kind": []}]}, "unknown kind"),
    ("POST /games/some-game/changes", {"operations": [{"kind": "set_team"}]}, "people, player"),
    ("POST /links/open", {"link": "", "answers": {"q": "all"}}, "mine, theirs, both"),
]


def test_both_refuse_in_the_same_words(api):
    for line, body, cause in REFUSED:
        answer = api.request(*line.split(), content=json.dumps(body))
        assert (answer.status_code, cause in answer.json()["error"]) == (422, True), answer.text
        with pytest.raises(InputError) as refused:
            on_the_phone(*line.split(), body)
        assert str(refused.value) == answer.json()["error"]


def test_the_key_is_always_allowed_and_fields_get_their_types():
    address = "/standings?key=any&year=2026&between=A&between=B"
    assert on_the_phone("GET", address, None) == {"year": 2026, "between": ["A", "B"]}


def test_a_hands_content_keeps_its_defaults():
    sent = {"entries": [{"label": 7, "group": None}], "accepted": None}
    assert parse(HandContent, sent, "content") == HandContent([Entry("7")])


def test_an_unknown_option_is_refused(api):
    unknown = {"rules": "cabo", "options": {"penalti": 3}}
    for path, more in {
        "/games": GAME,
        "/score": GAME,
        "/check/hand": {},
        "/score/hand": {},
    }.items():
        assert "no option 'penalti'" in api.post(path, json=more | unknown).json()["error"]


def test_a_picture_is_a_forms_field_or_the_body(api):
    jpeg = photo("AS 7H")
    in_a_form = api.post("/read?deck=standard", files={"photo": jpeg}).json()
    alone = api.post("/read?deck=standard", content=jpeg + bytes(2_000_000)).json()
    assert [card["label"] for card in alone["cards"]] == ["AS", "7H"]
    assert alone["cards"] == in_a_form["cards"]
    for sent in (
        {"content": b""},
        {"content": b"no picture"},
        {"files": {"picture": jpeg}},
        {"files": {"photo": jpeg}, "data": {"deck": "cabo"}},
        {"content": b"no form", "headers": {"Content-Type": "multipart/form-data; boundary=x"}},
    ):
        answer = api.post("/read", **sent)
        assert (answer.status_code in (400, 422), bool(answer.json()["error"])) == (True, True)


def test_no_game_makes_the_server_open_a_rules_file(api, tmp_path):
    named = {"rules": str(save(tmp_path / "friday.json", '{"name": "F", "rules": "cabo"}'))}
    for path in ("/score", "/games", "/games/import"):
        assert "there are no rules" in api.post(path, json=GAME | named).json()["error"]
    for path in ("/score/hand", "/check/hand", "/rule-sets"):
        assert "there are no rules" in api.post(path, json=named).json()["error"]
