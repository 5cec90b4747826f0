import pytest

from cardtally import Card, Reading
from cardtally.hands import hand_from, in_game
from cardtally.scoring.hands import Hand, Sighting
from cardtally.scoring.presets import PRESETS
from cardtally.scoring.rounds import seen_twice


def meld(middle, confidence):
    cards = [Card("4H", 1, (), ()), Card(middle, confidence, ("5H",), ()), Card("6H", 1, (), ())]
    return Reading(tuple(cards), ((0, 1, 2),))


def test_a_legal_run_settles_a_close_call():
    assert in_game(meld("5D", 0.5), PRESETS["buraco"], "table").labels == ("4H", "5H", "6H")


def test_a_clear_reading_is_flagged_but_never_overruled():
    hand = hand_from(meld("5D", 0.99), "we.jpg", PRESETS["buraco"], "table")
    assert hand.groups == (("4H", "5D", "6H"),)
    assert str(hand.doubts[0]) == "check we.jpg: a meld is not legal as read"


def test_a_doubtful_joker_gives_way_where_the_deck_has_none():
    assert in_game(meld("JOKER", 0.5), PRESETS["cambio"], "table").labels[1] == "5H"
    assert in_game(meld("JOKER", 0.5), PRESETS["cambio-english"], "table").labels[1] == "JOKER"


@pytest.mark.parametrize(
    ("first", "second", "asked"),
    [
        ("1 2 3 0 -1 4 7 8 9", "1 2 3 0 -1 4 7 8 9 10 11 12", True),
        ("3S 4H 9D", "3S 4H 9D KC QH", True),
        ("KS 4H", "KS 4H", True),
        ("KS 4H", "KS 7D", False),
        ("1 2", "1 2", False),
        ("1 2 3", "1 2 3 0 -1 4 7 8 9", False),
    ],
)
def test_one_players_cards_within_anothers_are_asked_about(first, second, asked):
    hands = {
        name: Hand(sightings=(Sighting(name, (tuple(cards.split()),)),))
        for name, cards in (("Ana", first), ("Ben", second))
    }
    assert bool(seen_twice(hands)) == asked
