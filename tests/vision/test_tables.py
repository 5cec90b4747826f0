"""Whole tables and slanted views, through the commands."""

import json
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cardtally.datasets.chance import Chance
from cardtally.datasets.layouts import moved
from cardtally.datasets.scenery import Scenery
from cardtally.datasets.scenes import compose
from cardtally.datasets.staging import GOOD_SHOT, in_a_row, in_columns, stage
from cardtally.vision.geometry import project
from cardtally.vision.viewpoint import same_side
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


def test_a_steeply_slanted_photo(networks):
    image = stage(deck_of("standard"), in_columns([["5D", "8C"], ["6S", "JH"]], 1.7))
    frame = np.float32([[0, 0], [1200, 0], [1200, 900], [0, 900]])
    slant = cv2.getPerspectiveTransform(
        frame, np.float32([[300, 250], [900, 250], [1200, 750], [0, 750]])
    )
    straight = {c.label: np.array(c.corners) * (1200, 900) for c in read(networks, image).cards}
    cards = read(networks, cv2.warpPerspective(image, slant, (1200, 900))).cards
    assert len(cards) == 4
    for card in cards:
        expected = project(straight[card.label], slant).mean(axis=0) / (1200, 900)
        assert np.allclose(np.mean(card.corners, axis=0), expected, atol=0.01)


@pytest.mark.parametrize("cluttered", [False, True])
def test_only_things_on_the_table_can_show_that_it_is_seen_from_the_same_side(networks, cluttered):
    cloth = np.full((1500, 1500, 3), (60, 105, 85), np.uint8)
    spots = {(230, 260): (200, 60, 40), (1230, 330): (230, 200, 60), (1150, 1240): (50, 70, 190)}
    for at, colour in spots.items() if cluttered else ():
        cv2.circle(cloth, at, 110, colour, -1)

    def seen(hands, quarters, seed):
        places = []
        for seat, cards in enumerate(hands):
            row = in_a_row(cards.split())
            places += moved(moved(row, -row[-1].x / 2, 3.6), 0, 0, math.tau * seat / 4)
        shot, scenery = replace(GOOD_SHOT, size=(1500, 1500), fill=(0.85, 0.9)), Scenery([cloth])
        image = compose(deck_of("standard"), places, shot, scenery, Chance(seed)).image
        return read(
            networks, np.ascontiguousarray(np.rot90(image, quarters)), table=True
        ).surroundings

    first = seen((*HANDS, "2C 3D 4H"), 0, 1)
    later = [seen(("5C 6D 7H", *HANDS), quarters, 2) for quarters in range(4)]
    assert [same_side(first, each) for each in later] == [cluttered, False, False, False]
