"""Whose hand it is, and what an undo takes back."""

import itertools

import pytest

from tests.support import Table, black_photo, photo, table_photo, wait_for

HANDS = ("AS 2H 3C", "4D 5S 6H", "7C 8D 9S")
_NUMBERS = itertools.count()


class Evening(Table):
    def __init__(self, api, rules="cambio", players=("Ana", "Ben", "Cy")):
        options = {"rounds": 9} if rules == "cambio" else {}
        super().__init__(api, rules, players=list(players), options=options)

    def round(self):
        return self.api.get(self.round_path).json()

    def values(self):
        return [hand["value"] for hand in self.round()["hands"]]

    def send(self, kind, device="phone-one", **fields):
        """Returns the answer, whose `change` names it."""
        change = f"change-{next(_NUMBERS):04}"
        where = {} if kind == "undo" else {"round": self.round_path.rpartition("/")[2]}
        answer = self.api.post(
            f"{self.path}/changes",
            params={"change": change, "device": device},
            json={"operations": [{"kind": kind, **where, **fields}]},
        )
        answer.change = change
        return answer

    def undo(self, answer, device="phone-one"):
        return self.send("undo", device, change=answer.raise_for_status().change)

    def table(self, jpeg):
        url = f"{self.round_path}/table/photos/table-{next(_NUMBERS):04}"
        self.api.put(url, files={"photo": jpeg}).raise_for_status()
        return wait_for(lambda: (t := self.round()["table"])["photo"]["status"] == "read" and t)

    def assign(self, hands, settled=False, device="phone-one"):
        now = self.round()
        seen = {"photo": now["table"]["photo"]["id"], "version": now["version"]}
        return self.send("assign_hands", device, hands=hands, settled=settled, **seen)

    def turn(self, device="phone-one"):
        count, hands = len(self.round()["hands"]), self.round()["table"]["hands"]
        turned = [
            hand if hand["player"] is None else hand | {"player": (hand["player"] + 1) % count}
            for hand in hands
        ]
        return self.assign(turned, device=device).raise_for_status()

    def call(self, player):
        """As a tap on the picture does."""
        self.assign(self.round()["table"]["hands"], settled=True).raise_for_status()
        return self.send("set_caller", player=player)

    def edit(self, player, content, seen=None, device="phone-one"):
        hand = seen or self.hand(player)
        return self.send(
            "set_hand", device, hand=hand["id"], version=hand["version"], content=content
        )

    def count(self):
        self.send("confirm").raise_for_status()
        points = self.game()["score"]["rounds"][-1]["points"]
        self.open_next()
        return list(points.values())


def fixed(hand, old, new):
    entries = [e | {"label": new} if e["label"] == old else e for e in hand["content"]["entries"]]
    return hand["content"] | {"entries": entries}


@pytest.fixture
def evening(api):
    made = Evening(api)
    made.table(table_photo(HANDS))
    return made


def test_the_same_side_is_never_assumed_and_an_undone_turn_is_forgotten(shared, api):
    evening = Evening(api, "skyjo", ("Ana", "Ben", "Cy", "Di"))
    first, second, third = sorted((shared / "faults/tables").iterdir())
    evening.table(first.read_bytes())
    evening.undo(evening.turn()).raise_for_status()
    evening.call(3)
    evening.count()
    assert not evening.table(second.read_bytes())["settled"]
    evening.call(2)
    assert evening.count() == [23, 47, 2, 14]
    assert not evening.table(third.read_bytes())["settled"]
    evening.send("set_caller", player=1)
    assert evening.send("confirm").json()["note"]["code"] == "whose_hands"
    evening.turn()
    evening.call(1)
    assert evening.count() == [35, 56, 17, 21]


def test_a_caller_tapped_on_other_names_than_now_stand_checks_nothing(evening):
    seen = evening.round()
    evening.turn("phone-two")
    table = {"photo": seen["table"]["photo"]["id"], "hands": seen["table"]["hands"]}
    answer = evening.send("assign_hands", settled=True, version=seen["version"], **table)
    assert answer.json()["note"]["code"] == "table_changed"
    assert not evening.round()["table"]["settled"]


def test_a_retake_and_a_sum_move_with_their_cards(evening):
    evening.shoot(0, photo("2S 6D"))
    evening.edit(1, {"sum": 14})
    evening.turn()
    assert evening.values() == [24, 8, 14]


def test_undoing_the_names_leaves_a_later_caller(evening):
    evening.send("set_caller", player=1)
    turned = evening.turn()
    evening.send("set_caller", player=2)
    evening.undo(turned).raise_for_status()
    assert (evening.round()["caller"], evening.values()) == (2, [6, 15, 24])


def test_a_fix_outlasts_being_nobodys_and_a_split(evening):
    evening.edit(1, fixed(evening.hand(1), "4D", "AD"))
    hands = evening.round()["table"]["hands"]
    evening.assign([hands[0], hands[1] | {"player": None}, hands[2]]).raise_for_status()
    assert evening.values() == [6, None, 24]
    evening.assign(hands).raise_for_status()
    assert evening.values() == [6, 12, 24]
    cards = evening.round()["table"]["photo"]["reading"]["cards"]
    (five,) = (at for at in hands[1]["cards"] if cards[at]["label"] == "5S")
    rest = hands[1] | {"cards": [at for at in hands[1]["cards"] if at != five]}
    evening.assign([hands[0], rest, hands[2], {"cards": [five], "player": None}])
    assert evening.values() == [6, 7, 24]


