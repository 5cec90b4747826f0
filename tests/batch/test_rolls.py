"""Camera rolls as people have them."""

import json
import shutil
import subprocess
import zipfile

import pytest

from cardtally.batch import dates
from cardtally.batch.cache import CACHE_NAME
from tests.batch.support import answer, shoot
from tests.support import COMMAND, black_photo, photo, save, table_photo, taken_at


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
    assert ["a caller could" in each for each in ran.json["warnings"]] == [True]
    assert ran.err.count("Skipped") == skipped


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
    answer(tmp_path, {"photo": "IMG_0000.jpg"}, use="yes")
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


def test_corrections_follow_their_sitting_as_the_roll_grows(roll, tmp_path):
    shoot(tmp_path / "roll", {"05 20:00:00": "2H", "05 20:00:20": "3H"})
    roll(tmp_path / "roll", rules="cambio")
    answer(tmp_path, {"player": "Ana"}, correct="sum:9")
    shoot(tmp_path / "roll", {"04 20:00:00": "4H", "04 20:00:20": "5H"})
    for _ in range(2):
        games = roll(tmp_path / "roll", rules="cambio").lines
        assert [game["totals"] for game in games] == [{"Ana": 4, "Ben": 5}, {"Ana": 9, "Ben": 3}]


def test_an_absent_player_is_dealt_no_photo(roll, tmp_path):
    cards = ("2H", "3H", "4H", "5H", "6H")
    shoot(tmp_path / "roll", {f"05 20:00:{n}0": card for n, card in enumerate(cards)})
    save(tmp_path / "roll/rounds.csv", "round,player,cards\n1,Ben,absent")
    ran = roll(tmp_path / "roll", "--players", "Ana,Ben,Cy", "--play-on", rules="cambio")
    assert (ran.json["totals"], ran.json["warnings"]) == ({"Ana": 6, "Ben": 5, "Cy": 9}, [])


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (".IMG_9.HEIC.icloud", "", "still in the cloud"),
        ("games.csv", "game,from\nFriday,IMG_9.jpg", "no game has that name"),
    ],
    ids=("stub", "unknown game"),
)
def test_what_a_roll_leaves_aside_is_said(roll, tmp_path, name, content, said):
    shoot(tmp_path / "roll", {"05 20:00:00": "2H", "05 20:00:20": "3H"})
    save(tmp_path / "roll" / name, content)
    assert said in roll(tmp_path / "roll", rules="cambio").json["warnings"][0]


def test_a_retake_after_another_hand_is_pointed_out(roll, tmp_path):
    cards = ("2H 3C 4D", "5H", "2H 3C 4D", "6H")
    shoot(tmp_path / "roll", {f"05 20:00:{n}0": each for n, each in enumerate(cards)})
    warnings = roll(tmp_path / "roll", "--play-on", rules="cambio").json["warnings"]
    assert "may be a retake" in " ".join(warnings)


@pytest.mark.parametrize(("hour", "guessed"), [(20, False), (18, True)])
def test_a_phone_without_a_time_zone_is_trusted_if_it_takes_turns(roll, tmp_path, hour, guessed):
    save(tmp_path / "roll/a.jpg", taken_at(photo("2H"), "2026:04:05 20:00:00", "+02:00"))
    save(tmp_path / "roll/b.jpg", taken_at(photo("3H"), f"2026:04:05 {hour}:00:20"))
    ran = roll(tmp_path / "roll", "--pause", 200, rules="cambio")
    assert ("time zone" in " ".join(ran.json["warnings"])) == guessed


def test_unknown_art_is_not_taken_for_another_deck(shared, roll, tmp_path):
    for path in sorted((shared / "data/eval/unseen-deck").glob("*.jpg"))[:12]:
        folder = save(tmp_path / "roll" / path.name, path.read_bytes()).parent
    ran = roll(folder, "--play-on")
    assert (ran.json["rules"], len(ran.json["rounds"]), "Skipped" in ran.err) == ("cabo", 6, False)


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


@pytest.mark.parametrize("name", ["same-second", "numbered"])
def test_a_name_or_a_time_alone_makes_no_copy(shared, roll, name):
    ran = roll(shared / "faults/rolls" / name, "-o", "rounds=5", rules="cambio-english")
    assert (ran.json["totals"], "Skipped" in ran.err) == ({"Ana": 34, "Ben": 46}, False)


@pytest.mark.parametrize("name", ["messenger", "takeout"])
def test_dates_come_from_names_and_sidecars(shared, roll, name):
    games = roll(shared / "faults/rolls" / name).lines
    assert [list(game["totals"].values()) for game in games] == [[19, 61], [34, 38]]
    assert not any("does not say when" in each for game in games for each in game["warnings"])


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("WhatsApp Image 2026-08-01 at 12.08.00 AM", "2026-08-01 00:08:00"),
        ("WhatsApp Bild 2026-08-01 um 21.58.10_9f", "2026-08-01 21:58:10"),
        ("signal-2026-08-01-215810", "2026-08-01 21:58:10"),
        ("photo_2026-08-01_21-58-10", "2026-08-01 21:58:10"),
        ("IMG-20260801-WA0007", "2026-08-01 12:00:07"),
        ("IMG_2026", "None"),
        ("IMG_20261399_215810", "None"),
    ],
)
def test_the_dates_in_file_names(name, taken):
    assert str(dates.from_name(name)) == taken


def test_a_second_copy_is_no_third_player(shared, cli):
    ran = cli("batch", shared / "faults/rolls/second-copy", "--rules", "cabo", "--json")
    assert (list(ran.json["totals"]), ran.json["needs_review"]) == (["Ana", "Ben"], True)


