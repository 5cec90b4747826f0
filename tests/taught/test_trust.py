"""Teaching never makes the reading worse."""

import base64
import io
import json
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from benchmarks.material import DATA, EVAL
from benchmarks.sets import read_set
from benchmarks.teaching import (
    LESSONS,
    Trial,
    by_lesson,
    examples_in,
    from_folder,
    gallery_from,
    trials,
)
from cardtally.datasets.evaluation import summarise
from cardtally.decks.archive import Example, TaughtDeck, unpack
from cardtally.decks.teaching import Teacher
from cardtally.notes import note
from cardtally.public import own_decks
from cardtally.vision.native.photos import PhotoFile, PillowCodec, to_jpeg
from tests.support import COMMAND, ROOT, Table, deck_of, photo, read, save, wait_for

UNSEEN = EVAL / "unseen-deck"


@pytest.mark.slow
def test_no_lesson_loses_many_cards_or_hides_an_error(shared, networks):
    """One of these decks has painted art, one numeral at the top right, and only 11 values."""
    styles = ("any", "one numeral", "pairs share their art", "flip7")
    tried = list(trials(networks, range(500, 502), 4, styles))
    figures = {lesson: summarise(by_lesson(networks, tried, lesson)) for lesson in LESSONS}
    for each in figures.values():
        assert each["cards_right"][0] >= 0.95 * figures["untaught"]["cards_right"][0]
        assert each["wrong_unflagged"][0] == 0
    exact, hands = figures["wholly"]["exact_hands"]
    assert exact >= 0.9 * hands
    assert figures["wholly"]["right_flagged"][0] <= 0.2 * exact


def test_the_unseen_deck_is_flagged_until_taught_and_a_picture_with_glare_spoils_nothing(
    shared, networks
):
    assert all(each.reading.needs_review for each in read_set(networks, UNSEEN))
    taught = examples_in(networks, UNSEEN / "teach")
    more = unpack((shared / "faults/taught/one-more-4.zip").read_bytes()).examples
    for examples in (taught, [*taught, *more]):
        assert all(
            each.exact for each in read_set(networks, UNSEEN, gallery_from(networks, examples))
        )


@pytest.mark.slow
def test_a_card_is_not_silently_taken_for_the_one_that_shares_its_art(shared, networks):
    for trial in trials(networks, range(2001, 2003), 8, ["pairs share their art"]):
        mislabelled = [replace(e, label="12") if e.label == "13" else e for e in trial.examples]
        lacking = [each for each in trial.examples if each.label not in ("7", "12")]
        for examples in (mislabelled, lacking):
            assert [each.fault for each in trial.read(networks, examples) if each.silent] == []


def test_an_untaught_card_is_not_silently_taken_for_one_that_differs_in_a_stroke(shared, networks):
    (trial,) = trials(networks, range(3003, 3004), 4, ["flip7"])
    kept = [e for e in trial.examples if e.label in ("PLUS_6", "X2") or "PLUS" not in e.label]
    compared = trial.read(networks, kept)
    assert any("PLUS_8" in each.truth.cards for each in compared)
    assert [each.fault for each in compared if each.silent] == []


def test_a_deck_that_lacks_a_value_names_it_until_it_is_called_whole(networks):
    examples = [example(str(number)) for number in range(14) if number != 8]
    trial = Trial("drawn", "cabo", examples, [])
    readings = [
        read(networks, photo("7 2", "drawn"), "cabo", trial.gallery(networks, taught))
        for taught in (
            TaughtDeck("Ours", "cabo", tuple(examples)),
            TaughtDeck("Ours", "cabo", tuple(examples), called_whole=True),
            TaughtDeck("Ours", "cabo", (*examples, example("8"))),
        )
    ]
    assert [each.labels for each in readings] == [("7", "2")] * 3
    assert [each.warnings for each in readings] == [(note("untaught", cards="8"),), (), ()]


def test_a_printed_frame_is_not_silently_counted_as_a_second_card(shared, networks):
    (trial,) = trials(networks, range(8002, 8003), 2, ["pictures"])
    compared = trial.read(networks, trial.examples, whole=True)
    assert [each.silent for each in compared] == [False, False]


def test_eleven_painted_cards_that_are_called_whole_draw_few_questions(shared, networks):
    (trial,) = trials(networks, range(600, 601), 6, ["one numeral"])
    compared = trial.read(networks, trial.examples, whole=True)
    assert sum(each.exact and not each.reading.needs_review for each in compared) >= 5


@pytest.mark.slow
def test_real_cards_that_differ_in_colour_and_shading_are_told_apart(shared, networks):
    trial = from_folder(networks, EVAL / "set-deck/teach", None, EVAL / "set-deck")
    compared = trial.read(networks, trial.examples, whole=True)
    assert sum(each.missed.total() for each in compared) <= 1
    assert trial.called_wrong(networks) == []


def test_a_rightly_labelled_deck_draws_no_warning(shared, networks):
    assert (
        from_folder(networks, DATA / "other-decks/flip7", None, None).called_wrong(networks) == []
    )


@pytest.mark.slow
def test_a_large_numeral_outweighs_misread_corners(shared, networks):
    """The round badges of this 1 pass for minus signs."""
    (trial,) = trials(networks, range(8001, 8002), 0, ["104 numbers"])
    assert trial.called_wrong(networks) == []


def test_a_look_alike_under_the_wrong_label_is_pointed_out(shared, networks):
    trial = from_folder(networks, DATA / "other-decks/flip7", None, None)
    slipped = [replace(e, label="PLUS_2") if e.label == "X2" else e for e in trial.examples]
    found = replace(trial, examples=slipped).called_wrong(networks)
    assert found == ["PLUS_2: two different pictures are labelled PLUS_2"] * 2


