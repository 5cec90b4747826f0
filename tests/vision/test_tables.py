"""Whole tables and slanted views, through the commands."""

import json

import cv2
import numpy as np

from cardtally.datasets.staging import in_columns, stage
from cardtally.vision import pipeline
from cardtally.vision.geometry import project
from tests.support import deck_of, read, save, table_photo

HANDS = ("AS 2H 3C", "4D 5S 6H", "7C 8D 9S")


def test_read_gives_the_hands_clockwise_and_a_warning_names_its_own(cli, tmp_path):
    path = save(tmp_path / "table.jpg", table_photo(("AS 2H 3C", "4D BACK 6H", "7C 8D 9S")))
    reading = cli("read", "--deck", "standard", "--table", "--json", path).json
    labels = [card["label"] for card in reading["cards"]]
    assert [
        ({labels[at] for at in hand["cards"]}, hand["needs_review"]) for hand in reading["hands"]
    ] == [
        ({"AS", "2H", "3C"}, False),
        ({"4D", "BACK", "6H"}, True),
        ({"7C", "8D", "9S"}, False),
    ]
    assert reading["warnings"][0] == "hand 2: a card is face down"


def test_score_and_batch_take_a_table_photo(cli, tmp_path):
    path = save(tmp_path / "evening/IMG_0001.jpg", table_photo(HANDS))
    played = {"table": "evening/IMG_0001.jpg", "seats": ["Cy", "Ana", "Ben"]}
    game = {"rules": "cambio", "players": ["Ana", "Ben", "Cy"], "rounds": [played]}
    for arguments in (
        ("score", save(tmp_path / "game.json", json.dumps(game))),
        ("score", "--rules", "cambio", "--table", path, "Cy", "Ana", "Ben"),
        ("batch", path.parent, "--rules", "cambio", "--table", "--players", "Cy,Ana,Ben"),
    ):
        assert cli(*arguments, "--json").json["totals"] == {"Cy": 6, "Ana": 15, "Ben": 24}
    too_few = cli("score", "--rules", "cambio", "--table", path, "Cy", "Ana", "--json").json
    assert (too_few["rounds"][0]["points"]["Cy"], too_few["needs_review"]) == (None, True)
    assert "3 hands for 2 players" in too_few["warnings"][0]


def test_a_doubtful_slanted_photo_is_read_from_above(networks, monkeypatch):
    image = stage(deck_of("standard"), in_columns([["5D", "8C"], ["6S", "JH"]], 1.7))
    frame = np.float32([[0, 0], [1200, 0], [1200, 900], [0, 900]])
    slant = cv2.getPerspectiveTransform(
        frame, np.float32([[300, 250], [900, 250], [1200, 750], [0, 750]])
    )
    straight = {
        card.label: np.array(card.corners) * (1200, 900) for card in read(networks, image).cards
    }
    chosen, choose = [], pipeline.Findings.instead_of
    monkeypatch.setattr(
        pipeline.Findings, "instead_of", lambda *both: chosen.append(both) or choose(*both)
    )
    doubt = property(lambda found: [found.cards[0].quad.mean(axis=0)])
    monkeypatch.setattr(pipeline.Findings, "doubtful_places", doubt)
    read(networks, image)
    assert chosen == []
    cards = read(networks, cv2.warpPerspective(image, slant, (1200, 900))).cards
    assert (len(chosen), len(cards)) == (1, 4)
    for card in cards:
        expected = project(straight[card.label], slant).mean(axis=0) / (1200, 900)
        assert np.allclose(np.mean(card.corners, axis=0), expected, atol=0.01)