def test_undoing_a_sum_after_the_names_turned_counts_each_hand_once(evening):
    typed = evening.edit(0, {"sum": 40})
    evening.turn()
    evening.undo(typed).raise_for_status()
    assert evening.values() == [24, 6, 15]


def test_a_fix_follows_its_hand_while_another_phone_turns_the_names(evening):
    seen = evening.hand(0)
    evening.turn("phone-two")
    evening.edit(0, fixed(seen, "3C", "4C"), seen).raise_for_status()
    assert evening.values() == [24, 7, 15]
    assert evening.put(0, {"sum": 1}, seen["version"]).status_code == 409


def test_a_photo_of_an_earlier_round_is_asked_about(evening):
    evening.call(0)
    evening.count()
    evening.table(table_photo(HANDS))
    assert evening.hand(0)["problem"] == {
        "code": "same_photo",
        "values": {"number": 1},
        "round": None,
        "player": None,
    }


def test_a_table_photo_with_no_cards_can_be_removed(api):
    evening = Evening(api)
    assert evening.table(black_photo())["hands"] == []
    evening.send("remove_table").raise_for_status()
    assert evening.round()["table"] is None


def test_two_hands_are_swapped_once_though_two_phones_ask(api):
    evening = Evening(api)
    evening.shoot(0, photo("2S 6D"))
    evening.edit(1, {"sum": 14})
    hand = evening.hand(0)["id"]
    for device in ("phone-one", "phone-two"):
        evening.send("give_hand", device, hand=hand, player=1).raise_for_status()
    assert evening.values() == [14, 8, None]


@pytest.mark.parametrize("built_on", ["edited", "later round"])
def test_a_confirmation_that_was_built_on_cannot_be_undone(api, built_on):
    evening = Evening(api)
    for player in range(3):
        evening.edit(player, {"sum": player})
    evening.send("set_caller", player=None)
    confirmed = evening.send("confirm")
    if built_on == "edited":
        evening.edit(0, {"sum": 9}, device="phone-two")
    else:
        evening.play(1, 2, 3)
    assert evening.undo(confirmed).json()["note"]["code"] == "cannot_undo"
    assert evening.game()["rounds"][0]["confirmed"]


def test_a_face_down_card_is_no_longer_asked_about_once_it_has_a_value(api):
    evening = Evening(api)
    hand = evening.shoot(0, photo("AS BACK 3D"))
    evening.edit(0, fixed(hand, "BACK", "4H"))
    assert (evening.hand(0)["status"], evening.hand(0)["doubts"]) == ("ready", [])


def test_an_absence_stays_with_the_player_when_the_hands_move(api):
    evening = Evening(api, players=("Ana", "Ben", "Cy", "Di"))
    hands = evening.table(table_photo(HANDS))["hands"]
    evening.edit(0, {"absent": True}).raise_for_status()
    evening.assign([hand | {"player": hand["player"] + 1} for hand in hands]).raise_for_status()
    assert [hand["content"]["absent"] for hand in evening.round()["hands"]] == [True, *[False] * 3]
    assert evening.values()[1:] == [6, 15, 24]


def change_game(evening, kind, **fields):
    return evening.api.post(
        f"{evening.path}/changes", json={"operations": [{"kind": kind, **fields}]}
    )


@pytest.mark.parametrize("undone", ["delete_round", "set_caller"])
def test_an_undo_that_needs_a_player_who_has_left_is_refused(api, undone):
    evening = Evening(api)
    evening.send("set_caller", player=2)
    if undone == "delete_round":
        for player in range(3):
            evening.put(player, {"sum": player})
        evening.count()
        evening.round_path = f"{evening.path}/rounds/{evening.game()['rounds'][0]['id']}"
    change = evening.send(undone, **({"player": 0} if undone == "set_caller" else {}))
    change_game(evening, "remove_player", name="Cy").raise_for_status()
    assert evening.undo(change).status_code == 409
    assert api.get("/games").status_code == api.get("/standings").status_code == 200


def test_an_undo_that_the_new_rules_cannot_score_is_refused(api):
    evening = Evening(api, "cambio-english", ("Ana", "Ben"))
    evening.put(0, {"entries": [{"label": "JOKER"}]})
    evening.put(1, {"sum": 3})
    evening.confirm().raise_for_status()
    deleted = evening.send("delete_round")
    change_game(evening, "set_option", option="jokers", value=0).raise_for_status()
    assert evening.undo(deleted).status_code == 422
    assert api.get("/games").status_code == 200


def test_no_change_leaves_a_game_that_cannot_be_imported(api):
    evening = Evening(api)
    for player, content in enumerate(({"absent": True}, {"absent": True}, {"sum": 3})):
        evening.put(player, content)
    evening.confirm().raise_for_status()
    assert change_game(evening, "remove_player", name="Cy").json()["note"]["code"] == "all_absent"


@pytest.mark.parametrize("content", [{"sum": 3, "empty": "x"}, {"absent": "no"}])
def test_content_of_the_wrong_type_is_refused(api, content):
    evening = Evening(api)
    assert evening.edit(0, content).status_code == 422
    assert evening.values() == [None] * 3
