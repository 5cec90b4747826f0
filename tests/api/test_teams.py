"""Games in teams, a named winner, and the standings that they give."""

import pytest
from fastapi.testclient import TestClient

from cardtally.api.app import create_app
from cardtally.api.service import Service
from tests.support import Table, photo, wait_for

TEAMS = {"We": ["Ana", "Cy"], "They": ["Ben", "Di"]}
KINGS = [{"label": f"K{suit}", "group": 0} for suit in "CDHSCDH"]
"""A clean canasta, of 70 + 500."""


@pytest.fixture
def canasta(api):
    return Table(api, "canasta", players=list(TEAMS), teams=TEAMS)


def change(table, *operations, name=None):
    query = {"change": name} if name else {}
    return table.api.post(f"{table.path}/changes", params=query, json={"operations": operations})


def changed(table, *operations, name=None):
    return change(table, *operations, name=name).raise_for_status().json()["game"]


def team(player, *people):
    return {"kind": "set_team", "player": player, "people": people}


def take_back(table, name):
    return table.api.post(f"{table.path}/undo/{name}").raise_for_status().json()


def test_the_team_that_went_out_is_asked_for_the_partners_cards(canasta):
    assert canasta.hand(0)["parts"] == ["table", "hand", "partner"]
    canasta.put(0, {"entries": KINGS})
    canasta.put(1, {"sum": 40})
    refused = canasta.confirm(caller=0)
    assert (refused.status_code, refused.json()["note"]["code"]) == (409, "no_partner_given")
    canasta.put(0, {"entries": [*KINGS, {"label": "AS", "partner": True}]})
    assert canasta.confirm(caller=0).json()["score"]["totals"] == {"We": 650, "They": 40}


def test_each_member_of_the_other_team_is_photographed_by_role(canasta):
    def shoot(role, cards):
        canasta.upload(1, photo(cards), role=role).raise_for_status()
        return wait_for(lambda: (hand := canasta.hand(1))["status"] != "reading" and hand)

    canasta.put(1, {"entries": KINGS})
    assert canasta.hand(1)["problem"]["code"] == "no_cards_left_given"
    assert shoot("hand", "AS 9C")["problem"]["code"] == "no_partner_given"
    hand = shoot("partner", "4D 8H")
    assert [each["role"] for each in hand["photos"]] == ["hand", "partner"]
    assert [each["label"] for each in hand["content"]["entries"] if each["partner"]] == ["4D", "8H"]
    assert (hand["status"], hand["value"]) == ("ready", 570 - 30 - 15)


def test_a_tally_and_a_count_score_and_set_the_next_rounds_notes(canasta):
    def notes():
        return [
            (n["code"], n["player"], *n["values"].values()) for n in canasta.game()["round_notes"]
        ]

    assert notes()[0] == ("deals", None, "Ana")
    tally = {"clean_canastas": 2, "red_threes": 1, "table_points": 300}
    for bad in (
        {"tally": {"red_threes": 5}},
        {"counts": {"big_gin": 1}},
        {"tally": tally, "sum": 1},
    ):
        assert canasta.put(0, bad).status_code == 422
    canasta.put(0, {"tally": tally, "counts": {"concealed": 1}})
    canasta.put(1, {"tally": {"table_points": 30, "hand_points": 80}})
    assert canasta.confirm(caller=0).json()["note"]["code"] == "no_partner_given"
    canasta.put(0, {"tally": tally | {"hand_points": 0}, "counts": {"concealed": 1}})
    totals = {"We": 1000 + 100 + 300 + 200, "They": -50}
    assert canasta.confirm(caller=0).json()["score"]["totals"] == totals
    assert notes() == [
        ("deals", None, "Ben"),
        ("opening_minimum", "We", 90),
        ("opening_minimum", "They", 15),
    ]
    exported = canasta.api.get(f"{canasta.path}/export.json").json()
    scored = canasta.api.post("/score", json=exported).json()
    assert (scored["totals"], scored["needs_review"]) == (totals, False)


def test_two_names_become_teams_and_keep_their_totals(api):
    table = Table(api, "canasta", players=list(TEAMS))
    table.put(0, {"entries": KINGS})
    table.put(1, {"entries": [{"label": "AS"}], "no_melds": True})
    before = table.confirm(caller=0).json()["score"]
    assert before["totals"] == {"We": 670, "They": -20}
    game = changed(table, team(0, *TEAMS["We"]), team(1, *TEAMS["They"]), name="into-teams")
    assert (game["teams"], game["score"]) == (TEAMS, before)
    assert [hand["status"] for hand in api.get(table.round_path).json()["hands"]] == ["ready"] * 2
    table.api.patch(table.round_path, json={"caller": 1})
    assert table.hand(0)["problem"]["code"] == "no_cards_left_given"
    table.api.post(f"{table.round_path}/revert")
    assert take_back(table, "into-teams")["teams"] == {}


