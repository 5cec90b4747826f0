import json

import pytest

from cardtally import InputError, score_game
from tests.support import save


@pytest.mark.parametrize(
    ("file", "least"),
    [
        ("rule-cases", 50),
        ("rule-cases-players", 8),
        ("rule-cases-more-games", 14),
        ("rule-cases-teams-and-melds", 20),
    ],
)
def test_every_worked_game(shared, cli, tmp_path, file, least):
    cases = [json.loads(line) for line in (shared / f"{file}.jsonl").read_text().splitlines()]
    assert len(cases) > least
    for case in cases:
        ran = cli("score", save(tmp_path / "game.json", json.dumps(case["game"])), "--json")
        if case["expect"].get("refused"):
            assert "round 1" in ran.refusal or "two sides" in ran.refusal, case["name"]
            continue
        got = ran.json | {
            "points": [played["points"] for played in ran.json["rounds"]],
            "warns": bool(ran.json["warnings"]),
        }
        assert {key: got[key] for key in case["expect"]} == case["expect"], case["name"]


def game(rules, *hands, caller=None, **more):
    """One round; a number is a typed sum and a text is cards."""
    typed = [
        {"sum": h} if isinstance(h, int) else {"cards": h.split()} if isinstance(h, str) else h
        for h in hands
    ]
    players = ["Ana", "Léa", "Cy"][: len(hands)]
    return {
        "rules": rules,
        "players": players,
        "rounds": [{"caller": caller, "hands": dict(zip(players, typed, strict=True))}],
    } | more


def side(*melds, cards="", dead_pile="used", **more):
    return {
        "groups": [meld.split() for meld in melds],
        "cards": cards.split(),
        "dead_pile": dead_pile,
    } | more


CANASTA = "3H 4H 5H 6H 7H 8H 9H"


@pytest.mark.parametrize(
    ("played", "points", "why"),
    [
        (game("cabo", 7, 6, caller="Ana"), [17, 6], "7 + 10: Léa had 6"),
        (game("cabo", 3, {"kamikaze": True}, caller="ana"), [50, 0], "50: Léa had a kamikaze"),
        (game("cabo", 3, 50, caller="Ana"), [0, 50], "0: called with 3, the lowest"),
        (game("cabo", "", "1"), [0, 1], "0 in hand"),
        (game("skyjo", "5 5 5", 20, caller="Ana"), [15, 20], "15 in hand"),
        (
            game("skyjo", 0, -1, caller="Ana"),
            [0, -1],
            "0 in hand; only a positive score is doubled",
        ),
        (game("skyjo", 4, 4, caller="Ana", options={"double_on_tie": False}), [4, 4], "4 in hand"),
        (game("cambio", "vh d♠ 1c", "10♥ r♦"), [21, -1], "21 in hand"),
        (game("cambio", 5, 5, caller="Ana", options={"penalty": 10}), [15, 5], "5 + 10: Léa had 5"),
        (
            game(
                "cambio-english",
                "JS QS KS",
                "KH",
                options={"values": {"j": 11, "Q": 12, "K": 13, "K♥": -2}},
            ),
            [36, -2],
            "36 in hand",
        ),
        (
            game("buraco", side(CANASTA, dirty=[0]), -40),
            [145, -40],
            "45 melded; + 100 for canastas",
        ),
        (game("cambio-english", "KH", "KS", options={"values": {"K": 13}}), [13, 13], "13 in hand"),
        (game("buraco", 300, 20, caller="Ana"), [300, 20], "300, as typed"),
    ],
)
def test_points_and_their_reasons(played, points, why):
    (scored,) = score_game(played).rounds
    assert (list(scored.points.values()), scored.why["Ana"]) == (points, why)


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        (game("cambio", "JOKER", "2H"), "round 1, Ana: the deck has no JOKER"),
        (game("cabo", {"absent": True}, 2, caller="Ana"), "sits a round out cannot be its caller"),
        (game("cambio-english", "K", "2"), "Ana: the suit of K counts here"),
        (game("cabo", 1, 2, start={"Zed": 4}), "Zed"),
        (game("cabo", 1, 2, options={"penalty": -1}), "penalty must be a whole number from 0 to"),
        (game("cabo", 1, {}), "Léa: the hand is missing"),
        (game("cabo", 1, 2, players=["Ana", "Léa", "Cy"]), "round 1, Cy: the hand is missing"),
        (game("cabo", 1, {"sum": 2, "cards": [2]}), "not both"),
        (game("cabo", 1, {"sum": True}), "whole number"),
        (game("cabo", 1, {"sum": 2.5}), "whole number"),
        (game("cabo", 1, {"card": [2]}), "no field 'card'"),
        (game("cabo", 1, {"photo": "/etc/passwd"}), "photos cannot be named"),
        (game("cabo", 1, 2, options={"penalti": 5}), "no option 'penalti'"),
        (game("cabo", 1, 2, players=["Léa", "LE\u0301A"]), "two players"),
        (game("cabo", 1, 2, version=2), "version 2"),
        (game("buraco", {"groups": []}, 2), "dead_pile must be given"),
        (game("buraco-italian", side("2H 2S 2C"), 2), "2H 2S 2C is not a legal meld"),
        (
            game("cambio", 1, 2) | {"rounds": game("cambio", 1, 2)["rounds"] * 2},
            "round 2: the game ended in round 1",
        ),
    ],
)
def test_refusals_name_the_cause(played, cause):
    with pytest.raises(InputError, match=cause):
        score_game(played)


def test_an_unread_card_stops_the_totals():
    rounds = [game("cabo", hand, 2)["rounds"][0] for hand in (5, "3 ?", 7)]
    scored = score_game(game("cabo", 0, 0, rounds=rounds, ended=True))
    assert [played.points["Léa"] for played in scored.rounds] == [2, None, 2]
    assert (scored.totals, scored.finished, scored.needs_review) == (
        {"Ana": 5, "Léa": 2},
        False,
        True,
    )


def test_playing_on_and_ending_early():
    assert not score_game(game("skyjo", 120, 2, play_on=True)).finished
    assert score_game(game("skyjo", 12, 2, ended=True)).winners == ("Léa",)


def test_a_cambio_match_shares_its_ties():
    played = game("cambio", 5, 5, caller="Ana", options={"target": 5})
    assert score_game(played).winners == ("Ana", "Léa")


def test_going_out_without_the_dead_pile_warns_unless_none_was_left():
    played = game("buraco", side(CANASTA, dead_pile="not_taken"), 0, caller="Ana")
    assert [warning.code for warning in score_game(played).warnings] == ["out_without_dead_pile"]
    played["rounds"][0]["dead_pile_gone"] = True
    assert not score_game(played).warnings


def test_going_out_with_cards_in_hand_warns():
    played = game("buraco", side(CANASTA, cards="4C 5D KS KH"), 0, caller="Ana")
    assert [warning.code for warning in score_game(played).warnings] == ["out_with_cards"]


def test_three_sides_are_scored_alike():
    scored = score_game(game("burraco", *[side(f"4{s} 5{s} 6{s}", cards="2C") for s in "HDS"]))
    assert list(scored.totals.values()) == [-5] * 3


def test_a_tie_says_how_it_was_settled():
    assert str(score_game(game("cambio", 5, 5, caller="Ana")).tie) == "the caller loses a tie"
    unsettled = score_game(game("buraco", 5, 5))
    assert [warning.code for warning in unsettled.warnings] == ["tie_no_starter"]
    assert score_game(game("buraco", 5, 5, starter="Léa")).winners == ("Léa",)
