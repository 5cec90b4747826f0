"""Teams, Canasta, Skyjo Action, and rounds as clubs write them."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardtally import InputError, score_game, score_hand
from cardtally.checking.sources import Readings
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import score
from cardtally.scoring.turns import round_notes

TEAMS = {"We": ["Ana", "Ben"], "They": ["Cy", "Di"]}
KINGS = "KC KC KD KD KH KH KS".split()


def game(rules, we, they=None, **more):
    played = {"caller": "We", "hands": {"We": we, "They": they or {"sum": 5}}}
    return {"rules": rules, "players": list(TEAMS), "teams": TEAMS, "rounds": [played]} | more


@pytest.mark.parametrize(
    ("rules", "cards", "written", "points"),
    [
        (
            "canasta",
            {"groups": [KINGS, ["5C", "5D", "2C"], ["3H"]], "cards": ["AS"], "concealed": True},
            {
                "tally": {
                    "clean_canastas": 1,
                    "red_threes": 1,
                    "table_points": 100,
                    "hand_points": 20,
                },
                "concealed": True,
            },
            880,
        ),
        (
            "buraco",
            {"groups": ["3H 4H 5H 6H 7H 8H 9H".split()], "cards": ["KD"], "dead_pile": "used"},
            {
                "tally": {"clean_canastas": 1, "table_points": 45, "hand_points": 10},
                "dead_pile": "used",
            },
            335,
        ),
    ],
)
def test_a_tally_scores_as_its_cards_do_and_survives_a_file(rules, cards, written, points):
    for hand in (cards, written):
        parsed = parse_game(game(rules, hand), Readings())
        scored = score_game(game_to_json(parsed, 1))
        assert (scored.totals["We"], scored.needs_review, scored.warnings) == (points, False, ())


@pytest.mark.parametrize(("rules", "more"), [("canasta", {}), ("buraco", {"dead_pile": "used"})])
def test_a_tally_of_canastas_without_their_cards_is_asked_about(rules, more):
    tally = {"clean_canastas": 1, "table_points": 0, "hand_points": 0}
    scored = score_game(game(rules, {"tally": tally} | more))
    assert [each.code for each in scored.warnings] == ["no_table_points"]
    assert scored.needs_review


def test_a_tally_with_no_number_for_the_partners_cards_is_asked_about():
    scored = score_game(game("canasta", {"tally": {"clean_canastas": 1, "table_points": 70}}))
    assert [each.code for each in scored.warnings] == ["no_partner_given"]


@pytest.mark.parametrize(
    ("changed", "named"),
    [
        ({"teams": {"We": ["Ana"]}}, "We: a team has at least two people"),
        ({"teams": {"We": ["Ana", "they"]}}, "they cannot play on two sides"),
        ({"teams": {"Us": ["Ana", "Ben"]}}, "'Us' is not one of the players"),
        ({"teams": TEAMS | {"we": ["Ed", "Flo"]}}, "We: the team is given twice"),
        ({"winner": "Ana"}, "'Ana' is not one of the players"),
    ],
)
def test_a_bad_team_is_refused_by_name(changed, named):
    with pytest.raises(InputError, match=named):
        score_game(game("canasta", {"sum": 1}, **changed))


@pytest.mark.parametrize(
    ("meld", "named"),
    [
        ("KC", "if it is a closed canasta, spread it out"),
        ("KC 2D JOKER", "KC 2D JOKER is not a legal meld"),
        ("3C 3S 2D", "3C 3S 2D is not a legal meld"),
        ("3C 3S 3S", "black threes are melded only on going out"),
    ],
)
def test_a_bad_canasta_meld_is_refused_by_name(meld, named):
    with pytest.raises(InputError, match=named):
        score_game(game("canasta", {"sum": 1}, {"groups": [meld.split()], "cards": []}))


def test_a_canasta_that_lies_in_two_parts_is_asked_about():
    assert score_hand({"groups": [KINGS[:4], KINGS[4:]]}, "canasta").needs_review


def test_a_team_of_ones_own_game_is_asked_for_the_partners_cards():
    own = game("custom", {}, {"cards": ["5H"]}, options={"deck": "standard"})
    assert score_game(own).needs_review
    assert not score_game(own | {"teams": {}}).needs_review


def test_the_players_may_name_the_winner():
    scored = score_game(game("canasta", {"sum": 100}, winner="They"))
    assert (scored.finished, scored.winners, scored.standings[0]) == (True, ("They",), "They")


@pytest.mark.parametrize(
    ("rules", "sums", "said"),
    [
        ("cabo", (9, 3), ["They starts"]),
        ("skyjo", (9, 3), ["We starts"]),
        ("gin", (3, 9), ["They deals"]),
        ("canasta", (1500, -5), ["Cy deals", "We: needs 90 to open", "They: needs 15 to open"]),
        ("romme", (0, 9), []),
    ],
)
def test_the_next_round_says_who_deals_or_starts(rules, sums, said):
    played = parse_game(game(rules, *({"sum": each} for each in sums)), Readings())
    assert list(map(str, round_notes(played, score(played).rounds))) == said


def lines_that_may_leave(grid):
    """Each with whether it needs a star."""
    columns = [[(x, y) for y in range(3)] for x in range(len(grid)) if len(grid[0]) == 3]
    rows = [[(x, y) for x in range(4)] for y in range(len(grid[0])) if len(grid) == 4]
    for line in columns + rows:
        cards = [grid[x][y] for x, y in line]
        if any(all(card in (number, "STAR") for card in cards) for number in NUMBERS):
            yield set(line), "STAR" in cards


def by_brute_force(grid):
    lines, values = list(lines_that_may_leave(grid)), []
    for chosen in itertools.product((False, True), repeat=len(lines)):
        leaving = [line for (line, _), leaves in zip(lines, chosen, strict=True) if leaves]
        gone = set().union(*leaving)
        crossing = len(gone) < sum(map(len, leaving))
        if crossing or any(not starred and not line & gone for line, starred in lines):
            continue
        cards = [
            card
            for x, column in enumerate(grid)
            for y, card in enumerate(column)
            if (x, y) not in gone
        ]
        stars = [line for line in leaving if all(grid[x][y] == "STAR" for x, y in line)]
        bonus = sum({3: -10, 4: -15}[len(line)] for line in stars)
        values.append(sum(int(card) for card in cards if card != "STAR") + bonus)
    return min(values)


NUMBERS = ["-2", "0", "7"]
GRIDS = st.tuples(st.integers(1, 3), st.integers(1, 4)).flatmap(
    lambda size: st.lists(
        st.lists(st.sampled_from([*NUMBERS, "STAR"]), min_size=size[0], max_size=size[0]),
        min_size=size[1],
        max_size=size[1],
    )
)


@given(GRIDS)
def test_skyjo_actions_lines_leave_as_brute_force_finds(grid):
    scored = score_hand({"groups": grid}, "skyjo-action")
    assert (scored.value, scored.needs_review) == (by_brute_force(grid), False)


def test_action_cards_and_bonuses_join_a_typed_sum():
    assert score_hand({"sum": 20, "action_cards": 2, "bonus": -15}, "skyjo-action").value == 25
    with pytest.raises(InputError, match="bonus must be a whole number from -100 to 0"):
        score_hand({"sum": 20, "bonus": 15}, "skyjo-action")
