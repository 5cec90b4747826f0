import base64
import zlib

import pytest

from tests.support import Table


def link_of(table):
    return {"link": table.api.get(f"{table.path}/link").json()["link"]}


@pytest.mark.parametrize(
    ("rules", "hands"),
    [
        ("cabo", [{"cards": [12, 12, 13, 13]}, {"points": 7}, {"absent": True}]),
        ("skyjo", [{"groups": [[5, 5, 5], [1, 2, 3]]}, {"sum": 4}, {"sum": 9}]),
        ("uno", [{"cards": []}, {"cards": ["WILD"]}, {"sum": 9}]),
        ("buraco", [{"groups": [["4C", "5C", "6C"]], "dead_pile": "used"}, {"sum": 4}, {"sum": 9}]),
    ],
)
def test_a_link_shows_the_sheets_totals(api, rules, hands):
    played = {"caller": "A", "hands": dict(zip("ABC", hands, strict=True))}
    file = {"rules": rules, "players": list("ABC"), "start": {"C": 3}, "rounds": [played]}
    game = api.post("/games/import", json=file).json()
    link = api.get(f"/games/{game['id']}/link").json()["link"]
    shared = api.post("/links/open", json={"link": link}).json()
    assert (shared["score"]["totals"], shared["compared"]) == (game["score"]["totals"], "same")


def test_a_copy_is_taken_over_brought_up_to_date_and_never_overwritten_unasked(api):
    table = Table(api, "skyjo")
    table.play(1, 2)
    first = link_of(table)
    api.patch(table.path, json={"players": ["Ana", "Ben", "Cy"]})
    totals = table.play(3, 4, 5)["score"]["totals"]
    second = link_of(table)
    api.delete(table.path)
    assert api.post("/links/take", json=first).json()["score"]["totals"] == {"Ana": 1, "Ben": 2}

    def update(link, **more):
        body = {"operations": [{"kind": "update_from_link"} | link | more]}
        return api.post(
            f"{table.path}/changes",
            params={"change": f"update-{len(more)}{link['link'][-20:]}"},
            json=body,
        )

    assert api.post("/links/open", json=second).json()["compared"] == "newer"
    assert update(second).json()["game"]["score"]["totals"] == totals
    assert api.post("/links/open", json=first).json()["compared"] == "older"
    api.delete(f"{table.path}/rounds/{table.game()['rounds'][1]['id']}")
    table.play(9, 9, 9)
    third = {"link": second["link"]}
    assert update(third, replace=False).json()["note"]["code"] == "copies_differ"
    body = {"operations": [{"kind": "update_from_link", "replace": True} | second]}
    assert api.post(f"{table.path}/changes", json=body).json()["game"]["score"]["totals"] == totals


def packed(text):
    return "1" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


@pytest.mark.parametrize(
    "link",
    [
        "",
        "1!!",
        packed("[1]"),
        packed("[" * 100_000),
        packed(" " * 200_000_000 + "[]"),
        packed('["an-id-of-8",{"rules":"cabo","players":["A","B"]},[[7,0,1,2]]]'),
        packed('["../etc",{"rules":"cabo","players":["A","B"]},[]]'),
        packed('["an-id-of-8",{"rules":"cabo","players":["A","B"]},[[0,0,1,2]]]')[:-9],
    ],
    ids=range(8),
)
def test_a_bad_link_is_refused_and_stores_nothing(api, link):
    for route in ("open", "take"):
        assert api.post(f"/links/{route}", json={"link": link}).json()["note"]["code"] == "bad_link"
    assert api.get("/games").json() == []


def test_an_old_link_does_not_pass_for_newer_after_a_change_of_settings(api):
    table = Table(api, "skyjo")
    table.play(1, 2)
    old = link_of(table)
    start = {"kind": "set_start", "player": 0, "total": 30}
    api.post(f"{table.path}/changes", json={"operations": [start]}).raise_for_status()
    assert api.post("/links/open", json=old).json()["compared"] == "different"
