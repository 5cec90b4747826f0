"""Folders and zips as other programs write them."""

import json
import zipfile

import pytest

from cardtally.batch import dates
from cardtally.batch.archives import unpacked
from cardtally.batch.folders import listing
from cardtally.files.photo_names import plain_name
from tests.batch.support import answer
from tests.support import save

SIDECAR = {"photoTakenTime": {"timestamp": "1710252205"}}


@pytest.mark.parametrize(
    ("name", "game", "players"),
    [
        ("mac-finder", "Spiel", ["Jörg", "Søren"]),
        ("windows-cp850", "Spil", ["João", "Søren"]),
        ("backslashes", "Game", ["Ana", "Ben"]),
    ],
)
def test_zips_of_other_systems(shared, cli, name, game, players):
    ran = cli("batch", shared / f"faults/exports/{name}.zip", "--rules", "cabo", "--json")
    assert (ran.json["game"], list(ran.json["totals"])) == (game, players)
    assert ran.json["rounds"][0]["caller"] == players[0]


def zip_of(path, names):
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(name, b"")
    return path


def test_backslashes_make_folders_and_stay_inside(tmp_path):
    packed = zip_of(tmp_path / "a.zip", ["Łódź\\", "Łódź\\Ana.jpg", "..\\..\\Ben.jpg"])
    folder = unpacked(packed, tmp_path / "cache")
    found = {path.relative_to(folder).as_posix() for path in tmp_path.rglob("*.jpg")}
    assert found == {"Łódź/Ana.jpg", "Ben.jpg"}


def test_one_name_with_both_kinds_of_slash_is_refused(cli, tmp_path):
    packed = zip_of(tmp_path / "a.zip", ["1\\Ana.jpg", "1/Ana.jpg"])
    assert "twice" in cli("batch", packed, "--rules", "cabo").refusal


def test_sheets_find_the_names_that_a_mac_has_decomposed(folder, batch, tmp_path):
    game = "Ko\u0308ln"
    folder(
        {
            f"{game}/1/Ana.jpg": "AS",
            f"{game}/1/Jo\u0308rg.jpg": "2H",
            f"{game}/1/Jo\u0308rg (1).jpg": "3H",
            f"{game}/rounds.csv": "round,caller\n1,Ana",
        }
    )
    assert batch().json["rounds"][0]["caller"] == "Ana"
    answer(tmp_path, {"photo": "Köln/1/Jörg.jpg"}, use="yes")
    assert batch().json["totals"]["Jörg"] == 2


def test_a_name_in_utf_8_survives_an_ascii_locale():
    assert plain_name("Köln".encode().decode("ascii", "surrogateescape")) == "Köln"


def test_a_telegram_export_gives_its_full_photos_with_their_dates(shared, cli, tmp_path):
    options = ("--rules", "cambio", "--players", "Ana,Ben", "--json", "--out", tmp_path)
    ran = cli("batch", shared / "faults/exports/telegram", *options)
    assert [list(game["totals"].values()) for game in ran.lines] == [[23, 30], [35, 0]]
    assert "does not say when" not in ran.out
    assert "_thumb" not in (tmp_path / "corrections.csv").read_text()


def test_only_a_thumbnail_beside_its_original_is_passed_over(tmp_path):
    names = "a.jpg|a_thumb.jpg|a_thumb (1).jpg|b.mp4|b.mp4_thumb.jpg|c_thumb.jpg"
    for name in names.split("|"):
        save(tmp_path / name, b"")
    assert [path.name for path in listing(tmp_path)[0]] == ["a.jpg", "c_thumb.jpg"]


@pytest.mark.parametrize(
    "name",
    [
        "Imagem do WhatsApp de 2024-05-06 à(s) 23.47.07_992b6838",
        "Imagem do WhatsApp de 2024-05-06 a\u0300(s) 23.47.07_992b6838",
        "Imagen de WhatsApp 2024-05-06 a las 23.47.07_992b6838",
        "WhatsApp Billede 2024-05-06 kl. 23.47.07_992b6838",
        "WhatsApp Image 2024-05-06 at 11.47.07\u202fp.\xa0m. (1)",
        "00000012-PHOTO-2024-05-06-23-47-07",
        "photo_7@06-05-2024_23-47-07",
        "2024-05-06 23.47.07 Amsterdam",
    ],
)
def test_dates_in_the_names_of_chat_exports(name):
    assert str(dates.from_name(name)) == "2024-05-06 23:47:07"


@pytest.mark.parametrize(
    "name",
    [
        "IMG_2.jpg",
        "IMG_1(1).jpg",
        "0f8fad5b-d9cb-469f-a165-70867728950e.jpg",
        "a" * 41 + ".jpg",
        "b" * 47 + ".jpg",
    ],
)
def test_the_sidecars_of_google_takeout(shared, name):
    taken = dates.from_sidecar(shared / "faults/exports/takeout" / name)
    assert taken.timestamp() == 1710252205


@pytest.mark.parametrize(
    ("photo", "sidecar", "title", "dated"),
    [
        ("IMG_1(1).jpg", "IMG_1.jpg(1).json", "IMG_1.jpg", True),
        ("IMG_1(1).jpg", "IMG_1(1).jpg.supplemental-metadata.json", "IMG_1(1).jpg", True),
        ("Cards.jpg", "Cards.supplemental-metadata.json", "Cards", True),
        ("IMG_1(1).jpg", "IMG_1.jpg.supplemental-metadata.json", "IMG_1.jpg", False),
        ("IMG_1.jpg", "IMG_1.jpg.supplemental-metadata(1).json", "IMG_1.jpg", False),
        ("c" * 46 + "1.jpg", "c" * 46 + ".json", "c" * 46 + "1 and more.jpg", True),
        ("c" * 46 + "2.jpg", "c" * 46 + ".json", "c" * 46 + "1 and more.jpg", False),
    ],
)
def test_a_sidecar_dates_only_its_own_photo(tmp_path, photo, sidecar, title, dated):
    save(tmp_path / sidecar, json.dumps(SIDECAR | {"title": title}))
    assert (dates.from_sidecar(tmp_path / photo) is not None) == dated
