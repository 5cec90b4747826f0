import base64
import json
import random
import re
import textwrap
import zlib
from urllib.parse import quote

import pytest

from cardtally.games import versions
from tests.support import ROOT, Table

SITE = "https://example.org/cardtally/#/shared/"
RELEASED = json.loads((ROOT / "tests/released/links-1.json").read_text())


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


def diverged(api):
    """A game here, and the link and the file of a copy with another second round."""
    table = Table(api, "skyjo")
    table.play(1, 2)
    first = link_of(table)
    table.play(3, 4)
    second, file = link_of(table), api.get(f"{table.path}/export.json").text
    api.delete(table.path)
    api.post("/links/take", json=first).raise_for_status()
    table.play(10, 20)
    return table, second, file


@pytest.mark.parametrize("as_file", [False, True])
def test_a_merge_waits_for_its_answers_applies_once_and_can_be_undone(api, as_file):
    table, link, file = diverged(api)
    sent = {"file": file} if as_file else link
    opened = api.post("/links/open", json=sent).json()
    (question,) = opened["questions"]
    assert (opened["compared"], question["choices"]) == ("different", ["mine", "theirs", "both"])
    for refused in (api.post("/links/take", json=sent), api.post("/games/import", content=file)):
        assert (refused.status_code, refused.json()["note"]["code"]) == (409, "copies_differ")
    answered = sent | {"answers": {question["id"]: "both"}}
    for _ in range(2):
        game = api.post("/links/take?change=the-merge", json=answered).json()
        assert game["score"]["totals"] == {"Ana": 14, "Ben": 26}
    assert len(api.get("/games").json()) == 1
    undone = api.post(f"{table.path}/undo/the-merge").json()
    assert undone["score"]["totals"] == {"Ana": 11, "Ben": 22}


def test_a_link_is_a_game_of_its_own_under_another_id(api):
    table, link, _ = diverged(api)
    game = api.post("/links/take?id=another-id", json=link).json()
    assert (game["id"], game["score"]["totals"]) == ("another-id", {"Ana": 4, "Ben": 6})
    assert table.game()["score"]["totals"] == {"Ana": 11, "Ben": 22}


def test_an_exported_file_is_merged_into_its_game(api):
    table = Table(api, "skyjo")
    first = link_of(table)
    table.play(1, 2)
    file = api.get(f"{table.path}/export.json").content
    api.delete(table.path)
    api.post("/links/take", json=first)
    assert api.post("/games/import", content=file).json() == table.game()
    assert [game["totals"] for game in api.get("/games").json()] == [{"Ana": 1, "Ben": 2}]


def test_links_and_waiting_changes_of_the_last_release_are_taken(api):
    game = api.post("/links/take", json={"link": RELEASED["one round"]}).json()
    path = f"/games/{game['id']}"
    body = {"operations": [{"kind": "update_from_link", "link": RELEASED["two rounds"]}]}
    game = api.post(f"{path}/changes", json=body).json()["game"]
    assert game["score"]["totals"] == {"Ana": 13, "Ben": 13, "Cy": 7}
    api.patch(path, json={"start": {"Ben": 50}})
    for link in RELEASED.values():
        assert api.post("/links/open", json={"link": link}).json()["compared"] == "older"


def test_a_waiting_change_that_replaces_takes_the_links_side(api):
    table, link, _ = diverged(api)
    for replace, status, total in ((False, 409, 11), (True, 200, 4)):
        body = {"operations": [{"kind": "update_from_link", "replace": replace} | link]}
        assert api.post(f"{table.path}/changes", json=body).status_code == status
        assert table.game()["score"]["totals"]["Ana"] == total


