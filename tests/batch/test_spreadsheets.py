"""Sheets that a spreadsheet has rewritten, and the report beside them."""

import pytest

from cardtally.batch.names import names_meant
from tests.batch.support import answer, shoot
from tests.support import save

TYPED_GAMES = "game,round,player,photo,sum\n{0},1,Ana,,1\n{0},1,Ben,,2\n{1},1,Ana,,3\n{1},1,Ben,,4"


def rewrite(tmp_path, names):
    path = tmp_path / "out/corrections.csv"
    lines = [line.split(",") for line in path.read_text("utf-8-sig").splitlines()]
    save(path, "\n".join(",".join(names.get(cell, cell) for cell in line) for line in lines))


@pytest.mark.parametrize(
    "cell", ["04.03.2026", "4.3.26", "3/4/2026", "04/03/26", "4-Mar-26", "2026-03-04 00:00:00"]
)
def test_a_day_as_spreadsheets_write_it(cell):
    assert names_meant(cell, ["2026-03-04", "2026-03-05", "Friday"]) == ["2026-03-04"]


@pytest.mark.parametrize(
    "names",
    [
        {"2026-03-04": "04.03.2026", "2026-04-03": "03.04.2026", "1-2": "01. Feb"},
        {"2026-03-04": "3/4/2026", "2026-04-03": "4/3/2026", "1-2": "2-Jan"},
        {"2026-03-04": "46085", "2026-04-03": "46115", "1-2": "46024"},
    ],
)
def test_corrections_apply_after_their_names_were_rewritten(folder, batch, tmp_path, names):
    hands = {"Ana": "AS", "Ben": "2H"}
    games = ("2026-03-04", "2026-04-03")
    folder({f"{game}/1-2/{name}.jpg": hands[name] for game in games for name in hands})
    batch()
    answer(tmp_path, {"game": games[0], "player": "Ben"}, correct="9H")
    answer(tmp_path, {"game": games[1], "player": ""}, caller="Ana")
    for _ in range(2):
        rewrite(tmp_path, names)
        rounds = [game["rounds"][0] for game in batch().lines]
        assert [each["points"]["Ben"] for each in rounds] == [9, 2]
        assert [each["caller"] for each in rounds] == [None, "Ana"]
        assert len((tmp_path / "out/corrections.csv").read_text().splitlines()) == 7


def test_folders_with_a_number_sign_keep_their_own_corrections(folder, batch, tmp_path):
    hands = {"Ana": "AS", "Ben": "2H"}
    rounds = ("Game #1/Round #1", "Game #1/Round #2", "Game #2/Round #1")
    folder({f"{played}/{name}.jpg": hands[name] for played in rounds for name in hands})
    batch()
    answer(tmp_path, {"photo": f"{rounds[0]}/Ben.jpg"}, correct="9H")
    answer(tmp_path, {"photo": f"{rounds[2]}/Ana.jpg"}, player="Ben")
    answer(tmp_path, {"photo": f"{rounds[2]}/Ben.jpg"}, player="Ana")
    for _ in range(2):
        points = [played["points"] for game in batch().lines for played in game["rounds"]]
        assert [(each["Ana"], each["Ben"]) for each in points] == [(1, 9), (1, 2), (2, 1)]


def test_corrections_do_not_pass_to_another_folder(folder, batch, cli, tmp_path):
    folder({"Ana.jpg": "AS", "Ben.jpg": "2H"})
    batch()
    answer(tmp_path, {"player": "Ben"}, correct="9H")
    other = folder({"Ana.jpg": "3C", "Ben.jpg": "4C"}).rename(tmp_path / "other")
    ran = cli("batch", other, "--rules", "cambio", "--out", tmp_path / "out", "--workers", 1)
    assert (ran.status, "must be one of" in ran.err) == (2, True)


def test_a_day_that_could_be_two_games_is_refused(folder, batch):
    manifest = TYPED_GAMES.format("2026-03-04", "2026-04-03")
    folder({"manifest.csv": manifest, "rounds.csv": "game,round,caller\n03.04.2026,1,Ben"})
    assert [game["rounds"][0]["caller"] for game in batch().lines] == [None, "Ben"]
    folder({"rounds.csv": "game,round,caller\n3/4/2026,1,Ben"})
    assert "line 2: the game must be one of" in batch().refusal


def test_the_sheets_of_a_roll_find_its_folder_by_the_day(cli, tmp_path):
    roll = tmp_path / "2026-03-04"
    shoot(roll, {"05 20:00:00": "2H", "05 20:00:20": "3H"})
    save(roll / "games.csv", 'game,players\n04.03.2026,"Cy,Di,Ed"')
    save(roll / "rounds.csv", "game,round,player,cards\n04.03.2026,1,Di,absent")
    scored = cli("batch", roll, "--rules", "cambio", "--players", "A,B", "--json").json
    assert (scored["totals"], scored["warnings"]) == ({"Cy": 2, "Di": 0, "Ed": 3}, [])


def test_the_reports_standings_of_unfinished_games(folder, batch, tmp_path):
    folder({"manifest.csv": TYPED_GAMES.format("A", "B")})
    batch(rules="cabo")
    report = (tmp_path / "out/report.html").read_text()
    assert ("<th>Win share</th>" in report, "None" in report) == (True, False)


def test_the_report_keeps_corrected_hands_apart(folder, batch, tmp_path):
    folder({"Ana.jpg": "AS BACK", "Ben.jpg": "2H", "Cy.jpg": "3H"})
    batch()
    answer(tmp_path, {"player": "Ana"}, correct="BACK>9H")
    answer(tmp_path, {"player": "Ben"}, correct="ok")
    batch()
    corrected, clear = (tmp_path / "out/report.html").read_text().split("read without doubt")
    assert ("changed by BACK&gt;9H" in corrected, "marked as right" in corrected) == (True, True)
    assert [f"<b>{name}</b>" in clear for name in ("Ana", "Ben", "Cy")] == [False, False, True]
