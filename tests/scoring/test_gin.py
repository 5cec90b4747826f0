import itertools
import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardtally import InputError, score_game
from cardtally.labels import RANKS, SUITS
from cardtally.scoring.presets import PRESETS
from tests.scoring.test_rule_cases import game

KNOCK = "4H 5H 6H 9C 9D 9S JS QS KS 3C"
DEFENCE = "7H 3H 2C 2D 2S AC KD 5C 6D QH"
BIG_GIN = "4H 5H 6H 9C 9D 9S 9H 10S JS QS KS"


def test_every_worked_game(shared):
    lines = (shared / "rule-cases-teams-and-melds.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if case["game"]["rules"] == "gin"]
    assert len(cases) >= 6
    for case in cases:
        got = score_game(case["game"]).to_json()
        got |= {"points": [each["points"] for each in got["rounds"]], "warns": bool(got["notes"])}
        assert {key: got[key] for key in case["expect"]} == case["expect"], case["name"]


def test_the_reasons_name_the_melds_and_the_lay_offs():
    assert score_game(game("gin", KNOCK, DEFENCE, caller="Ana")).rounds[0].why == {
        "Ana": "32 - 3 for the knock; 3 deadwood: 3C; "
        "melded 9C 9D 9S; melded 4H 5H 6H; melded JS QS KS",
        "Léa": "32 deadwood: AC 5C 6D KD QH; melded 2C 2D 2S; laid off 3H 7H",
    }


@pytest.mark.parametrize(
    ("hands", "points", "warnings"),
    [
        ((BIG_GIN, DEFENCE), [73, 0], []),
        # The 7H goes into the set, where it does not open the run to the 8H.
        (("4H 5H 6H 7H 7C 7D 7S AC AD 2S", "8H 9H KC KD KS QC QD QS JC JD"), [33, 0], []),
        ((3, DEFENCE), [39, 0], ["no_lay_off"]),
        ((KNOCK, 2), [0, 26], []),
        ((0, 0), [25, 0], []),
        ((3, {"points": 7}), [0, 7], ["no_defender"]),
        ((KNOCK, DEFENCE.removesuffix(" QH")), [19, 0], ["hand_size"]),
        ((f"{KNOCK} AD", DEFENCE), [28, 0], ["hand_size"]),
        ((KNOCK, "AC AD AH AS 2C 2D 2H 2S 7C 7D 7S"), [0, 28], ["hand_size"]),
    ],
)
def test_points_and_warnings(hands, points, warnings):
    scored = score_game(game("gin", *hands, caller="Ana"))
    assert list(scored.totals.values()) == points
    assert [warning.code for warning in scored.warnings] == warnings
    assert scored.needs_review == ("hand_size" in warnings)


@pytest.mark.parametrize(
    ("cards", "cause"),
    [("4 5 6", "suit of 4 counts"), ("JOKER", "no JOKER"), (f"{BIG_GIN} AD", "this one has 12")],
)
def test_what_is_no_hand_is_refused(cards, cause):
    with pytest.raises(InputError, match=cause):
        score_game(game("gin", cards, 5, caller="Ana"))


def test_the_page_asks_for_every_suit():
    assert PRESETS["gin"].to_json()["suitless"] == []


# Brute force, on cards as pairs of a rank's place and a suit.


def is_meld(cards):
    ranks, suits = ({card[part] for card in cards} for part in (0, 1))
    run = len(suits) == 1 and max(ranks) - min(ranks) == len(cards) - 1
    return len(cards) >= 3 and (run or len(ranks) == 1)


def subsets(cards):
    sizes = range(len(cards) + 1)
    return (frozenset(some) for size in sizes for some in itertools.combinations(cards, size))


def pips(cards):
    return sum(min(rank + 1, 10) for rank, _ in cards)


@cache
def arrangements(cards):
    """Each set of melds, with the cards that it leaves."""
    found = {(frozenset(), cards)}
    for meld in filter(is_meld, subsets(cards)):
        found |= {(melds | {meld}, left) for melds, left in arrangements(cards - meld)}
    return found


def least_deadwood(cards, open_melds):
    if not open_melds:
        return min(pips(left) for _, left in arrangements(cards))
    meld, *others = open_melds
    fitting = (some for some in subsets(cards) if is_meld(meld | some))
    return min(least_deadwood(cards - some, others) for some in fitting)


def brute_force(knocker, defender):
    own = least_deadwood(knocker, [])
    best = (melds for melds, left in arrangements(knocker) if pips(left) == own)
    theirs = max(least_deadwood(defender, list(melds) if own else []) for melds in best)
    if own == 0:
        return [theirs + 25, 0]
    return [theirs - own, 0] if own < theirs else [0, own - theirs + 25]


@st.composite
def deals(draw):
    """From few ranks, so that melds cross and much can be laid off."""
    ranks = draw(st.integers(5, 8))
    lowest = draw(st.integers(0, len(RANKS) - ranks))
    deck = draw(st.permutations(list(itertools.product(range(lowest, lowest + ranks), SUITS))))
    return deck[:10], deck[10:20]


def test_melds_and_lay_offs_score_as_brute_force_does():
    seen = set()

    @given(deals())
    def compare(deal):
        typed = (" ".join(RANKS[rank] + suit for rank, suit in hand) for hand in deal)
        (scored,) = score_game(game("gin", *typed, caller="Ana")).rounds
        assert list(scored.points.values()) == brute_force(*map(frozenset, deal))
        for hand, reasons in zip(deal, scored.reasons.values(), strict=True):
            named = " ".join(reason.values.get("cards", "") for reason in reasons).split()
            assert sorted(named) == sorted(RANKS[rank] + suit for rank, suit in hand)
            seen.update(reason.code for reason in reasons)

    compare()
    assert seen >= {"knock_won", "undercut", "gin_won", "laid_off"}


def test_big_gin_that_shows_only_ten_cards_is_asked_about():
    played = game("gin", BIG_GIN.removesuffix(" KS"), 10, caller="Ana")
    assert not score_game(played).needs_review
    played["rounds"][0]["hands"]["Ana"]["big_gin"] = True
    scored = score_game(played)
    assert scored.needs_review
    assert [str(each.bare) for each in scored.warnings] == [
        "a hand has 11 cards, and this one has 10"
    ]


def test_an_undercut_from_paper_beside_a_sum_is_pointed_out():
    played = game("gin", 8, 5, caller="Ana")
    played["rounds"][0]["hands"]["Ana"] = {"points": 0}
    assert [each.code for each in score_game(played).warnings] == ["knock_on_paper"]
