import csv
import io
import json
import os
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from cardtally.api.app import create_app
from cardtally.api.service import Service
from cardtally.batch import readings
from cardtally.batch.run import Batch
from cardtally.cli import batch as command
from tests.support import photo, taken_at


def answer(tmp_path, player, part="", **cells):
    """Fill in corrections.csv and save it as a German Excel would."""
    path = tmp_path / "out/corrections.csv"
    text = path.read_bytes().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text), delimiter=";" if "game;" in text else ","))
    next(row for row in rows if (row["player"], row["part"]) == (player, part)).update(cells)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_games_as_people_keep_them(folder, batch, tmp_path):
    folder(
        {
            "Easter/round 10/LE\u0301A.JPG": "9C",
            "Easter/round 10/=1+1.jpg": "5H",
            "Easter/round 2/Léa.caller.jpg": "AS",
            "Easter/round 2/=1+1.jpg": "2H",
            "Easter/round 2/._Léa.jpg": b"junk",
            "Easter/round 2/Léa.MOV": b"junk",
            "Easter/.DS_Store": b"junk",
            "Thumbs.db": b"junk",
            "<i>bad/1/Ana.jpg": photo("AS")[:3000],
            "<i>bad/1/Ben.jpg": "AS",
            "short/1/Ana.jpg": "AS",
            "short/1/Ben.jpg": "AS",
            "short/2/Ana.jpg": "AS",
        }
    )
    ran = batch()
    bad, good, short = ran.lines
    assert ran.status == 1
    assert "<i>bad/1/Ana.jpg: the photo is cut off" in bad["error"]
    assert short == {"game": "short", "error": "round 2: Ben's hand is missing"}
    assert [played["points"] for played in good["rounds"]] == [
        {"Léa": 1, "=1+1": 2},
        {"Léa": 9, "=1+1": 5},
    ]
    assert good["rounds_without_caller"] == ["round 10"]
    assert good["warnings"] == ["round 2 is followed by round 10"]
    assert json.loads((tmp_path / "out/scores.json").read_text())["games"] == ran.lines
    assert '"Easter","round 10","\'=1+1","",5,7' in (tmp_path / "out/scores.csv").read_text()
    report = (tmp_path / "out/report.html").read_text()
    assert "<i>" not in report
    assert report.index("Hands to check") < report.index("data:image/jpeg")


def test_corrections_are_applied_by_the_next_run_and_kept(folder, batch, tmp_path):
    folder({"Ana.jpg": "AS BACK", "Ben.jpg": "2H"})
    assert batch().json["rounds"][0]["points"] == {"Ana": None, "Ben": None}
    answer(tmp_path, "Ana", correct="a♠ 10♥")
    answer(tmp_path, "", caller="ben")
    for _ in range(2):
        scored = batch().json
        assert (scored["totals"], scored["rounds"][0]["caller"], scored["needs_review"]) == (
            {"Ana": 1, "Ben": 2},
            "Ben",
            False,
        )
    answer(tmp_path, "Ben", correct="11X")
    assert "corrections.csv, line" in batch().refusal


def test_ok_does_not_pass_to_a_new_reading(folder, batch, tmp_path):
    folder({"Ana.caller.jpg": photo("1 2", "drawn")})
    assert batch(rules="cabo").json["needs_review"]
    answer(tmp_path, "Ana", correct="OK")
    assert not batch(rules="cabo").json["needs_review"]
    folder({"Ana.caller.jpg": photo("3 4 5", "drawn")})
    assert batch(rules="cabo").json["needs_review"]


def test_only_what_changed_is_read_again(folder, batch, monkeypatch):
    folder({"Ana.jpg": "AS", "Ben.jpg": "2H"})
    assert "to read: 2;" in batch().err
    assert "to read" not in batch().err
    folder({"Ben.jpg": "3H"})
    ran = batch()
    assert ("to read: 1;" in ran.err, ran.json["totals"]["Ben"]) == (True, 3)
    monkeypatch.setattr(readings, "fingerprint", lambda: "another model")
    assert "to read: 2;" in batch().err