def test_missing_callers_need_review_only_where_they_could_change_a_score(shared, roll, tmp_path):
    ran = roll(shared / "faults/rolls/no-callers", "--players", "Ana,Ben,Cy", rules="skyjo")
    assert (ran.json["needs_review"], "a caller could" in ran.json["warnings"][-1]) == (True, True)
    shoot(tmp_path / "roll", {"05 20:00:00": "2H", "05 20:00:20": "3H"})
    assert not roll(tmp_path / "roll", rules="cambio").json["needs_review"]


def test_a_roll_in_subfolders_and_in_a_zip(roll, tmp_path):
    shoot(tmp_path / "roll/a/b", {"05 20:00:00": "2H"})
    shoot(tmp_path / "roll/c", {"05 20:00:20": "3H"})
    packed = shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "roll")
    for source in (tmp_path / "roll", packed):
        assert roll(source, rules="cambio").json["totals"] == {"Ana": 2, "Ben": 3}


def test_a_zip_that_unpacks_to_far_more_is_refused(roll, tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.jpg", bytes(60_000_000))
    assert "times its own size" in roll(tmp_path / "bomb.zip").refusal


def test_tables_and_single_hands_share_a_roll_and_the_seats_are_asked_once(roll, tmp_path):
    shoot(tmp_path / "roll", {"05 20:00:00": "2H", "05 20:00:20": "3H"})
    table = taken_at(table_photo(("AS 2H 3C", "4D 5S 6H")), "2026:04:05 20:05:00")
    save(tmp_path / "roll/table.jpg", table)
    first = roll(tmp_path / "roll", "--play-on", rules="cambio").json
    assert (first["totals"], first["needs_review"]) == ({"Ana": 8, "Ben": 18}, True)
    answer(tmp_path, {"round": "2", "player": "Ana"}, correct="ok")
    assert not roll(tmp_path / "roll", "--play-on", rules="cambio").json["needs_review"]


def test_a_table_from_another_side_needs_review(shared, roll):
    players = ("--players", "Ana,Ben,Cy,Di", "--table", "--play-on")
    warnings = roll(shared / "faults/tables", *players, rules="skyjo").json["warnings"]
    assert any(each.startswith("round 3") and "another side" in each for each in warnings)


def test_swapped_player_cells_swap_the_hands_and_stay(roll, tmp_path):
    shoot(tmp_path / "roll", {"05 20:00:00": "2H", "05 20:00:20": "3H"})
    roll(tmp_path / "roll", rules="cambio")
    answer(tmp_path, {"dealt_to": "Ana"}, player="Ben")
    assert "both players" in roll(tmp_path / "roll", rules="cambio").refusal
    answer(tmp_path, {"dealt_to": "Ben"}, player="Ana")
    for _ in range(2):
        assert roll(tmp_path / "roll", rules="cambio").json["totals"] == {"Ana": 3, "Ben": 2}


def test_a_split_games_warnings_name_the_rounds_of_its_rows(roll, tmp_path):
    cards = ("2H", "3H", "4H BACK", "5H")
    shoot(tmp_path / "roll", {f"05 20:00:{n}0": each for n, each in enumerate(cards)})
    _, second = roll(tmp_path / "roll", rules="cambio").lines
    assert second["warnings"][0].startswith("round 2, Ana")


def test_whoever_went_out_is_dealt_no_photo(roll, tmp_path):
    shoot(tmp_path / "roll", {"05 20:00:00": "2H KS", "05 20:03:00": "3H 4C"})
    save(tmp_path / "roll/rounds.csv", "round,caller,doubled\n1,Ana,\n2,Ben,yes")
    ran = roll(tmp_path / "roll", rules="rummy")
    assert (ran.json["totals"], ran.json["needs_review"]) == ({"Ana": 12, "Ben": 14}, False)


def table_of_two(roll, tmp_path):
    save(tmp_path / "roll/IMG_20260502_200000.jpg", table_photo(("AS 2H 3C", "4D 5S 6H")))
    save(tmp_path / "roll/rounds.csv", "round,caller\n1,nobody")
    return roll(tmp_path / "roll", "--table", rules="cambio").json


@pytest.mark.parametrize("correct", ["2H>4H", "sum:8", "AS 4H 3C"])
def test_mending_a_hand_does_not_settle_the_seats(roll, tmp_path, correct):
    table_of_two(roll, tmp_path)
    answer(tmp_path, {"player": "Ana"}, correct=correct)
    assert "another side" in table_of_two(roll, tmp_path)["warnings"][0]
    answer(tmp_path, {"player": "Ana"}, seats="Ana,Ben")
    scored = table_of_two(roll, tmp_path)
    assert (scored["totals"], scored["needs_review"]) == ({"Ana": 8, "Ben": 15}, False)


def test_typed_cards_are_asked_about_when_new_seats_move_their_hand(roll, tmp_path):
    table_of_two(roll, tmp_path)
    answer(tmp_path, {"player": "Ana"}, correct="AS 4H 3C", seats="Ben,Ana")
    scored = table_of_two(roll, tmp_path)
    assert (scored["needs_review"], "now Ben's" in scored["warnings"][-1]) == (True, True)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_with_one_name_twice_is_refused(roll, tmp_path):
    with zipfile.ZipFile(tmp_path / "roll.zip", "w") as archive:
        for cards in ("2H", "3H"):
            archive.writestr("a.jpg", photo(cards))
    assert "twice" in roll(tmp_path / "roll.zip").refusal
