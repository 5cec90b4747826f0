"""A batch and the page share one review."""

import re
from pathlib import Path

import pytest

from tests.batch.support import answer, shoot
from tests.support import ROOT, Table, photo, save


@pytest.fixture
def review(batch, server):
    return lambda *more, **rules: batch("--review", "--port", server.port, *more, **rules)


def stored(server, round_number=0):
    (brief,) = server.api.get("/games").json()
    table = Table.__new__(Table)
    table.api, table.path = server.api, f"/games/{brief['id']}"
    table.round_path = f"{table.path}/rounds/{table.game()['rounds'][round_number]['id']}"
    return table, brief


def test_corrections_flow_back_and_outlast_a_second_review(folder, review, server, tmp_path):
    folder({"1/Ana.caller.jpg": "AS BACK", "1/Ben.jpg": "2H"})
    assert "page that runs at" in review().err
    table, brief = stored(server)
    assert brief["waiting"][0]["cause"]["player"] == "Ana"
    table.relabel(0, "AS 5H")
    table.confirm(1).raise_for_status()
    folder({"3/Ana.caller.jpg": "3C", "3/Ben.jpg": "4C"})
    scored = review().json
    assert (scored["totals"], scored["rounds"][0]["caller"]) == ({"Ana": 9, "Ben": 6}, "Ben")
    assert '"1","Ana","",6,6' in (tmp_path / "out/scores.csv").read_text()
    corrected, clear = (tmp_path / "out/report.html").read_text().split("read without doubt")
    assert ("in the page" in corrected, "in the page" in clear) == (True, False)
    table, brief = stored(server)
    assert (table.game()["score"]["totals"], brief["remarks"]) == (
        scored["totals"],
        ["round 1 is followed by round 3"],
    )
    assert "photos-" in server.api.get(f"{table.path}/export.json").headers["content-disposition"]


def test_a_deck_taught_since_reaches_the_page(folder, review, server, cli):
    folder({"Ana.caller.jpg": photo("1 2", "stored"), "Ben.jpg": photo("3", "stored")})
    review(rules="cabo")
    assert stored(server)[1]["waiting"] != []
    cli("decks", "import", ROOT / "tests/released/deck-1.zip")
    cli("decks", "whole", "Ours")
    review("--taught", "Ours", rules="cabo")
    table, brief = stored(server)
    assert (brief["waiting"], table.game()["score"]["totals"]) == ([], {"Ana": 0, "Ben": 3})


def test_the_page_is_told_of_a_broken_photo_and_of_two_callers(folder, review, server, tmp_path):
    folder({"Ana.caller.jpg": "AS", "Ben.caller.jpg": "2H"})
    save(tmp_path / "photos/Cy.jpg", photo("3C")[:3000])
    assert review().status == 1
    remarks = " ".join(stored(server)[1]["remarks"])
    assert ("both Ana and Ben" in remarks, "cut off" in remarks) == (True, True)


def test_a_roll_that_grows_keeps_its_games_in_the_page(review, server, tmp_path):
    shoot(tmp_path / "photos", {"05 20:00:00": "2H", "05 20:00:20": "3H"})
    review("--players", "Ana,Ben")
    stored(server)[0].relabel(0, "9H")
    shoot(tmp_path / "photos", {"06 20:00:00": "4H", "06 20:00:20": "5H"})
    games = review("--players", "Ana,Ben").lines
    assert [game["totals"]["Ana"] for game in games] == [9, 4]
    assert len(server.api.get("/games").json()) == 2


def test_a_house_rule_from_the_page_holds_until_the_batch_is_given_another(folder, review, server):
    folder({"Ana.caller.jpg": "9H", "Ben.jpg": "2H"})
    review()
    server.api.patch(stored(server)[0].path, json={"options": {"penalty": 7}}).raise_for_status()
    totals = [review(*more).json["totals"]["Ana"] for more in ((), (), ("-o", "penalty=1"))]
    assert (totals, stored(server)[0].game()["score"]["totals"]["Ana"]) == ([16, 16, 10], 10)


def test_a_caller_on_which_the_page_and_the_sheet_disagree(folder, review, server, tmp_path):
    folder({"Ana.jpg": "9H", "Ben.jpg": "2H"})
    review()
    stored(server)[0].confirm(1).raise_for_status()
    answer(tmp_path, {"player": ""}, caller="Ana")
    assert "disagree on who called" in review().json["warnings"][0]


def test_a_game_that_is_deleted_in_the_page_is_missed(folder, review, batch, server):
    folder({"Ana.caller.jpg": "AS", "Ben.jpg": "2H"})
    review()
    table, _ = stored(server)
    table.relabel(1, "9H")
    assert (batch().json["totals"]["Ben"], batch().json["warnings"]) == (9, [])
    server.api.delete(table.path).raise_for_status()
    for run in (batch, batch, review):
        scored = run().json
        assert scored["needs_review"]
        assert "deleted in the page" in scored["warnings"][0]
    assert batch().json["warnings"] == []
    server.api.delete(stored(server)[0].path).raise_for_status()
    Path(re.search(r"or delete (.+) to accept", batch().json["warnings"][0])[1]).unlink()
    assert batch().json["warnings"] == []
