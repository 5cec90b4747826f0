"""Frames, the check of one hand, and a hand's photo that shows a whole table."""

import json

import pytest

from tests.support import Table, photo, wait_for


def reading(*groups, doubtful=None, rival=None):
    """Each group is a row of its own. The card `doubtful` may as well be `rival`."""
    cards, places = [], []
    for row, group in enumerate(groups):
        places.append(list(range(len(cards), len(cards) + len(group.split()))))
        for column, label in enumerate(group.split()):
            x, y = 0.1 * column, 0.3 * row
            corners = [[x, y], [x + 0.1, y], [x + 0.1, y + 0.2], [x, y + 0.2]]
            cards.append(
                {"label": label, "confidence": 0.99, "alternatives": [], "corners": corners}
            )
            if label == doubtful:
                cards[-1] |= {"confidence": 0.6, "alternatives": [rival], "odds": [0.4]}
    return {"cards": cards, "groups": places}


def check(api, rules, *readings, **content):
    photos = [
        {"id": f"photo-{number:04}", "role": "table", "reading": each}
        for number, each in enumerate(readings)
    ]
    return api.post("/check/hand", json={"rules": rules, "photos": photos, "content": content})


def test_a_card_is_asked_about_only_if_the_points_could_change(api):
    suit = check(api, "cambio", reading("AS 7H", doubtful="7H", rival="7D")).json()
    assert (suit["value"], suit["status"], suit["doubts"]) == (8, "ready", [])
    rank = check(api, "cambio", reading("AS 7H", doubtful="7H", rival="2H")).json()
    (question,) = rank["doubts"]
    assert (rank["status"], rank["unsure"], question["code"]) == ("doubtful", [1], "which_card")
    assert (question["values"]["value"], question["values"]["other"]) == (8, 3)


@pytest.mark.parametrize(("label", "value"), [("7H", 8), ("2H", 3)])
def test_an_answer_ends_its_question(api, label, value):
    read = reading("AS 7H", doubtful="7H", rival="2H")
    content = check(api, "cambio", read).json()["content"]
    content["entries"][1] |= {"label": label, "answered": True}
    hand = check(api, "cambio", read, **content).json()
    assert (hand["value"], hand["status"], hand["doubts"], hand["unsure"]) == (
        value,
        "ready",
        [],
        [],
    )


def test_a_meld_that_two_photos_show_is_listed_until_one_copy_is_left_out(api):
    photos = reading("3H 4H 5H 6H", "9C 10C JC"), reading("5S 6S 7S", "3H 4H 5H 6H")
    hand = check(api, "buraco", *photos).json()
    entries = hand["content"]["entries"]
    assert [doubt["code"] for doubt in hand["doubts"]] == ["repeated"]
    assert [entries[place]["label"] for place in hand["repeated"]] == ["3H", "4H", "5H", "6H"]
    for place in hand["repeated"]:
        entries[place]["ignored"] = True
    mended = check(api, "buraco", *photos, **hand["content"]).json()
    assert (mended["status"], mended["repeated"], len(mended["melds"])) == ("ready", [], 3)
    assert hand["value"] - mended["value"] == hand["melds"][0]["points"]


def test_a_check_takes_typed_cards_refuses_nonsense_and_stores_nothing(api):
    assert check(api, "cabo", entries=[{"label": 3}, {"label": "12"}]).json()["value"] == 15
    assert check(api, "cabo").json()["status"] == "missing"
    assert check(api, "cabo", {"cards": 3}).status_code == 422
    assert check(api, "cabo", applied=["no-such-photo"]).status_code == 422
    twice = [{"id": "same-photo", "role": "table", "reading": reading(c)} for c in ("1", "2 3")]
    assert api.post("/check/hand", json={"rules": "cabo", "photos": twice}).status_code == 422
    assert api.get("/games").json() == []


def test_frames_become_steady_and_no_hand_is_taken_twice(api):
    def show(cards, frames=(), taken=()):
        query = {"deck": "standard", "frame": frames, "taken": taken}
        return api.post("/frames", params=query, content=photo(cards)).raise_for_status().json()

    def take(cards, taken):
        seen = show(cards, taken=taken)
        assert (seen["new"], seen["steady"], seen["frames"]) == (True, False, [seen["summary"]])
        while not seen["steady"]:
            assert len(seen["frames"]) < 4
            seen = show(cards, seen["frames"], seen["taken"])
        return [*seen["taken"], seen["summary"]]

    taken = take("KD 4C", take("AS 7H", []))
    again = show("AS 7H", taken=taken)
    assert (again["new"], again["steady"], again["frames"]) == (False, False, [])
    assert len(again["taken"]) == 2
    assert (again["reading"]["deck"], again["values"]) == ("standard", [8])


def test_a_frame_is_read_as_the_deck_that_is_named(api):
    frame = api.post("/frames?deck=skyjo", content=photo("3 4 12", "drawn")).json()
    assert (frame["reading"]["deck"], frame["rules"]["rules"]) == ("skyjo", "skyjo")
    assert api.post("/frames?deck=tarot", content=photo("AS 7H")).status_code in (404, 422)


def read_round(table, jpeg):
    table.upload(0, jpeg).raise_for_status()

    def done():
        now = table.api.get(table.round_path).json()
        return now["hands"][0]["status"] != "reading" and now

    return wait_for(done)


def test_a_whole_table_as_the_first_hand_becomes_the_table_photo(shared, api):
    table = Table(api, "skyjo", players=["Ana", "Ben", "Cy", "Di"])
    now = read_round(table, (shared / "faults/tables/round-2.jpg").read_bytes())
    assert (now["table"]["settled"], now["ready"]) == (False, False)
    assert [len(hand["content"]["entries"]) for hand in now["hands"]] == [12] * 4
    assert {each["image"] for hand in now["hands"] for each in hand["photos"]} == {
        now["table"]["photo"]["id"]
    }


def test_a_photo_from_a_chair_stays_one_hand(shared, api):
    folder = shared / "data/eval/cabo-seat"
    for line in (folder / "labels.jsonl").read_text().splitlines()[:3]:
        scene = json.loads(line)
        now = read_round(Table(api, "cabo"), (folder / scene["photo"]).read_bytes())
        own, other = now["hands"]
        assert (now["table"], other["status"]) == (None, "missing")
        assert own["value"] == sum(map(int, scene["cards"]))
