import copy
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from cardtally import InputError, score_game
from cardtally.checking.sources import Readings
from cardtally.deck import DECKS
from cardtally.labels import RANKS, SUITS
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import score
from cardtally.scoring.presets import PRESETS

PLAYERS = ["A", "B", "C"]


@st.composite
def games(draw):
    rules = PRESETS[
        draw(st.sampled_from([name for name, each in PRESETS.items() if not each.hand.in_parts]))
    ]
    hand = st.sampled_from([0, 10, 25, 50]).map(lambda value: {"sum": value})
    if labels := rules.to_json()["labels"]:
        hand |= st.lists(st.sampled_from(labels), max_size=6).map(lambda held: {"cards": held})
    played = st.fixed_dictionaries(
        {
            "caller": st.sampled_from([*PLAYERS, None]),
            "hands": st.fixed_dictionaries(dict.fromkeys(PLAYERS, hand)),
        }
    )
    return {
        "rules": rules.name,
        "players": PLAYERS,
        "rounds": draw(st.lists(played, min_size=1, max_size=6)),
        "play_on": True,
        "ended": True,
    }


@given(games())
def test_totals_are_the_points_less_the_drops(game):
    scored = score_game(game)
    for name in PLAYERS:
        drops = (
            reason.values["total"] - reason.values["to"]
            for played in scored.rounds
            for reason in played.reasons[name]
            if reason.code == "dropped"
        )
        points = sum(played.points[name] for played in scored.rounds)
        assert scored.totals[name] == points - sum(drops)
    best = max if PRESETS[game["rules"]].highest_wins else min
    assert {scored.totals[name] for name in scored.winners} == {best(scored.totals.values())}


@given(games(), st.permutations(PLAYERS))
def test_the_order_of_players_and_of_cards_changes_nothing(game, order):
    other = copy.deepcopy(game) | {"players": order}
    for played in other["rounds"]:
        for hand in played["hands"].values():
            hand.get("cards", []).reverse()
    first, second = score_game(game), score_game(other)
    assert (first.totals, set(first.winners)) == (second.totals, set(second.winners))


@given(games())
def test_a_written_game_reads_back_the_same(game):
    parsed = parse_game(game, Readings())
    assert score(parse_game(game_to_json(parsed, len(parsed.rounds)), Readings())) == score(parsed)


@given(st.sampled_from(SUITS), st.integers(0, 11), st.integers(3, 14), st.randoms())
def test_a_run_is_legal_in_any_order_and_with_one_wild(suit, start, length, random):
    cards = [rank + suit for rank in (*RANKS, "A")[start : start + length]]
    random.shuffle(cards)
    assert (PRESETS["buraco"].meld(cards).bonus >= 200) == (len(cards) >= 7)
    assert PRESETS["buraco"].meld(["JOKER", *cards[1:]]).bonus == 100 * (len(cards) >= 7)
    assert PRESETS["burraco"].meld(["JOKER", "JOKER", *cards[2:]]) is None


WORDS = st.sampled_from(
    [
        "sum",
        "cards",
        "groups",
        "hands",
        "caller",
        "A",
        "B",
        "dirty",
        "dead_pile",
        "used",
        "values",
        "rounds",
        "target",
        "kamikaze",
        *DECKS["cabo"].labels,
        "2H",
    ]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


def test_junk_in_a_game_file_is_refused_and_what_makes_sense_is_scored():
    outcomes = Counter()

    @given(
        st.sampled_from(list(PRESETS)),
        st.sampled_from(["options", "players", "rounds", "starter", "start", "version", "hand"]),
        JUNK | st.integers(0, 50).map(lambda value: {"sum": value}),
    )
    def attempt(rules, place, junk):
        hands = {"A": junk if place == "hand" else {"sum": 1}, "B": {"sum": 2}}
        game = {"rules": rules, "players": ["A", "B"], "rounds": [{"hands": hands}]}
        try:
            totals = score_game(game | ({} if place == "hand" else {place: junk})).totals
        except InputError as error:
            outcomes["refused in one line" if "\n" not in str(error) else str(error)] += 1
        else:
            # Junk that passes as rounds is an empty list. With no caller, only a winner scores.
            needs_winner = rules == "gin" or PRESETS[rules].settings().get("scoring") == "winner"
            nothing = (place == "rounds" and not junk) or needs_winner
            assert totals["B"] == (0 if nothing else 2)
            outcomes["scored"] += 1

    attempt()
    assert set(outcomes) == {"refused in one line", "scored"}
    assert min(outcomes.values()) > 5