@pytest.mark.parametrize(
    "pasted",
    [
        lambda link: SITE + link,
        lambda link: quote(SITE + link, safe=""),
        lambda link: SITE.replace("#/shared/", "#%2Fshared%2F") + link,
        lambda link: f"Our game (see {SITE}{link}).",
        lambda link: f"[20:15] Ana: 1 more?\n{SITE}{link} Schön 😀 and/or #fun",
        lambda link: SITE + "\r\n> ".join(textwrap.wrap(link, 60)),
        lambda link: f"  {link}!\n",
    ],
    ids=["address", "encoded", "slashes", "sentence", "message", "quoted mail", "alone"],
)
def test_a_link_opens_as_chat_apps_pass_it_on(api, pasted):
    table = Table(api, "skyjo")
    table.play(1, 2)
    for link in (link_of(table)["link"], *RELEASED.values()):
        plain = api.post("/links/open", json={"link": link}).raise_for_status().json()
        assert api.post("/links/open", json={"link": pasted(link)}).json() == plain


def test_eight_players_and_twenty_rounds_fit_a_qr_code_and_have_no_long_run(api, monkeypatch):
    names = ["Annemarie", "Benedikt", "Cæcilie", "Dorothée", "Émile", "François", "Giulia", "João"]
    table, chance = Table(api, "skyjo", players=names, options={"rounds": 20}), random.Random(0)
    for number in range(20):
        monkeypatch.setattr(versions, "_RUN", str(number))  # the app starts anew for each
        key = table.game()["open_round"]
        hands = [{"hand": place, "content": {"sum": chance.randint(-9, 60)}} for place in range(8)]
        operations = [{"kind": "set_hand", "version": 0} | hand for hand in hands]
        operations += [{"kind": "set_caller", "player": chance.randrange(8)}, {"kind": "confirm"}]
        body = {"operations": [each | {"round": key} for each in operations]}
        api.post(f"{table.path}/changes", json=body).raise_for_status()
    shared = api.get(f"{table.path}/link", params={"base": SITE}).json()
    assert shared["qr"].startswith("data:image/svg+xml")
    assert max(map(len, re.findall(r"[A-Za-z0-9]+", shared["link"]))) < 150
    opened = api.post("/links/open", json={"link": shared["link"]}).json()
    assert opened["score"]["totals"] == table.game()["score"]["totals"]


def test_deep_nesting_is_refused_before_it_is_parsed(api, shared, monkeypatch):
    link = (shared / "faults/links/deep.txt").read_text()
    rules = (shared / "faults/links/deep-rules.json").read_bytes()
    loads = json.loads

    def shallow_loads(text, **options):
        assert "[[[[" not in str(text)
        return loads(text, **options)

    monkeypatch.setattr(json, "loads", shallow_loads)
    assert api.post("/links/open", json={"link": link}).json()["note"]["code"] == "bad_link"
    for route in ("/rule-sets", "/games/import", "/score"):
        assert api.post(route, content=rules).json()["note"]["code"] == "nested_deeply"


def test_a_link_of_a_later_version_asks_for_an_update(api):
    answer = api.post("/links/open", json={"link": SITE + "3" + "A" * 80}).json()
    assert answer["note"]["code"] == "newer_link"


def packed(text):
    return "1" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


def with_history(*history, row=(0, 0, 1, 2), key="an-id-of-8"):
    head = {"rules": "cabo", "players": ["A", "B"], "created": "2026-01-01T12:00"}
    return packed(json.dumps([key, head, [row], history or [["0", "1"], [1], {}, {}]]))


def test_the_link_that_the_bad_ones_are_made_from_is_good(api):
    assert api.post("/links/take", json={"link": with_history()}).status_code == 201


@pytest.mark.parametrize(
    "link",
    [
        "",
        "1!!",
        packed("[1]"),
        packed("[" * 100_000),
        packed(" " * 200_000_000 + "[]"),
        with_history(row=(7, 0, 1, 2)),
        with_history(row=(0, 0, 1, "?")),
        with_history(key="../etc"),
        with_history()[:-9],
        with_history(["0", "0"], [1], {}, {}),
        with_history(["0", "1"], [1, 2], {}, {}),
        with_history(["0", "1"], [1], {"w": "1"}, {}),
        with_history(["0", "1"], [1], {}, {"round x": {"w": 1}}),
        with_history(["0", "1"], [1], {}, []),
    ],
    ids=range(14),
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
    assert api.post("/links/open", json=old).json()["compared"] == "older"
