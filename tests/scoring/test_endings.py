"""Ties at the end of a game."""

import pytest

from cardtally import InputError, score_game


def played(rules, *rounds, **more):
    typed = [{"hands": {"Ana": {"sum": ana}, "Ben": {"sum": ben}}} for ana, ben in rounds]
    return score_game({"rules": rules, "players": ["Ana", "Ben"], "rounds": typed} | more)


@pytest.mark.parametrize(
    ("rules", "tie", "decider", "winner"),
    [
        ("skyjo", (100, 100), (5, 3), "Ben"),
        ("skyjo", (100, 100), (-5, -3), "Ana"),  # both are under the target again
        ("cambio", (4, 4), (5, 3), "Ben"),
        ("buraco", (300, 300), (50, 30), "Ana"),
    ],
)
def test_a_play_off_lasts_until_one_player_leads(rules, tie, decider, winner):
    options = {"play_off": True}
    still_tied = played(rules, tie, (0, 0), options=options)
    assert (still_tied.finished, still_tied.tie.code) == (False, "tie_play_off")
    assert played(rules, tie, (0, 0), decider, options=options).winners == (winner,)
    with pytest.raises(InputError, match="the game ended in round 2"):
        played(rules, tie, decider, decider, options=options)
    assert played(rules, tie, options=options, ended=True).winners == ("Ana", "Ben")


def test_a_tie_that_the_rules_break_is_not_played_off():
    assert played("cabo", (50, 60), (51, 41), options={"play_off": True}).winners == ("Ben",)


def test_a_tied_game_that_was_stored_as_played_on_stays_open():
    scored = played("skyjo", (100, 100), (5, 3), (1, 9), play_on=True)
    assert (scored.totals, scored.finished) == ({"Ana": 106, "Ben": 112}, False)
