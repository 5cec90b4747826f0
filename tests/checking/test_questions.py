"""A card is asked about only if the points could change. No model is involved."""

from dataclasses import replace

import pytest

from cardtally import Card, Reading, TableHand, score_game, score_hand
from cardtally.notes import note


def card(text, x=0.0):
    """ "7" is sure; "7~1" may be a 1; "7~" may be anything; "7!" may be no card at all."""
    corners = ((x, 0.4), (x + 0.1, 0.4), (x + 0.1, 0.6), (x, 0.6))
    label, doubtful, rival = text.removesuffix("!").partition("~")
    if text.endswith("!"):
        return Card(label, 0.7, (), corners, (), 0.3)
    if rival:
        return Card(label, 0.6, (rival,), corners, (0.39,))
    return Card(label, 0.6 if doubtful else 0.99, (), corners)


def reading(text):
    """One group. An underscore leaves the room of a card free."""
    cards = tuple(card(each, at * 0.03) for at, each in enumerate(text.split()) if each != "_")
    warnings = (note("doubtful_card"),) if any(c.confidence < 0.9 for c in cards) else ()
    return Reading(cards, (tuple(range(len(cards))),), warnings=warnings)


def asked(text, rules):
    scored = score_hand(reading(text), rules)
    assert scored.needs_review == bool(scored.warnings)
    return [str(each.bare) for each in scored.warnings]


@pytest.mark.parametrize(
    ("rules", "cards", "question"),
    [
        ("cabo", "7~1 4 12", "7 or 1? 23 or 17 points"),
        ("cabo", "7~ 4 12", "is this 7?"),
        ("cabo", "7! 4 12", "is there really a 7? 23 or 16 points"),
        ("cabo", "0! 4 12", None),
        ("romme", "7H~7D 4S", None),
        ("romme", "QH~JH 4S", None),
        ("romme", "AH~4H 4S", "AH or 4H? 15 or 8 points"),
        ("cambio", "KH~KS 4S", None),
        ("cambio-english", "KH~KS 4S", "KH or KS? 3 or 14 points"),
        ("cambio", "QH~JH QS", "QH or JH? 0 or 20 points"),
        ("uno", "SKIP~REVERSE 4", None),
        ("buraco", "JH QH~JH KH", None),
        ("buraco", "JH QH~ KH", None),
        ("buraco", "4H 5D~5H 6H", None),
        ("buraco", "4H 5H~2H 6H", "5H or 2H? 15 or 20 points"),
        ("buraco", "4H 5H 6H 7H!", "is there really a 7H? 20 or 15 points"),
        ("buraco", "4H 5H! 6H 7H", None),
        ("buraco", "2S 9S 10S _ QS KS AS", "does JS lie between 10S QS? 175 or 65 points"),
        ("buraco", "2S 9S 10S QS KS AS", None),
        ("buraco", "9S 10S _ JS QS KS", None),
        ("canasta", "KH KS~KC KD", None),
        ("canasta", "AC AD AS _ AD AH", "does A lie between AS AD? 120 or 100 points"),
        ("gin", "AS 2S 3S 7H 7D 7C 9C 10C JC KH~KD", "KH or KD?"),
    ],
)
def test_what_is_asked(rules, cards, question):
    assert asked(cards, rules) == ([question] if question else [])


def test_a_card_laid_across_a_canasta_leaves_no_gap():
    laid = reading("KH KS KC KD KH KS _ KC")
    *cards, last = laid.cards
    across = replace(last, corners=(*last.corners[1:], last.corners[0]))
    assert score_hand(laid, "canasta").needs_review
    assert not score_hand(replace(laid, cards=(*cards, across)), "canasta").needs_review


def test_a_run_settles_a_doubtful_card_but_never_a_clear_one():
    assert score_hand(reading("4H 5D~5H 6H"), "buraco").value == 15
    clear = score_hand(reading("4H 5D 6H"), "buraco")
    assert (clear.value, clear.needs_review) == (None, True)


def test_a_run_that_either_of_two_cards_could_mend_is_asked_about():
    assert score_hand(reading("4H 5H 6H 8H~7H"), "buraco").value == 20
    assert score_hand(reading("4H~7H 5H 6H 8H~7H"), "buraco").needs_review


def test_a_doubtful_joker_gives_way_where_the_deck_has_none():
    assert score_hand(reading("JOKER~5H"), "cambio").value == 5
    assert score_hand(reading("JOKER~5H"), "cambio-english").value == 0


def test_a_reading_that_gives_no_odds_is_always_asked_about():
    line = reading("7H~7D 4S").to_json()
    del line["cards"][0]["odds"]
    assert score_hand(line, "romme").needs_review


def test_only_the_hand_is_scored_and_a_doubt_beside_it_is_none():
    seen = reading("4 5 7~1 BACK")
    beside = Reading(
        seen.cards,
        ((0,), (1,), (2,), (3,)),
        warnings=(note("face_down"), note("doubtful_card")),
        hand=TableHand((0, 1), ((0,), (1,))),
    )
    scored = score_hand(beside.to_json(), "cabo")
    assert (scored.value, scored.needs_review) == (9, False)


@pytest.mark.parametrize(
    ("rules", "first", "second", "doubted"),
    [
        ("skyjo", "1 2 3 0 -1 4 7 8 9", "1 2 3 0 -1 4 7 8 9 10 11 12", True),
        ("romme", "3S 4H 9D", "3S 4H 9D KC QH", True),
        ("romme", "KS 4H", "KS 4H", True),
        ("romme", "KS 4H", "KS 7D", False),
        ("cabo", "1 2", "_ 1 2", False),
        ("skyjo", "1 2 3", "1 2 3 0 -1 4 7 8 9", False),
    ],
)
def test_one_players_cards_within_anothers_are_asked_about(rules, first, second, doubted):
    hands = {"Ana": reading(first), "Ben": reading(f"_ _ {second}")}
    played = {"hands": {name: {"reading": each.to_json()} for name, each in hands.items()}}
    scored = score_game({"rules": rules, "players": list(hands), "rounds": [played]})
    assert ("same_hand" in [each.code for each in scored.warnings]) == doubted


@pytest.mark.parametrize("rules", ["cabo", "skyjo"])
def test_a_doubtful_card_of_another_deck_beside_the_hand_does_not_count(rules):
    assert score_hand(replace(reading("1 2 3"), ignored=(card("KH~QH"),)), rules).value == 6
