"""`--team`, and the columns for what no photo shows."""

import json

import pytest

from cardtally import score_game
from tests.support import save

TEAMS = ("--team", "We=Ana,Cy", "--team", "they=Ben,Di")


def test_a_team_that_went_out_needs_its_partners_cards(folder, batch, tmp_path):
    folder({"1/We.table.caller.jpg": "KH KS KD |", "rounds.csv": "round,player,sum\n1,They,40"})

    def asks(*options):
        notes = batch(*options, rules="canasta").json["notes"]
        return "no_partner_given" in [each["code"] for each in notes]

    assert (asks(), asks(*TEAMS)) == (False, True)
    folder({"1/We.hand.jpg": "AS 9C"})
    assert not asks(*TEAMS)
    (kind,) = json.loads((tmp_path / "out/scores.json").read_text())["standings"]
    points = {row["player"]: row["points"] for row in (*kind["players"], *kind["teams"])}
    assert points == {"Ana": 100, "Cy": 100, "Ben": 40, "Di": 40, "Ana & Cy": 100, "Ben & Di": 40}
    assert "plays in no game" in batch("--team", "Us=A,B", rules="canasta").refusal


def test_concealed_counts_for_a_photographed_hand(folder, batch):
    sheet = "round,player,caller,concealed,sum\n1,We,yes,yes,\n1,They,,,40"
    folder({"1/We.table.jpg": "KH KS KD |", "rounds.csv": sheet})
    assert batch(rules="canasta").json["totals"] == {"We": 30 + 200, "They": 40}


@pytest.mark.parametrize(
    ("rules", "column", "cell", "value", "total"),
    [
        ("gin", "big_gin", "x", True, 0),
        ("skyjo-action", "action_cards", "2", 2, 5),
        ("skyjo-action", "bonus", "-15", -15, 5),
    ],
)
def test_a_count_column_scores_as_in_a_game_file(cli, tmp_path, rules, column, cell, value, total):
    def of_a_file(**count):
        hands = {"Ana": {"sum": total, **count}, "Ben": {"sum": 30}}
        played = {"caller": "Ana", "hands": hands}
        return score_game({"rules": rules, "players": list(hands), "rounds": [played]}).totals

    sheet = f"round,player,photo,caller,sum,{column}\n1,Ana,,yes,{total},{cell}\n1,Ben,,,30,"
    save(tmp_path / "typed/manifest.csv", sheet)
    ran = cli("batch", tmp_path / "typed", "--rules", rules, "--json", "--out", tmp_path / "out")
    assert ran.json["totals"] == of_a_file(**{column: value}) != of_a_file()


@pytest.fixture
def typed_batch(cli, tmp_path):
    save(tmp_path / "typed/manifest.csv", "round,player,photo,sum\n1,We,,5000\n1,They,,40")
    common = ("batch", tmp_path / "typed", "--rules", "canasta", "--out", tmp_path / "out")
    return lambda *options: cli(*common, *options)


def test_the_standings_file_has_a_row_for_each_person_and_team(typed_batch, tmp_path):
    typed_batch("--team", "We=Cy, Ana")
    text = (tmp_path / "out/standings.csv").read_text("utf-8-sig")
    assert text.replace('"', "").splitlines() == [
        "game,player,played,won,rounds,points,win_share,average,best,kind",
        "canasta,Ana,1,1,1,5000,1.0,5000.0,5000,person",
        "canasta,Cy,1,1,1,5000,1.0,5000.0,5000,person",
        "canasta,They,1,0,1,40,0.0,40.0,40,person",
        "canasta,Ana & Cy,1,1,1,5000,1.0,5000.0,5000,team",
    ]


def test_a_team_that_is_given_twice_is_refused(typed_batch):
    assert "names 'we' twice" in typed_batch("--team=We=Ana,Cy", "--team=we=Ben,Di").refusal
