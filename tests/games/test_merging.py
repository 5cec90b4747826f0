"""One game on two phones, A and B, which exchange links and game files."""

from dataclasses import field, make_dataclass

import pytest

from cardtally.errors import ConflictError
from cardtally.games import facts, state, transfer
from cardtally.games.changes import Sender
from cardtally.games.merging.questions import Answers
from cardtally.routes.copies import open_link
from tests.games.devices import GAME, answering
from tests.scoring.test_gin import DEFENCE, KNOCK


def share(a, b, *rounds, rules="cabo", **setup):
    a.start(rules=rules, **setup)
    for hands in rounds:
        a.play(*hands)
    assert b.take(a.link()) == "new"


def in_step(a, b):
    """B takes A's link, and after that neither has anything new."""
    b.take(a.link())
    assert (a.take(b.link()), b.take(a.link())) == ("same", "same")
    assert a.view()["score"]["totals"] == b.view()["score"]["totals"]


def option(device, name):
    return device.view()["rules"]["settings"][name]["value"]


def test_what_only_b_changed_is_taken_however_often_the_link_is_opened(a, b):
    share(a, b, (1, 2))
    b.set("rename_player", player=1, name="Bob")
    b.set("set_option", option="target", value=50)
    b.play(3, 4)
    assert [a.take(b.link()) for _ in range(3)] == ["newer", "same", "same"]
    assert (a.games(), option(a, "target")) == ([GAME], 50)
    assert a.view()["score"]["totals"] == {"Ana": 4, "Bob": 6}


def test_playing_again_on_both_phones_makes_two_games(a, b):
    share(a, b, (1, 2), options={"rounds": 1})
    own, other = (each.keeper.play_again(GAME)["id"] for each in (a, b))
    a.play(3, 4, game=own)
    b.play(5, 6, game=other)
    assert a.take(b.link(other)) == "new"
    assert (a.totals(own), a.totals(other)) == ([3, 4], [5, 6])


def test_two_games_that_were_given_one_id_stay_two(a, b):
    a.start(rules="cabo")
    b.start(rules="skyjo")
    assert (a.take(b.link()), b.take(a.link())) == ("new", "new")
    for key in a.games():
        assert b.take(a.link(key)) == "same"
    assert len(a.games()) == len(b.games()) == 2


def test_an_older_link_does_not_end_a_game_that_plays_on(a, b):
    share(a, b, (1, 2), options={"rounds": 1})
    a.set("set_play_on", value=True)
    assert a.take(b.link()) == "older"
    assert not a.view()["score"]["finished"]


def test_a_name_that_was_given_after_sharing_stays(a, b):
    share(a, b, (1, 2))
    a.set("set_name", name="Easter")
    b.play(3, 4)
    assert a.take(b.link()) == "newer"
    assert (a.view()["name"], a.totals()) == ("Easter", [4, 6])
    in_step(a, b)


@pytest.mark.parametrize(("place", "totals"), [(1, [1, 2]), (0, [3, 4])])
def test_a_round_that_b_deleted_goes_and_no_older_link_brings_it_back(a, b, place, totals):
    share(a, b, (1, 2), (3, 4))
    older = a.link()
    b.delete_round(place)
    assert (a.take(b.link()), a.take(older)) == ("newer", "older")
    assert a.totals() == totals


@pytest.mark.parametrize(
    ("choice", "totals"), [("mine", [11, 22]), ("theirs", [31, 42]), ("both", [41, 62])]
)
def test_two_rounds_in_one_place_are_a_question_that_shows_both(a, b, choice, totals):
    share(a, b, (1, 2))
    a.play(10, 20)
    b.play(30, 40)
    (question,) = a.questions(sent := b.link())
    assert (question["about"], question["subject"]) == ("round", "2")
    assert question["mine"]["hands"] == [{"player": "Ana", "sum": 10}, {"player": "Ben", "sum": 20}]
    assert [hand["sum"] for hand in question["theirs"]["hands"]] == [30, 40]
    with pytest.raises(ConflictError):
        a.keeper.receive(sent, Answers(), Sender())
    a.take(sent, choice)
    assert (a.totals(), a.take(sent) in ("same", "older")) == (totals, True)
    in_step(a, b)


def test_an_answer_holds_only_for_what_was_shown(a, b):
    share(a, b)
    a.play(1, 2)
    b.play(3, 4)
    answers = answering(a.questions(b.link()), ["theirs"])
    assert a.questions(b.link(), answers) == []
    a.play(5, 6, place=0)
    assert len(a.questions(b.link(), answers)) == 1


