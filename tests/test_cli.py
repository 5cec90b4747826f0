import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import cardtally
from cardtally.vision.native.photos import to_jpeg
from tests.support import ROOT, photo, save


def test_the_sample_round(cli):
    scored = cli("sample", "--json").json
    assert (scored["totals"], scored["winners"], scored["needs_review"]) == (
        {"Ana": 4, "Ben": 12, "Cy": 23},
        ["Ana"],
        False,
    )


def test_real_photos_to_points(cli, shared):
    hands = shared / "data/eval/standard-hands"
    ran = cli(
        "score",
        "--rules",
        "cambio",
        "--caller",
        "A",
        f"A={hands / 'navil-020.jpg'}",
        f"B={hands / 'mspkvp-002.jpg'}",
        "--json",
    )
    assert ran.json["totals"] == {"A": 0, "B": 19}  # 4H 4D cancel; QS KD JC 10D


def test_read_goes_on_past_a_bad_photo_and_annotates_without_overwriting(cli, tmp_path):
    photos = [
        save(tmp_path / "a/x.jpg", photo("AS 2H")),
        save(tmp_path / "bad.jpg", "text"),
        save(tmp_path / "b/x.jpg", photo("3C")),
    ]
    ran = cli("read", "--deck", "standard", "--json", "--annotate", tmp_path / "a", *photos)
    first, bad, last = ran.lines
    assert (ran.status, [card["label"] for card in first["cards"]], first["groups"]) == (
        1,
        ["AS", "2H"],
        [[0], [1]],
    )
    assert (set(bad), last["photo"]) == ({"photo", "error"}, str(photos[2]))
    assert photos[0].read_bytes() == photo("AS 2H")
    assert [Image.open(path).size for path in (tmp_path / "a").glob("x.annotated*")] == [
        (1200, 900)
    ] * 2


@pytest.mark.parametrize(
    "image", [lambda: photo("AS BACK"), lambda: to_jpeg(np.full((400, 400, 3), 90, np.uint8))]
)
def test_a_photo_without_a_value_never_scores_0(cli, tmp_path, image):
    save(tmp_path / "photos/ana.jpg", image())
    game = {
        "rules": "cambio",
        "players": ["A", "B"],
        "rounds": [{"hands": {"A": {"photo": "photos\\ana.jpg"}, "B": {"sum": 3}}}],
    }
    ran = cli("score", save(tmp_path / "game.json", json.dumps(game)), "--json")
    assert (ran.status, ran.json["rounds"][0]["points"], ran.json["needs_review"]) == (
        0,
        {"A": None, "B": None},
        True,
    )
    assert "ana.jpg" in ran.json["warnings"][0]


def test_one_round_from_arguments(cli, tmp_path):
    assert re.search(
        r"\[b\]Ana \(caller\) +12 +7 \+ 5: Léa had 6",
        cli(
            "score",
            "--rules",
            "cabo",
            "-o",
            "penalty=5",
            "--caller",
            "[b]Ana",
            "[b]Ana=3,4",
            "Léa=sum:6",
        ).out,
    )
    assert cli("score", "--rules", "skyjo", "A=5,5,5/1,−2,3", "B=none", "--json").json[
        "totals"
    ] == {"A": 2, "B": 0}
    table = save(tmp_path / "t.jpg", photo("4C 5C 6C | JS QS KS"))
    ran = cli(
        "score",
        "--rules",
        "buraco",
        f"A.table={table}",
        "A.hand=AD",
        "A.dead_pile=used",
        "B=sum:-5",
        "--json",
    )
    assert ran.json["totals"] == {"A": 30, "B": -5}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("score --rules whist A=1 B=2", "no rules 'whist'"),
        ("score --rules cabo A= B=2", "A: the hand is blank"),
        ("score --rules cabo A=1 A=2", "given twice"),
        ("score --rules cabo A=gone.jpg B=2", "gone.jpg: the file cannot be opened"),
        ("score --rules buraco We.Hand=sum:30 They=sum:2", "whole round score"),
        ("score gone.json", "gone.json: the file cannot be opened"),
        ("score A=1 B=2", "--rules"),
        ("read --deck tarot x.jpg", "no deck 'tarot'"),
        ("read --deck cabo --taught mine x.jpg", "no taught deck 'mine'"),
        ("batch gone --rules cabo", "no folder gone"),
        ("evaluate gone", "labels.jsonl"),
        ("dataset export out", "no confirmed round"),
    ],
)
def test_a_refusal_is_one_line(cli, arguments, cause):
    assert cause in cli(*arguments.split()).refusal


def test_rules_lists_every_preset(cli):
    assert len(cli("rules", "--json").json) == 18
    assert re.search(r"penalty +5 ", cli("rules", "cabo-first").out)


def test_scoring_typed_hands_loads_no_image_library():
    code = "import sys; from cardtally.cli.main import main;"
    code += "main('score --rules cabo A=1 B=2'.split());"
    code += "sys.exit(bool({'numpy', 'cv2', 'PIL', 'fastapi'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_python_functions_take_paths_and_open_files():
    path = ROOT / "cardtally/sample/Ana.jpg"
    with path.open("rb") as file:
        readings = {cardtally.read_photo(each, "standard") for each in (path, str(path), file)}
    game = json.loads((path.parent / "game.json").read_text())
    assert (len(readings), cardtally.score_game(game, photos=str(path.parent)).winners) == (
        1,
        ("Ana",),
    )
    assert re.fullmatch(r"\d+\.\d+\.\d+", cardtally.__version__)


def test_one_round_names_its_starter_and_flags_a_photo_used_twice(cli, tmp_path):
    tie = ("score", "--rules", "buraco", "We=sum:5", "They=sum:5")
    assert "no starter was named" in cli(*tie).out
    assert cli(*tie, "--starter", "They", "--json").json["winners"] == ["They"]
    path = save(tmp_path / "a.jpg", photo("AS 2H"))
    assert cli("score", "--rules", "cambio", f"A={path}", f"B={path}", "--json").json[
        "needs_review"
    ]