def test_buraco_facts_from_names_and_a_sheet(folder, batch):
    folder(
        {
            "We.table.caller.used.jpg": "3H 4H 5H 6H 7H 8H 9H |",
            "We.table2.jpg": "JS QS KS |",
            "They.table.jpg": "4C 5C 6C |",
            "They.hand.jpg": "KD 2S 3D",
        }
    )
    assert "dead_pile must be given" in batch(rules="buraco").json["warnings"][0]
    folder({"Rounds.csv": "Sunday\r\nRound;Player;Dead pile\r\n1;they;Not taken\r\n"})
    assert batch(rules="buraco").json["totals"] == {"We": 375, "They": -110}


def test_a_manifest(folder, batch):
    rows = "Game;Round;Player;Photo;Caller\nA;10;Léa;x\\3.jpg;\nA;10;Ben;x/1.jpg;x\n\n"
    rows += "A;2;Léa;x/1.jpg;Léa\nA;2;BEN;x/2.jpg;Léa\n"
    folder(
        {"x/1.jpg": "AS", "x/2.jpg": "2H", "x/3.jpg": "3H", "manifest.csv": rows.encode("cp1252")}
    )
    assert [(played["caller"], played["points"]) for played in batch().json["rounds"]] == [
        ("Léa", {"Léa": 1, "Ben": 2}),
        ("Ben", {"Léa": 3, "Ben": 1}),
    ]
    folder({"manifest.csv": rows.replace("3.jpg;", "3.jpg;x")})
    assert "line 3: both Léa and Ben" in batch().refusal


def test_a_camera_roll_is_dealt_in_the_order_taken(folder, batch):
    def taken(card, minute):
        return taken_at(photo(card), f"2026:04:05 20:{minute:02}:00")

    folder(
        {
            "IMG_9998.jpg": taken("AS", 1),
            "IMG_9999.jpg": taken("2S", 2),
            "IMG_0000.jpg": taken("3S", 3),
            "IMG_0001.jpg": taken("5S", 4),
        }
    )
    scored = batch("--players", "Ana, Ben").json
    assert ([played["points"] for played in scored["rounds"]], scored["rounds_without_caller"]) == (
        [{"Ana": 1, "Ben": 2}, {"Ana": 3, "Ben": 5}],
        ["1", "2"],
    )


def test_output_never_lands_on_the_input(folder, cli):
    photos = folder({"1/Ana.jpg": "AS", "1/Ben.jpg": "2H"})
    for out in (photos, photos / "1"):
        assert "holds the input" in cli("batch", photos, "--rules", "cambio", "--out", out).refusal
    for _ in range(2):
        assert cli(
            "batch", photos, "--rules", "cambio", "--out", photos / "results 1", "--json"
        ).json["winners"] == ["Ana"]


def test_a_name_that_is_not_utf_8(folder, batch):
    folder({os.fsdecode(b"L\xe9a.jpg"): "AS", "Ben.jpg": "2H"})
    assert batch().json["totals"] == {"Léa": 1, "Ben": 2}


def test_a_batch_opens_in_the_page(folder, batch, home, monkeypatch):
    folder(
        {
            "1/Ana.caller.jpg": "AS",
            "1/Ben.jpg": "2H",
            "2/Ana.caller.jpg": "AS BACK",
            "2/Ben.jpg": "3H",
        }
    )
    monkeypatch.setattr(command, "serve", lambda port: None)
    batch("--review")
    batch("--review")
    with TestClient(
        create_app(Service(home)), base_url="http://localhost/api/v1", client=("::1", 1)
    ) as api:
        (brief,) = api.get("/games").json()
        game = api.get(f"/games/{brief['id']}").json()
        hands = api.get(f"/games/{brief['id']}/rounds/{game['open_round']}").json()["hands"]
    assert game["score"]["totals"] == {"Ana": 1, "Ben": 2}
    assert [hand["status"] for hand in hands] == ["unsettled", "ready"]