@pytest.mark.parametrize(
    ("operation", "field", "values", "shown"),
    [
        ({"kind": "set_name"}, "name", ("X", "Y"), ("setting", "name", None, "X", "Y")),
        ({"kind": "set_starter"}, "player", (0, 1), ("setting", "starter", None, "Ana", "Ben")),
        ({"kind": "set_start", "player": 1}, "total", (5, 9), ("setting", "start", "Ben", 5, 9)),
        ({"kind": "rename_player", "player": 1}, "name", "XY", ("player", "X", None, "X", "Y")),
        (
            {"kind": "set_option", "option": "target"},
            "value",
            (50, None),
            ("option", "target", None, 50, None),
        ),
    ],
)
def test_a_setting_that_both_changed_is_a_question(a, b, operation, field, values, shown):
    share(a, b)
    for device, value in zip((a, b), values, strict=True):
        device.change(operation | {field: value})
    (question,) = a.questions(b.link())
    assert tuple(question[key] for key in ("about", "subject", "player", "mine", "theirs")) == shown
    assert a.take(b.link(), "theirs") == "newer"
    assert a.link().facts == b.link().facts


def test_the_same_change_on_both_phones_is_no_question(a, b):
    share(a, b)
    for device in (a, b):
        device.set("add_player", name="Cy", total=7)
        device.play(1, 2, 3)
    assert a.take(b.link()) == "same"


def test_a_guest_of_each_sits_out_the_rounds_of_the_other(a, b):
    share(a, b, (1, 2))
    a.set("add_player", name="Cy", total=10)
    b.set("add_player", name="Di", total=0)
    b.play(3, 4, 5)
    a.take(b.link())
    assert a.view()["score"]["totals"] == {"Ana": 4, "Ben": 6, "Cy": 10, "Di": 5}
    in_step(a, b)


@pytest.mark.parametrize(("choice", "totals"), [("mine", [5, 7]), ("theirs", [5, 7, 19])])
def test_removing_a_guest_who_played_on_elsewhere_is_a_question(a, b, choice, totals):
    share(a, b, (1, 2, 3), players=["Ana", "Ben", "Cy"], start={"Cy": 10})
    a.set("remove_player", name="Cy")
    b.play(4, 5, 6)
    a.take(b.link(), choice)
    assert a.totals() == totals
    in_step(a, b)


def test_keeping_a_guest_does_not_drop_their_hand_in_a_round_that_was_edited(a, b):
    share(a, b, (1, 2, 3), players=["Ana", "Ben", "Cy"])
    a.set("remove_player", name="Cy")
    a.play(9, 2, place=0)
    b.play(4, 5, 6)
    answers = answering(a.questions(b.link()), ["theirs"])
    assert [each["subject"] for each in a.questions(b.link(), answers)] == ["1"]


def test_changes_that_do_not_fit_together_are_asked_about_until_they_do(a, b):
    share(a, b, rules="cambio", options={"jokers": 2})
    a.play(["JOKER"], 2)
    b.set("set_option", option="jokers", value=0)
    (question,) = a.questions(b.link())
    assert (question["subject"], question["cause"].code) == ("jokers", "not_in_deck")
    assert a.questions(b.link(), {question["id"]: "theirs"}) == [question]
    a.take(b.link(), "mine")
    in_step(a, b)
    assert option(b, "jokers") == 2


def test_photos_and_an_open_round_outlast_a_link_that_corrects_another_hand(a, b):
    a.start(rules="cambio")
    first = a.photograph(0, "AS", "7H")
    a.play(None, 2)
    b.take(a.link())
    second = a.photograph(1, "3C")
    b.play(None, 5, place=0)
    assert a.take(b.link()) == "newer"
    assert (a.totals(), a.photos(0), a.photos(1)) == ([8, 5], [[first], []], [[], [second]])
    assert [entry.label for entry in a.hands(0)[0]["content"].entries] == ["AS", "7H"]


def test_an_open_round_is_completed_by_a_link_that_agrees_and_asked_about_otherwise(a, b):
    share(a, b, rules="cambio")
    photo = a.photograph(0, "AS", "7H")
    b.play(9, 2)
    (question,) = a.questions(b.link())
    assert question["mine"]["hands"] == [{"player": "Ana", "sum": 8}, {"player": "Ben"}]
    assert (question["mine"]["open"], question["mine"]["has_photos"]) == (True, True)
    b.play(8, 2, place=0)
    assert a.take(b.link()) == "newer"
    assert (a.totals(), a.photos(0)) == ([8, 2], [[photo], []])


