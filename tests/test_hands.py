from cardtally import Card, Reading
from cardtally.hands import hand_from, in_game
from cardtally.scoring.presets import PRESETS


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
