"""A reading is a hand, and what is ambiguous is asked about."""

import json

import numpy as np
import pytest
from PIL import Image

import cardtally
from cardtally import InputError, score_game, score_hand
from tests.scoring.test_rule_cases import game, side
from tests.support import photo, save, table_photo


@pytest.fixture(scope="module")
def grid(shared):
    """It is worth 40."""
    return cardtally.read_photo(shared / "data/eval/skyjo-composed/photo-000.jpg", "skyjo")


def codes(scored):
    return [warning.code for warning in scored.warnings]


def test_a_reading_scores_as_its_photo_in_every_form(grid, cli, tmp_path):
    line = {"photo": "a.jpg"} | grid.to_json()
    bare = {key: line[key] for key in ("needs_review", "warnings", "cards", "groups", "ignored")}
    for reading in (grid, line, bare):
        scored = score_game(game("skyjo", {"reading": reading}, 50, caller="Ana"))
        assert (scored.totals["Ana"], scored.needs_review) == (40, False)
    path = save(tmp_path / "game.json", json.dumps(game("skyjo", {"reading": line}, 50)))
    assert cli("score", path, "--json").json["totals"]["Ana"] == 40
    alone = score_hand(grid, "skyjo")
    assert (alone.value, "cleared" in alone.why) == (40, True)


def test_a_readings_doubts_are_carried_over(grid):
    doubted = grid.to_json() | {"needs_review": True}
    assert score_game(game("skyjo", {"reading": doubted}, 50)).needs_review
    assert score_hand(grid, "cabo").value is None


def test_labels_without_columns_and_places_for_cards_are_asked_about(grid):
    loose, places = ({"cards": grid.labels}, {"groups": grid.groups})
    for hand, code in ((loose, "maybe_column"), (places, "places_as_cards")):
        scored = score_game(game("skyjo", hand, 50, caller="Ana"))
        assert (scored.needs_review, codes(scored)) == (True, [code])
    with pytest.raises(InputError, match="places in a reading"):
        score_hand({"groups": [[0], [1], [2]]}, "cambio")


def test_three_equal_typed_cards_are_asked_about_unless_they_are_a_column(cli):
    def scored(cards):
        return cli("score", "--rules", "skyjo", "--caller", "B", f"A={cards}", "B=0", "--json").json

    assert scored("5 5 5 2 5 -1 9 2 9")["needs_review"]
    columns = scored("5 5 5/2 5 -1/9 2 9")
    assert (columns["totals"]["A"], columns["needs_review"]) == (26, False)


@pytest.mark.parametrize(
    ("count", "rules", "asked"),
    [(11, "buraco", True), (3, "buraco", False), (11, "burraco", False)],
)
def test_an_unused_dead_pile_given_as_the_hand_is_asked_about(count, rules, asked):
    cards = " ".join(f"{rank}H" for rank in "A 2 3 4 5 6 7 8 9 10 J".split()[:count])
    scored = score_game(game(rules, side("4C 5C 6C", cards=cards, dead_pile="unused"), 0))
    assert scored.needs_review == asked


@pytest.mark.parametrize(("second", "asked"), [("4C 5C 6C 7C |", True), ("5C 6C 7C 8C |", False)])
def test_a_meld_in_two_photos_is_named_and_an_overlapping_one_is_not(second, asked):
    readings = [
        cardtally.read_photo(photo(cards, seed=1), "standard")
        for cards in ("4C 5C 6C 7C |", second)
    ]
    hand = {"table_readings": readings, "cards": [], "dead_pile": "used"}
    said = [str(each) for each in score_game(game("buraco", hand, 0)).warnings]
    assert said == ["round 1, Ana: two photos show the same cards: 4C 5C 6C 7C"] * asked


@pytest.mark.parametrize(
    "damage", [{"cards": 3}, {"groups": [[9]]}, {"groups": []}, {"notes": [{"code": "x"}]}]
)
def test_a_damaged_reading_is_refused(damage):
    line = cardtally.read_photo(photo("AS 2H"), "standard").to_json()
    with pytest.raises(InputError, match="a line of `read`"):
        score_hand({"reading": line | damage}, "cambio")


def test_a_reading_of_too_many_cards_is_refused_with_the_limit():
    card = cardtally.read_photo(photo("AS"), "standard").to_json()["cards"][0]
    line = {"cards": [card] * 151, "groups": [list(range(151))], "warnings": [], "notes": []}
    with pytest.raises(InputError, match="at most 150 cards"):
        score_hand({"reading": line}, "cambio")


def test_a_table_reading_is_a_round():
    reading = cardtally.read_photo(table_photo(("AS 2H 3C", "4D 5S 6H")))
    file = {
        "rules": "rummy",
        "players": ["A", "B", "C"],
        "rounds": [{"caller": "B", "table": reading}],
    }
    assert (reading.deck, score_game(file).totals) == ("standard", {"A": 0, "B": 21, "C": 0})


def test_images_and_arrays_are_read_and_annotated(tmp_path):
    image = Image.open(save(tmp_path / "hand.jpg", photo("AS 2H")))
    for source in (image, np.asarray(image), image.convert("RGBA")):
        reading = cardtally.read_photo(source)
        assert (reading.deck, reading.labels, reading.hands) == ("standard", ("AS", "2H"), None)
    assert np.ptp(np.asarray(cardtally.annotate(image, reading), int) - np.asarray(image)) > 100
    with pytest.raises(cardtally.PhotoError, match="float"):
        cardtally.read_photo(np.zeros((99, 99, 3)))


def test_a_grid_given_as_rows_or_as_one_group_is_asked_about(grid):
    rows = [list(row) for row in zip(*np.reshape(grid.labels, (-1, 3)).tolist(), strict=True)]
    for groups in (rows, [list(grid.labels)]):
        assert score_game(game("skyjo", {"groups": groups}, 50, caller="Ana")).needs_review


def test_a_reading_of_another_deck_has_no_value_in_a_game_of_ones_own(grid):
    own = game("custom", {"reading": grid}, 50) | {"options": {"deck": "zoo"}}
    assert score_game(own).rounds[0].points["Ana"] is None


def test_one_photo_in_two_rounds_is_asked_about(grid):
    twice = game("skyjo", {"reading": grid}, 5, caller="Ana")
    scored = score_game(twice | {"rounds": twice["rounds"] * 2})
    assert (scored.needs_review, codes(scored)) == (True, ["same_photo"])


def test_a_later_table_from_another_side_is_asked_about_unless_seats_are_given(shared):
    first, _, third = sorted((shared / "faults/tables").glob("*.jpg"))
    tables = [cardtally.read_photo(path, "skyjo", table=True) for path in (first, third)]
    file = {"rules": "skyjo", "players": ["Ana", "Ben", "Cy", "Di"]}
    file["rounds"] = [{"table": table, "caller": "Ben"} for table in tables]
    asked = {each.round for each in score_game(file).warnings if "another side" in str(each)}
    assert asked == {2}
    file["rounds"][1]["seats"] = ["Ben", "Cy", "Di", "Ana"]
    assert list(score_game(file).rounds[1].points.values()) == [35, 56, 17, 21]
    assert "another side" not in " ".join(map(str, score_game(file).warnings))


def test_an_unused_pile_that_costs_its_cards_is_asked_about_without_them():
    hand = side("3H 4H 5H", dead_pile="unused")
    assert codes(score_hand(hand, "burraco")) == ["pile_not_in_hand"]