def test_cards_that_are_kept_never_change_the_score_that_a_link_gave(a, b):
    a.start(rules="gin")
    a.play(KNOCK.split(), DEFENCE.split(), caller=0)
    b.take(a.link())
    b.play(b.hands(0)[0]["value"] + 1, None, place=0, caller=0)
    a.take(b.link())
    assert a.totals() == b.totals() == [28, 0]
    assert len(a.hands(0)[1]["content"].entries) == 10
    in_step(a, b)


def test_an_undone_merge_is_no_change_and_can_be_made_again(a, b):
    share(a, b, (1, 2), (3, 4))
    b.delete_round(0)
    b.set("add_player", name="Cy", total=0)
    b.play(5, 6, 7)
    before = a.view()["score"]
    a.keeper.receive(b.link(), Answers(), Sender("the-merge"))
    a.set("undo", change="the-merge")
    assert a.view()["score"] == before
    assert (b.take(a.link()), a.take(b.link())) == ("older", "newer")
    assert a.totals() == [8, 10, 7]


def test_an_exported_file_merges_and_brings_its_cards(a, b):
    share(a, b, ([1, 2], 4))
    a.play([5], 6)
    assert b.take(transfer.exported_copy(a.file())) == "newer"
    assert [len(b.hands(place)[0]["content"].entries) for place in (0, 1)] == [2, 1]


def test_an_edited_file_is_asked_about_and_one_of_another_day_is_another_game(a, b):
    share(a, b, (1, 2))
    file = a.file()
    file["rounds"][0]["hands"]["Ana"] = {"sum": 9}
    a.take(transfer.exported_copy(file), "theirs")
    assert a.totals() == [9, 2]
    assert a.take(transfer.exported_copy(file | {"created": "2020-01-01T12:00"})) == "new"


def test_a_release_that_adds_a_field_to_hands_changes_no_round(a, b, monkeypatch):
    share(a, b, (1, 2))
    b.play(3, 4, place=0)
    added = [("stars", int, field(default=0))]
    later = make_dataclass("HandContent", added, bases=(state.HandContent,), frozen=True)
    monkeypatch.setattr(state, "HandContent", later)
    a.set("set_name", name="Easter")
    assert a.questions(b.link()) == []


def test_a_setting_that_names_players_needs_only_its_line_in_a_table(a, monkeypatch):
    a.start()
    game, to_json, parsed = a.keeper.sheet(GAME).game, facts.game_to_json, []
    added = {"teams": {"Ben": ["Bo", "Bea"]}, "winners": ["Ben"], "dealt": 7}
    monkeypatch.setattr(facts, "PER_PLAYER", {**facts.PER_PLAYER, "teams": []})
    monkeypatch.setattr(facts, "NAMING_PLAYERS", (*facts.NAMING_PLAYERS, "winners"))
    monkeypatch.setattr(facts, "game_to_json", lambda *given: to_json(*given) | added)
    monkeypatch.setattr(facts, "parse_setup", parsed.append)
    facts.with_settings(game, facts.settings_of(game) | {"player 1": "They"})
    renamed = {"teams": {"They": ["Bo", "Bea"]}, "winners": ["They"], "dealt": 7}
    assert {name: parsed[0][name] for name in added} == renamed


def sheet(device):
    return [tuple(each["points"].values()) for each in device.view()["score"]["rounds"]]


def do(device, *steps):
    """A pair is a new round, a number deletes that place, and a place with a pair edits it."""
    for step in steps:
        if isinstance(step, int):
            device.delete_round(step)
        elif isinstance(step[1], tuple):
            device.play(*step[1], place=step[0])
        else:
            device.play(*step)