def test_a_doubted_label_is_left_alone_once_its_owner_has_checked_it(server):
    api = server.api
    taught = own_decks().add("Ours", "cabo", [example("1"), example("2"), example("9", face="2")])
    path = f"/decks/{taught.id}"
    assert "9" in api.get(f"{path}/doubts").json()
    api.patch(f"{path}/examples/9", json={"label": "9"}).raise_for_status()
    assert "9" not in api.get(f"{path}/doubts").json()


def test_unknown_art_that_passes_for_a_mirror_image_is_learnt_as_it_is(shared, networks):
    first, second = ((UNSEEN / f"other-copy-{each}.jpg").read_bytes() for each in ("003", "018"))
    taught = gallery_from(networks, examples_in(networks, UNSEEN / "teach"))
    known = read(networks, first, "cabo", taught)
    mirrored = [replace(c, corners=tuple(c.corners[i] for i in (1, 0, 3, 2))) for c in known.cards]
    reading = replace(known, cards=tuple(mirrored), warnings=(note("unfamiliar"),))
    teacher, opened = Teacher(networks, PillowCodec()), PhotoFile(io.BytesIO(first))
    corrections = [
        Example(label, label, teacher.face_at(opened, reading, place, label).jpeg, corrected=True)
        for place, label in enumerate(known.labels)
    ]
    labels = read(networks, second, "cabo", gallery_from(networks, corrections)).labels
    assert sorted(labels) == ["1", "3", "6", "9"]


def test_a_faint_numeral_does_not_confirm_a_wrong_label(shared, networks):
    taught = examples_in(networks, UNSEEN / "teach")
    gallery = gallery_from(networks, [replace(e, label=e.label.replace("6", "0")) for e in taught])
    assert [each.fault for each in read_set(networks, UNSEEN, gallery) if each.silent] == []


def test_the_page_takes_a_cropped_card_whole(shared, server):
    for path in (UNSEEN / "teach").glob("*.jpg"):
        (face,) = server.api.post(
            "/decks/faces?deck=cabo", files={"photo": (path.name, path.read_bytes())}
        ).json()
        kept, whole = (
            np.asarray(Image.open(each).convert("L").resize((10, 14)), float).ravel()
            for each in (io.BytesIO(base64.b64decode(face["jpeg"])), path)
        )
        assert (face["label"], np.corrcoef(kept, whole)[0, 1] > 0.98) == (path.stem.upper(), True)


def test_a_backup_keeps_another_deck_of_the_same_name_apart_and_brings_back_nothing_forgotten():
    store, wrong = own_decks(), replace(example("2"), id="wrong", label="9", corrected=True)
    backup = store.add("ours", "cabo", [example("1"), wrong])
    store.forget("ours", ["wrong"])
    assert store.merge(backup) == "ours"
    assert store.merge(TaughtDeck("Ours", "cabo", (example("1", face="3"),))) == "Ours (2)"
    assert [(each.name, len(each.examples)) for each in store.decks()] == [
        ("Ours (2)", 1),
        ("ours", 1),
    ]


def test_a_round_says_that_its_deck_is_gone_and_is_read_again_when_it_is_back(server):
    api, file = server.api, (ROOT / "tests/released/deck-1.zip").read_bytes()
    deck = api.post("/decks/import", content=file).json()
    api.patch(f"/decks/{deck['id']}", json={"called_whole": True}).raise_for_status()
    file = api.get(f"/decks/{deck['id']}/export.zip").content
    table = Table(api, "cabo", taught="Ours")
    api.delete(f"/decks/{deck['id']}")
    assert [doubt["code"] for doubt in table.shoot(0, photo("1 2 3", "stored"))["doubts"]] == [
        "deck_gone"
    ]
    api.post("/decks/import", content=file)
    wait_for(lambda: table.hand(0)["status"] == "ready")
    assert table.hand(0)["value"] == 6


def test_a_doubtful_card_that_is_confirmed_in_a_hand_of_another_deck_is_learnt(shared, server):
    table = Table(server.api, "cabo")
    hand = table.shoot(0, photo("2 5 7", "skyjo"))
    assert "wrong_deck" in [doubt["code"] for doubt in hand["doubts"]]
    table.relabel(0, "2 5 7")
    table.put(1, {"sum": 1})
    table.confirm().raise_for_status()
    server.api.delete(table.path, params={"keep_examples": True})
    (deck,) = server.api.get("/decks").json()
    assert [each["label"] for each in deck["examples"]] == ["2", "5", "7"]


def example(label, face=None):
    return Example(label, label, to_jpeg(deck_of("drawn").face(face or label)))


def test_corrections_outvote_a_wrongly_labelled_picture(networks):
    slip, hand = example("9", face="2"), photo("2 3", "drawn")
    correction = replace(example("2"), corrected=True)
    trial, readings = Trial("drawn", "cabo", [], []), []
    for count in range(3):
        examples = (slip, example("3"), *[correction] * count)
        taught = TaughtDeck("Ours", "cabo", examples, called_whole=count > 0)
        readings.append(read(networks, hand, "cabo", trial.gallery(networks, taught)))
    assert [reading.needs_review for reading in readings] == [True, True, False]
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
    assert table.shoot(0, photo("1 2 3", "stored"))["status"] != "ready"
    server.api.post("/decks/import", content=(ROOT / "tests/released/deck-1.zip").read_bytes())
    own_decks().call_whole("Ours", True)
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