@pytest.mark.parametrize("people", [["Ana"], ["Ana", "ana"], ["Ana", "Ben"], ["Ana", ""]])
def test_a_team_is_several_people_who_play_in_no_other(canasta, people):
    assert change(canasta, team(0, *people)).status_code == 422
    assert canasta.game()["teams"] == TEAMS


def test_a_teams_people_are_spelt_as_when_a_game_starts(canasta):
    game = changed(canasta, team(0, " Ana ", "Eve"))
    assert game["teams"]["We"] == ["Ana", "Eve"]


def test_a_named_winner_ends_the_game_until_that_is_undone(canasta):
    canasta.play(100, 900)
    score = changed(canasta, {"kind": "set_winner", "player": 0}, name="we-have-won")["score"]
    assert (score["finished"], score["winners"]) == (True, ["We"])
    assert change(canasta, {"kind": "set_winner", "player": 2}).status_code == 404
    game = take_back(canasta, "we-have-won")
    assert (game["score"]["finished"], game["score"]["winners"]) == (False, [])
    assert game["open_round"]


def test_teams_and_the_winner_go_through_a_link_and_only_teams_into_the_next_game(canasta, api):
    canasta.play(100, 900)
    changed(canasta, {"kind": "set_winner", "player": 0})
    changed(canasta, {"kind": "rename_player", "player": 0, "name": "Us"})
    teams = {"Us": TEAMS["We"], "They": TEAMS["They"]}
    link = api.get(f"{canasta.path}/link").json()["link"]
    taken = api.post("/links/take?id=another-copy", json={"link": link}).json()
    assert (taken["teams"], taken["score"]["winners"]) == (teams, ["Us"])
    again = api.post(f"{canasta.path}/again").json()
    assert (again["teams"], again["score"]["finished"]) == (teams, False)


def test_a_link_brings_teams_and_a_winner_to_an_older_copy_and_is_undone(api, tmp_path):
    table = Table(api, "canasta", players=list(TEAMS))
    table.play(100, 900)
    older = api.get(f"{table.path}/link").json()["link"]
    changed(
        table, team(0, *TEAMS["We"]), team(1, *TEAMS["They"]), {"kind": "set_winner", "player": 0}
    )
    newer = api.get(f"{table.path}/link").json()["link"]
    app = create_app(Service(tmp_path / "other"))
    with TestClient(app, str(api.base_url), client=("127.0.0.1", 1)) as other:
        key = other.post("/links/take", json={"link": older}).json()["id"]
        merged = other.post("/links/take?change=the-merge", json={"link": newer}).json()
        assert (merged["id"], merged["teams"], merged["score"]["winners"]) == (key, TEAMS, ["We"])
        undone = other.post(f"/games/{key}/undo/the-merge").json()
        assert (undone["teams"], undone["score"]["finished"]) == ({}, False)


def test_standings_by_person_team_year_and_rival(api):
    def played(year, teams, *sums):
        hands = {name: {"sum": total} for name, total in zip(teams, sums, strict=True)}
        game = {"rules": "canasta", "players": list(teams), "teams": teams, "ended": True}
        game |= {"created": f"{year}-06-01T20:00", "rounds": [{"hands": hands}]}
        api.post("/games/import", json=game).raise_for_status()

    def wins(part, **query):
        (kind,) = api.get("/standings", params=query).json()
        return {row["player"]: (row["won"], row["played"]) for row in kind[part]}

    played(2024, TEAMS, 900, 100)
    played(2025, {"Blue": ["cy", "Ana"], "Red": ["Di", "Ben"]}, 100, 900)
    played(2025, {"We": ["Ana", "Ben"], "They": ["Cy", "Di"]}, 900, 100)
    assert api.get("/standings/years").json() == [2024, 2025]
    assert wins("players") == {"Ana": (2, 3), "Ben": (2, 3), "Cy": (1, 3), "Di": (1, 3)}
    teams = {name.lower(): row for name, row in wins("teams").items()}
    assert teams == {"ana & cy": (1, 2), "ben & di": (1, 2), "ana & ben": (1, 1), "cy & di": (0, 1)}
    assert wins("teams", year=2024) == {"Ana & Cy": (1, 1), "Ben & Di": (0, 1)}
    assert wins("players", between=["Ana", "Ben"]) == {"Ana": (1, 2), "Ben": (1, 2)}
    assert wins("players", between=["Ana", "Di"], year=2025) == {"Ana": (1, 2), "Di": (1, 2)}
    assert api.get("/standings?year=2023").json() == []
    assert api.get("/standings?between=Ana").status_code == 422
    assert sorted(api.get("/players").json()) == ["Ana", "Ben", "Cy", "Di"]
