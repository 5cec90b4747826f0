"""Camera rolls as people have them."""

import csv
import json
import shutil
import subprocess

import pytest

from cardtally.batch.cache import CACHE_NAME
from tests.support import COMMAND, black_photo, photo, save, taken_at


@pytest.fixture
def roll(cli, tmp_path):
    def score(folder, *more, rules="cabo"):
        options = ("--players", "Ana,Ben", "--workers", 1, "--out", tmp_path / "out", "--json")
        return cli("batch", folder, "--rules", rules, *options, *more)

    return score


@pytest.mark.parametrize(
    ("name", "totals", "skipped"),
    [("timezone", [4, 15], 0), ("edited-copy", [4, 15], 2), ("stray-photo", [22, 34], 1)],
)
def test_the_rolls_of_the_fault_list(shared, roll, name, totals, skipped):
    ran = roll(shared / "faults" / name)
    assert (ran.status, list(ran.json["totals"].values())) == (0, totals)
    assert (ran.json["needs_review"], ran.err.count("Skipped")) == (False, skipped)


@pytest.mark.parametrize(
    "copy",
    [
        "IMG_0001 (1).JPG",
        "IMG_0001(1).jpg",
        "IMG_E0001.JPG",
        "IMG_0001-edited.jpg",
        "IMG_0001~2.jpg",
        "IMG_0001 2.JPG",
    ],
)
def test_a_copy_counts_once_but_another_phones_photo_of_that_name_counts(roll, tmp_path, copy):
    def shot(name, cards, second):
        save(tmp_path / "roll" / name, taken_at(photo(cards), f"2026:04:05 20:00:{second:02}"))

    shot("IMG_0001.JPG", "AS 2H", 0)
    shot(copy, "AS 2H", 0)
    shot("IMG_0001 (2).JPG", "4C 5D", 9)
    assert roll(tmp_path / "roll", rules="cambio").json["totals"] == {"Ana": 3, "Ben": 9}


def test_three_evenings_and_two_decks_with_copies_retakes_and_strays(shared, roll, tmp_path):
    high, low = "12 11 10 | 12 9 10 | 11 9 8 | 12 6 7", "-2 0 1 | 2 4 0 | 3 1 -1"
    shots = [
        ("01 20:00:00", "+02:00", photo("12 13 11 10", "cabo")),
        ("01 18:00:20", "+00:00", photo("0 1 2", "cabo")),  # the other phone keeps home time
        ("01 20:05:00", "+02:00", black_photo()),
        ("01 20:10:00", "+02:00", photo("12 11 10 9 8 7", "cabo")),
        ("01 20:10:10", "+02:00", photo("12 11 10 9 8 7", "cabo", seed=1)),
        ("01 20:10:30", "+02:00", photo("4 5", "cabo")),
        ("01 20:40:00", "+02:00", photo(low, "skyjo")),
        ("01 20:40:20", "+02:00", photo(high, "skyjo")),
        ("02 21:00:00", "+02:00", photo(high, "skyjo", seed=1)),
        ("02 21:00:20", "+02:00", photo(low, "skyjo", seed=1)),
        ("04 19:00:00", "+02:00", photo("3 4", "cabo")),
        ("04 19:00:20", "+02:00", photo("6 7", "cabo")),
    ]
    for number, (time, zone, jpeg) in enumerate(shots):
        name = f"IMG_{(number * 7) % 12:04}.JPG"
        save(tmp_path / "roll" / name, taken_at(jpeg, f"2026:08:{time}", zone))
    shutil.copy(tmp_path / "roll/IMG_0000.JPG", tmp_path / "roll/IMG_0000 (1).JPG")
    ran = roll(tmp_path / "roll", rules="cabo,skyjo")
    assert [(game["game"], *game["totals"].values(), game["winners"]) for game in ran.lines] == [
        ("cabo 2026-08-01", 103, 12, ["Ben"]),
        ("skyjo 2026-08-01", 8, 117, ["Ana"]),
        ("skyjo 2026-08-02", 117, 8, ["Ben"]),
        ("cabo 2026-08-04", 7, 13, []),
    ]
    results = json.loads((tmp_path / "out/scores.json").read_text())
    assert len(results["skipped"]) == 3
    assert [row["won"] for kind in results["standings"] for row in kind["players"]] == [1, 0, 1, 1]
    assert len(list((tmp_path / "out/games").iterdir())) == 4


def test_a_skip_is_overruled_and_a_game_gets_its_own_players(roll, cli, tmp_path):
    for number, cards in enumerate(("AS 2H 3C", "AS 2H 3C", "4C", "5D", "6S")):
        jpeg = taken_at(photo(cards, seed=number), f"2026:04:05 20:00:{number}0")
        save(tmp_path / f"roll/IMG_000{number}.jpg", jpeg)
    assert "shows the same hand" in roll(tmp_path / "roll", rules="cambio").err
    path = tmp_path / "out/corrections.csv"
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    next(row for row in rows if row["question"].startswith("skipped"))["use"] = "yes"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    save(tmp_path / "roll/games.csv", 'game,from,players\nLate,IMG_0002.jpg,"Cy,Di,Ed"')
    first, late = roll(tmp_path / "roll", rules="cambio").lines
    assert (first["totals"], late["totals"]) == ({"Ana": 6, "Ben": 6}, {"Cy": 4, "Di": 5, "Ed": 6})
    assert cli("score", tmp_path / "out/games/Late.game.json", "--json").json["winners"] == ["Cy"]


def test_a_split_by_a_pause_alone_says_so(roll, tmp_path):
    for number, time in enumerate(("18:00:00", "18:00:20", "21:00:00", "21:00:20")):
        jpeg = taken_at(photo(f"{number + 2}H"), f"2026:04:05 {time}")
        save(tmp_path / f"roll/IMG_000{number}.jpg", jpeg)
    first, _ = roll(tmp_path / "roll", "-o", "target=50", rules="cambio").lines
    assert (first["needs_review"], "--pause" in first["warnings"][-1]) == (True, True)
    whole = roll(tmp_path / "roll", "-o", "target=50", "--pause", 240, rules="cambio").json
    assert whole["totals"] == {"Ana": 6, "Ben": 8}


def test_a_damaged_cache_is_rebuilt(roll, tmp_path):
    for number in range(2):
        save(tmp_path / f"roll/{number}.jpg", photo(f"{number + 2}H"))
    before = roll(tmp_path / "roll", rules="cambio").json
    with (tmp_path / "out" / CACHE_NAME).open("r+b") as cache:
        cache.seek(4096)
        cache.write(bytes(8192))
    assert roll(tmp_path / "roll", rules="cambio").json == before


def test_a_full_disk_gets_one_line(tmp_path):
    resource = pytest.importorskip("resource")
    save(tmp_path / "round/Ana.jpg", photo("AS"))
    done = subprocess.run(
        [*COMMAND, "batch", tmp_path / "round", "--rules", "cambio", "--out", tmp_path / "out"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot be written" in done.stderr