W, X, Y, Z = (1, 2), (9, 9), (5, 7), (3, 8)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("shared", "on_a", "on_b", "merged"),
    [
        pytest.param([W, X], [1, Y], [Y], [W, Y], id="after the last round is deleted"),
        pytest.param([W], [X, 1, Y], [Y], [W, Y], id="after an unshared round is deleted"),
        pytest.param([W, X], [1, Z, Y], [Y], [W, Z, Y], id="after a round is entered anew"),
        pytest.param([W, X], [1, Y], [(1, Y)], [W, Y], id="entered anew and edited"),
        pytest.param([W, X], [(1, Z), Y], [(1, Y)], [W, Z, Y], id="entered over another round"),
        pytest.param([W], [X, Y], [Y], [W, X, Y], id="one missed a round"),
        pytest.param([W], [X, Y], [Y, Z], [W, X, Y, Z], id="each missed a round"),
        pytest.param([W], [X, Y], [Y, X], [W, Y, X], id="in another order"),
        pytest.param([W], [Y, Y], [Y], [W, Y, Y], id="two equal rounds"),
        pytest.param([W, Y], [Y], [], [W, Y, Y], id="one added an equal round"),
        pytest.param([W, Y, Y], [1], [2], [W, Y], id="each deleted one of a duplicate"),
        pytest.param([W, Y, Y, Y], [1], [2, 2], [W, Y], id="of three equal rounds"),
        pytest.param([W, Y, Y], [1, Z], [2, Z], [W, Y, Z], id="and both played on"),
        pytest.param([W, Y, Y], [1, 1], [2], [W], id="one deleted both"),
        pytest.param([W, X, Y], [1], [2], [W], id="each deleted another round"),
    ],
)
def test_a_round_that_both_phones_have_counts_once(a, b, shared, on_a, on_b, merged, swapped):
    share(a, b, *shared)
    do(a, *on_a)
    do(b, *on_b)
    if swapped:
        a, b = b, a
    from_a, from_b = a.link(), b.link()
    a.take(from_b)
    b.take(from_a)
    assert sheet(a) == sheet(b) == merged
    in_step(a, b)
    assert a.take(from_a) in ("same", "older")


@pytest.mark.parametrize(
    ("shared", "on_a", "on_b", "choice", "merged"),
    [
        ([W, X], [1, Y], [Z], "theirs", [W, Z]),
        ([W], [X, 1, Y], [Z], "mine", [W, Y]),
        ([W], [X, 1, Y], [Z], "theirs", [W, Z]),
        ([W, X], [(1, Y)], [Y], "mine", [W, Y]),
        ([W, X], [(1, Y)], [Y], "theirs", [W, Y, Y]),
        ([Y, W, Y], [0], [2], "theirs", [Y, W]),
        ([Y, W, Y], [0], [2], "mine", [W]),
        ([W, Y, Y], [1], [(2, Z)], "theirs", [W, Y, Z]),
    ],
)
def test_what_may_be_one_round_is_a_question(a, b, shared, on_a, on_b, choice, merged):
    share(a, b, *shared)
    do(a, *on_a)
    do(b, *on_b)
    a.take(b.link(), choice)
    in_step(a, b)
    assert sheet(a) == sheet(b) == merged


def test_keeping_both_is_not_offered_for_a_round_that_is_here_already(a, b):
    share(a, b, W, X, X)
    do(a, (1, Z), (2, Y))
    do(b, (1, Y))
    assert [each["choices"] for each in a.questions(b.link())] == [["mine", "theirs"]]
    a.take(b.link(), "mine")
    assert sheet(a) == [W, Z, Y]


def test_keeping_both_adds_only_the_round_that_is_missing(a, b):
    share(a, b)
    do(a, X, Y, W)
    do(b, Y, Z)
    a.take(b.link(), "both")
    assert (sheet(a)[:2], sorted(sheet(a)[2:])) == ([X, Y], [W, Z])
    in_step(a, b)


def test_a_round_keeps_its_photo_under_another_number(a, b):
    share(a, b, rules="cambio")
    photo = a.photograph(0, "AS", "7H")
    a.play(None, 2)
    do(b, X, (8, 2))
    a.take(b.link())
    assert (sheet(a), a.photos(0), a.photos(1)) == ([X, (8, 2)], [[], []], [[photo], []])


def test_a_deletion_that_is_undone_leaves_the_round_its_number(a, b):
    share(a, b, W, X)
    a.set("undo", change=a.delete_round(1))
    do(b, Y)
    a.take(b.link())
    assert sheet(a) == [W, X, Y]


def value_the_joker(device, points):
    values = option(device, "values") | {"JOKER": points}
    device.set("set_option", option="values", value=values)


