from dataclasses import replace

import cv2
import numpy as np
import pytest

from cardtally.datasets.staging import in_columns, stage
from cardtally.games.learning import Learner
from cardtally.vision.native.photos import to_jpeg
from tests.support import Table, deck_of, photo, save


def labels(hand):
    return " ".join(entry["label"] for entry in hand["content"]["entries"])


def play(table, image, corrected):
    table.open_next()
    hand = table.shoot(0, image)
    table.relabel(0, corrected)
    table.put(1, {"sum": 1})
    table.confirm().raise_for_status()
    return labels(hand), hand["status"]


def test_a_correction_is_read_right_in_the_next_round(api):
    table = Table(api, "cabo")
    play(table, photo("1 2 3", "drawn"), "1 9 3")
    assert play(table, photo("2 3", "drawn", seed=1), "9 3") == ("9 3", "doubtful")
    assert play(table, photo("3 1", "drawn", seed=2), "3 1")[0] == "3 1"


def test_one_correction_of_a_clear_card_makes_a_question_and_can_be_undone(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    table.open_next()
    hand = table.shoot(0, photo("7H 4H", seed=1))
    assert (labels(hand), hand["status"]) == ("7H 4H", "doubtful")
    (deck,) = api.get("/decks").json()
    assert (
        api.delete(f"/decks/{deck['id']}/examples/{deck['examples'][0]['id']}").json()["examples"]
        == []
    )
    assert table.shoot(0, photo("7H 4H", seed=1))["status"] == "ready"


@pytest.mark.parametrize("answer", ["8", "9"])
def test_it_takes_a_second_correction_to_change_a_clear_card(shared, api, answer):
    table = Table(api, "cabo")
    assert play(table, photo("8 3", "cabo"), "9 3") == ("8 3", "ready")
    assert play(table, photo("8 3", "cabo", seed=1), f"{answer} 3") == ("8 3", "doubtful")
    assert play(table, photo("8 3", "cabo", seed=2), f"{answer} 3") == (f"{answer} 3", "ready")


def test_a_deck_that_lacks_a_value_asks_until_it_has_learnt_it(api, cli, tmp_path):
    for label in set(deck_of("drawn").labels) - {"8"}:
        save(tmp_path / f"cards/{label}.jpg", to_jpeg(deck_of("drawn").face(label)))
    cli("teach", "--deck", "cabo", "--name", "Ours", tmp_path / "cards")
    table = Table(api, "cabo", taught="Ours")
    assert play(table, photo("7 2", "drawn"), "7 2") == ("7 2", "doubtful")
    assert play(table, photo("8 2", "drawn"), "8 2")[1] != "ready"
    assert play(table, photo("7 2", "drawn", seed=1), "7 2") == ("7 2", "ready")
    assert play(table, photo("8 2", "drawn", seed=1), "8 2")[0] == "8 2"
    assert play(table, photo("8 7", "drawn", seed=2), "8 7") == ("8 7", "ready")


def test_a_star_that_the_reader_never_saw_is_learnt_from_the_answer(shared, api):
    skyjo = deck_of("skyjo")
    star = np.full_like(skyjo.face("5"), 245)
    star[14:-14, 14:-14] = (110, 60, 160)
    turns = np.arange(5) * 0.8 * np.pi
    points = np.column_stack([np.sin(turns), -np.cos(turns)]) * 85 + np.array(star.shape[1::-1]) / 2
    cv2.fillPoly(star, [points.astype(np.int32)], (250, 215, 40), cv2.LINE_AA)
    deck = replace(
        skyjo,
        labels=(*skyjo.labels, "STAR"),
        paint=lambda label: star if label == "STAR" else skyjo.face(label),
        _painted={},
    )
    cards = "1 STAR 3 4 5 7"
    columns = in_columns([cards.split()[:3], cards.split()[3:]], 1.65)
    table, seen = Table(api, "skyjo-action"), []
    for seed in range(3):
        table.open_next()
        hand = table.shoot(0, to_jpeg(stage(deck, columns, seed=seed)))
        seen.append((labels(hand), hand["status"]))
        card = hand["photos"][0]["reading"]["cards"][1]
        assert "STAR" in (card["label"], card["alternatives"][0])
        content = hand["content"]
        content["entries"][1] |= {"label": "STAR", "face_up": True}
        table.put(0, content | {"checked": content["applied"]}).raise_for_status()
        table.put(1, {"sum": 1})
        table.confirm(caller=1).raise_for_status()
    assert seen[0][1] != "ready"
    assert seen[1:] == [(cards, "doubtful"), (cards, "ready")]


def test_an_example_goes_with_its_correction_even_when_the_photo_is_deleted(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    api.patch(table.path, json={"ended": True}).raise_for_status()
    assert api.delete("/photos").json()["freed"] == 1
    table.relabel(0, "AS 7H")
    table.confirm().raise_for_status()
    assert api.get("/decks").json() == []


def test_a_failure_while_learning_is_not_taken_for_an_empty_queue(monkeypatch):
    learner = Learner(None, None)
    learner._waiting.append(("game", "round", None, None))
    monkeypatch.setattr(learner, "_learn", lambda *_: [][0])
    with pytest.raises(IndexError):
        learner.learn()


def test_editing_the_round_takes_its_example_back(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    table.relabel(0, "AS 7H")
    table.confirm()
    assert api.get("/decks").json() == []


def test_the_value_of_a_face_down_card_is_not_learnt(table, api):
    play(table, photo("AS BACK"), "AS 4H")
    assert api.get("/decks").json() == []


def test_reviewed_photos_become_a_labelled_set(table, cli, tmp_path):
    play(table, photo("AS 7H"), "AS 7H")
    play(table, photo("3C 9D"), "3C 8D")
    table.open_next()
    table.shoot(0, photo("5C"))
    assert cli("dataset", "export", tmp_path / "set").status == 0
    figures = cli("evaluate", tmp_path / "set", "--json", "--failures", tmp_path / "failures").json
    assert (figures["exact_hands"], figures["cards_right"], figures["wrong_unflagged"]) == (
        [1, 2],
        [3, 4],
        [1, 2],
    )
    assert len(list((tmp_path / "failures").iterdir())) == 1


def test_decks_travel_between_services(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    (deck,) = api.get("/decks").json()
    file = api.get(f"/decks/{deck['id']}/export.zip").content
    api.delete(f"/decks/{deck['id']}")
    assert api.post("/decks/import", content=file[:-30]).status_code == 422
    assert api.post("/decks/import", content=file).json() == deck


def test_a_forgotten_example_stays_forgotten_when_its_round_is_edited(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    (deck,) = api.get("/decks").json()
    api.delete(f"/decks/{deck['id']}/examples/{deck['examples'][0]['id']}")
    table.put(1, {"sum": 9})
    table.confirm().raise_for_status()
    assert api.get("/decks").json() == []


def test_a_damaged_deck_file_blocks_nothing(table, api, home):
    save(home / "decks/0123.zip", "junk")
    play(table, photo("AS 7H"), "AS 4H")
    assert [deck["name"] for deck in api.get("/decks").json()] == ["standard corrections"]


def test_a_correction_leaves_kindred_cards_alone(table):
    play(table, photo("AS 7H"), "AS 4H")
    assert play(table, photo("7D 8H 6H", seed=1), "7D 8H 6H") == ("7D 8H 6H", "ready")
