"""Teaching never makes the reading worse."""

import base64
import io
import json
import subprocess
import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from benchmarks.material import EVAL
from benchmarks.teaching import (
    LESSONS,
    by_lesson,
    drawn_decks,
    memory_from,
    uno_cards_right,
    uno_examples,
)
from cardtally.datasets.evaluation import summarise
from cardtally.decks.archive import Example
from cardtally.public import own_decks
from cardtally.vision.native.photos import to_jpeg
from cardtally.vision.reading import SURE
from tests.support import COMMAND, ROOT, Table, deck_of, photo, read, save, wait_for


@pytest.fixture(scope="module")
def uno(shared, networks):
    return memory_from(uno_examples(networks))


def test_partly_taught_uno_keeps_every_number_card(networks, uno):
    assert uno_cards_right(networks, uno) == (27, 27)


def test_two_uno_cards_are_not_taken_for_others_of_their_colour(networks, uno):
    file, picture = io.BytesIO(), Image.open(EVAL / "foreign-deck/andreaspagnolo17-010.jpg")
    picture.crop((1280, 370, 1640, 930)).save(file, "JPEG", quality=92)
    assert sorted(read(networks, file.getvalue(), "cabo", uno).labels) == ["2", "6"]


def test_no_lesson_loses_cards_or_hides_an_error(shared, networks):
    figures = {
        name: summarise(each) for name, each in by_lesson(networks, range(500, 504), 4).items()
    }
    assert figures.keys() == LESSONS.keys()
    for each in figures.values():
        assert each["cards_right"][0] >= figures["untaught"]["cards_right"][0]
        assert each["wrong_unflagged"][0] == 0
    exact, hands = figures["wholly"]["exact_hands"]
    assert exact >= 0.95 * hands


def test_a_card_is_not_surely_taken_for_its_twin_that_was_framed_better(shared, networks):
    """One deck's 2 and 3 differ by a small numeral, and its 3 is cut with a strip of table."""
    for examples, [(truth, jpeg)] in drawn_decks(networks, range(803, 804), 1):
        cards = read(networks, jpeg, "cabo", memory_from(examples)).cards
        sure = Counter(card.label for card in cards if card.confidence >= SURE)
        assert sure
        assert sure <= Counter(truth.cards)


def example(label, face=None):
    return Example(label, label, to_jpeg(deck_of("drawn").face(face or label)))


def test_corrections_outvote_a_wrongly_labelled_picture(networks):
    slip, hand = example("9", face="2"), photo("2 3", "drawn")
    correction = replace(example("2"), corrected=True)
    readings = [
        read(networks, hand, "cabo", memory_from([slip, example("3"), *[correction] * count]))
        for count in range(3)
    ]
    assert [reading.needs_review for reading in readings[::2]] == [True, False]
    assert [reading.labels for reading in readings[1:]] == [("2", "3")] * 2


def test_two_processes_that_teach_one_deck_keep_every_picture(tmp_path, home):
    partial = save(home / "decks/.0123.partial", "left by a kill")
    teachers = []
    for name in "ab":
        for label in map(str, range(10)):
            save(tmp_path / f"{name}/{label}_{name}.jpg", example(label).jpeg)
        teach = [*COMMAND, "teach", "--deck", "cabo", "--name", "Ours", tmp_path / name]
        teachers.append(subprocess.Popen(teach))
    assert [teacher.wait() for teacher in teachers] == [0, 0]
    assert (len(own_decks().get("Ours").examples), partial.exists()) == (20, False)


def test_only_the_newest_state_of_a_deck_is_held():
    store = own_decks()
    first = store.memory(store.add("Ours", "cabo", [example("1")]).name).templates
    second = store.memory(store.add("Ours", "cabo", [example("2")]).name).templates
    assert (second[0] is first[0], len(store._loaded)) == (True, 1)


def test_a_small_archive_that_names_one_picture_many_times_is_refused(cli, tmp_path):
    listed = {"label": "1", "corrected": False, "whole": True, "file": "0.jpg"}
    index = {"version": 1, "name": "Big", "deck": "cabo"}
    index["examples"] = [listed | {"id": str(number)} for number in range(110)]
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("deck.json", json.dumps(index))
        archive.writestr("0.jpg", example("1").jpeg.ljust(490_000, b"\0"))
    assert "limit" in cli("decks", "import", tmp_path / "big.zip").refusal


def test_a_back_on_a_table_is_one_upright_card(server):
    for cards, count in (("BACK", 1), ("6 9 3 5 7", 5)):
        files = {"photo": ("IMG_0001.jpg", photo(cards, "drawn"))}
        faces = server.api.post("/decks/faces?deck=cabo", files=files).json()
        assert len(faces) == count
    for label, face in zip(cards.split(), faces, strict=True):
        assert upright(base64.b64decode(face["jpeg"]), label)


def upright(jpeg, label):
    kept, face = (
        np.asarray(Image.open(io.BytesIO(each)).resize((20, 28)), float)
        for each in (jpeg, example(label).jpeg)
    )
    return np.abs(kept - face).mean() < np.abs(kept[::-1, ::-1] - face).mean()


def test_choosing_a_deck_reads_the_open_photos_again(server):
    table = Table(server.api, "cabo")
    assert table.shoot(0, photo("1 2 3", "drawn"))["status"] != "ready"
    server.api.post("/decks/import", content=(ROOT / "tests/released/deck-1.zip").read_bytes())
    server.api.patch(table.path, json={"taught": "Ours"}).raise_for_status()
    wait_for(lambda: table.hand(0)["status"] == "ready")
    assert table.hand(0)["value"] == 6


@pytest.mark.parametrize("deleted", ["round_path", "path"])
def test_a_deleted_round_or_game_takes_its_example_but_not_a_copys(server, deleted):
    api, table = server.api, Table(server.api, "cambio")
    table.shoot(0, photo("AS 7H"))
    table.relabel(0, "AS 4H")
    table.put(1, {"sum": 1})
    table.confirm().raise_for_status()
    (deck,) = api.get("/decks").json()
    api.post("/decks/import?name=Copy", content=api.get(f"/decks/{deck['id']}/export.zip").content)
    api.delete(getattr(table, deleted)).raise_for_status()
    assert [(each["name"], len(each["examples"])) for each in api.get("/decks").json()] == [
        ("Copy", 1)
    ]