@pytest.mark.parametrize(("choice", "at_first", "at_last"), [("mine", 22, 52), ("theirs", 22, 22)])
def test_sums_from_before_a_changed_rule_are_asked_about(a, b, choice, at_first, at_last):
    share(a, b, rules="cambio", options={"values": {"JOKER": 20}})
    value_the_joker(a, 50)
    b.play(["JOKER", "2C"], ["3C"])
    (question,) = a.questions(b.link())
    assert (question["about"], question["subject"]) == ("option", "values")
    assert (question["cause"].code, question["cause"].values) == (
        "sums_not_rescored",
        {"rounds": "1"},
    )
    assert "(1)" in str(question["cause"])
    a.take(b.link(), choice)
    assert a.totals() == [at_first, 3]
    b.take(a.link())
    a.take(b.link())
    assert a.totals() == b.totals() == [at_last, 3]


def test_my_sums_are_asked_about_when_a_link_brings_the_rule(a, b):
    share(a, b, rules="cambio")
    a.play(22, 3)
    b.set("set_option", option="pairs_cancel", value=False)
    (question,) = a.questions(b.link())
    assert (question["subject"], question["cause"].code) == ("pairs_cancel", "sums_not_rescored")


def test_cards_are_rescored_with_no_question(a, b):
    share(a, b, (1, 2), rules="cambio", options={"values": {"JOKER": 20}, "rounds": 5})
    value_the_joker(a, 50)
    b.play(["JOKER", "2C"], ["3C"])
    assert a.take(transfer.exported_copy(b.file())) == "newer"
    assert a.totals() == [53, 5]


def test_a_rule_that_applies_to_sums_is_no_question(a, b):
    share(a, b)
    a.set("set_option", option="penalty", value=7)
    b.play(5, 3, caller=0)
    assert (a.take(b.link()), a.totals()) == ("newer", [12, 3])


def test_a_team_that_another_phone_has_named_is_not_replaced_unseen(a):
    a.start(rules="canasta")
    for _ in range(2):
        a.set("set_team", player=0, people=["Al", "Amy"], was=[])
    with pytest.raises(ConflictError):
        a.set("set_team", player=0, people=["Al", "Ava"], was=[])
    a.set("set_team", player=0, people=["Al", "Ada"], was=["Al", "Amy"])
    assert a.view()["teams"] == {"Ana": ["Al", "Ada"]}


def test_an_opened_link_names_the_people_of_its_teams(a, b):
    teams = {"Ana": ["Al", "Amy"], "Ben": ["Bo", "Bea"]}
    a.start(rules="canasta", teams=teams)
    link = transfer.link_of(a.keeper.copy(GAME))
    assert open_link(b.keeper, {"link": link})["teams"] == teams


def test_a_round_that_was_begun_twice_is_compared_with_the_other_phones(a, b):
    share(a, b, W)
    key = a.type(4)
    a.set("set_hand", round=key, hand=0, version=a.hands(-1)[0]["version"], content={})
    b.take(a.link())
    do(a, Y)
    do(b, Z)
    a.take(b.link(), "theirs")
    assert sheet(a) == [W, Z]


@pytest.mark.parametrize(
    ("rules", "content", "totals"),
    [
        (
            "canasta",
            {"tally": {"clean_canastas": 1, "table_points": 70, "hand_points": 5}},
            [565, 7],
        ),
        ("skyjo-action", {"sum": 4, "counts": {"action_cards": 2}}, [24, 7]),
    ],
)
def test_a_tally_and_counts_outlast_a_link_that_corrects_another_hand(a, b, rules, content, totals):
    a.start(rules=rules)
    given = {"hand": 0, "version": a.hands(0)[0]["version"], "content": content}
    a.set("set_hand", round=a.round_id(0), **given)
    a.play(None, 30)
    entered = a.hands(0)[0]["content"]
    b.take(a.link())
    b.play(None, 7, place=0)
    assert a.take(b.link()) == "newer"
    assert (a.totals(), a.hands(0)[0]["content"]) == (totals, entered)
    in_step(a, b)


@pytest.mark.parametrize(
    ("choice", "winners"), [("mine", []), ("theirs", ["Ben"])], ids=["goes on", "is won"]
)
def test_a_game_that_goes_on_here_and_was_given_a_winner_there_is_a_question(a, b, choice, winners):
    share(a, b, (1, 2))
    a.set("set_ended", value=True)
    b.take(a.link())
    a.set("set_ended", value=False)
    b.set("set_winner", player=1)
    assert [each["subject"] for each in a.questions(b.link())] == ["winner"]
    a.take(b.link(), choice)
    assert a.view()["score"]["winners"] == winners
    in_step(a, b)