def test_stray_folders_and_raw_files_are_named_not_scored(folder, batch):
    folder({"1/Ana_caller.jpg": "AS", "1/Ben.jpg": "2H", "1/Cy.dng": b"raw", "1/old/Ana.jpg": "9C"})
    scored = batch().json
    assert (scored["totals"], scored["rounds"][0]["caller"]) == ({"Ana": 1, "Ben": 2}, "Ana")
    assert [warning.split()[0] for warning in scored["warnings"]] == ["old", "Cy.dng"]


def test_a_camera_roll_needs_players(folder, batch):
    folder({"IMG_0001.jpg": "AS", "IMG_0002.jpg": "2H"})
    assert "--players" in batch().json["error"]


def test_a_correction_to_a_replaced_photo_is_questioned(folder, batch, tmp_path):
    folder({"Ana.jpg": "AS", "Ben.jpg": "2H"})
    batch()
    answer(tmp_path, "Ana", correct="KH")
    assert not batch().json["needs_review"]
    folder({"Ana.jpg": "9C"})
    assert "photo was replaced" in batch().json["warnings"][0]


def test_repeated_rows_add_melds_and_a_bad_row_spoils_only_its_game(folder, batch):
    rows = [
        "game,round,player,photo,part,cards,dead_pile,sum",
        "A,1,We,,table,3C 4C 5C,used",
        "A,1,We,,table,JH QH KH",
        "A,1,We,,hand,none",
        "A,1,They,,,,,5",
        "B,1,We,,,,,20",
        "B,1,We,,,,,2",
    ]
    folder({"manifest.csv": "\n".join(rows)})
    good, bad = batch(rules="buraco").lines
    assert (good["totals"], bad["error"].endswith("line 7: line 6 already gives this hand")) == (
        {"We": 45, "They": 5},
        True,
    )
    folder({"manifest.csv": rows[0]})
    assert "lists no photos" in batch().refusal


def test_one_card_is_corrected_without_retyping_the_hand(folder, batch, tmp_path):
    folder({"Ana.jpg": "AS BACK 4C", "Ben.jpg": "2H"})
    batch()
    answer(tmp_path, "Ana", correct="BACK>9♥")
    assert batch().json["totals"] == {"Ana": 14, "Ben": 2}


def test_a_retake_is_no_further_player_and_one_photo_for_two_is_flagged(folder, batch):
    folder({"Ana.jpg": "AS", "Ben.jpg": "2H", "Ben (1).jpg": "3H"})
    ran = batch()
    assert (ran.json["totals"], "Skipped Ben.jpg" in ran.err) == ({"Ana": 1, "Ben": 3}, True)
    folder({"Cy.jpg": "AS"})
    assert "the same cards as that of Ana" in " ".join(batch().json["warnings"])


def test_a_game_of_another_deck_is_scored_by_its_own_rules(shared, folder, batch):
    folder({"Friday/1/Ana.jpg": photo("5 13 7", "cabo"), "Friday/1/Ben.jpg": photo("1 2", "cabo")})
    scored = batch(rules="skyjo").json
    assert (scored["rules"], scored["totals"], scored["needs_review"]) == (
        "cabo",
        {"Ana": 25, "Ben": 3},
        True,
    )


def test_windows_gets_no_more_workers_than_it_takes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert Batch(Path(), (), workers=200).pool(1000).args == (61,)


@pytest.mark.parametrize(
    ("first", "second"),
    [("Ben.caller", "Ben (1)"), ("Ben", "Ben (1).caller"), ("Ben.caller", "Ben.caller-edited")],
)
def test_a_retake_keeps_the_tags_of_both_takes(folder, batch, first, second):
    folder({"Ana.jpg": "9H", f"{first}.jpg": "2H", f"{second}.jpg": "3H"})
    scored = batch().json
    assert (scored["totals"], scored["rounds"][0]["caller"]) == ({"Ana": 9, "Ben": 3}, "Ben")


def test_one_changed_card_is_questioned_once_the_reading_differs(folder, batch, tmp_path):
    folder({"Ana.caller.jpg": "2H 3C", "Ben.jpg": "9H"})
    batch()
    answer(tmp_path, "Ana", correct=">3C", read="2H")
    assert "now reads" in batch().json["warnings"][-1]
